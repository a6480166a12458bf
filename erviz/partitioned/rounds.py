"""Dealing rows into shards and solving those, again and again while that finds more matches.

Keys cannot tell a match from a look-alike, so some matches are dealt apart. Each further round
keeps together what the last one found, and deals by the ties that have not been tried.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from erviz.data import Parameters
from erviz.io.tables.parquet_parts import Part
from erviz.parallel.cluster import Cluster
from erviz.parallel.shuffle import TO, Remote, later, shuffled
from erviz.partitioned import blocks, shards, ties

MOST_ROUNDS = 6
SETTLED = 0.004  # a round is dropped if its trial adds a smaller share to the matches
TRIAL_SHARE, TRIAL_SHARDS = 1 / 16, 8  # a trial has the fewer shards of the two,
TRIAL_MATCHES = 2500  # or more, if those have fewer matches than this
FIRST, LAST = 0.45, 0.95  # of the progress. A round takes most of what is left.


class Outcome(NamedTuple):
    """What the last round found."""

    results: list[Remote]  # of each shard
    entities: list[int]
    taught: shards.Findings  # by the rows that were learnt from
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class Rounds:
    """A table that has been read, and whose rows have their ties."""

    cluster: Cluster
    parts: list[Part]
    shard_rows: int
    sample: Remote
    parameters: Parameters
    values: list[Remote]  # of each part, with their totals
    ties: list[Remote]
    wait: Callable[[Sequence[Remote], float, float, str], None]

    def outcome(self) -> Outcome:
        """Learn, and then make as many rounds as are worth making."""
        start, result, n_rows = self.cluster.start, self.cluster.result, self.parts[-1].rows.stop
        size, sets = self.shard_rows + 1, start(np.arange, 0, n_rows, 1, np.int32)
        found = self.cluster.each(ties.to_deal_by, self.ties)
        deal = start(blocks.dealt, found, sets, size, size)
        taught = self._taught(start(blocks.dealt, found, sets, size, size // blocks.FEWEST_BLOCKS))
        solved: list[Remote] = []
        earlier: list[Remote] = []
        done, warnings = FIRST, []
        while True:
            n_shards, n_cut = result(start(_counted, deal))
            trial, gain = [], 1.0
            if earlier:
                matches = sum(self._fetched(solved, "findings.matches"))
                share = min(TRIAL_SHARE, TRIAL_SHARDS / n_shards)
                share = min(max(share, TRIAL_MATCHES / max(matches, 1)), 1)
                trial = self._solved(deal, range(int(np.ceil(share * n_shards))), taught)
                self.wait(trial, done, done, "Looking for matches between the shards")
                gain = result(start(shards.gain, self._of(trial, "results"), earlier[-1]))
            if gain >= SETTLED or len(trial) == n_shards:
                solved = trial + self._solved(deal, range(len(trial), n_shards), taught)
                before, done = done, LAST - (LAST - done) / 5
                self.wait(solved, before, done, "Solving the shards" + " again" * bool(earlier))
                earlier = [*earlier, *self._of([deal], "shards")]
            if gain < SETTLED or len(earlier) == MOST_ROUNDS:
                break
            sets = start(shards.sets_of, self._of(solved, "sets"), n_rows)
            found = self._untried(sets, earlier)
            deal = start(blocks.dealt, found, sets, size, size)
            self.wait([deal], done, done, "Looking for matches between the shards")
        if n_cut:
            warnings.append(
                f"{n_cut:,} rows are so alike that they did not fit one shard. Those in different "
                "shards were not compared, so an entity among them may have several ids."
            )
        if gain >= SETTLED:
            warnings.append(
                f"So many rows look alike that the last of {MOST_ROUNDS} rounds still found "
                f"{gain:.1%} of the matches. Others may be missing."
            )
        entities = self._fetched(solved, "findings.entities")
        return Outcome(self._of(solved, "results"), entities, result(taught), warnings)

    def _taught(self, deal: Remote) -> Remote:
        """The findings of a first shard. Only one of small blocks is a fair sample of the table."""
        self.wait([deal], FIRST, FIRST, "Dealing out the blocks")
        [taught] = self._of(self._solved(deal, range(1), None), "findings")
        self.wait([taught], FIRST, FIRST, "Learning how each column varies")
        return taught

    def _untried(self, sets: Remote, earlier: list[Remote]) -> list[Remote]:
        n = len(self.ties)
        found = [later(ties.untried, own, sets, earlier, n) for own in self.ties]
        found = [later(ties.strongest, own) for own in shuffled(found, ties.TIE_TYPES, n)]
        return self.cluster.each(ties.to_deal_by, found)

    def _solved(self, deal: Remote, wanted: range, taught: Remote | None) -> list[Remote]:
        if not wanted:
            return []
        start = self.cluster.start
        places = (start(_places, deal, part.rows) for part in self.parts)
        rows = [later(_addressed, *own, wanted) for own in zip(self.values, places, strict=True)]
        types = self.cluster.result(start(_types, self.values[0]))
        tables = self.cluster.each(shards.in_order, shuffled(rows, types, len(wanted)))
        whole = self.sample, self.parameters, self.parts[-1].rows.stop, taught
        return [start(shards.solved, table, *whole) for table in tables]

    def _of(self, tasks: list[Remote], name: str) -> list[Remote]:
        return [self.cluster.start(attrgetter(name), task) for task in tasks]

    def _fetched(self, tasks: list[Remote], name: str) -> list:
        return self.cluster.result(self.cluster.start(list, self._of(tasks, name)))


def _counted(deal: blocks.Deal) -> tuple[int, int]:
    return int(deal.shards.max()) + 1, deal.n_cut


def _places(deal: blocks.Deal, rows: range) -> np.ndarray:
    return deal.shards[rows.start : rows.stop].astype(np.int32)


def _types(values: pd.DataFrame) -> dict[str, Any]:
    return values.dtypes.to_dict()


def _addressed(values: pd.DataFrame, places: np.ndarray, wanted: range) -> pd.DataFrame:
    is_wanted = (wanted.start <= places) & (places < wanted.stop)
    return values.assign(**{TO: places - wanted.start})[is_wanted]
