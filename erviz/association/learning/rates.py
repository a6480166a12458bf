"""Each field's rates: their start values, and what a grouping says they are."""

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.cells import entry
from erviz.association.learning.prior import first_shapes, shapes_of
from erviz.association.learning.weighing import PAIRS_A_TASK, Weights
from erviz.columns.expectations import (
    BELIEF,
    close_levels,
    learnt_of_kin,
    learnt_rates,
    start_of_kin,
    start_rates,
)
from erviz.data.learnt import FieldRates, Learnt
from erviz.kernels.compiler import cached
from erviz.parallel.threads import each, spans
from erviz.trees.labels import first_of_each, stable_order

FEW_KIN = 15  # pairs that are always allowed for, since a short table cannot rule them out
KIN_AT_FIRST = 0.15  # pairs for each row
MOST_CELLS = 100  # of one cluster and field, that are looked at
TYPICAL_CELLS = 30  # a larger cluster weighs no more, so that one entity does not set the rates
FAINT_KIN = -6.0  # log odds of kin, against strangers, that are not counted
CLUSTERS_A_TASK = 2000


def first_model(records: Records) -> Learnt:
    """Start values, which are broad, and good enough for a table too short to learn from."""
    fields = tuple(
        FieldRates(f.name, f.kind.name, tuple(start_rates(f)), tuple(start_of_kin(f)))
        for f in records.fields
    )
    shapes = first_shapes(records.side, records.mentions.columns.link)
    return Learnt(fields, shapes, KIN_AT_FIRST * len(records) * _can_tell_kin(records))


def relearnt(
    records: Records, weights: Weights, labels: np.ndarray, worth: np.ndarray, seed: int
) -> Learnt:
    """The rates that best explain a grouping, which was found under these weights.

    Each row stands for `worth` rows of the table.
    """
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(worth))
    order = shuffled[stable_order(labels[shuffled])]
    bounds = np.flatnonzero(np.diff(labels[order], prepend=-1, append=-1))
    table, power = (*records.table, records.level, weights.ratio), weights.cells.power
    width = max(len(field.kind.levels) for field in records.fields) + 1

    def tally(span: slice) -> np.ndarray:
        return _tally_copies(*table, power, order, bounds[span.start : span.stop + 1], worth, width)

    copies, seen = np.sum(list(each(tally, spans(len(bounds) - 1, CLUSTERS_A_TASK))), axis=0)

    likely = np.flatnonzero(weights.kin_odds > FAINT_KIN)
    a, b = labels[weights.pairs[likely].T]
    keys = (np.minimum(a, b) << 32 | np.maximum(a, b))[a != b]
    between = likely[a != b][first_of_each(keys)]
    are_kin = worth[weights.pairs[between, 0]] / (1 + np.exp(-weights.kin_odds[between]))
    kin_pairs = weights.pairs[between]

    def tally_kin(span: slice) -> np.ndarray:
        return _tally_kin(*table, kin_pairs[span], are_kin[span], width)

    kin = np.sum(list(each(tally_kin, spans(len(between), PAIRS_A_TASK))), axis=0)

    fields = []
    for k, field in enumerate(records.fields):
        places = [*range(len(field.kind.levels)), -1]
        close = seen[k, places][close_levels(field)].sum()
        agreement = (close + BELIEF) / (seen[k].sum() + BELIEF)
        of_copies, of_kin = (
            learnt_rates(field, copies[k, places]),
            learnt_of_kin(field, kin[k, places]),
        )
        fields.append(
            FieldRates(
                field.name,
                field.kind.name,
                tuple(of_copies.tolist()),
                tuple(of_kin.tolist()),
                float(agreement),
            )
        )
    n_kin = (are_kin.sum() + min(KIN_AT_FIRST * len(records), FEW_KIN)) * _can_tell_kin(records)
    shapes = shapes_of(labels, records.count, records.side, worth)
    return Learnt(tuple(fields), shapes, float(n_kin))


def _can_tell_kin(records: Records) -> bool:
    return any(field.kin_share < 1 for field in records.fields)


@cached()
def _tally_copies(
    codes: np.ndarray,
    start: np.ndarray,
    relative: np.ndarray,
    level: np.ndarray,
    ratio: np.ndarray,
    power: np.ndarray,
    order: np.ndarray,
    bounds: np.ndarray,
    worth: np.ndarray,
    width: int,
) -> np.ndarray:
    """How often a cell is a copy at each level or (last) new, and how any two cells stand."""
    tallies = np.zeros((2, len(power), width))
    copies, seen = tallies[0], tallies[1]
    cells, shares = np.zeros(MOST_CELLS, np.int64), np.zeros(width)
    last, as_original = -1, 0.0
    for cluster in range(len(bounds) - 1):
        for field in range(len(power) if bounds[cluster + 1] - bounds[cluster] > 1 else 0):
            n = 0
            for row in order[bounds[cluster] : bounds[cluster + 1]]:
                if codes[row, field] >= 0 and n < MOST_CELLS:
                    cells[n], n = codes[row, field], n + 1
            weight = worth[order[bounds[cluster]]] * min(TYPICAL_CELLS / max(n, 1), 1.0)
            for i in range(1, n):
                shares[:] = 0
                for j in range(i):
                    at = entry(start, relative, cells[i], cells[j])
                    seen[field, level[at] if at >= 0 else -1] += weight / i
                    if at >= 0:
                        if at != last:
                            last, as_original = at, ratio[at, 0] ** (power[field] - 1)
                        shares[level[at]] += as_original * (ratio[at, 0] - 1)
                        shares[-1] += as_original
                    else:
                        shares[-1] += 1
                scale = weight / shares.sum()
                for k in range(width):
                    copies[field, k] += scale * shares[k]
    return tallies


@cached()
def _tally_kin(
    codes: np.ndarray,
    start: np.ndarray,
    relative: np.ndarray,
    level: np.ndarray,
    ratio: np.ndarray,
    pairs: np.ndarray,
    are_kin: np.ndarray,
    width: int,
) -> np.ndarray:
    counts = np.zeros((codes.shape[1], width))
    for k in range(len(pairs)):
        for field in range(codes.shape[1]):
            u, v = codes[pairs[k, 0], field], codes[pairs[k, 1], field]
            if u >= 0 and v >= 0:
                at = entry(start, relative, u, v)
                new = 1 / ratio[at, 1] if at >= 0 else 1.0
                counts[field, level[at]] += are_kin[k] * (1 - new)
                counts[field, -1] += are_kin[k] * new
    return counts
