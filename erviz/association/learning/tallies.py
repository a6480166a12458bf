"""How some pairs' cells stand to each other, and which of them the other fields vouch for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from erviz.association.evidence.values import (
    ALONE,
    BLANK,
    CLOSE_KIN,
    LOOSE_KIN,
    SAME,
    STRANGERS,
    Values,
    entries_of,
    field_ratios,
)
from erviz.association.learning import constants as c
from erviz.association.learning.weighing import Weights
from erviz.columns.field import Field
from erviz.columns.kinds.text import Text


class Seen(NamedTuple):
    """How some pairs' cells stand to each other. Each array is (n_pairs, n_fields)."""

    entries: np.ndarray
    level: np.ndarray  # −1 for cells that are unrelated or blank
    agrees: np.ndarray
    vouched: dict[int, np.ndarray]  # whether the other fields vouch for a relation


@dataclass(frozen=True, eq=False)
class Tally:
    """One field of some pairs, under one relation whose rates are `first` before learning."""

    values: Values
    pairs: Seen
    field: int
    relation: int
    first: np.ndarray

    @cached_property
    def is_filled(self) -> np.ndarray:
        """Which pairs have the field in both rows."""
        return self.pairs.entries[:, self.field] != BLANK

    @property
    def is_vouched(self) -> np.ndarray:
        """Which pairs the other fields show to be of this relation."""
        return self.pairs.vouched[self.relation][:, self.field]

    @cached_property
    def _copied(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs whose cells are related, their levels, and the chance that each is a copy."""
        values, k = self.values, self.field
        related = np.flatnonzero(self.pairs.entries[:, k] >= 0)
        rates, at = values.rates[k, ALONE, self.relation], self.pairs.entries[:, k][related]
        level = values.level[at].astype(np.intp)
        as_copy = rates[level] * values.rarity[:, int(self.relation != SAME)][at]
        is_only_copied = values.is_exclusive[k] and self.relation == CLOSE_KIN
        as_new = rates[-1] * ((level > 0) | (not is_only_copied))
        return related, level, as_copy / (as_copy + as_new)

    def rates(self, weight: np.ndarray, belief: float) -> np.ndarray:
        """The share of the cells that are copies at each level and, last, that are new, as those
        are that agree by chance. The start values weigh as much as `belief` cells."""
        (related, level, chance), n_levels = self._copied, len(self.first) - 1
        counts = np.bincount(level, weight[related] * chance, n_levels)[:n_levels]
        total = weight @ self.is_filled
        counts = np.append(counts, max(total - counts.sum(), 0))
        return (counts + belief * self.first) / (counts.sum() + belief)


def levels_of(values: Values, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first three arrays of `Seen`."""
    entries = entries_of(values, pairs)
    level = np.where(entries >= 0, values.level[entries.clip(0)], -1)
    return entries, level, values.is_close[np.arange(entries.shape[1]), level]


def seen(fields: Sequence[Field], weights: Weights, pairs: np.ndarray) -> Seen:
    """Judge each field of each pair by the pair's other fields."""
    entries, level, agrees = levels_of(weights.values, pairs)
    ratios = field_ratios(weights.values, entries, np.ones(entries.shape))
    odds = np.log(ratios[..., SAME, None] / ratios, dtype=np.float32)
    of_own = odds * np.array([field.is_own for field in fields])[:, None]
    others = 1 - np.eye(len(fields), dtype=np.float32)
    # A model's number may be that of all its versions, so it never speaks against their being kin.
    is_code = np.array([field.kind.name == "codes" for field in fields])
    of_kin = np.where(is_code[:, None], of_own.clip(max=0), of_own)
    vouched = {kin: of_kin[..., kin] @ others < -c.VOUCHED for kin in (CLOSE_KIN, LOOSE_KIN)}

    # Only agreeing in what kin seldom share vouches for one entity. A year or a size does not,
    # nor one code among several, which the colours of a model share.
    is_telling = np.array([field.identifies for field in fields]) & agrees
    is_telling &= ~is_code | (level == 0)
    vouchers = np.array([[_can_vouch(f, g) for g in fields] for f in fields], np.float32)
    of_close = of_own[..., CLOSE_KIN]
    against_kin = (of_close.clip(0) * is_telling) @ vouchers + of_close.clip(max=0) @ others
    prior, kin_prior = weights.joining.max(), np.log(weights.priors[1:].sum() + 1e-300)
    without = prior + np.minimum(against_kin - kin_prior, odds[..., STRANGERS] @ others)
    least = [c.FIRM_WORD if field.kind.own else c.SOME_WORD for field in fields]
    vouched[SAME] = (without > c.SURE_ENOUGH) & (against_kin > least)
    return Seen(entries, level, agrees, vouched)


def _can_vouch(field: Field, other: Field) -> bool:
    """Whether agreeing in one field can show that rows which differ in the other are one entity."""
    is_text = isinstance(field.kind, Text)
    if field is other or (is_text and other.headers[0] in field.headers):
        return False  # a text holds its own codes
    if other.is_label and isinstance(other.kind, Text):
        return field.kind.own or (
            field.is_label and field.new < c.LASTING_AT_FIRST
        )  # two papers may well share a page
    # The products of one line share its name and its model number.
    names_a_line = field.is_label and (is_text or field.kind.name == "codes")
    is_trait = other.is_own and not other.identifies
    return not (names_a_line and (is_trait or (other.kind.own and not is_text)))
