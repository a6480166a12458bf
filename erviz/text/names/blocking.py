"""Which spellings are alike enough to be worth comparing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from erviz.text import lexicon
from erviz.text.names.parts import NameParts
from erviz.text.names.word_variants import acronym

ALL_PAIRS = 100  # so few spellings are all compared
WINDOW = 40  # under a crowded key, a spelling meets only this many on either side, in sorted order
MOST_MET = 2000  # by a name that is cut too short for its place in the order to matter


def alike_pairs(spellings: Sequence[NameParts], pieces: set[tuple[str, str]]) -> np.ndarray:
    """Pairs of the sorted `spellings` that share a key, the lower index first."""
    named = np.flatnonzero([bool(parts.surname or parts.organisation) for parts in spellings])
    if len(spellings) <= ALL_PAIRS:
        return named[np.column_stack(np.triu_indices(len(named), 1))]
    pieces_of = defaultdict(list)
    for piece, whole in pieces:
        pieces_of[whole].append(piece)
    keys: list[str] = []
    sizes = []
    for k in named.tolist():
        before, parts = len(keys), spellings[k]
        keys.extend(_firm_keys(parts) if parts.organisation else _person_keys(parts, pieces_of))
        sizes.append(len(keys) - before)
    key = pd.factorize(np.array(keys, object))[0]
    order = np.argsort(key, kind="stable")
    key, owner = key[order], np.repeat(named, sizes)[order]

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
    if len(word) < 4 or len(word) > 40:
        return [word]
    return [word, *(word[:k] + word[k + 1 :] for k in range(len(word)))]


@lru_cache(maxsize=2**16)
def _initials(given: str) -> list[str]:
    """A given name's initial, and those of the commoner names that it is short for."""
    own = lexicon.given_share(given)
    formal = (name for name in lexicon.nicknames(given) if lexicon.given_share(name) > own)
    return sorted({given[:1], *(name[0] for name in formal)})


def _person_keys(parts: NameParts, pieces_of: dict[str, list[str]]) -> Iterator[str]:
    surname, given = parts.surname, parts.given
    variants = _slips(surname) + pieces_of.get(surname, [])
    for initial in _initials(given):
        for variant in variants:
            yield f"initial {variant} {initial}"
    if len(given) > 1:
        for short in (given, *lexicon.nicknames(given)):
            if short == given or short[0] != given[0]:
                yield f"called {surname} {short}"
        yield f"ends {surname} {given[1:]}"
        if len(surname) > 5:
            yield f"surname-starts {given} {surname[:4]}"
            yield f"surname-ends {given} {surname[-4:]}"


def _firm_keys(parts: NameParts) -> Iterator[str]:
    words = parts.organisation.split()
    telling = [word for word in words if word not in lexicon.COMPANY_WORDS] or words
    yield "joined " + "".join(words)
    yield "sorted " + " ".join(sorted(words))
    if len(words) > 2:
        yield "joined " + acronym(words)
    for variant in _slips(telling[0]):
        yield "first " + variant
    if len(telling) > 1:
        yield "first " + telling[0] + telling[1]
        yield "rest " + " ".join(telling[1:])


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
