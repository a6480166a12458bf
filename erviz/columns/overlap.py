"""How alike two texts are, word by word, given how well each word survives a copy."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.kernels.compiler import cached
from erviz.text.words import SORTS, WORD, Words, found_words, has_bit, split_words

SURVIVAL = (0.85, 0.85, 0.9, 0.9)  # of a word, a number, a quantity and a code, before learning
FIRM = 0.6  # a word that survives more often than this is not one that comes and goes
ALTERED = 0.85  # what a word counts for if it is found only in another form
RARITY_BOUNDS = (4, 30)  # texts that hold a word, between which words share a start value
NO_CONTRAST, OTHER_WORD, OTHER_NUMBER = range(3)


class Likeness(NamedTuple):
    """Each array has one entry for each pair of texts."""

    score: np.ndarray  # from 0 to 1: the weight of the words in common, as a share of all
    least_lost: np.ndarray  # the share of one text that the other lacks, whichever is less
    most_lost: np.ndarray  # and whichever is more
    contrast: np.ndarray  # whether each has a firm word, or a number, where the other has another
    surprise: np.ndarray  # −ln of the chance that a stranger has all the words in common


class Overlap:
    """The words that each of some pairs of texts have in common."""

    def __init__(
        self, texts: np.ndarray, u: np.ndarray, v: np.ndarray, among: "Overlap | None" = None
    ) -> None:
        """`among` is a whole table's, if that and not these few texts says how rare a word is."""
        self.words, self.vocabulary = split_words(texts)
        self.n_texts: int = among.n_texts if among else len(texts)
        if among:
            known = np.append(among.words.holders, 0)[among.places.get_indexer(self.vocabulary)]
            self.words = self.words._replace(holders=known + 1)
        self.u, self.v = np.asarray(u, np.int32), np.asarray(v, np.int32)
        self.found = found_words(self.words, self.u, self.v)
        holders = self.words.holders
        self.rarity = np.log((self.n_texts + 20) / holders)
        self.word_class = self.words.sort + len(SORTS) * np.digitize(holders, RARITY_BOUNDS)
        # The two texts of a pair are no strangers to it.
        self._surprise = np.log((self.n_texts + 20) / np.maximum(holders - 2, 0.01))
        self.at_first = self.likeness(self.start_survival)

    @cached_property
    def places(self) -> pd.Index:
        """Finds a word in the vocabulary."""
        return pd.Index(self.vocabulary, object)

    def keep(self, pairs: np.ndarray) -> None:
        """Forget all but these pairs."""
        self.u, self.v, self.found = self.u[pairs], self.v[pairs], self.found[pairs]
        self.at_first = Likeness(*(own[pairs] for own in self.at_first))

    @property
    def start_survival(self) -> np.ndarray:
        """Each word's chance to survive a copy, before the table has been read."""
        return self.start_of_classes[self.word_class]

    @property
    def start_of_classes(self) -> np.ndarray:
        """The same for each class of words: a sort, at some rarity."""
        return np.tile(SURVIVAL, len(RARITY_BOUNDS) + 1)

    def likeness(self, survival: np.ndarray) -> Likeness:
        """A word weighs more the rarer it is, and the more it costs a copy to lose it."""
        weight = self.rarity * -np.log1p(-survival.clip(0.02, 0.95))
        scored = _scores(
            self.words, self.u, self.v, self.found, weight, survival > FIRM, self._surprise
        )
        return Likeness(*scored)

    def information(self) -> np.ndarray:
        """For each text, the sum of its words' rarities."""
        return np.diff(np.append(0, self.rarity[self.words.word].cumsum())[self.words.start])

    def survivals(self, copied: np.ndarray, repeated: np.ndarray) -> np.ndarray:
        """(2, n_words) how often each word was kept and lost, when each pair was `copied` so
        many times and each text `repeated` as it is."""
        counts = _survivals(self.words, self.u, self.v, self.found, copied)
        in_repeats = repeated.repeat(np.diff(self.words.start))
        counts[0] += np.bincount(self.words.word, in_repeats, len(self.vocabulary))
        return counts


@cached()
def _scores(
    words: Words,
    u: np.ndarray,
    v: np.ndarray,
    found: np.ndarray,
    weight: np.ndarray,
    is_firm: np.ndarray,
    surprise: np.ndarray,
) -> np.ndarray:
    scores, start, text = np.zeros((5, len(u)), np.float32), words.start, words.word
    for k in range(len(u)):
        score, least_lost, most_lost, least_surprise = 1.0, 1.0, 0.0, np.inf
        both_slots, each_lacks = -1, True
        for side in range(2):
            own = v[k] if side else u[k]
            whole, shared, lost, surprised, slots = 1e-9, 0.0, 0.0, 0.0, 0
            for place in range(start[own + 1] - start[own]):
                word = text[start[own] + place]
                whole += weight[word]
                if has_bit(found[k, side, 1], place):
                    shared += weight[word] * (1 if has_bit(found[k, side, 0], place) else ALTERED)
                    surprised += surprise[word]
                else:
                    lost += weight[word]
                    slots |= is_firm[word] << words.slot[word]
            score *= shared / whole
            least_lost, most_lost = min(least_lost, lost / whole), max(most_lost, lost / whole)
            least_surprise = min(least_surprise, surprised)
            both_slots, each_lacks = both_slots & slots, each_lacks and slots != 0
        contrast = OTHER_NUMBER if both_slots >> WORD + 1 else OTHER_WORD * each_lacks
        scores[0, k], scores[1, k], scores[2, k] = score**0.5, least_lost, most_lost
        scores[3, k], scores[4, k] = contrast, least_surprise
    return scores


@cached()
def _survivals(
    words: Words, u: np.ndarray, v: np.ndarray, found: np.ndarray, copied: np.ndarray
) -> np.ndarray:
    counts = np.zeros((2, len(words.holders)))
    for k in np.flatnonzero(copied):
        for side in range(2):  # either may be the original
            own = v[k] if side else u[k]
            for place in range(words.start[own + 1] - words.start[own]):
                is_lost = not has_bit(found[k, side, 1], place)
                counts[int(is_lost), words.word[words.start[own] + place]] += copied[k] / 2
    return counts
