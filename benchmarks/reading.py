"""Reading a table beside pandas, xlsx beside resolving, and refusing files past a limit.

python -m benchmarks.reading DATA_FOLDER
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import erviz
from benchmarks.measuring import measure
from erviz.data import limits

COPIES = 10
WORKBOOK_ROWS = 100_000

# What each file begins with, what follows it, and how many times.
PAST_A_LIMIT = {
    "bytes": (b"name\n", b"x" * 999 + b"\n", limits.FILE_BYTES // 1000),
    "rows": (b"name,note\n", b"Ann Lee," + b"x" * 88 + b"\n", limits.ROWS + 1),
    "lines": (b"name\n", b"a\n", 90_000_000),
    "one line": (b"name\n", b"ab,", 60_000_000),
    "group": (b"name,group_id\n", b"Ann Lee,g\n", 500_000),
    "JSON Lines": (b"", b'{"name": "Ann Lee"}\n', limits.ROWS + 1),
    "RIS": (b"", b"TY  - JOUR\nTI  - Moss\nER  - \n", limits.ROWS + 1),
    "gzip": (b"", gzip.compress(b"Ann Lee\n" * 2_000_000), 100),
    "nesting": (b'{"format_version": 1, "notes": ', b"[", 500_000),
}


def with_pandas(path: Path) -> object:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def outcome(read: Callable[[Path], object], path: Path) -> str:
    try:
        read(path)
    except erviz.InputError:
        return "refused"
    return "read"


def measured(label: str, read: Callable[[Path], object], path: Path) -> float:
    run = measure(outcome, read, path)
    print(f"{label:32} {run.seconds:5.1f} s {run.megabytes:6,} MB  {run.result}")
    return run.seconds


def workbooks(path: Path) -> None:
    """Invented people, with true dates and numbers among their text."""

    def timed(work: Callable[[], Any]) -> tuple[Any, float, float]:
        wall, processor = time.perf_counter(), time.process_time()
        return work(), time.perf_counter() - wall, time.process_time() - processor

    people = erviz.simulate_records(WORKBOOK_ROWS)
    people["updated"] = pd.to_datetime(people["updated"], errors="coerce")
    people["postcode"] = pd.to_numeric(people["postcode"], errors="coerce")
    erviz.write_table(people, path)
    erviz.resolve(people.head(1000), notify=lambda _: None)  # loads the kernels
    scenario, *reading = timed(lambda: erviz.read_scenario(path, notify=lambda _: None))
    result, *resolving = timed(lambda: erviz.resolve(scenario).table())
    _, *writing = timed(lambda: erviz.write_table(result, path))
    print(f"{WORKBOOK_ROWS:,} rows are resolved in {resolving[0]:.1f} s")
    for label, seconds in (("reading", reading), ("writing", writing)):
        wall, processor = (ours / theirs for ours, theirs in zip(seconds, resolving, strict=True))
        print(f"{label} xlsx takes {wall:.2f} times as long, and {processor:.2f} of the CPU time")


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        workbooks(Path(scratch) / "people.xlsx")
        path = Path(scratch) / "table"
        table = pd.read_csv(folder / "patents.csv", dtype=str, keep_default_na=False)
        for copy in range(COPIES):
            ids = {header: table[header] + f"-{copy}" for header in ("record_id", "group_id")}
            table.assign(**ids).to_csv(path, mode="a", index=False, header=not copy)
        print(f"{COPIES * len(table):,} rows")
        theirs = measured("pandas.read_csv", with_pandas, path)
        ours = measured("erviz.read_scenario", erviz.read_scenario, path)
        print(f"erviz takes {ours / theirs:.1f} times as long\n")
        for limit, (head, filler, times) in PAST_A_LIMIT.items():
            path.write_bytes(head + filler * times)
            measured(f"past the limit: {limit}", erviz.read_scenario, path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
