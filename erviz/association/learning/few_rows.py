"""Weights for a few numbered records, which cannot show how common their own values are.

Counted among six rows, every value would be common until its rows were joined, and a probability
would jump with the grouping. So a value is as common as the lexicon says, or as its kind's are.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from erviz.association.build.records import Records
from erviz.association.candidates.comparison import Comparison
from erviz.association.inference.search import Search
from erviz.association.learning.constants import OUTSIDERS
from erviz.association.learning.weighing import Weights, weigh
from erviz.columns.field import Field
from erviz.columns.kinds.category import PLACE
from erviz.columns.recognition import header_words
from erviz.data.learnt import Learnt

UNLISTED = 0.1  # a name that the lexicon lacks is this much rarer than is usual
ONE_PLACE, ONE_CATEGORY = 0.05, 0.3  # the share of strangers in a given town, or other category
WIDER = 3  # each level takes in so many times the strangers of the one before
WIDEST = 0.5


@dataclass(frozen=True, eq=False)
class _AmongStrangers(Field):
    town: int = 0  # for a text, the entities among which it is judged, as in their own table

    @property
    def outsiders(self) -> float:
        return self.town / OUTSIDERS if self.town else super().outsiders

    @property
    def least_strangers(self) -> float:
        return 0.0

    @cached_property
    def known_shares(self) -> np.ndarray:
        return np.maximum(super().known_shares, _usual_share(self), dtype=np.float32)


def weigh_few(records: Records, learnt: Learnt) -> tuple[Weights, Search]:
    """As `settle`, but the weights of two rows depend on no other."""
    outside = replace(
        records,
        fields=tuple(
            _AmongStrangers(**_arguments(field), town=learnt.entities * bool(comparison.overlap))
            for field, comparison in zip(records.fields, records.comparisons, strict=True)
        ),
        comparisons=tuple(map(_with_usual_levels, records.fields, records.comparisons)),
    )
    as_one = np.zeros(len(records), np.int64)  # so that no row counts as a stranger with its value
    weights = weigh(outside, learnt, as_one, records.pairs, records.apart, least=-np.inf)
    offered, untied = weights.offered, np.zeros((0, 2), np.int32)
    search = Search(weights.cells, records.pairs[offered], weights.odds[offered], untied)
    search.merge()
    search.sweep()
    return weights, search


def _arguments(field: Field) -> dict:
    return {name: getattr(field, name) for name in field.__dataclass_fields__}


def _usual_share(field: Field) -> float:
    if field.kind.name == "category":
        return ONE_PLACE if header_words(field.name) & PLACE else ONE_CATEGORY
    return field.kind.rarity * (UNLISTED if field.kind.name in ("given", "family") else 1)


def _with_usual_levels(field: Field, comparison: Comparison) -> Comparison:
    shares = np.minimum(_usual_share(field) * WIDER ** np.arange(len(comparison.usual)), WIDEST)
    usual = shares if field.kind.graded else shares.cumsum()
    return replace(comparison, usual=usual / field.kind.floor)
