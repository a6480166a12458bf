"""Which rows are worth comparing."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, combinations, permutations

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array, hstack

from erviz.columns.field import Field, numbered_together, sharpest_first
from erviz.data import Progress
from erviz.parallel.threads import each, spans
from erviz.text.vectors import PIECE, incidence, nearest, pieces, tf_idf
from erviz.text.words import split_words
from erviz.trees.labels import distinct

EVERY_PAIR = 150  # with no more rows than this, all their pairs are compared
NEAREST = 10
BUDGET = 800  # rows that one row's search may visit
KEYED_FIELDS = 7
FEW_CELLS = 5  # that the average row has filled
FEW_WORDS = 10  # in a name that is searched by its pairs of words
SHORTEST = 3  # characters of a value whose ends say anything
LONGEST = 300  # characters of a value that are searched
ROWS_A_TASK = 10_000
_Index = tuple[csr_array, csc_array]


def candidates(
    fields: Sequence[Field], sides: Sequence[np.ndarray], progress: Progress
) -> np.ndarray:
    """Pairs of rows that share rare pieces of words, or the values of two fields at once.

    This is the blocking. It is done for each of the `sides`, and never pairs two rows to which
    that gives one number, unless it is −1.
    """
    n = len(sides[0])
    if n <= EVERY_PAIR:
        a, b = np.triu_indices(n, 1)
        allowed = np.any([(side[a] < 0) | (side[a] != side[b]) for side in sides], axis=0)
        return np.column_stack([a, b])[allowed].astype(np.int32)

    def both_ways(vectors_of: Callable[[Sequence[Field]], csr_array]) -> _Index:
        vectors = vectors_of(fields)
        return vectors, vectors.tocsc()

    def search(index: _Index, side: np.ndarray, rows: slice) -> np.ndarray:
        found = nearest(*index, rows, NEAREST, BUDGET, side)
        a, b = np.nonzero(found >= 0)[0] + rows.start, found[found >= 0]
        return distinct(np.minimum(a, b) << 32 | np.maximum(a, b))

    # The quicker index comes first, and is searched while the other is built.
    keys, every = [], spans(n, ROWS_A_TASK)
    searches = [
        each(partial(search, index, side), every)
        for index in each(both_ways, [_two_values, _pieces, *[_two_words] * bool(_label(fields))])
        for side in sides
    ]
    for found in chain.from_iterable(searches):
        keys.append(found)
        progress(len(keys) / len(searches) / len(every), "Finding rows that look alike")
    del searches  # they may hold the indexes, which are the largest arrays of a run
    found = distinct(np.concatenate(keys))
    return np.column_stack([(found >> 32).astype(np.int32), found.astype(np.int32)])


def _pieces(fields: Sequence[Field]) -> csr_array:
    """The pieces of all of a row's words, whichever field holds them."""
    texts = [value[:LONGEST] for field in fields for value in field.values.tolist()]
    codes = numbered_together(fields)
    starts = np.append(0, (codes >= 0).sum(axis=1).cumsum()).astype(np.int32)
    held = csr_array(
        (np.ones(starts[-1], np.float32), codes[codes >= 0], starts), (len(codes), len(texts))
    )
    rows = held @ pieces(texts)
    rows.data[:] = 1
    return tf_idf(rows)


def _label(fields: Sequence[Field]) -> Field | None:
    """The short text that names each row, if one does."""
    texts = (field for field in fields if field.is_title)
    return next(
        (f for f in texts if np.median([x.count(" ") for x in f.values[:999]]) < FEW_WORDS), None
    )


def _two_words(fields: Sequence[Field]) -> csr_array:
    """The pairs of words in a row's name. In a catalogue no one word is rare, but two are."""
    label = _label(fields)
    assert label is not None
    words, vocabulary = split_words(label.values)
    text = np.arange(len(label.values)).repeat(np.diff(words.start))
    word, keys, texts = words.word.astype(np.int64), [], []
    for gap in range(1, FEW_WORDS):
        at = np.flatnonzero(text[:-gap] == text[gap:])
        low, high = np.minimum(word[at], word[at + gap]), np.maximum(word[at], word[at + gap])
        keys.append(low * len(vocabulary) + high)
        texts.append(text[at])
    of_text = np.concatenate(texts)
    starts = np.append(0, np.bincount(of_text, minlength=len(label.values) + 1).cumsum())
    pairs = incidence(starts, np.concatenate(keys)[np.argsort(of_text, kind="stable")])
    return tf_idf(pairs[label.codes])  # a blank takes the last row, which is empty


def _two_values(fields: Sequence[Field]) -> csr_array:
    """The pairs of values that a row has.

    A short row may have only one cell without a slip, so it also pairs values with others' ends.
    """
    sharp = sharpest_first(fields)[:KEYED_FIELDS]
    keyed = [(a.codes, b.codes) for a, b in combinations(sharp, 2)] or [(sharp[0].codes,) * 2]
    if sum(np.mean(field.codes >= 0) for field in fields) < FEW_CELLS:
        ends = {field: _ends(field) for field in sharp}
        keyed += [(a.codes, end) for a, b in permutations(sharp, 2) for end in ends[b]]
    return hstack([_shared(*two) for two in keyed], format="csr")


def _ends(field: Field) -> list[np.ndarray]:
    """Codes of how each row's value begins and ends, if one slip could spoil all its pieces."""
    values = field.values.tolist()
    length = int(np.median([len(value) for value in values]))
    if not SHORTEST <= length < 2 * PIECE:
        return []
    half = length // 2
    ends = [value[:half] for value in values], [value[-half:] for value in values]
    return [np.append(pd.factorize(np.array(own, object))[0], -1)[field.codes] for own in ends]


def _shared(first: np.ndarray, second: np.ndarray) -> csr_array:
    """A column for each two codes that several rows have, weighed by its rarity."""
    filled = (first >= 0) & (second >= 0)
    keys = first[filled].astype(np.int64) * (second.max() + 1) + second[filled]
    part = incidence(np.append(0, filled.cumsum()), keys)
    holders = np.bincount(part.indices, minlength=part.shape[1])
    part.data = np.sqrt(np.log((len(first) + 1) / holders[part.indices]), dtype=np.float32)
    return part[:, holders > 1]
