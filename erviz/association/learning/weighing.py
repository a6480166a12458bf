"""From learnt rates and a grouping to the weights that the kernels read."""

from dataclasses import dataclass
from math import log

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.cells import BARRED, PLAINLY_ONE, Cells, entry
from erviz.association.evidence.chance import chances
from erviz.association.evidence.comparison import Comparison
from erviz.association.learning.prior import prior_tables, variety
from erviz.columns.expectations import close_levels
from erviz.columns.field import Field
from erviz.data.learnt import FieldRates, Learnt
from erviz.kernels.compiler import cached
from erviz.parallel.threads import each, spans
from erviz.trees.labels import adjacency

MOST_POWER = 1.8
PLAIN = 6.0  # log odds past which a pair is plainly one entity
LEAST_KIN_COST = 0.02
PAIRS_A_TASK = 50_000


@dataclass(frozen=True, eq=False)
class Weights:
    """A table's weights, and what they make of the candidates taken two by two."""

    cells: Cells
    ratio: np.ndarray  # (n_relatives, 2) B / ε, within an entity and between kin
    pairs: np.ndarray
    odds: np.ndarray  # ln, of one entity against two
    kin_odds: np.ndarray  # ln, of kin against strangers


def _power(field: Field, rates: FieldRates, variety: float) -> float:
    """The power of a field's mean: the more it changes within an entity, the higher."""
    if field.least_close:  # it is kept from varying, except as large entities' names really do
        return variety**1.5 / max(rates.agreement, field.least_close)
    return variety * min(1 / rates.agreement, MOST_POWER)


def weigh(
    records: Records,
    learnt: Learnt,
    labels: np.ndarray,
    pairs: np.ndarray,
    apart: np.ndarray,
    plain: float = PLAIN,
) -> Weights:
    """The weights when `labels` says how many entities hold each value.

    `pairs` are the candidates, and those `apart` are never one entity. A pair with log odds over
    `plain` pays no kin cost.
    """
    n, link, varied = len(records), records.mentions.columns.link, variety(learnt.shapes)
    rated = list(zip(records.fields, learnt.fields, strict=True))
    power = np.array([_power(field, rates, varied) for field, rates in rated])
    ratio, excess = np.empty((len(records.relative), 2)), np.empty(len(records.relative))
    bounds = records.start[records.offsets]

    def weigh_field(k: int) -> None:
        own = slice(bounds[k], bounds[k + 1])
        _fill_ratios(*rated[k], records.comparisons[k], labels, len(rated) <= 2, ratio[own])
        excess[own] = ratio[own, 0] ** power[k] - 1

    list(each(weigh_field, np.argsort(-np.diff(bounds))))
    log_new = np.log([[rates.copies[-1], rates.kin[-1]] for rates in learnt.fields])
    log_sizes, log_mix = prior_tables(learnt.shapes, min(int(records.count.sum()), 10**5), link)
    kin_prior = log(max(learnt.kin_pairs, 1e-300) / ((1 if link else 2) * learnt.entities**2 / 4))
    # The prior odds of two rows, by how many of them are of the second table.
    priors = log_sizes[2] - 2 * log_sizes[1] + log_mix[[2, 1, 0], [0, 1, 2]]
    priors -= log_mix[1, 0] * np.array([2, 1, 0]) + log_mix[0, 1] * np.array([0, 1, 2])
    odds, kin_odds = np.empty(len(pairs)), np.empty(len(pairs))
    table, side = records.table, records.side
    half_named, prevailing = records.half_named, records.prevailing

    def weigh_pairs(span: slice) -> tuple[np.ndarray, np.ndarray]:
        (a, b), (as_one, as_kin) = pairs[span].T, _pair_sums(*table, ratio, log_new, pairs[span])
        kin_odds[span] = as_kin + kin_prior
        cost = np.logaddexp(0, kin_odds[span])
        odds[span] = as_one + priors[side[a] + side[b]] - cost
        cost[(odds[span] > plain) & ~half_named[a] & ~half_named[b]] = PLAINLY_ONE
        # The prior of a pair is no guide where nearly all rows are one entity's.
        usual = np.flatnonzero(prevailing[a] & prevailing[b] & (as_one >= as_kin))
        odds[span][usual], cost[usual] = odds[span][usual].clip(PLAIN), PLAINLY_ONE
        costly = (cost > LEAST_KIN_COST) | (cost == PLAINLY_ONE)
        return pairs[span][costly], cost[costly]

    costly, costs = zip(*each(weigh_pairs, spans(len(pairs), PAIRS_A_TASK)), strict=True)
    kin_start, kin, pair = adjacency(n, np.concatenate([*costly, apart], dtype=np.int32))
    cells = Cells(
        item_start=np.arange(n + 1),
        item_rows=np.arange(n, dtype=np.int32),
        codes=records.codes,
        times=records.count,
        side=records.side,
        vague=records.vague,
        start=records.start,
        relative=records.relative,
        excess=excess,
        log_new=log_new[:, 0].copy(),
        power=power,
        kin_start=kin_start,
        kin=kin,
        kin_cost=np.concatenate([*costs, np.full(len(apart), BARRED)])[pair],
        log_sizes=log_sizes,
        log_mix=log_mix,
        one_to_one=bool(link and link.one_to_one),
    )
    return Weights(cells, ratio, pairs, odds, kin_odds)


def _fill_ratios(
    field: Field,
    rates: FieldRates,
    comparison: Comparison,
    labels: np.ndarray,
    is_alone: bool,
    ratio: np.ndarray,
) -> None:
    both, close = np.array([rates.copies, rates.kin]).T, close_levels(field)
    # In a field that follows from another, a slip is no more of a surprise than the value.
    both[close] = both[close] ** rates.weight * both[close].max(axis=0) ** (1 - rates.weight)
    # Agreeing in a field that follows from another is less of a coincidence.
    chance = chances(field, comparison, labels, is_alone) ** rates.weight
    for k, by_level in enumerate((both / both[-1]).T):
        ratio[:, k] = 1 + by_level[comparison.level] / chance


@cached()
def _pair_sums(
    codes: np.ndarray,
    start: np.ndarray,
    relative: np.ndarray,
    ratio: np.ndarray,
    log_new: np.ndarray,
    pairs: np.ndarray,
) -> np.ndarray:
    """For each pair, the sum over the fields of ln B: as one entity, and as kin."""
    sums = np.empty((2, len(pairs)))
    for k in range(len(pairs)):
        log_one, log_kin, one, kin = 0.0, 0.0, 1.0, 1.0
        for field in range(len(log_new)):
            u, v = codes[pairs[k, 0], field], codes[pairs[k, 1], field]
            if u >= 0 and v >= 0:
                log_one, log_kin = log_one + log_new[field, 0], log_kin + log_new[field, 1]
                at = entry(start, relative, u, v)
                if at >= 0:
                    one, kin = one * ratio[at, 0], kin * ratio[at, 1]
                if one + kin > 1e100:
                    log_one, log_kin, one, kin = log_one + log(one), log_kin + log(kin), 1.0, 1.0
        sums[0, k], sums[1, k] = log_one + log(one), log_kin + log(kin)
    return sums
