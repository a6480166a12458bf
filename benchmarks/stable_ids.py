"""How many rows keep their cluster id when a tenth of a file is added or removed.

    python -m benchmarks.stable_ids DATA_FOLDER

The folder holds records/febrl3.csv.gz. The share is of the rows that both months have.
"""

import sys
from pathlib import Path

import pandas as pd

import erviz

SEEDS = (1, 2, 3)


def resolved(table: pd.DataFrame, previous: pd.DataFrame | None = None) -> pd.DataFrame:
    scenario = erviz.read_scenario(table, notify=lambda _: None)
    return erviz.resolve(scenario, previous=previous).table()


def kept(before: pd.DataFrame, after: pd.DataFrame) -> float:
    both = before.merge(after, on="record_id")
    return float((both["cluster_x"] == both["cluster_y"]).mean())


def main(folder: Path) -> None:
    table = pd.read_csv(folder / "records/febrl3.csv.gz", dtype="str", keep_default_na=False)
    whole = resolved(table)
    for seed in SEEDS:
        fewer = table.sample(frac=0.9, random_state=seed)
        part = resolved(fewer)
        print(
            f"seed {seed}: added {kept(part, resolved(table, part)):.2%}, "
            f"removed {kept(whole, resolved(fewer, whole)):.2%}, "
            f"without --previous {kept(part, whole):.2%}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
