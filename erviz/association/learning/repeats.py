"""The odds that a row with all the cells of another is that one over again."""

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.cells import MOST_MIXED
from erviz.association.evidence.values import ALONE, EXTREME, SAME, Values, entries_of, rival_ratios


def log_pull(
    records: Records, labels: np.ndarray | None, log_sizes: np.ndarray, log_mix: np.ndarray
) -> np.ndarray:
    """For each row, the prior log odds of one more like it in its cluster, over all its parents."""
    side, once = records.side.astype(int), records.is_original
    labels = np.arange(len(side)) if labels is None else labels
    size, right = (np.bincount(labels, x).astype(int)[labels] for x in (once, once * side))

    def log_prior(size: np.ndarray, right: np.ndarray) -> np.ndarray:
        mix = log_mix[(size - right).clip(max=MOST_MIXED), right.clip(max=MOST_MIXED)]
        return log_sizes[size.clip(max=len(log_sizes) - 1)] + mix

    one = np.ones_like(side)
    alone = log_prior(one, side)
    in_cluster = log_prior(size + 1, right + side) - log_prior(size, right) + np.log(size.clip(1))
    return np.maximum(in_cluster, log_prior(2 * one, 2 * side) - alone) - alone


def log_repeats(
    records: Records, values: Values, priors: np.ndarray, pull: np.ndarray, entities: int
) -> np.ndarray:
    """Such a row is a repeat, or a faithful copy, or a coincidence. So it is worth at least as
    much as a copy with a slip, and the more the commoner repeats are in the table."""
    repeats = np.bincount(records.original, minlength=len(records)) - 1
    rows, found = np.flatnonzero(repeats > 0), np.zeros(len(records))
    entries = entries_of(values, np.column_stack([rows, rows]))
    rivals = rival_ratios(values, entries, np.ones(entries.shape[1], bool)).astype(float)
    # Kin too may have all the same cells, if those leave out what tells them apart.
    could_be_kin = ~(entries >= 0)[:, values.is_exclusive].any(axis=1) & values.is_exclusive.any()
    as_copy = np.exp(pull[rows]) / (rivals @ priors) * ~could_be_kin
    faithful = np.where(entries >= 0, values.rates[:, ALONE, SAME, 0], 1).prod(axis=1)
    by_chance = np.where(could_be_kin, rivals @ priors, rivals[:, 0])
    coincidences = entities * by_chance * faithful + 1 / EXTREME
    if records.is_whole.any():  # names recur by nature: the row is any one of those who bear it
        odds = np.maximum(1 / coincidences, as_copy)
    else:
        share = np.ones(len(rows))
        for _ in range(3):  # EM for the number of repeats for each row
            odds = as_copy + share @ repeats[rows] / records.is_original.sum() / coincidences
            share = odds / (1 + odds)
    found[rows] = np.log(odds)
    if not records.is_one_cell:  # there a circle is only a part of an original's rows
        found[np.bincount(records.circle)[records.circle] > 1] = np.log(EXTREME)
    return found
