"""How often `match` is right, and its time beside a fresh run of the saved rows.

    python -m benchmarks.matching DATA_FOLDER [ROWS]

A tenth of each table is held out. An answer is right if it is an entity that holds a row of the
same person, or nobody when no such row was saved. ROWS invented people, 100,000 by default, are
then saved and timed; 0 leaves them out. Times are of the processor, over all threads.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import erviz

TABLES = ("records/febrl3", "business/crm")


def share_right(saved: pd.DataFrame, new: pd.DataFrame, matched: pd.DataFrame) -> float:
    held = set(zip(saved["entity"], saved["cluster"], strict=True))
    known = set(saved["entity"])
    answers = zip(new["entity"], matched["cluster"], strict=True)
    return sum(who not in known if pd.isna(x) else (who, x) in held for who, x in answers) / len(
        new
    )


def accuracy(table: pd.DataFrame) -> float:
    new = table.sample(frac=0.1, random_state=1)
    posterior = erviz.resolve(erviz.read_scenario(table.drop(new.index), notify=str))
    return share_right(posterior.table(), new, posterior.match(new.drop(columns="entity")))


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return call(), time.process_time() - start


def resolved(path: Path) -> "erviz.Posterior":
    posterior = erviz.resolve(erviz.read_scenario(path, notify=str))
    posterior.table()
    return posterior


def speed(rows: int, room: Path) -> None:
    people = erviz.simulate_records(rows + rows // 10, seed=1).sample(frac=1, random_state=1)
    people[:rows].to_csv(room / "saved.csv", index=False)
    new = people[rows:].drop(columns="entity")
    posterior, fresh = timed(partial(resolved, room / "saved.csv"))
    erviz.write_scenario(posterior.session(), room / "saved.json")
    posterior, opening = timed(partial(resolved, room / "saved.json"))
    first, *others = (timed(partial(posterior.match, x))[1] for x in new[:31].to_dict("records"))
    matched, many = timed(partial(posterior.match, new))
    print(f"A fresh run of {rows:,} rows: {fresh:.1f} s")
    print(f"Opening its session: {opening:.1f} s, {opening / fresh:.2f} of that")
    print(f"The first match, which makes the index: {first:.1f} s, {first / fresh:.2f}")
    print(f"One dict: {1000 * median(others):.0f} ms, 1/{fresh / median(others):.0f}")
    right = share_right(posterior.table(), people[rows:], matched)
    print(f"{len(new):,} rows: {many:.1f} s, {many / fresh:.2f}; {right:.2%} right")


def main(folder: str, rows: str = "100000") -> None:
    for name in TABLES:
        table = pd.read_csv(Path(folder, f"{name}.csv.gz"), dtype="str", keep_default_na=False)
        print(f"{name}: {accuracy(table):.2%} right", flush=True)
    if int(rows):
        with TemporaryDirectory() as room:
            speed(int(rows), Path(room))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
