"""Which spellings are alike enough to be worth comparing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from erviz.text import lexicon
from erviz.text.names.parts import NameParts
from erviz.text.names.word_variants import acronym

WINDOW = 40  # under a crowded key, a spelling meets only this many on either side, in sorted order
MOST_MET = 2000  # by a name that is cut too short for its place in the order to matter


def alike_pairs(spellings: Sequence[NameParts], pieces: set[tuple[str, str]]) -> np.ndarray:
    """Pairs of the sorted `spellings` that share a key, the lower index first."""
    pieces_of = defaultdict(list)
    for piece, whole in pieces:
        pieces_of[whole].append(piece)
    hashes: list[int] = []
    sizes = []
    for parts in spellings:
        before = len(hashes)
        keys = _firm_keys(parts) if parts.organisation else _person_keys(parts, pieces_of)
        hashes.extend(map(hash, keys))
        sizes.append(len(hashes) - before)
    owner = np.repeat(np.arange(len(spellings)), sizes)
    order = np.argsort(hashes, kind="stable")
    key, owner = np.array(hashes, np.int64)[order], owner[order]

    n, found = len(spellings), [_short_name_pairs(spellings)]
    at = np.arange(len(key))
    for step in range(1, WINDOW + 1):
        at = at[at + step < len(key)]
        at = at[key[at] == key[at + step]]
        found.append(owner[at] * n + owner[at + step])
    pairs = np.sort(pd.unique(np.concatenate(found)))  # several times as fast as np.unique
    first, second = np.divmod(pairs, max(n, 1))
    return np.column_stack([first, second])[first != second]


def _slips(word: str) -> list[str]:
    """Two words share one of these when they differ by one slip."""
    if len(word) < 5 or len(word) > 40:
        return [word]
    return [word, *(word[:k] + word[k + 1 :] for k in range(len(word)))]


def _person_keys(parts: NameParts, pieces_of: dict[str, list[str]]) -> Iterator[tuple[str, ...]]:
    surname, given = parts.surname, parts.given
    for variant in _slips(surname) + pieces_of.get(surname, []):
        yield "initial", variant, given[:1]
    if len(given) > 1:
        for short in (given, *lexicon.nicknames(given)):
            if short == given or short[0] != given[0]:
                yield "called", surname, short
        yield "ends", surname, given[1:]
        if len(surname) > 5:
            yield "surname starts", given, surname[:4]
            yield "surname ends", given, surname[-4:]


def _firm_keys(parts: NameParts) -> Iterator[tuple[str, ...]]:
    words = parts.organisation.split()
    telling = [word for word in words if word not in lexicon.COMPANY_WORDS] or words
    yield "joined", "".join(words)
    yield "sorted", *sorted(words)
    if len(words) > 2:
        yield "joined", acronym(words)
    for variant in _slips(telling[0]):
        yield "first", variant
    if len(telling) > 1:
        yield "first", telling[0] + telling[1]
        yield "rest", *telling[1:]


def _short_name_pairs(spellings: Sequence[NameParts]) -> np.ndarray:
    """Pair "J. Smith" with every Smith whose given name starts with J, and "Smith" with all."""
    shorts = [k for k, parts in enumerate(spellings) if parts.surname and len(parts.given) <= 1]
    surnames = np.array([parts.surname + " " + parts.given[:1] for parts in spellings], object)
    found = [np.zeros(0, np.int64)]
    for k in shorts:
        start = surnames[k]
        low, high = np.searchsorted(surnames, [start, start + "\U0010ffff"])
        if high - low > 1:
            others = np.arange(low, min(high, low + MOST_MET))
            found.append(np.minimum(others, k) * len(spellings) + np.maximum(others, k))
    return np.concatenate(found)
