"""Tables and figures that follow from a posterior, worked out once and dropped with it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

import pandas as pd
from cachetools import LRUCache

from erviz.association.answers import review, user_rows
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.data import Progress
from erviz.ui.core import jobs, kept

Value = TypeVar("Value")
Key = tuple[Hashable, ...]  # what it is, then whatever it depends on besides the posterior

KEPT = 60  # for each posterior


def remembered(posterior: Posterior, key: Key, work: Callable[[], Value]) -> Value:
    """`work()`, done on first use. Its result must not refer to a posterior."""
    known = _known(posterior)
    if key not in known:
        known[key] = work()
    return known[key]


def worked_out(
    posterior: Posterior, key: Key, work: Callable[[Progress], Value], *, label: str
) -> Value | None:
    """As `remembered`, for work that may be slow. None while its progress is being drawn."""
    found, slot = None, f"derived-{key[0]}"
    if key not in _known(posterior):
        found = jobs.run(slot, (ref(posterior), key), work, label=label)
        if found is None:
            return None
        jobs.forget(slot)
    return remembered(posterior, key, lambda: found)


def neighbourhood(posterior: Posterior, *aliases: str) -> Neighbourhood:
    """`Posterior.neighbourhood`, remembered."""
    return remembered(posterior, ("near", *aliases), lambda: posterior.neighbourhood(*aliases))


def rows_around(posterior: Posterior, near: Neighbourhood) -> user_rows.Rows:
    """`user_rows.rows_around`, remembered."""
    return remembered(posterior, ("rows", near), lambda: user_rows.rows_around(posterior, near))


def doubtful_pairs(posterior: Posterior) -> pd.DataFrame:
    """`review.doubtful_pairs`, remembered."""
    return remembered(posterior, ("doubts",), lambda: review.doubtful_pairs(posterior))


def knows(posterior: Posterior, *names: str) -> bool:
    """Whether the data has all these. Looking for one that it lacks reads every row."""
    return remembered(posterior, ("knows", *names), lambda: all(map(posterior.knows, names)))


def _known(posterior: Posterior) -> LRUCache[Key, Any]:
    by_posterior: WeakKeyDictionary = kept.cache("derived", WeakKeyDictionary)
    return by_posterior.setdefault(posterior, LRUCache(KEPT))
