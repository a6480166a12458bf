"""A scenario as numbers: units, their evidence and the links between them.

A unit is what inference groups: an alias, a row, or some rows that move as one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from erviz.association.build.ties import clash, highest_marks
from erviz.association.evidence.cells import Cells, no_cells
from erviz.association.evidence.spellings import MARK_CONFLICT
from erviz.association.evidence.subsets import subset
from erviz.association.kernel import RULED_OUT
from erviz.data import Parameters
from erviz.data.rule import Rule
from erviz.trees.labels import components, lowest_members


class Outline(NamedTuple):
    """One good grouping, and how much of it is in doubt. A label is the lowest unit that has it."""

    start: np.ndarray  # (n_units,) the grouping
    cores: np.ndarray  # (n_units,) sets of units that are one entity beyond doubt
    pairs: np.ndarray  # the candidates that it leaves any chance of being joined


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything that inference needs. Pairs are arrays of shape (n, 2) that hold units."""

    parameters: Parameters  # with `network` and `newcomers` filled in
    links: np.ndarray  # a pair with a link is never one entity
    weights: np.ndarray  # 0 keeps a pair apart without linking it
    candidates: np.ndarray  # pairs that the sampler tries to join, the likeliest first
    blocks: np.ndarray  # (n_units,) no cluster spans two blocks
    positions: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    cells: Cells = field(default_factory=no_cells)
    learnt_newcomers: float | None = None  # the α that the prior in `cells` already holds
    outline: Outline | None = None
    rules: tuple[Rule, ...] = ()  # the first go with the columns of `cells.marks`
    tied: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # by the rules

    def __len__(self) -> int:
        return len(self.blocks)

    @property
    def corrected(self) -> bool:
        """Whether the network term is the degree-corrected one."""
        return self.parameters.degree_corrected

    @property
    def separable(self) -> bool:
        """Whether the posterior is a product over clusters, so that blocks can be solved apart."""
        return self.corrected and not self.weights.any()

    @property
    def is_flat(self) -> bool:
        """Whether the clusters' own weights are the whole posterior, with no network term."""
        return bool(self.learnt_newcomers) and self.separable

    @property
    def start(self) -> np.ndarray:
        """The grouping that a sampler starts from."""
        return np.arange(len(self)) if self.outline is None else self.outline.start

    @cached_property
    def degrees(self) -> np.ndarray:
        """The weight of the links at each unit."""
        return np.bincount(self.links.ravel(), self.weights.repeat(2), len(self)).astype(float)

    @cached_property
    def marks(self) -> np.ndarray:
        """(n_units, n_rules) each unit's value under the "different-if" rules, or −1."""
        if not self.cells.marks.shape[1]:
            return np.zeros((len(self), 0), np.int32)
        rows = self.cells.marks[self.cells.item_rows]
        return np.maximum.reduceat(rows, self.cells.item_start[:-1])

    def idle(self, ties: np.ndarray) -> np.ndarray:
        """Which units are outside the model: under the paper's terms, those with no transaction."""
        return (np.bincount(ties, self.degrees, len(self))[ties] == 0) & (not self.corrected)

    def conflicting(self, units: np.ndarray) -> np.ndarray:
        """For each two of `units`, whether their spellings bear marks such as Jr and Sr."""
        cells = self.cells
        if not len(cells.spellings.rows):
            return np.zeros((len(units), len(units)), bool)
        spelling = cells.spelling[cells.item_rows[cells.item_start[units]]]
        marks = cells.spellings.marks[spelling][:, MARK_CONFLICT == RULED_OUT]
        marks[spelling < 0] = -1
        return np.asarray(clash(marks[:, None], marks).any(axis=2))

    def forbidden(self, ties: np.ndarray, units: np.ndarray) -> np.ndarray:
        """For each two of `units`, whether a link, a rule or their marks keep them apart."""
        leaders, place = np.unique(ties[units], return_inverse=True)
        ends = ties[self.links]
        a, b = np.searchsorted(leaders, ends[np.isin(ends, leaders).all(axis=1)]).T
        linked = np.zeros((len(leaders), len(leaders)), bool)
        linked[a, b] = linked[b, a] = True
        marks = highest_marks(ties, self.marks)[leaders]
        linked |= clash(marks[:, None], marks).any(axis=2)
        apart = self.conflicting(units) | self.rivals(units)
        return linked[place][:, place] | (apart & (place[:, None] != place))

    def rivals(self, units: np.ndarray) -> np.ndarray:
        """For each two of `units`, whether they are of one table that holds no entity twice."""
        if not self.cells.one_to_one:
            return np.zeros((len(units), len(units)), bool)
        side = self.cells.side[self.cells.item_rows[self.cells.item_start[units]]]
        return side[:, None] == side

    def movable(self, ties: np.ndarray) -> np.ndarray:
        """Which units can join another, when those with equal `ties` are already one."""
        active = ~self.idle(ties)
        leaders = active & (ties == np.arange(len(self)))
        return active & (np.bincount(self.blocks[leaders], minlength=len(self))[self.blocks] > 1)

    def linking(self, pairs: np.ndarray, weight: float) -> "Problem":
        """A copy with more links."""
        return replace(
            self,
            links=np.concatenate([self.links, pairs]),
            weights=np.append(self.weights, np.full(len(pairs), weight)),
        )

    def joining_blocks(self, pairs: np.ndarray) -> "Problem":
        """A copy in which each of the pairs lies within one block."""
        return replace(self, blocks=components(len(self), self.blocks[pairs])[self.blocks])

    def parts(
        self, chunks: Sequence[np.ndarray], candidates: np.ndarray, blocks: np.ndarray
    ) -> Iterator["Problem"]:
        """For each of some disjoint sets of units, its own problem. It must be `separable`."""
        chunk, place = np.full((2, len(self)), -1)
        for k, units in enumerate(chunks):
            chunk[units], place[units] = k, np.arange(len(units))

        def divided(pairs: np.ndarray) -> list[np.ndarray]:
            pairs = pairs[chunk[pairs[:, 0]] == chunk[pairs[:, 1]]]
            pairs = pairs[np.argsort(chunk[pairs[:, 0]], kind="stable")]
            cuts = np.searchsorted(chunk[pairs[:, 0]], np.arange(len(chunks)))
            return np.split(place[pairs], cuts)[1:]

        for units, links, near in zip(
            chunks, divided(self.links), divided(candidates), strict=True
        ):
            start = lowest_members(self.start[units])
            yield replace(
                self,
                positions=self.positions[units] if len(self.positions) else self.positions,
                links=links,
                weights=np.zeros(len(links)),
                candidates=near,
                blocks=lowest_members(blocks[units]),
                cells=subset(self.cells, units),
                outline=Outline(start, np.arange(len(units)), near),
            )
