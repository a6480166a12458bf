"""A random sample of a result's pairs of rows, and what a person said of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from erviz.data.errors import InputError

USUAL_PAIRS, MOST_PAIRS = 200, 5_000


class Stratum(NamedTuple):
    """Pairs of rows that the result treats alike, and that are sampled at one rate."""

    joined: bool
    size: int


class AuditedPair(NamedTuple):
    """Two record ids, their place among the strata, and the answer if there is one."""

    a: str
    b: str
    stratum: int
    same: bool | None = None


@dataclass(frozen=True)
class Audit:
    """A stratified sample. It measures the grouping that it was drawn from, and no later one."""

    grouping: str  # a digest of that grouping
    strata: tuple[Stratum, ...]
    pairs: tuple[AuditedPair, ...]  # any first few of them are a random sample too

    def __post_init__(self) -> None:
        drawn = [pair.stratum for pair in self.pairs]
        fits = set(drawn) <= set(range(len(self.strata)))
        if not fits or any(drawn.count(k) > x.size for k, x in enumerate(self.strata)):
            raise InputError("The audit's pairs do not match its strata. Remove 'audit'.")

    @property
    def answered(self) -> int:
        """How many pairs have an answer."""
        return sum(pair.same is not None for pair in self.pairs)

    @property
    def answers(self) -> dict[frozenset[str], bool]:
        """Whether the two rows are the same, for each pair that has an answer."""
        return {frozenset((x.a, x.b)): x.same for x in self.pairs if x.same is not None}

    def answering(self, answers: Mapping[frozenset[str], bool]) -> "Audit":
        """A copy with these answers, in place of any earlier ones about the same pairs."""
        pairs = (x._replace(same=answers.get(frozenset((x.a, x.b)), x.same)) for x in self.pairs)
        return replace(self, pairs=tuple(pairs))
