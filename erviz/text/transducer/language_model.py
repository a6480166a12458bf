"""The character language model q, which spells new names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_lowercase

import numpy as np
import pandas as pd

from erviz.text import lexicon
from erviz.text.transducer.texts import SPACE, code_points

HISTORY = 5  # characters
_BACKOFF = 50.0  # the pseudocount that a history gives to the next shorter one
_LEXICON_WORDS = 12_000  # among the n-grams, the lexicon weighs as much as so many of the list's
_FROM_LEXICON = 0.3  # the chance that a word is drawn whole from the lexicon
_REMEMBERED = 20_000  # histories, for drawing names
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # n-grams are held as 64-bit hashes

Keys = tuple[np.ndarray, np.ndarray]  # for each character: its history with it, and without
Tally = tuple[pd.Series, pd.Series]  # the counts of those two


class LanguageModel:
    """q(c | h) = (#hc + 50 q(c | shorter h)) / (#h + 50), down to a uniform distribution.

    A text of the list is scored without its own counts, or every name would look common. With
    the lexicon, its words add to the counts, and a word may also be drawn from it whole.
    """

    def __init__(self, texts: Sequence[str], with_lexicon: bool) -> None:
        self.texts = frozenset(texts)
        self.alphabet = sorted({*"".join(texts), " ", *(ascii_lowercase if with_lexicon else "")})
        codes, starts = code_points(texts)
        self._tallies = [_tally(keys, np.ones(len(codes))) for keys in _ngrams(codes, starts)]
        self._with_lexicon = with_lexicon
        self._next: dict[str, np.ndarray] = {}

    def conditionals(self, texts: Sequence[str], history: int = HISTORY) -> np.ndarray:
        """q of each character given up to `history` before it, with the texts end to end."""
        codes, starts = code_points(texts)
        lengths = np.diff(starts)
        owner = np.repeat(np.arange(len(texts), dtype=np.uint64), lengths)
        counted = np.repeat([text in self.texts for text in texts], lengths)
        q = np.full(len(codes), 1 / len(self.alphabet))
        for order, keys in zip(range(history + 1), _ngrams(codes, starts), strict=False):
            counts = _look_up(self._tallies[order], keys)
            for count, key in zip(counts, keys, strict=True):
                same_text = pd.factorize(key * _MULTIPLIER + owner)[0]
                count -= counted * np.bincount(same_text)[same_text]
            if self._with_lexicon:
                counts += _LEXICON_WORDS * _look_up(_lexicon_tallies()[order], keys)
            q = (counts[0] + _BACKOFF * q) / (counts[1] + _BACKOFF)
        return _mix_whole_words(q, codes, starts) if self._with_lexicon and history else q

    def next_character(self, text: str, with_history: bool = True) -> np.ndarray:
        """q of each character of the alphabet after `text`."""
        # Only this word and the few characters before it matter. Padding is what a short history
        # has anyway, and no text of the list starts with it.
        start = max(text.rfind(" ") + 1 - HISTORY, 0)
        history = " " + (text[start:] if with_history else "")
        if history not in self._next:
            texts = [history + character for character in self.alphabet]
            q = self.conditionals(texts, HISTORY * with_history)
            self._next[history] = q.reshape(len(texts), -1)[:, -1].copy()
            if len(self._next) > _REMEMBERED:
                return self._next.pop(history)
        return self._next[history]


def _mix_whole_words(q: np.ndarray, codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Weigh the lexicon against q by how well each explains the word so far."""
    firsts = _word_starts(codes, starts)
    going_on, so_far = _look_up(_lexicon_tallies()[-1], _prefixes(codes, firsts))
    log_q = pd.Series(np.log(q)).groupby(firsts).cumsum().to_numpy() - np.log(q)
    spelt = (1 - _FROM_LEXICON) * np.exp(np.maximum(log_q, -600))
    return (_FROM_LEXICON * going_on + spelt * q) / (_FROM_LEXICON * so_far + spelt)


def _ngrams(codes: np.ndarray, starts: np.ndarray) -> Iterator[Keys]:
    """Keys for each length of history, shortest first."""
    characters = codes.astype(np.uint64)
    position = np.arange(len(codes)) - np.repeat(starts[:-1], np.diff(starts))
    history = np.zeros_like(characters)
    for back in range(1, HISTORY + 2):
        yield history + characters, history
        earlier = np.where(position >= back, np.roll(characters, back), np.uint64(SPACE))
        history = (history + earlier) * _MULTIPLIER


def _word_starts(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    is_first = np.roll(codes, 1) == SPACE
    is_first[starts[starts < len(codes)]] = True
    return np.maximum.accumulate(np.arange(len(codes)) * is_first)


def _prefixes(codes: np.ndarray, firsts: np.ndarray) -> Keys:
    """Keys whose history is the word so far."""
    position = np.arange(len(codes)) - firsts
    terms = codes.astype(np.uint64) * _MULTIPLIER ** (position.astype(np.uint64) + np.uint64(1))
    before = np.cumsum(terms) - terms
    return before - before[firsts] + terms, before - before[firsts]


def _tally(keys: Keys, weights: np.ndarray) -> Tally:
    each = pd.Series(weights)
    return each.groupby(keys[0], sort=False).sum(), each.groupby(keys[1], sort=False).sum()


def _look_up(tally: Tally, keys: Keys) -> np.ndarray:
    found = []
    for counts, key in zip(tally, keys, strict=True):
        at = counts.index.get_indexer(key)
        found.append(counts.to_numpy()[at] * (at >= 0))
    return np.array(found)


@cache
def _lexicon_tallies() -> list[Tally]:
    """Expected counts in one word of the lexicon: of each order of n-gram, then of prefixes."""
    shares: Counter[str] = Counter()
    for table, weight in (("given_names", 1.0), ("surnames", 1.0), ("ordinary_words", 0.3)):
        shares.update({word: weight * share for word, share in lexicon.shares(table).items()})
    for words, weight in (
        (lexicon.TITLES, 0.05),
        (lexicon.PARTICLES, 0.05),
        ({*lexicon.LEGAL_FORMS, *lexicon.LEGAL_WORDS}, 0.2),
        (lexicon.COMPANY_WORDS, 0.2),
        ({*lexicon.GENERATIONS, *lexicon.HONOURS}, 0.05),
        (ascii_lowercase, 0.05),
    ):
        spelt = sorted(filter(str.isalpha, words))  # "2nd" is outside a short list's alphabet
        shares.update(dict.fromkeys(spelt, weight / len(spelt)))
    codes, starts = code_points([f"{word} " for word in shares])
    weights = np.repeat(list(shares.values()), np.diff(starts)) / shares.total()
    all_keys = (*_ngrams(codes, starts), _prefixes(codes, _word_starts(codes, starts)))
    return [_tally(keys, weights) for keys in all_keys]
