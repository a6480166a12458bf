"""Near neighbours by the cosine of TF-IDF vectors of character trigrams."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from erviz.data import Progress, silent
from erviz.kernels.compiler import cached
from erviz.text.transducer.texts import SPACE, code_points

_POSTINGS = 5_000  # read for one name, rarest trigram first
_ROWS_A_CALL = 2_000


def trigram_vectors(texts: Sequence[str]) -> sparse.csr_array:
    """Unit TF-IDF vectors of the trigrams of each word, padded with spaces. Rarest column first."""
    codes, starts = code_points([f" {text.strip()} " for text in texts])
    rows = np.repeat(np.arange(len(texts)), np.diff(starts))[1:-1]
    inside = codes[1:-1] != SPACE
    trigrams = (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:])[inside]
    distinct, columns = np.unique(trigrams, return_inverse=True)
    counts = sparse.csr_array(
        (np.ones(len(columns)), (rows[inside], columns)), shape=(len(texts), len(distinct))
    )
    frequency = np.bincount(counts.indices, minlength=len(distinct))
    vectors = counts.multiply(np.log((1 + len(texts)) / (1 + frequency)) + 1)
    norms = np.sqrt(vectors.power(2).sum(axis=1))
    vectors = vectors.multiply(1 / np.maximum(norms, 1e-300)[:, None]).tocsr()
    return vectors[:, np.argsort(frequency, kind="stable")].sorted_indices()


def nearest(
    queries: sparse.csr_array, index: sparse.csr_array, most: int, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the `most` nearest rows of `index` (-1 where they run out) and cosines."""
    postings = index.tocsc()
    found = np.full((queries.shape[0], most), -1)
    cosines = np.zeros(found.shape)
    for low in range(0, len(found), _ROWS_A_CALL):
        part = slice(low, low + _ROWS_A_CALL)
        _search(
            _arrays(queries[part]), _arrays(postings), index.shape[0], found[part], cosines[part]
        )
        progress(min(part.stop / len(found), 1), "Finding similar names")
    return found, cosines


Compressed = tuple[np.ndarray, np.ndarray, np.ndarray]


def _arrays(matrix: sparse.csr_array | sparse.csc_array) -> Compressed:
    return np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int64), matrix.data


@cached()
def _search(
    queries: Compressed, postings: Compressed, n_rows: int, found: np.ndarray, cosines: np.ndarray
) -> None:
    query_starts, trigrams, query_values = queries
    starts, rows, values = postings
    totals = np.zeros(n_rows)
    touched = np.empty(n_rows, dtype=np.int64)
    for query in range(len(found)):
        n_touched = read = 0
        for k in range(query_starts[query], query_starts[query + 1]):
            low, high = starts[trigrams[k]], starts[trigrams[k] + 1]
            if read > _POSTINGS:
                break
            read += high - low
            for posting in range(low, high):
                row = rows[posting]
                if totals[row] == 0:
                    touched[n_touched] = row
                    n_touched += 1
                totals[row] += query_values[k] * values[posting]
        for row in touched[:n_touched]:
            total, rank = totals[row], found.shape[1] - 1
            totals[row] = 0.0
            if total > cosines[query, rank]:
                while rank > 0 and total > cosines[query, rank - 1]:
                    cosines[query, rank] = cosines[query, rank - 1]
                    found[query, rank] = found[query, rank - 1]
                    rank -= 1
                cosines[query, rank], found[query, rank] = total, row
