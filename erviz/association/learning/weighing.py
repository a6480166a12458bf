"""From learnt rates and a grouping to the weights that the kernels read."""

from dataclasses import dataclass
from math import log

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.cells import BARRED, PLAINLY_ONE, Cells, entry
from erviz.association.evidence.chance import chances
from erviz.association.evidence.expectations import close_levels, half_named
from erviz.association.evidence.field import Field
from erviz.association.learning.prior import prior_tables, variety
from erviz.data.learnt import FieldRates, Learnt
from erviz.kernels.compiler import cached

MOST_POWER = 1.8
PLAIN = 6.0  # log odds past which a pair is plainly one entity
LEAST_KIN_COST = 0.02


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
    records: Records, learnt: Learnt, labels: np.ndarray, pairs: np.ndarray, apart: np.ndarray
) -> Weights:
    """The weights when `labels` says how many entities hold each value.

    `pairs` are the candidates, and those `apart` are never one entity.
    """
    ratios = []
    for field, comparison, rates in zip(
        records.fields, records.comparisons, learnt.fields, strict=True
    ):
        both, close = np.array([rates.copies, rates.kin]).T, close_levels(field)
        # In a field that follows from another, a slip is no more of a surprise than the value.
        both[close] = both[close] ** rates.weight * both[close].max(axis=0) ** (1 - rates.weight)
        # Agreeing in a field that follows from another is less of a coincidence.
        chance = chances(field, comparison, labels, len(records.fields) <= 2) ** rates.weight
        ratios.append(1 + (both / both[-1])[comparison.level] / chance[:, None])
    ratio, power = (
        np.concatenate(ratios),
        np.array(
            [
                _power(f, r, variety(learnt.shapes))
                for f, r in zip(records.fields, learnt.fields, strict=True)
            ]
        ),
    )
    log_new = np.log([[rates.copies[-1], rates.kin[-1]] for rates in learnt.fields])
    sums = _pair_sums(records.codes, records.start, records.relative, np.log(ratio), log_new, pairs)

    n, link = len(records), records.mentions.columns.link
    entities = sum(count for *_, count in learnt.shapes)
    kin_odds = sums[:, 1] + log(
        max(learnt.kin_pairs, 1e-300) / ((1 if link else 2) * entities**2 / 4)
    )
    cost = np.logaddexp(0, kin_odds)
    log_sizes, log_mix = prior_tables(learnt.shapes, min(int(records.count.sum()), 10**5), link)
    a, b = records.side[pairs.T]
    prior = log_sizes[2] - 2 * log_sizes[1] + log_mix[2 - a - b, a + b]
    prior -= log_mix[1 - a, a] + log_mix[1 - b, b]
    odds = sums[:, 0] + prior - cost
    plain = (odds > PLAIN) & ~half_named(records.fields)[pairs].any(axis=1)
    costly = (cost > LEAST_KIN_COST) | plain
    cost[plain] = PLAINLY_ONE
    ends = np.concatenate([pairs[costly], apart]).astype(np.int32).ravel()
    order = np.argsort(ends, kind="stable")
    cells = Cells(
        item_start=np.arange(n + 1),
        item_rows=np.arange(n, dtype=np.int32),
        codes=records.codes,
        times=records.count,
        side=records.side,
        vague=records.vague,
        start=records.start,
        relative=records.relative,
        excess=np.concatenate([x[:, 0] ** p - 1 for x, p in zip(ratios, power, strict=True)]),
        log_new=log_new[:, 0].copy(),
        power=power,
        kin_start=np.searchsorted(ends[order], np.arange(n + 1)),
        kin=ends[order ^ 1],
        kin_cost=np.append(cost[costly], np.full(len(apart), BARRED))[order >> 1],
        log_sizes=log_sizes,
        log_mix=log_mix,
        one_to_one=bool(link and link.one_to_one),
    )
    return Weights(cells, ratio, pairs, odds, kin_odds)


@cached()
def _pair_sums(
    codes: np.ndarray,
    start: np.ndarray,
    relative: np.ndarray,
    log_ratio: np.ndarray,
    log_new: np.ndarray,
    pairs: np.ndarray,
) -> np.ndarray:
    sums = np.zeros((len(pairs), 2))
    for k in range(len(pairs)):
        for field in range(len(log_new)):
            u, v = codes[pairs[k, 0], field], codes[pairs[k, 1], field]
            if u >= 0 and v >= 0:
                at = entry(start, relative, u, v)
                for j in range(2):
                    sums[k, j] += log_new[field, j] + (log_ratio[at, j] if at >= 0 else 0.0)
    return sums
