"""Fields that follow from others, as a town does from its postcode, and must not count twice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from erviz.columns.field import Field
from erviz.data.learnt import Learnt
from erviz.parallel.threads import each
from erviz.trees.labels import first_of_each, stable_order

LEAST_WEIGHT = 0.1
COMMON = 0.1  # of the entities must show a dependence for it to count by half
MOST_ENTITIES = 20_000
MOST_CELLS = 200_000  # that are compared for one field


def with_dependence(
    learnt: Learnt, fields: Sequence[Field], labels: np.ndarray, worth: np.ndarray, seed: int
) -> Learnt:
    """With a weight, and the other's name, for each field that depends on a sharper one.

    The weight falls by how often different entities that agree in the other agree in this too.
    One of each two has a `worth`, since rows outside the sample may be duplicates left unmerged.
    """
    random = np.random.default_rng(seed)
    rows = random.permutation(len(labels))
    rows = random.permutation(rows[first_of_each(labels[rows])])
    codes = np.array(list(each(lambda field: field.codes[rows], fields))).T
    filled = codes >= 0
    counts = [np.bincount(column[column >= 0], minlength=1) for column in codes.T]
    chance = np.array([(c @ (c - 1) + 1) / (c.sum() * (c.sum() - 1) + 1) for c in counts])
    is_asked, times = worth[rows] > 0, worth.max()
    both_filled = filled[is_asked].T.astype(float) @ filled[is_asked]

    def following(sharper: int) -> np.ndarray:
        held = np.flatnonzero(filled[:, sharper])
        values = codes[held, sharper]
        order = stable_order(values)
        same = np.flatnonzero((np.diff(values[order]) == 0) & is_asked[held[order[:-1]]])
        step = len(same) * len(fields) // MOST_CELLS + 1
        same = same[::step]
        a, b = codes[held[order[same]]], codes[held[order[same + 1]]]
        both = ((a >= 0) & (b >= 0)).sum(axis=0)
        beyond = (((a == b) & (a >= 0)).sum(axis=0) - chance * both) / (1 - chance + 1e-9)
        beside = both_filled[sharper]
        sharing, holding = np.minimum([both * step * times, beside * times], MOST_ENTITIES)
        shown = beyond / np.maximum(both, 1) * sharing / (sharing + COMMON * holding + 5)
        covered = beside / np.maximum(both_filled.diagonal(), 1)
        return np.where(chance[sharper] < chance, shown * covered, 0)

    follows = np.column_stack(list(each(following, range(len(fields)))))
    rates = (
        replace(
            own, weight=max(1 - float(row.max()), LEAST_WEIGHT), follows=fields[row.argmax()].name
        )
        if row.max() > 0.05
        else own
        for own, row in zip(learnt.fields, follows, strict=True)
    )
    return replace(learnt, fields=tuple(rates))
