"""Accuracy and calibration on labelled tables of records, with no labels given and no options.

    python -m benchmarks.records DATA_FOLDER [NAME]...

The folder holds records/NAME.csv.gz. Where a file was two, its column `source` is a or b.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import erviz
from erviz.association.answers.review import overview

RESOLVED = "fake_1000 rldata10000 febrl3 historical_50k census cora chicago patstat cddb aminer"
LINKED = "restaurants dblp_acm census abt_buy union_army"
ALSO_WITH_REPEATS = ("restaurants", "dblp_acm")
WITHOUT_DUPLICATES = "restaurants abt_buy census"
BINS = [0, 0.5, 0.7, 0.9, 0.99, 1.01]


def read(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"records/{name}.csv.gz", dtype="str", keep_default_na=False)


def resolved(table: pd.DataFrame) -> erviz.Posterior:
    table = table.drop(columns="source", errors="ignore")
    return erviz.resolve(erviz.read_scenario(table, notify=lambda _: None))


def pairwise_f1(result: pd.DataFrame) -> float:
    return erviz.score(result).pairwise_f1


def calibration(result: pd.DataFrame) -> tuple[float, float]:
    """The error of `confidence`, and how often the rows at 0.99 or more are right."""
    others = result.groupby("cluster")["entity"].transform("size") - 1
    mates = result.groupby(["cluster", "entity"])["entity"].transform("size") - 1
    right = np.where(others > 0, mates / others.clip(1), ~result["entity"].duplicated(keep=False))
    gaps = (result["confidence"] - right).groupby(np.digitize(result["confidence"], BINS)).sum()
    return gaps.abs().sum() / len(result), right[result["confidence"] >= 0.99].mean()


def cross_f1(left: pd.DataFrame, right: pd.DataFrame, one_to_one: bool) -> float:
    links = erviz.link(left, right, one_to_one=one_to_one, notify=lambda _: None).links()
    both = links[(links["left_entity"] != "") & (links["right_entity"] != "")]
    true = left["entity"].map(right["entity"].value_counts()).sum()
    return 2 * (both["left_entity"] == both["right_entity"]).sum() / (len(both) + true)


def disguised(table: pd.DataFrame) -> pd.DataFrame:
    """The same table with its columns reversed, under headers that say nothing."""
    blind = {h: f"c{k}" for k, h in enumerate(table) if h not in ("record_id", "entity")}
    return table.rename(columns=blind).iloc[:, ::-1]


def main(folder: Path, names: list[str]) -> None:
    def tables(listed: str) -> list[tuple[str, pd.DataFrame]]:
        return [(x, read(folder, x)) for x in listed.split() if x in names or not names]

    for name, table in tables(RESOLVED):
        posterior = resolved(table)
        result, counted = posterior.table(), overview(posterior, posterior.entities())
        error, sure = calibration(result)
        print(
            f"{name}: F1 {pairwise_f1(result):.4f}, calibration error {error:.3f}, right when sure "
            f"{sure:.3f}, entities {counted.interval} of {table['entity'].nunique():,}",
            flush=True,
        )
    for name, table in tables(LINKED):
        left, right = (table[table["source"] == side].drop(columns="source") for side in "ab")
        line = f"{name}, linked: F1 {cross_f1(left, right, True):.4f}"
        if name in ALSO_WITH_REPEATS:
            line += f", without one-to-one {cross_f1(left, right, False):.4f}"
            line += f", with other headers {cross_f1(left, disguised(right), True):.4f}"
        print(line, flush=True)
    for name, table in tables(WITHOUT_DUPLICATES):
        side = table[table["source"] == "a"].drop(columns=["record_id", "entity"])
        clusters = resolved(side.drop_duplicates()).table()["cluster"]
        print(f"{name}, side a: {1 - clusters.duplicated(keep=False).mean():.1%} alone", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else sys.exit(__doc__)
