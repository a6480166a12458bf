"""Which pairs of names to align, out of too many to try them all."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from erviz.data import Progress, silent
from erviz.text import lexicon
from erviz.text.transducer.texts import are_light
from erviz.text.trigrams import nearest, trigram_vectors

_ALL_PAIRS = 60  # names
_ALWAYS, _MOST, _CLOSE = 10, 30, 0.4  # so many neighbours, and more while their cosine is high
_MOST_CELLS = 300_000  # of the alignments of one text with its neighbours
_MOST_EXPANSIONS = 20  # of one acronym


def candidate_pairs(
    texts: Sequence[str], kind: str, first_new: int = 0, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """Parents and children, each pair both ways round.

    With `first_new`, only pairs of a text before that index with one from there on.
    """
    n = len(texts)
    n_old = first_new or n
    vectors = trigram_vectors(texts)
    found, cosines = nearest(
        vectors[first_new:],
        vectors[:n_old],
        min(n_old, _ALL_PAIRS if n_old <= _ALL_PAIRS else _MOST + 1),
        progress,
    )
    wanted = (cosines > _CLOSE) | (np.arange(found.shape[1]) <= _ALWAYS) | (n_old <= _ALL_PAIRS)
    if n_old > _ALL_PAIRS:  # aligning takes the square of the length, so a long text gets fewer
        lengths = np.array([len(text) for text in texts[first_new:]])
        affordable = np.maximum(_MOST_CELLS / lengths**2, 1)[:, None]
        wanted &= np.arange(found.shape[1]) <= affordable
        wanted &= (cosines > _CLOSE) | (affordable >= _ALWAYS)
    if kind != "paper" and n_old <= _ALL_PAIRS:  # Bob and Robert share no trigram
        found[:] = np.arange(n_old)
    rows, ranks = np.nonzero(wanted & (found >= 0))
    pairs = np.column_stack([rows + first_new, found[rows, ranks]])
    if kind != "paper":
        pairs = np.vstack([pairs, *_acronym_pairs(texts)])
    if first_new:
        pairs = pairs[(pairs[:, 0] < first_new) != (pairs[:, 1] < first_new)]
    a, b = pairs[pairs[:, 0] != pairs[:, 1]].T
    return np.divmod(np.sort(pd.unique(np.append(a * n + b, b * n + a))), n)


def _acronym_pairs(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    short, long = defaultdict(list), defaultdict(list)
    for k, text in enumerate(texts):
        words = text.split()
        core = [word for word in words if word not in lexicon.LEGAL_FORMS]
        if len(core) == 1:
            short[core[0]].append(k)
        spelt_from = (
            words,
            [word for word in words if word not in lexicon.PARTICLES],
            [word for word, light in zip(words, are_light(words), strict=True) if not light],
        )
        for acronym in {"".join(word[0] for word in part) for part in spelt_from if len(part) > 1}:
            long[acronym].append(k)
    for acronym, bearers in short.items():
        if len(long[acronym]) <= _MOST_EXPANSIONS:
            yield from ((a, b) for a in bearers[:_MOST_EXPANSIONS] for b in long[acronym])
