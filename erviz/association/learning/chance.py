"""How likely a stranger is to have a value as near to a given one as another value is.

Entities are counted, never rows, so a value that one entity repeats stays rare.
"""

from typing import NamedTuple

import numpy as np

from erviz.association.candidates.comparison import Comparison
from erviz.association.evidence.spellings import Spellings, log_pair_ratios
from erviz.association.evidence.values import EXTREME
from erviz.association.learning import constants as c
from erviz.association.learning.absent import usual_shares
from erviz.association.learning.neighbours import Holders, entities_near, rivals_near
from erviz.association.learning.survival import survival_of
from erviz.columns.field import Field
from erviz.columns.kinds.text import SAME_WORDS, levels_of
from erviz.columns.overlap import NO_CONTRAST
from erviz.data.learnt import FieldRates
from erviz.trees.labels import distinct


class Chances(NamedTuple):
    """For each entry of a comparison."""

    level: np.ndarray
    rarity: np.ndarray  # (n_entries, 2) as in `Values`


def holders_of(field: Field, comparison: Comparison, labels: np.ndarray) -> Holders:
    """The entities that hold each value, when `labels` has each row's."""
    filled, n = field.codes >= 0, len(labels)
    held = distinct(field.codes[filled].astype(np.int64) * n + labels[filled])
    value, entity = np.divmod(held, n)
    start = np.append(0, np.bincount(value, minlength=len(field.values)).cumsum())
    return Holders(comparison.start, comparison.relative, start, entity, n)


def chances(
    field: Field,
    comparison: Comparison,
    rates: FieldRates,
    holders: Holders,
    entities: int,
    shares: np.ndarray | None = None,
) -> Chances:
    """So many `entities` have a value in this field.

    `shares` stands in for `near_shares`, where the values are only a few of a table's.
    """
    start, u, v = holders.held_start, comparison.value, comparison.relative
    if comparison.overlap:
        level, chance = _of_texts(field, comparison, rates, holders, entities)
    else:
        shares = near_shares(field, comparison, holders, entities) if shares is None else shares
        level = comparison.level
        chance = np.sqrt(shares[u, level] * shares[v, level])

    # A form of a value is never a greater coincidence than the value itself.
    exact = chance[u == v]
    rarity = 1 / np.maximum(chance, np.maximum(exact[u], exact[v])).clip(max=1)
    # A slip makes a value that is otherwise unheard of. One that others have is seldom a slip.
    others = np.diff(start) - 1 + _held_elsewhere(field, holders)
    others = np.maximum(others / (entities + field.absent) * field.is_own, field.known_shares)
    is_slip = np.array([*(x.slip for x in field.kind.levels), False])[level]
    attested = np.minimum(others[u], others[v]) * is_slip
    own = np.minimum(rarity, c.SLIP_HITS / np.maximum(attested, 1e-30))
    found = np.column_stack([own, rarity if field.is_own else own]).astype(np.float32)
    # However common a value is, having it in common never speaks against two rows.
    found[level == 0] = found[level == 0].clip((1 - rates.copies[-1]) / max(rates.copies[:-1]))
    return Chances(level, found)


def of_spellings(comparison: Comparison, rates: FieldRates, spellings: Spellings) -> Chances:
    """For a whole name: those with which two rows get the very ratio that its term gives them."""
    log_ratios = log_pair_ratios(
        spellings, np.column_stack([comparison.value, comparison.relative])
    )
    rarity = np.exp(log_ratios.clip(max=np.log(EXTREME))) / np.take(rates.copies, comparison.level)
    return Chances(comparison.level, np.column_stack([rarity, rarity]))


def near_shares(
    field: Field, comparison: Comparison, holders: Holders, entities: int
) -> np.ndarray:
    """(n_values, n_levels) the chance that a stranger's value is so near to each."""
    kind, usual, level = field.kind, comparison.usual, comparison.level
    near, held = entities_near(holders, level, len(usual)), np.diff(holders.held_start)
    at_least: np.ndarray | float = 0
    if field.elsewhere is not None:
        at_least = _near_in_shard(near, held, kind.graded) * field.times
        cells = comparison.value.astype(np.int64) * len(usual) + level
        outside = _held_elsewhere(field, holders)[comparison.relative]
        near += np.bincount(cells, outside, near.size).reshape(near.shape).cumsum(axis=1)
    # Good–Turing: how many strangers to expect near a value that the file shows none near.
    once, twice = held @ (near == 1), held @ (near == 2)
    expected = min(max(entities * kind.rarity, field.least_strangers), 1)
    unseen = np.minimum((twice + c.RARITY_BELIEF * expected) / (once + c.RARITY_BELIEF), 1)
    unseen = np.maximum(np.sqrt(unseen * unseen[0]), entities * kind.rarity / 10)
    others = near - 2
    if not kind.graded:  # then a stranger must stand to it in the very same way
        others[:, 1:], usual = np.diff(near) - 1, np.diff(usual, prepend=0)
    least = kind.floor * usual * (np.arange(len(usual)) > 0)
    counted = entities + field.outsiders * c.OUTSIDERS
    shares = np.maximum(np.maximum(others.clip(0) + unseen, at_least) / counted, least)
    if field.absent:
        shares = (shares * counted + usual_shares(field) * field.absent) / (counted + field.absent)
    return np.maximum(shares, field.known_shares[:, None], dtype=np.float32)


def _near_in_shard(near: np.ndarray, held: np.ndarray, is_graded: bool) -> np.ndarray:
    """A shard's strangers with a near value. The other shards have as many, with values of
    their own, which no count of this shard's values could show."""
    near = near - near[:, :1] if is_graded else np.diff(near, prepend=near[:, :1])
    unseen = (held @ (near == 2) + c.NEAR_BELIEF) / (held @ (near == 1) + c.RARITY_BELIEF)
    unseen[0] = 0
    return (near - 1).clip(0) + unseen


def _held_elsewhere(field: Field, holders: Holders) -> np.ndarray:
    """The entities outside a shard that have each value, reckoned from their rows."""
    if field.elsewhere is None:
        return np.zeros(len(field.values))
    rows = np.bincount(field.codes[field.codes >= 0], minlength=len(field.values))
    usual = len(holders.holder) / max(rows.sum(), 1)
    # A value that one huge entity repeats here is likely to be that entity's elsewhere too.
    held = np.diff(holders.held_start) + c.SHARD_BELIEF * usual
    return field.elsewhere * held / (rows + c.SHARD_BELIEF)


def _of_texts(
    field: Field, comparison: Comparison, rates: FieldRates, holders: Holders, entities: int
) -> tuple[np.ndarray, np.ndarray]:
    """A text's neighbours show how alike two entities can be, so a lead over them says much."""
    overlap, pair = comparison.overlap, comparison.pair
    assert overlap is not None
    assert pair is not None
    likeness = overlap.likeness(survival_of(comparison, rates))
    level = np.append(levels_of(likeness), np.int8(0))[pair]
    score = likeness.score * np.array(c.CONTRASTS)[likeness.contrast.astype(int)]
    score = np.append(score, 1.0)[pair]
    steepness = np.clip(c.TEXT_STEEPNESS * overlap.information(), *c.TEXT_STEEPNESS_RANGE)
    unseen = np.exp(steepness[comparison.value] * (c.TEXT_STRANGERS - score))
    unseen += _held_elsewhere(field, holders)[comparison.value]
    crowd = c.LONE_CROWD if field.is_lone else np.inf
    # Only a title has siblings, since firms have no colours and sizes.
    is_sibling = np.append(likeness.contrast != NO_CONTRAST, False)[pair] & field.is_title
    rivals = rivals_near(holders, score, steepness, crowd, level <= SAME_WORDS, is_sibling)
    strangers = np.log(rivals + unseen)
    both_ways = np.bincount(pair + 1, strangers)[pair + 1] / np.bincount(pair + 1)[pair + 1]
    # Strangers are counted at a level or nearer, which overstates them. Other fields offset that.
    among = entities + field.outsiders * c.OUTSIDERS + field.absent
    among *= c.LONE_TEXT if field.is_lone else 1
    chance = np.exp(np.where(pair < 0, strangers, both_ways)) / among
    least = np.maximum(
        np.append(np.exp(-likeness.surprise), 0)[pair], field.known_shares[comparison.value]
    )
    return level, np.maximum(chance, least)
