"""Turn a file's spellings into numbers: how common each word is, and which are variants."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np
import pandas as pd

from erviz.association.evidence.spellings import (
    Spellings,
    log_lone_evidence,
    log_pair_ratios,
    no_aliases,
)
from erviz.text import lexicon
from erviz.text.names.blocking import ALL_PAIRS, alike_pairs
from erviz.text.names.parts import MARKS, SLOTS, NameParts
from erviz.text.names.word_variants import organisation_chance, personal_chance

SMALLEST_FILE = 1000  # a smaller file is treated as part of one with this many spellings
LEXICON_WEIGHT = 3000  # the number of words in a file at which the built-in shares count half
DISCOUNT = 0.9  # from each word's count, since a word seen once is rarer than that suggests
ORGANISATION_RARITY = 1e-4  # firms, unlike people, choose names that no other has
SLIGHT_RATIO = 0.05  # a small file weighs any pair whose spellings are no less alike than this
SURNAME, FORENAME, ORGANISATION = range(3)
KIND_OF_SLOT = (SURNAME, FORENAME, FORENAME, FORENAME, ORGANISATION)

Word = tuple[int, str]


def number_spellings(
    parts: Sequence[NameParts], rows: np.ndarray, pieces: set[tuple[str, str]]
) -> tuple[Spellings, np.ndarray, np.ndarray]:
    """The evidence for sorted spellings, the pairs it favours (best first) and their ln ratios."""
    shares = _shares(parts)
    ids = {word: k for k, word in enumerate(shares)}
    words = np.array(
        [[ids.get(word, -1) for word in zip(KIND_OF_SLOT, p, strict=False)] for p in parts],
        np.int64,
    ).reshape(-1, len(SLOTS))
    marks = np.array([p[len(SLOTS) : -1] for p in parts], object).reshape(-1, len(MARKS))
    marks = np.where(marks == "", -1, pd.factorize(marks.ravel())[0].reshape(marks.shape))
    initial = [ids[kind, text[0]] if kind == FORENAME else k for (kind, text), k in ids.items()]

    pairs = alike_pairs(parts, pieces)
    variant_keys, variant_chances = _variants(list(shares), words[pairs], pieces)
    spellings = Spellings(
        words=words,
        marks=marks,
        rows=rows,
        share=np.array(list(shares.values()), float),
        initial=np.array(initial, np.int64),
        variant_keys=variant_keys,
        variant_chances=variant_chances,
        log_lone=np.empty(0),
        log_same=np.empty(0),
        log_joining=np.empty(0),
        aliases=no_aliases(),
    )
    log_lone = log_lone_evidence(spellings)
    spellings = spellings._replace(log_lone=log_lone, log_same=-log_lone)
    ratios = log_pair_ratios(spellings, pairs)
    # The larger the file, the more a name must say before it is worth weighing.
    threshold = log(max(len(parts) / SMALLEST_FILE, 1) if len(parts) > ALL_PAIRS else SLIGHT_RATIO)
    order = np.flatnonzero(ratios > threshold)
    order = order[np.argsort(-ratios[order], kind="stable")]
    return spellings, pairs[order], ratios[order]


def _shares(parts: Sequence[NameParts]) -> dict[Word, float]:
    """P(w). A word is counted by the words it goes with, so no one person makes it common."""
    people = [p for p in parts if p.surname]
    starts = {(p.surname, p.given[:3]) for p in people}
    starts -= {(surname, start[:k]) for surname, start in starts for k in range(len(start))}
    surnames = Counter(sorted(surname for surname, _ in starts))
    borne = {(word, p.surname) for p in people for word in p[1:4] if word}
    forenames = Counter(sorted(word for word, _ in borne if len(word) > 1))
    initials = {(word[0], surname) for word, surname in borne}
    letters = Counter(sorted(letter for letter, _ in initials))

    shares: dict[Word, float] = {}
    for kind, counts, listed in (
        (SURNAME, surnames, lexicon.surname_share),
        (FORENAME, forenames, lexicon.given_share),
    ):
        total = max(counts.total(), SMALLEST_FILE)
        unseen = LEXICON_WEIGHT / (LEXICON_WEIGHT + counts.total())
        for word, count in counts.items():
            shares[kind, word] = max((count - DISCOUNT) / total, unseen * listed(word))
    total = letters.total() + 100
    shares.update({(FORENAME, letter): (n + 5) / total for letter, n in letters.items()})
    rare = ORGANISATION_RARITY / max(len(parts), SMALLEST_FILE)
    shares.update({(ORGANISATION, p.organisation): rare for p in parts if p.organisation})
    return shares


def _variants(
    vocabulary: list[Word], paired: np.ndarray, pieces: set[tuple[str, str]]
) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys and the chances of the variants among the words of paired spellings."""
    n, first, second = len(vocabulary), paired[:, 0].ravel(), paired[:, 1].ravel()
    in_full = [len(text) > 1 or kind == ORGANISATION for kind, text in vocabulary]
    is_full = np.array([*in_full, False])  # the last entry serves an empty slot
    differ = (first != second) & is_full[first] & is_full[second]
    first, second = np.divmod(pd.unique(first[differ] * n + second[differ]), max(n, 1))
    keys = np.sort(pd.unique(np.concatenate([first * n + second, second * n + first])))
    chances = []
    for key in keys.tolist():
        (kind, shown), (_, hidden) = vocabulary[key // n], vocabulary[key % n]
        if kind == ORGANISATION:
            chances.append(organisation_chance(shown, hidden))
        else:
            is_piece, is_surname = (shown, hidden) in pieces, kind == SURNAME
            chances.append(personal_chance(shown, hidden, is_surname=is_surname, is_piece=is_piece))
    found = np.array(chances, float)
    return keys[found > 0], found[found > 0]
