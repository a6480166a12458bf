"""A few records that stand for a larger table, and are called by their numbers."""

import numpy as np

from erviz.data.mentions import Mentions

_NAMING = ("given", "family", "name", "organisation")


def is_numbered(mentions: Mentions | None) -> bool:
    """Whether each row is an alias, whose name is its record id and no evidence.

    Such a table is too short to judge its own columns, and takes its rates from elsewhere.
    """
    if mentions is None:
        return False
    roles = mentions.columns
    is_called_by_id = roles.name == (roles.record,) and roles.record not in roles.evidence
    return bool(roles.evidence) and is_called_by_id


def names_of(mentions: Mentions, numbers: np.ndarray) -> np.ndarray:
    """What a reader calls each of these rows: the name in it, or else its first cell."""
    roles = mentions.columns
    naming = [header for header, kind in roles.kinds if kind in _NAMING] or roles.evidence[:1]
    cells = mentions.table.set_index(roles.record).loc[numbers, list(naming)].to_numpy()
    names = (" ".join(" ".join(row).split()) for row in cells)
    return np.array([name or number for name, number in zip(names, numbers, strict=True)], object)
