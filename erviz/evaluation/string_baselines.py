"""The string similarities that a phylogeny has to beat, and the measure of a ranking."""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import JaroWinkler, Levenshtein

from erviz.text.normalise import fold
from erviz.text.trigrams import trigram_vectors

_SCORERS: dict[str, tuple[Callable[..., float], int]] = {
    "Levenshtein": (Levenshtein.normalized_similarity, 1),
    "Jaro–Winkler": (JaroWinkler.similarity, 1),
    "token-set": (fuzz.token_set_ratio, 100),
}
BASELINES = (*_SCORERS, "TF-IDF")


def similarities(baseline: str, a: Sequence[str], b: Sequence[str]) -> np.ndarray:
    """From 0 to 1 for every pair, [a, b], after folding. TF-IDF weighs by both lists together."""
    texts = [fold(name) or name for name in (*a, *b)]
    if baseline == "TF-IDF":
        vectors = trigram_vectors(texts).astype(np.float32)
        return (vectors[: len(a)] @ vectors[len(a) :].T).toarray()
    scorer, top = _SCORERS[baseline]
    return process.cdist(texts[: len(a)], texts[len(a) :], scorer=scorer, dtype=np.float32) / top


def mean_reciprocal_ranks(scores: np.ndarray, owners: np.ndarray) -> tuple[float, float]:
    """Given scores[canonical, alias] and each alias's own canonical name, return two means.

    In the first, each alias ranks all canonical names. In the second, as in the slides, each
    canonical name ranks one of its aliases among those of other entities. Ties share their ranks.
    """
    true = scores[owners, np.arange(len(owners))]
    above, level = (scores > true).sum(axis=0), (scores == true).sum(axis=0) - 1
    by_title = np.empty(len(owners))
    for canonical in np.unique(owners):
        own = owners == canonical
        rivals = np.sort(scores[canonical, ~own])
        below = sum(np.searchsorted(rivals, true[own], side) for side in ("left", "right")) / 2
        by_title[own] = 1 + len(rivals) - below
    return float(np.mean(1 / (1 + above + level / 2))), float(np.mean(1 / by_title))
