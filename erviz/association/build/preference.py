"""Which of an entity's names is the best to call it by."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from erviz.columns.kinds.kind import folded
from erviz.data.texts import arrow_text
from erviz.trees.labels import stable_order


class Traits(NamedTuple):
    """For each spelling, what can be said of it alone."""

    plain: np.ndarray  # a number for its folded form
    long_words: np.ndarray  # how many are more than an initial, up to two
    is_mixed: np.ndarray  # in its letter case
    length: np.ndarray


def traits_of(spellings: np.ndarray) -> Traits:
    """The traits of some names."""
    names = spellings.tolist()
    plain = arrow_text(np.array([folded(name[:200]) for name in names], object))
    return Traits(
        plain.dictionary_encode().indices.to_numpy(),
        pc.count_substring_regex(plain, "[^ ]{2,}").to_numpy().clip(max=2),
        np.array([not (name.isupper() or name.islower()) for name in names], bool),
        pc.utf8_length(plain).to_numpy(),
    )


def by_preference(traits: Traits, written: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The rows, the best name last: written out, usual in its cluster, and in mixed case.

    `written` has each row's place among the spellings.
    """
    plain, long_words, is_mixed, length = (trait[written] for trait in traits)
    _, key, copies = np.unique(clusters << 32 | plain, return_inverse=True, return_counts=True)
    order = np.arange(len(written))[::-1]
    for merit in (length, is_mixed, np.bincount(plain)[plain], copies[key], long_words):
        order = order[stable_order(merit[order])]
    return order
