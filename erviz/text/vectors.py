"""Texts as sparse TF-IDF vectors of their words and pieces, and the nearest among them."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from erviz.kernels.compiler import cached

SPACE = ord(" ")
PIECE = 5  # characters in a piece of a word
_WHOLE = 2**31
_ADJACENT = 1e-3
_PRIME = 1_099_511_628_211


def spaced(texts: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
    """The code points of the texts, each between two spaces, and where each such run starts."""
    joined = f" {'  '.join(texts)} ".encode("utf-32-le", "replace")
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return np.frombuffer(joined, np.int32), np.append(0, (lengths + 2).cumsum())


def words_and_trigrams(texts: Collection[str]) -> csr_array:
    """Which words, and which runs of three characters across words, each folded text has."""
    return incidence(*piece_keys(texts, finer=True))


def pieces(texts: Collection[str]) -> csr_array:
    """Which short words, and which pieces of longer ones, each folded text has."""
    return incidence(*piece_keys(texts, finer=False))


def piece_keys(texts: Collection[str], finer: bool) -> tuple[np.ndarray, np.ndarray]:
    """What `pieces`, or the `finer` `words_and_trigrams`, hands to `incidence`.

    A piece has the same key in any call, so new texts can be looked up among earlier ones.
    """
    return _hashes(*spaced(texts), _WHOLE if finer else PIECE, finer)


def incidence(starts: np.ndarray, keys: np.ndarray) -> csr_array:
    """A matrix of ones with a column for each distinct key. Row k has the keys from `starts[k]`."""
    columns, distinct = pd.factorize(keys)
    ones = np.ones(len(keys), np.float32)
    shape = (len(starts) - 1, len(distinct))
    matrix = csr_array((ones, columns.astype(np.int32), starts.astype(np.int32)), shape=shape)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def tf_idf(matrix: csr_array, holders: np.ndarray | None = None, n_rows: int = 0) -> csr_array:
    """Weigh an incidence matrix by the rarity of its columns, and give each row length 1.

    Rarity is by the matrix's own rows, or by each column's `holders` among `n_rows` others.
    """
    if holders is None:
        holders, n_rows = np.bincount(matrix.indices, minlength=matrix.shape[1]), matrix.shape[0]
    weights = (np.log((1 + n_rows) / (1 + holders)) + 1).astype(np.float32)[matrix.indices]
    _normalise(matrix.indptr, weights)
    return csr_array((weights, matrix.indices, matrix.indptr), shape=matrix.shape)


def cosines(vectors: csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of rows `a[k]` and `b[k]`. It is quickest when `a` is sorted."""
    a, b = np.asarray(a, np.int64), np.asarray(b, np.int64)  # or each width compiles anew
    return _dots(vectors.indptr, vectors.indices, vectors.data, vectors.shape[1], a, b)


def nearest(
    vectors: csr_array, back: csc_array, rows: slice, most: int, budget: int, side: np.ndarray
) -> np.ndarray:
    """For each of some `rows`, up to `most` rows with large dot products; −1 fills the rest.

    `back` is the same matrix by columns. A row follows its rarest columns first, to at most
    `budget` other rows, so the work is linear whatever the rows share. Two rows with one `side`,
    unless it is −1, are never near.
    """
    both = vectors.indptr, vectors.indices, vectors.data, back.indptr, back.indices, back.data
    return _nearest(*both, side, rows.start, rows.stop, most, budget)


@cached()
def _hashes(
    chars: np.ndarray, ends: np.ndarray, longest: int, trigrams: bool
) -> tuple[np.ndarray, np.ndarray]:
    keys, starts = np.empty(len(chars), np.int64), np.zeros(len(ends), np.int64)
    n = 0
    for k in range(len(ends) - 1):
        word = ends[k] + 1
        for at in range(word, ends[k + 1]):
            if chars[at] == SPACE:
                width = min(at - word, longest)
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
    first: int,
    last: int,
    most: int,
    budget: int,
) -> np.ndarray:
    found, best = np.full((last - first, most), -1, np.int32), np.zeros(most, np.float32)
    score, seen = np.zeros(len(side), np.float32), np.empty(budget + 1, np.int32)
    for row in range(first, last):
        own, kept = columns[starts[row] : starts[row + 1]], found[row - first]
        left, n_seen = budget, 0
        for k in np.argsort(back_starts[own + 1] - back_starts[own]):
            low, high = back_starts[own[k]], back_starts[own[k] + 1]
            if not left:
                break
            if high - low < 2:
                continue
            if high - low > left:  # too many: take those that stand next to this row
                place = low + np.searchsorted(back_rows[low:high], row)
                low = max(low, min(place - left // 2, high - left))
                high = low + left
            left -= high - low
            weight = weights[starts[row] + k]
            for at in range(np.uint64(low), np.uint64(high)):  # unsigned, or each use is checked
                other = np.uint32(back_rows[at])
                seen[np.uint64(n_seen)] = other
                n_seen += score[other] == 0
                score[other] += weight * back_weights[at]
        best[:] = 0
        for other in seen[:n_seen]:
            value, score[np.uint32(other)] = np.float64(score[np.uint32(other)]), 0
            if value * (1 + _ADJACENT) < best[-1]:
                continue
            # Of equal rows the adjacent ones win, which leaves no few rows as everybody's nearest.
            value *= 1 + _ADJACENT / (1 + abs(other - row))
            if value > best[-1] and other != row and (side[row] < 0 or side[row] != side[other]):
                k = most - 1
                while k > 0 and best[k - 1] < value:
                    best[k], kept[k] = best[k - 1], kept[k - 1]
                    k -= 1
                best[k], kept[k] = value, other
    return found
