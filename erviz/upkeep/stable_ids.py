"""Giving clusters the ids that they had in an earlier result, and saying what changed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.data import natural_key
from erviz.data.cluster_ids import NO_ID, ClusterIds

CHANGES = ("new", "split", "merged", "gone", "grew", "shrank", "changed")


@dataclass(frozen=True, eq=False)
class StableIds:
    """A result's clusters against the ids that its rows had. Arrays have one entry a row."""

    numbers: np.ndarray  # the result's own, from 1
    earlier: ClusterIds
    record_ids: np.ndarray

    @cached_property
    def id_of(self) -> np.ndarray:
        """The id of each of the result's numbers.

        The largest part chooses first, so a merge keeps the id of its largest part and a split
        leaves the id with its largest. Ties go to the lowest id, then to the first record id.
        """
        ids = np.full(self.numbers.max(initial=0) + 1, NO_ID)
        parts = self._parts
        contested = parts["number"].duplicated(keep=False) | parts["had"].duplicated(keep=False)
        ids[parts["number"][~contested]] = parts["had"][~contested]
        given = set()
        for number, had in self._by_claim(parts[contested]):
            if ids[number] == NO_ID and had not in given:
                ids[number] = had
                given.add(had)
        fresh = np.unique(self.numbers[ids[self.numbers] == NO_ID])
        ids[fresh] = self.earlier.last + 1 + np.arange(len(fresh))
        return ids

    @property
    def clusters(self) -> np.ndarray:
        """The id of each row."""
        return self.id_of[self.numbers]

    @property
    def highest(self) -> int | None:
        """The highest id ever given. None for a first result, which can have lost none."""
        is_first = self.earlier.highest is None and not self.earlier.departed
        if is_first and np.array_equal(self.clusters, self.earlier.clusters):
            return None
        return max(self.earlier.last, int(self.id_of.max()))

    def changes(self) -> pd.DataFrame:
        """`change`, `cluster` and `previous`, for each id that is fresh, lost or has other rows."""
        had, has, departed = self.earlier.clusters, self.clusters, self.earlier.departed
        fresh = np.unique(has[has > self.earlier.last])
        lost = np.setdiff1d(np.append(had[had != NO_ID], departed).astype(np.int64), has)
        now, then = self.id_of[self._parts["number"]], self._parts["had"].to_numpy()
        gained = np.setdiff1d(has[has != had], fresh)
        shed = np.intersect1d(np.append(had[has != had], departed).astype(np.int64), has)
        split, merged = np.isin(now, fresh), np.isin(then, lost)
        grew, shrank = np.setdiff1d(gained, shed), np.setdiff1d(shed, gained)
        changed = np.intersect1d(gained, shed)
        pairs = (
            (np.setdiff1d(fresh, now), pd.NA),
            (now[split], then[split]),
            (now[merged], then[merged]),
            (pd.NA, np.setdiff1d(lost, then)),
            (grew, grew),
            (shrank, shrank),
            (changed, changed),
        )
        tables = [
            pd.DataFrame({"change": change, "cluster": cluster, "previous": previous})
            .astype({"change": "str", "cluster": "Int64", "previous": "Int64"})
            .sort_values(["cluster", "previous"])
            for change, (cluster, previous) in zip(CHANGES, pairs, strict=True)
        ]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        rows = pd.DataFrame({"number": self.numbers, "had": self.earlier.clusters})
        return rows[rows["had"] != NO_ID]

    @cached_property
    def _parts(self) -> pd.DataFrame:
        """How many rows each present cluster has from each earlier one."""
        return self._rows.groupby(["number", "had"], as_index=False).size()

    def _by_claim(self, parts: pd.DataFrame) -> list[tuple[int, int]]:
        rows = self._rows.reset_index().merge(parts)
        records = map(natural_key, self.record_ids[rows["index"]])
        claims = sorted(zip(-rows["size"], rows["had"], records, rows["number"], strict=True))
        return [(number, had) for _, had, _, number in claims]
