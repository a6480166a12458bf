"""How time and memory grow on awkward tables of records, when each is made four times as large.

    python -m benchmarks.record_shapes [SHAPE]...

The baseline is 20,000 invented people. CPU time is counted from the file to the result table.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import erviz
from benchmarks.measuring import measure
from benchmarks.scoring import pairwise_f1

ROWS, COLUMNS, CHARACTERS = 20_000, 200, 5000
FEW_ROWS = 2000  # of the tables that grow in width


def ordinary(share: float) -> pd.DataFrame:
    return erviz.simulate_records(int(ROWS * share), seed=1)


def one_surname(share: float) -> pd.DataFrame:
    return ordinary(share).assign(surname="Marsh", town="Hetworth")


def one_entity(share: float) -> pd.DataFrame:
    """One person in every row, with a slip in a tenth of the cells and a tenth of them blank."""
    random, n = np.random.default_rng(0), int(ROWS * share)
    people = erviz.simulate_records(100, seed=1).drop(columns=["record_id", "updated"])
    person = people[(people != "").all(axis=1)].iloc[0]

    def written(cell: str) -> str:
        at, chance = random.integers(len(cell)), random.random()
        letters = "0123456789" if cell[at].isdigit() else "abcdefghijklmnopqrstuvwxyz"
        slip = cell[:at] + letters[random.integers(len(letters))] + cell[at + 1 :]
        return "" if chance < 0.1 else slip if chance < 0.2 else cell

    cells = {header: [written(cell) for _ in range(n)] for header, cell in person.items()}
    return pd.DataFrame(cells).assign(entity="one")


def one_entity_among_others(share: float) -> pd.DataFrame:
    return pd.concat([one_entity(share), ordinary(share).drop(columns=["record_id", "updated"])])


def many_columns(share: float) -> pd.DataFrame:
    """Half of the added columns go with the person, and half with nothing."""
    random, people = np.random.default_rng(0), erviz.simulate_records(FEW_ROWS, seed=1)
    owners = pd.factorize(people["entity"])[0], np.arange(FEW_ROWS)
    added = {
        f"answer {k}": random.integers(3 + k, size=FEW_ROWS)[owners[k % 2]]
        for k in range(int(COLUMNS * share) - people.shape[1])
    }
    return pd.concat([people, pd.DataFrame(added)], axis=1)


def long_cells(share: float) -> pd.DataFrame:
    """Each person has a text of their own, of which every row changes one word in twenty."""
    random, people = np.random.default_rng(0), erviz.simulate_records(FEW_ROWS, seed=1)
    words = np.array(["".join(x) for x in random.choice(list("aeioubdklmnrst"), (9000, 7))])
    size = FEW_ROWS, int(CHARACTERS * share) // 8
    own = random.integers(len(words), size=size)[pd.factorize(people["entity"])[0]]
    picked = np.where(random.random(size) < 0.05, random.integers(len(words), size=size), own)
    return people.assign(notes=[" ".join(row) for row in words[picked]])


SHAPES = (ordinary, one_surname, one_entity, one_entity_among_others, many_columns, long_cells)


def scored(path: Path) -> tuple[float, float]:
    """CPU seconds, and F1."""
    start = time.process_time()
    table = erviz.resolve(erviz.read_scenario(path, notify=lambda _: None)).table()
    return time.process_time() - start, pairwise_f1(table)


def main(names: list[str]) -> None:
    baseline = None
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "shape.csv"
        for shape in (x for x in SHAPES if x.__name__ in names or not names):
            runs = []
            for share in (0.25, 1.0):
                shape(share).to_csv(path, index=False)
                runs.append(measure(scored, path))
            quarter, run = runs
            seconds, f1 = run.result
            baseline = baseline or seconds
            print(
                f"{shape.__name__:24} {seconds:5.1f} s ({seconds / baseline:4.1f} ×), "
                f"{seconds / quarter.result[0]:4.1f} times a quarter; {run.megabytes:,} MB, "
                f"a quarter {quarter.megabytes:,}; F1 {f1:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
