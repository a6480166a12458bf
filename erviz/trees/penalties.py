"""What a conflict between two names takes from the edges between them, under "extended"."""

from collections.abc import Sequence

import numpy as np

from erviz.data import Progress, silent
from erviz.text.names.conflicts import Conflicts, Contradiction
from erviz.trees.blocks import Edges

_COSTS = np.array([0.0, 5.0, 5.0, 8.0, 40.0])  # in strength, by Contradiction
_LONG_LIST = 1_000  # types
_VERY_SHORT = (30, 100)  # types; between the two it is partly so
_FADE = 3.0


def find_conflicts(texts: Sequence[str], pairs: Edges, progress: Progress = silent) -> np.ndarray:
    """The Contradiction of each pair."""
    found, between = np.zeros(len(pairs), dtype=int), Conflicts(texts).between
    for k, (a, b) in enumerate(zip(pairs.parents.tolist(), pairs.children.tolist(), strict=True)):
        found[k] = between(a, b)
        if k % 5_000 == 0:
            progress(k / len(pairs), "Looking for namesakes and relatives")
    return found


def costs(conflicts: np.ndarray) -> np.ndarray:
    """What each conflict costs in a list of any length."""
    return _COSTS[conflicts]


def doubts(conflicts: np.ndarray, strengths: np.ndarray, n_types: int) -> np.ndarray:
    """What it costs besides in a short list, which someone picked, and so is rich in relatives.

    In a very short one, the words that two such names share count for nothing, however rare.
    """
    forfeited = np.interp(np.log(n_types), np.log(_VERY_SHORT), [1, 0]) * strengths.clip(min=0)
    fading = _FADE * max(0.0, np.log(_LONG_LIST / n_types))
    return np.maximum(fading * (conflicts >= Contradiction.WORDS), forfeited * (conflicts > 0))


def is_short(n_types: int) -> bool:
    return n_types < _LONG_LIST
