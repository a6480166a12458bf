"""Reading a large table, beside pandas, and refusing files that are past a limit.

python -m benchmarks.reading DATA_FOLDER
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import erviz
from benchmarks.measuring import measure
from erviz.data import limits

COPIES = 10

# What each file begins with, what follows it, and how many times.
PAST_A_LIMIT = {
    "bytes": (b"name\n", b"x" * 999 + b"\n", limits.FILE_BYTES // 1000),
    "rows": (b"name,note\n", b"Ann Lee," + b"x" * 88 + b"\n", limits.ROWS + 1),
    "lines": (b"name\n", b"a\n", 90_000_000),
    "one line": (b"name\n", b"ab,", 60_000_000),
    "group": (b"name,group_id\n", b"Ann Lee,g\n", 500_000),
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


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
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
