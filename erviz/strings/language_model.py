"""The character language model q, which spells new names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_lowercase

import numpy as np
import pandas as pd

from erviz.strings import lexicon
from erviz.strings.texts import SPACE, code_points

HISTORY = 5  # characters
_BACKOFF = 50.0  # the pseudocount that a history gives to the next shorter one
_LEXICON_PEOPLE = 5_000  # the lexicon weighs as much as a list of so many names
_REMEMBERED = 20_000  # histories, for drawing names
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # n-grams are held as 64-bit hashes

Tally = tuple[pd.Series, pd.Series]  # counts of n-grams, and of their histories


class LanguageModel:
    """q(c | h) = (#hc + 50 q(c | shorter h)) / (#h + 50), down to a uniform distribution.

    A text of the list is scored without its own counts, or every name would look common.
    """

    def __init__(self, texts: Sequence[str], with_lexicon: bool) -> None:
        self.texts = frozenset(texts)
        self.alphabet = sorted({*"".join(texts), " ", *(ascii_lowercase if with_lexicon else "")})
        self._own = _tally(texts, np.ones(len(texts)))
        self._background = _lexicon_tally() if with_lexicon else None
        self._next: dict[str, np.ndarray] = {}

    def conditionals(self, texts: Sequence[str], history: int = HISTORY) -> np.ndarray:
        """q of each character given up to `history` before it, with the texts end to end."""
        codes, starts = code_points(texts)
        lengths = np.diff(starts)
        owner = np.repeat(np.arange(len(texts), dtype=np.uint64), lengths)
        counted = np.repeat([text in self.texts for text in texts], lengths)
        q = np.full(len(codes), 1 / len(self.alphabet))
        for order, keys in zip(range(history + 1), _keys(codes, starts), strict=False):
            totals = []
            for part, key in enumerate(keys):
                same_text = pd.factorize(key * _MULTIPLIER + owner)[0]
                total = _look_up(self._own[order][part], key)
                total -= counted * np.bincount(same_text)[same_text]
                if self._background:
                    total += _look_up(self._background[order][part], key)
                totals.append(total)
            q = (totals[0] + _BACKOFF * q) / (totals[1] + _BACKOFF)
        return q

    def next_character(self, text: str, with_history: bool = True) -> np.ndarray:
        """q of each character of the alphabet after `text`."""
        # The padding is what a short history has anyway, and no text of the list starts so.
        history = f" {text[-HISTORY:]:>{HISTORY}}" if with_history else " "
        if history not in self._next:
            texts = [history + character for character in self.alphabet]
            q = self.conditionals(texts, HISTORY * with_history)
            self._next[history] = q.reshape(len(texts), -1)[:, -1].copy()
            if len(self._next) > _REMEMBERED:
                return self._next.pop(history)
        return self._next[history]


def _keys(codes: np.ndarray, starts: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each length of history, the hashes of each n-gram and of its history."""
    characters = codes.astype(np.uint64)
    position = np.arange(len(codes)) - np.repeat(starts[:-1], np.diff(starts))
    history = np.zeros_like(characters)
    for back in range(1, HISTORY + 2):
        yield history + characters, history
        earlier = np.where(position >= back, np.roll(characters, back), np.uint64(SPACE))
        history = (history + earlier) * _MULTIPLIER


def _tally(texts: Sequence[str], weights: np.ndarray) -> list[Tally]:
    codes, starts = code_points(texts)
    each = pd.Series(np.repeat(weights, np.diff(starts)))
    return [
        (each.groupby(ngrams, sort=False).sum(), each.groupby(histories, sort=False).sum())
        for ngrams, histories in _keys(codes, starts)
    ]


def _look_up(counts: pd.Series, keys: np.ndarray) -> np.ndarray:
    found = counts.index.get_indexer(keys)
    return counts.to_numpy()[found] * (found >= 0) if len(counts) else np.zeros(len(keys))


@cache
def _lexicon_tally() -> list[Tally]:
    """Counts as if from a long list, each of whose names has a given name and a surname."""
    shares: Counter[str] = Counter()
    for table, weight in (("given_names", 1.0), ("surnames", 1.0), ("ordinary_words", 0.3)):
        shares.update({word: weight * share for word, share in lexicon.shares(table).items()})
    for words, weight in (
        (lexicon.TITLES, 0.05),
        (lexicon.PARTICLES, 0.05),
        (lexicon.LEGAL_FORMS, 0.05),
        (lexicon.COMPANY_WORDS, 0.1),
        ([*lexicon.GENERATIONS, *lexicon.HONOURS], 0.05),
        (ascii_lowercase, 0.05),
    ):
        shares.update(dict.fromkeys(sorted(words), weight / len(words)))
    return _tally([f"{word} " for word in shares], _LEXICON_PEOPLE * np.array([*shares.values()]))
