"""Texts as sparse TF-IDF vectors of their words and pieces, and the nearest among them."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from erviz.kernels.compiler import cached

SPACE = ord(" ")
PIECE = 5  # characters in a piece of a word
_PRIME = 1_099_511_628_211


def words_and_trigrams(texts: Collection[str]) -> csr_array:
    """Which words, and which runs of three characters across words, each folded text has."""
    return _incidence(texts, trigrams=True)


def pieces(texts: Collection[str]) -> csr_array:
    """Which short words, and which pieces of longer ones, each folded text has."""
    return _incidence(texts, trigrams=False)


def incidence(starts: np.ndarray, keys: np.ndarray) -> csr_array:
    """A matrix of ones with a column for each distinct key. Row k has the keys from `starts[k]`."""
    columns, distinct = pd.factorize(keys)
    ones = np.ones(len(keys), np.float32)
    shape = (len(starts) - 1, len(distinct))
    matrix = csr_array((ones, columns.astype(np.int32), starts.astype(np.int32)), shape=shape)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def tf_idf(matrix: csr_array) -> csr_array:
    """Weigh an incidence matrix by the rarity of its columns, and give each row length 1."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    weights = (np.log((1 + matrix.shape[0]) / (1 + holders)) + 1).astype(np.float32)[matrix.indices]
    _normalise(matrix.indptr, weights)
    return csr_array((weights, matrix.indices, matrix.indptr), shape=matrix.shape)


def cosines(vectors: csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of rows `a[k]` and `b[k]`. It is quickest when `a` is sorted."""
    a, b = np.asarray(a, np.int64), np.asarray(b, np.int64)  # or each width compiles anew
    return _dots(vectors.indptr, vectors.indices, vectors.data, vectors.shape[1], a, b)


def nearest(vectors: csr_array, most: int, budget: int, side: np.ndarray) -> np.ndarray:
    """For each row, up to `most` rows with large dot products; −1 fills the rest.

    A row follows its rarest columns first, to at most `budget` other rows, so the work is linear
    whatever the rows share. Two rows with one `side`, unless it is −1, are never near.
    """
    back = vectors.tocsc()
    forth = (vectors.indptr, vectors.indices, vectors.data)
    return _nearest(*forth, back.indptr, back.indices, back.data, side, most, budget)


def _incidence(texts: Collection[str], trigrams: bool) -> csr_array:
    joined = "".join(f" {text} " for text in texts).encode("utf-32-le", "replace")
    ends = np.cumsum([0, *(len(text) + 2 for text in texts)])
    return incidence(*_hashes(np.frombuffer(joined, np.int32), ends, trigrams))


@cached()
def _hashes(chars: np.ndarray, ends: np.ndarray, trigrams: bool) -> tuple[np.ndarray, np.ndarray]:
    keys, starts = np.empty(len(chars), np.int64), np.zeros(len(ends), np.int64)
    n = 0
    for k in range(len(ends) - 1):
        word = ends[k] + 1
        for at in range(word, ends[k + 1]):
            if chars[at] == SPACE:
                width = at - word if trigrams else min(at - word, PIECE)
                for first in range(word, at - width + 1 if width else word):
                    key = np.uint64(1)
                    for char in chars[first : first + width]:
                        key = (key ^ np.uint64(char)) * np.uint64(_PRIME)
                    keys[n] = key >> np.uint64(1)
                    n += 1
                word = at + 1
        if trigrams and ends[k + 1] - ends[k] > 2:
            before, last = np.int64(0), np.int64(SPACE)
            for at in range(ends[k] + 1, ends[k + 1]):
                if chars[at] != SPACE or at == ends[k + 1] - 1:
                    if before:
                        keys[n] = -(before << 42 | last << 21 | np.int64(chars[at]))
                        n += 1
                    before, last = last, np.int64(chars[at])
        starts[k + 1] = n
    return starts, keys[:n]


@cached()
def _normalise(starts: np.ndarray, weights: np.ndarray) -> None:
    for row in range(len(starts) - 1):
        total = 0.0
        for at in range(starts[row], starts[row + 1]):
            total += weights[at] ** 2
        for at in range(starts[row], starts[row + 1]):
            weights[at] /= total**0.5


@cached()
def _dots(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    width: int,
    a: np.ndarray,
    b: np.ndarray,
) -> np.ndarray:
    dense, dots = np.zeros(width, np.float32), np.zeros(len(a), np.float32)
    for k in range(len(a)):
        if k == 0 or a[k] != a[k - 1]:
            for at in range(starts[a[k]], starts[a[k] + 1]):
                dense[columns[at]] = weights[at]
        for at in range(starts[b[k]], starts[b[k] + 1]):
            dots[k] += dense[columns[at]] * weights[at]
        if k + 1 < len(a) and a[k] != a[k + 1]:
            for at in range(starts[a[k]], starts[a[k] + 1]):
                dense[columns[at]] = 0
    return dots


@cached()
def _nearest(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    back_starts: np.ndarray,
    back_rows: np.ndarray,
    back_weights: np.ndarray,
    side: np.ndarray,
    most: int,
    budget: int,
) -> np.ndarray:
    n = len(starts) - 1
    found, best = np.full((n, most), -1, np.int32), np.zeros(most, np.float32)
    score, seen = np.zeros(n, np.float32), np.empty(budget, np.int32)
    place = back_starts[:-1].copy()  # where the present row stands in each column
    for row in range(n):
        own = columns[starts[row] : starts[row + 1]]
        left, n_seen = budget, 0
        for k in np.argsort(back_starts[own + 1] - back_starts[own]):
            low, high = back_starts[own[k]], back_starts[own[k] + 1]
            place[own[k]] += 1
            if high - low < 2:
                continue
            if high - low > left:  # too many: take those that stand next to this row
                low = max(low, min(place[own[k]] - 1 - left // 2, high - left))
                high = low + left
            left -= high - low
            for at in range(low, high):
                other = back_rows[at]
                if score[other] == 0:
                    seen[n_seen] = other
                    n_seen += 1
                score[other] += weights[starts[row] + k] * back_weights[at]
        best[:] = 0
        for other in seen[:n_seen]:
            # Of equal rows the adjacent ones win, which leaves no few rows as everybody's nearest.
            value = score[other] * (1 + 1e-3 / (1 + abs(other - row)))
            score[other] = 0
            if value > best[-1] and other != row and (side[row] < 0 or side[row] != side[other]):
                k = most - 1
                while k > 0 and best[k - 1] < value:
                    best[k], found[row, k] = best[k - 1], found[row, k - 1]
                    k -= 1
                best[k], found[row, k] = value, other
    return found
