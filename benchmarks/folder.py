"""A folder of invented people on two Dask workers, beside the same folder in memory.

    python -m benchmarks.folder [ROWS] [WORKER_MEMORY]

The defaults are a million rows and 1GB. Of a longer folder, only a million rows are resolved in
memory. A cluster's CPU time counts all its processes.
"""

import logging
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil
from distributed import LocalCluster

import erviz
from benchmarks.measuring import measure, timed
from benchmarks.scoring import pairwise_f1
from erviz.data import limits

ERVIZ = (sys.executable, "-m", "erviz")
FILE_ROWS, IN_MEMORY = 250_000, 1_000_000


def write_people(rows: int, folder: Path) -> None:
    limits.ROWS = rows  # in this process alone
    people = erviz.simulate_records(rows)
    folder.mkdir()
    for first in range(0, rows, FILE_ROWS):
        people[first : first + FILE_ROWS].to_parquet(folder / f"{first}.parquet", index=False)


def f1_of(path: Path) -> float:
    result = pd.read_parquet(path, columns=["cluster", "entity"])
    limits.ROWS = len(result)
    return pairwise_f1(result)


def own_use() -> tuple[float, int]:
    """This process's CPU seconds, and its peak in megabytes."""
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return time.process_time(), int(peak) // 1000


def two_workers(memory: str) -> LocalCluster:
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    return LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=memory, **loopback)


def main(rows: str = "1000000", memory: str = "1GB") -> None:
    with TemporaryDirectory() as name:
        people, shards, whole = (Path(name, x) for x in ("people", "a.parquet", "b.parquet"))
        measure(write_people, int(rows), people)
        with two_workers(memory) as cluster, cluster.get_client() as client:
            first, before = set(client.nthreads()), psutil.Process().cpu_times()
            address = cluster.scheduler_address
            ours = timed(*ERVIZ, "resolve", people, "--scheduler", address, "-o", shards)
            workers = client.run(own_use)
            scheduler = time.process_time() - before.user - before.system
        cpu = ours.cpu + scheduler + sum(seconds for seconds, _ in workers.values())
        print(
            f"On two workers of {memory}: {ours.seconds:.0f} s, {cpu:.0f} s of CPU, client "
            f"{ours.megabytes:,} MB, workers {[peak for _, peak in workers.values()]} MB, "
            f"{len(first - set(workers))} lost, F1 {measure(f1_of, shards).result:.4f}",
            flush=True,
        )
        if int(rows) > IN_MEMORY:
            measure(write_people, IN_MEMORY, people := Path(name, "fewer"))
        other = timed(*ERVIZ, "resolve", people, "-o", whole)
        f1 = measure(f1_of, whole).result
        print(
            f"{min(int(rows), IN_MEMORY):,} rows in memory: {other}, F1 {f1:.4f}. "
            f"The cluster took {ours.seconds / other.seconds:.2f} times as long, "
            f"or {cpu / other.cpu:.2f} in CPU time."
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) < 4 else sys.exit(__doc__)
