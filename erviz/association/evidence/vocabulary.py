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
from erviz.association.labels import components
from erviz.text import lexicon
from erviz.text.names.blocking import ALL_PAIRS, alike_pairs
from erviz.text.names.parts import MARKS, SLOTS, NameParts
from erviz.text.names.word_variants import organisation_chance, personal_chance

SMALLEST_FILE = 1000  # a smaller file is treated as part of one with this many spellings
LEXICON_WEIGHT = 3000  # the number of words in a file at which the built-in shares count half
DISCOUNT = 0.9  # from each word's count, since a word seen once is rarer than that suggests
ORGANISATION_RARITY = 1e-4  # firms, unlike people, choose names that no other has
SLIGHT_RATIO = 0.05  # a small file weighs any pair whose spellings are no less alike than this
CLEAR_ODDS = 8  # at which one spelling is counted as a variant of another
USUAL_VARIANTS, USUAL_WEIGHT = 0.12, 200  # their usual share, and how many spellings that is worth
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
        aliases=no_aliases(),
    )
    spellings = spellings._replace(log_lone=log_lone_evidence(spellings))
    ratios = np.zeros(len(pairs))
    log_pair_ratios(spellings, pairs, np.zeros((3, 2), np.int64), ratios)
    order = np.argsort(-ratios, kind="stable")
    # The larger the file, the more a name must say before it is worth weighing.
    threshold = log(max(len(parts) / SMALLEST_FILE, 1) if len(parts) > ALL_PAIRS else SLIGHT_RATIO)
    order = order[: np.count_nonzero(ratios > threshold)]
    return spellings, pairs[order], ratios[order]


def estimate_newcomers(n_spellings: int, alike: np.ndarray, log_ratios: np.ndarray) -> float:
    """α: the number of spellings, raised for a tidy file and lowered for one full of variants."""
    size = max(n_spellings, SMALLEST_FILE)
    leaders = components(n_spellings, alike[log_ratios > log(CLEAR_ODDS * size)])
    n_variants = np.count_nonzero(leaders != np.arange(n_spellings))
    found = (n_variants + USUAL_VARIANTS * USUAL_WEIGHT) / (n_spellings + USUAL_WEIGHT)
    # The next spelling is a new entity with probability 1 − r, or one of the (1 − r)·n old ones.
    odds, usual = ((1 - r) ** 2 / r for r in (found, USUAL_VARIANTS))
    newcomers = max(size * np.clip(odds / usual, 0.5, 2) ** 2, SMALLEST_FILE / 2)
    return float(f"{newcomers:.2g}")


def _shares(parts: Sequence[NameParts]) -> dict[Word, float]:
    """P(w). A word is counted by the words it goes with, so no one person makes it common."""
    people = [p for p in parts if p.surname]
    starts = {(p.surname, p.given[:3]) for p in people}
    starts -= {(surname, start[:k]) for surname, start in starts for k in range(len(start))}
    surnames = Counter(surname for surname, _ in sorted(starts))
    borne = sorted({(word, p.surname) for p in people for word in p[1:4] if word})
    forenames = Counter(word for word, _ in borne if len(word) > 1)
    letters = Counter(
        letter for letter, _ in sorted({(word[0], surname) for word, surname in borne})
    )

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
    differ = (first != second) & (first >= 0) & (second >= 0)
    first, second = first[differ], second[differ]
    keys, chances = [], []
    for key in np.unique(np.concatenate([first * n + second, second * n + first])).tolist():
        (kind, shown), (_, hidden) = vocabulary[key // n], vocabulary[key % n]
        if kind == ORGANISATION:
            chance = organisation_chance(shown, hidden)
        elif len(shown) == 1 or len(hidden) == 1:
            continue
        else:
            is_piece = (shown, hidden) in pieces
            chance = personal_chance(shown, hidden, is_surname=kind == SURNAME, is_piece=is_piece)
        if chance > 0:
            keys.append(key)
            chances.append(chance)
    return np.array(keys, np.int64), np.array(chances, float)
