"""A labelled table of records, and how well a grouping of it does."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

import erviz

BINS = (-1, 0.5, 0.7, 0.9, 0.99, 1.01)
SURE = 0.99


def read_csv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype="str", keep_default_na=False, encoding="utf-8-sig")


def read(folder: Path, name: str) -> pd.DataFrame:
    return read_csv(folder / f"records/{name}.csv.gz")


def resolved(table: pd.DataFrame) -> erviz.Posterior:
    table = table.drop(columns="source", errors="ignore")
    return erviz.resolve(erviz.read_scenario(table, notify=lambda _: None))


def pairwise_f1(result: pd.DataFrame) -> float:
    return erviz.score(result).pairwise_f1


def honesty(claimed: pd.Series, right: pd.Series) -> dict[str, float]:
    """The calibration error, the share of the claims that are sure, and how often those hold."""
    gaps = (claimed - right).groupby(pd.cut(claimed, BINS), observed=True).sum()
    sure = claimed >= SURE
    return {
        "calibration": gaps.abs().sum() / len(claimed),
        "sure": sure.mean(),
        "sure_right": right[sure].mean() if sure.any() else 1.0,
    }


@dataclass(frozen=True)
class Table:
    name: str
    folder: Path
    is_link: bool  # then its column `source` is a or b
    flags: tuple[str, ...]

    @cached_property
    def rows(self) -> pd.DataFrame:
        return read_csv(self.folder / f"{self.name}.csv.gz")

    @cached_property
    def judged(self) -> pd.DataFrame | None:
        """The pairs that have labels, where not all do."""
        path = self.folder / f"{self.name}.pairs.csv"
        return read_csv(path) if path.exists() else None

    @property
    def sides(self) -> list[np.ndarray]:
        """Which rows are in each of its files."""
        if self.is_link:
            return [(self.rows["source"] == side).to_numpy() for side in "ab"]
        return [np.ones(len(self.rows), bool)]

    def blind(self) -> list[pd.DataFrame]:
        """Its files as a user has them: with no labels, and none of the other's columns."""
        hidden = [h for h in self.rows if h in ("source", "origin") or h.startswith("entity")]
        files = (self.rows[side].drop(columns=hidden) for side in self.sides)
        return [rows.loc[:, (rows != "").any()] for rows in files]

    def accuracy(self, cluster: np.ndarray) -> dict[str, float]:
        """By pairs; of two files, by the pairs across. Joining an unlabelled row is a mistake."""
        if self.judged is not None:
            of = pd.Series(cluster, self.rows["record_id"])
            joined = np.equal(*(of[self.judged[f"record_id_{k}"]].to_numpy() for k in (1, 2)))
            same = (self.judged["label"] == "1").to_numpy()
            both, said, true = (joined & same).sum(), joined.sum(), same.sum()
        else:
            counts = self._pairs(cluster, np.ones(len(cluster), bool))
            within = sum(self._pairs(cluster, side) for side in self.sides) * self.is_link
            both, said, true = counts - within
        return {
            "f1": 2 * both / (said + true),
            "precision": both / max(said, 1),
            "recall": both / true,
        }

    def _pairs(self, cluster: np.ndarray, rows: np.ndarray) -> np.ndarray:
        frame = pd.DataFrame({"cluster": cluster, "entity": self.rows["entity"]})[rows]
        known, unknown = frame[frame["entity"] != ""], frame[frame["entity"] == ""]

        def count(keys: pd.DataFrame | pd.Series) -> int:
            sizes = keys.value_counts().to_numpy()
            return int(sizes @ (sizes - 1)) // 2

        said = count(frame["cluster"]) - count(unknown["cluster"])
        return np.array([count(known), said, count(known["entity"])])
