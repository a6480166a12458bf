"""Fields that follow from others, as a town does from its postcode, and must not count twice."""

from collections.abc import Sequence

import numpy as np

from erviz.association.evidence.field import Field

LEAST_WEIGHT = 0.1
COMMON = 0.1  # of the entities must show a dependence for it to count by half
MOST_ENTITIES = 20_000


def dependence(fields: Sequence[Field], labels: np.ndarray) -> dict[int, tuple[float, str]]:
    """For each field that depends on a sharper one, its weight and the other's name.

    The weight falls by how often different entities that agree in the other agree in this too.
    """
    random = np.random.default_rng(0)
    rows = random.permutation(len(labels))
    rows = rows[np.unique(labels[rows], return_index=True)[1]]
    codes = np.column_stack([field.codes[rows] for field in fields])
    filled = codes >= 0
    counts = [np.bincount(column[column >= 0], minlength=1) for column in codes.T]
    chance = np.array([(c @ (c - 1) + 1) / (c.sum() * (c.sum() - 1) + 1) for c in counts])
    follows = np.zeros((len(fields), len(fields)))
    for sharper, column in enumerate(codes.T):
        held = random.permutation(np.flatnonzero(column >= 0))
        held = held[np.argsort(column[held], kind="stable")]
        same = np.flatnonzero(column[held[:-1]] == column[held[1:]])
        same = same[:: len(same) // MOST_ENTITIES + 1]
        a, b = codes[held[same]], codes[held[same + 1]]
        both = ((a >= 0) & (b >= 0)).sum(axis=0)
        beyond = (((a == b) & (a >= 0)).sum(axis=0) - chance * both) / (1 - chance + 1e-9)
        beside = filled[held].sum(axis=0)
        shown = beyond / (both + COMMON * np.minimum(beside, MOST_ENTITIES) + 5)
        covered = beside / np.maximum(filled.sum(axis=0), 1)
        follows[:, sharper] = np.where(chance[sharper] < chance, shown * covered, 0)
    return {
        k: (max(1 - float(row.max()), LEAST_WEIGHT), fields[int(row.argmax())].name)
        for k, row in enumerate(follows)
        if row.max() > 0.05
    }
