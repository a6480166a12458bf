"""Giving clusters the ids that they had in an earlier result, and saying what changed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.data import natural_key
from erviz.data.cluster_ids import NO_ID, ClusterIds, LastTime
from erviz.data.texts import arrow_text, ranks

CHANGES = ("new", "split", "merged", "gone", "grew", "shrank", "changed")


@dataclass(frozen=True, eq=False)
class StableIds:
    """A result's clusters against the ids that its rows had. Arrays have one entry a row."""

    numbers: np.ndarray  # the result's own, from 1
    earlier: ClusterIds
    record_ids: np.ndarray
    unassumed: Callable[[], np.ndarray] | None = None  # gives `numbers` with no assumption made

    @cached_property
    def id_of(self) -> np.ndarray:
        """The id of each of the result's numbers.

        The largest part chooses first, so a merge keeps the id of its largest part and a split
        leaves the id with its largest. Ties go to the lowest id, then to the first record id.
        """
        ids, last = np.full(self.numbers.max(initial=0) + 1, NO_ID), self.earlier.last
        self._claim(ids, self.earlier.clusters)
        self._claim(ids, self._last_time.clusters)
        if self.unassumed is None:
            fresh = np.unique(self.numbers[ids[self.numbers] == NO_ID])
            ids[fresh] = last + 1 + np.arange(len(fresh))
        elif (ids[self.numbers] == NO_ID).any():
            plain = replace(self, numbers=self.unassumed(), unassumed=None).clusters
            self._claim(ids, np.where(plain > last, plain, NO_ID))
            self._number_by_row(ids, max(last, plain.max()))
        return ids

    @cached_property
    def clusters(self) -> np.ndarray:
        """The id of each row."""
        return self.id_of[self.numbers]

    @property
    def highest(self) -> int | None:
        """The highest id ever given. None for a first result, unless it has lost that id."""
        if self.earlier.highest is None and self.earlier.last <= self.id_of.max():
            return None
        return max(self.earlier.last, int(self.id_of.max()))

    def changes(self, names: pd.Series) -> pd.DataFrame:
        """`change`, `cluster`, `previous` and `canonical` of each id that has other rows.

        `names` is indexed by the present ids.
        """
        had, has, gone = self._last_time.clusters, self.clusters, dict(self._last_time.departed)
        departed, parts = np.array(list(gone), np.int64), _parts(self.numbers, had)
        given = np.append(had[had != NO_ID], departed)
        fresh, lost = np.setdiff1d(has, given), np.setdiff1d(given, has)
        now, then = self.id_of[parts["number"]], parts["had"].to_numpy()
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
        table = pd.concat(tables, ignore_index=True)
        named = table["cluster"].map(names).astype("str")
        return table.assign(canonical=named.fillna(table["previous"].map(gone).astype("str")))

    @property
    def _last_time(self) -> LastTime:
        return self.earlier.last_time or LastTime(self.earlier.clusters)

    def _claim(self, ids: np.ndarray, had: np.ndarray) -> None:
        """Give each cluster that has no id yet one that its rows `had`, if that is still free."""
        had = np.where((ids[self.numbers] != NO_ID) | np.isin(had, ids), NO_ID, had)
        parts = _parts(self.numbers, had)
        contested = parts["number"].duplicated(keep=False) | parts["had"].duplicated(keep=False)
        ids[parts["number"][~contested]] = parts["had"][~contested]
        rows = pd.DataFrame({"number": self.numbers, "had": had}).reset_index()
        rows = rows.merge(parts[contested])
        records, given = map(natural_key, self.record_ids[rows["index"]]), set()
        for _, id_, _, number in sorted(
            zip(-rows["size"], rows["had"], records, rows["number"], strict=True)
        ):
            if ids[number] == NO_ID and id_ not in given:
                ids[number] = id_
                given.add(id_)

    def _number_by_row(self, ids: np.ndarray, last: int) -> None:
        """Number what answers split off by its first row, so that no other answer moves its id."""
        if len(rows := np.flatnonzero(ids[self.numbers] == NO_ID)):
            places = pd.Series(ranks(arrow_text(self.record_ids))[rows])
            first = places.groupby(self.numbers[rows]).min()
            ids[first.index] = last + 1 + first


def _parts(numbers: np.ndarray, had: np.ndarray) -> pd.DataFrame:
    """How many rows each present cluster has from each earlier one."""
    rows = pd.DataFrame({"number": numbers, "had": had})[had != NO_ID]
    return rows.groupby(["number", "had"], as_index=False).size()
