"""How many rows keep their cluster id when a tenth of a file is added or removed, and when a
newer export of invented people has new row numbers, edits or namesakes.

    python -m benchmarks.stable_ids DATA_FOLDER

The folder holds records/febrl3.csv.gz. The share is of the rows that both months have.
"""

import sys
from pathlib import Path

import pandas as pd

import erviz
from tests.upkeep.exports import CHANGES, two_months

SEEDS = (1, 2, 3)


def resolved(table: pd.DataFrame, previous: pd.DataFrame | None = None) -> pd.DataFrame:
    scenario = erviz.read_scenario(table, notify=lambda _: None)
    return erviz.resolve(scenario, previous=previous).table()


def kept(before: pd.DataFrame, after: pd.DataFrame) -> float:
    both = before.merge(after, on="record_id")
    return float((both["cluster_x"] == both["cluster_y"]).mean())


def after_changes(changes: tuple[str, ...]) -> None:
    before, now = two_months(3_000, 1, changes)
    old, new = (erviz.read_scenario(x.reset_index(drop=True), notify=str) for x in (before, now))
    first, shares = erviz.resolve(old), []
    had = first.table()["cluster"].set_axis(before.index)
    for previous in (first.table(), first.session()):
        has = erviz.resolve(new, previous=previous).table()["cluster"].set_axis(now.index)
        shares.append((had == has.reindex(had.index))[had.index.isin(now.index)].mean())
    print(
        f"{', '.join(changes)}: by export {shares[0]:.2%}, by session {shares[1]:.2%}", flush=True
    )


def after_a_few_more() -> None:
    table = erviz.simulate_records(15_030, seed=1)
    first = resolved(table[30:])
    second = erviz.resolve(erviz.read_scenario(table, notify=str), previous=first)
    changes, touched = second.id_changes(), second.table()["cluster"][:30]
    others = changes[~changes["cluster"].isin(touched)]
    share = kept(first, second.table())
    print(f"30 more rows among 15,000: {share:.2%} kept; {len(others)} changes to other entities")


def main(folder: Path) -> None:
    for changes in (*((change,) for change in CHANGES), CHANGES):
        after_changes(changes)
    after_a_few_more()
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
