"""GoldenMatch with no configuration, on the tables of the league.

    python -m benchmarks.goldenmatch_peer DATA_FOLDER [NAME]...

Set GOLDENMATCH_PYTHON if it is installed in another environment. It gets the same cells as erviz,
and is told to answer even where it doubts its own configuration. Where two tables have other
headers it gets erviz's pairs. Its language models, analytics and memory of earlier runs are off.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.league import SET_ASIDE, tables
from benchmarks.scoring import Table
from erviz.columns.two_tables import read_pair
from erviz.trees.labels import components

CPU_SECONDS = 120  # for one table
# Its whole environment, since it would send rows to a language model whose key it found there.
SWITCHED_OFF = {
    f"GOLDENMATCH_{name}": "0"
    for name in ("ANALYTICS", "AUTOCONFIG_LLM", "AUTOCONFIG_MEMORY", "LOCAL_LLM")
}
# Writes the pairs of rows that it joins. The second table's rows are numbered after the first's.
PROGRAM = """
import sys, goldenmatch, numpy, pyarrow.parquet
out, *files = sys.argv[1:]
tables = [pyarrow.parquet.read_table(file) for file in files]
anyway = {"confidence_required": False, "allow_red_config": True}
if len(tables) == 1:
    clusters = goldenmatch.dedupe_df(*tables, **anyway).clusters.values()
    pairs = [(c["members"][0], row) for c in clusters for row in c["members"]]
else:
    matched = goldenmatch.match_df(*tables, **anyway).matched
    rows = [] if matched is None else pyarrow.table(matched).to_pylist()
    pairs = [(row["__target_row_id__"], row["__ref_row_id__"]) for row in rows]
numpy.save(out, numpy.array(pairs, int).reshape(-1, 2))
"""


def _with_paired_headers(table: Table) -> list[pd.DataFrame]:
    files = [rows.drop(columns="record_id") for rows in table.blind()]
    if len(files) == 1 or set(files[0]) == set(files[1]):
        return files
    pairs = read_pair(*files, notify=lambda _: None).mentions.columns.link.pairs
    return [
        pd.DataFrame({x[0][0]: rows[list(x[k])].agg(" ".join, axis=1).str.strip() for x in pairs})
        for k, rows in enumerate(files)
    ]


def run(table: Table) -> dict[str, float | str]:
    """Its accuracy and CPU time, or why it gave no answer."""
    stacked = pd.concat(_with_paired_headers(table)).replace("", None)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{k}.parquet") for k in range(len(table.sides))]
        for file, side in zip(files, table.sides, strict=True):
            stacked.loc[np.flatnonzero(side)].to_parquet(file, index=False)
        out, log = Path(scratch, "pairs.npy"), Path(scratch, "log")
        python = os.environ.get("GOLDENMATCH_PYTHON", sys.executable)
        with log.open("w") as said:
            child = subprocess.Popen(
                [python, "-I", "-c", PROGRAM, out, *files],
                cwd=scratch,
                env=SWITCHED_OFF,
                stdout=said,
                stderr=said,
            )
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        _, status, usage = os.wait4(child.pid, 0)
        cpu = usage.ru_utime + usage.ru_stime
        if status:
            last_words = log.read_text().strip().rpartition("\n")[2][:100]
            return {"cpu": cpu, "failure": "out of time" if cpu > CPU_SECONDS - 1 else last_words}
        pairs = stacked.index.to_numpy()[np.load(out)]
    return {"cpu": cpu, "joins": len(pairs), **table.accuracy(components(len(stacked), pairs))}


def main(folder: Path, names: list[str]) -> None:
    found, sets = {}, {}
    for table in tables(folder):
        if table.name in names or not names:
            found[table.name] = figures = run(table)
            sets[table.name] = "set aside" if table.name in SET_ASIDE else table.folder.name
            shown = (f"{k} {x if isinstance(x, str) else round(x, 3)}" for k, x in figures.items())
            print(f"{table.name:20}", *shown, sep="  ", flush=True)
    f1 = pd.Series({name: figures.get("f1") for name, figures in found.items()}, dtype=float)
    print("\nF1 where it answered", f1.groupby(sets).agg(["mean", "count"]).round(3), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else sys.exit(__doc__)
