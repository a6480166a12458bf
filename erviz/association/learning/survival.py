"""How often a copy of a text keeps each word."""

from dataclasses import replace

import numpy as np

from erviz.association.candidates.comparison import Comparison
from erviz.association.learning import constants as c
from erviz.columns.overlap import NO_CONTRAST
from erviz.data.learnt import FieldRates

UNLIKE_ITS_CLASS = 0.05  # the least gap in survival for which a word is listed


def with_survival(
    rates: FieldRates,
    comparison: Comparison,
    entries: np.ndarray,
    copies: np.ndarray,
    is_sure: np.ndarray,
) -> FieldRates:
    """With each word's rate, drawn toward that of the words of its sort and rarity.

    Some pairs stand at these `entries`, negative for none, and count as so many `copies`. One with
    a word in place of another counts only if it `is_sure` on other grounds.
    """
    overlap, pair = comparison.overlap, comparison.pair
    if overlap is None or pair is None:
        return rates
    taken = (entries >= 0) & (copies > 0.5)
    at = entries[taken]
    is_plain = np.append(overlap.at_first.contrast, NO_CONTRAST)[pair[at]] == NO_CONTRAST
    copies = copies[taken] * (is_sure[taken] | is_plain)
    copied = np.bincount(pair[at] + 1, copies, len(overlap.u) + 1)[1:]
    repeated = np.bincount(comparison.value[at], copies * (pair[at] < 0), len(comparison.start) - 1)
    kept, lost = overlap.survivals(copied, repeated)
    classes, start = overlap.word_class, overlap.start_of_classes
    # A few common words must not speak for their whole class.
    scale = 1 / (kept + lost).clip(c.WORD_BELIEF)
    of_class = (np.bincount(classes, kept * scale, len(start)) + c.BELIEF * start) / (
        np.bincount(classes, (kept + lost) * scale, len(start)) + c.BELIEF
    )
    own = (kept + c.WORD_BELIEF * of_class[classes]) / (kept + lost + c.WORD_BELIEF)
    listed = (np.abs(own - of_class[classes]) > UNLIKE_ITS_CLASS) & (kept + lost > 1)
    words = zip(overlap.vocabulary[listed].tolist(), own[listed].round(3).tolist(), strict=True)
    return replace(rates, survival=tuple(of_class.tolist()), word_survival=tuple(words))


def survival_of(comparison: Comparison, rates: FieldRates) -> np.ndarray:
    """Each word's chance to survive a copy."""
    overlap = comparison.overlap
    assert overlap is not None
    if len(rates.survival) != len(overlap.start_of_classes):
        return overlap.start_survival
    survival = np.array(rates.survival)[overlap.word_class]
    if rates.word_survival:
        words, own = (np.array(x, object) for x in zip(*rates.word_survival, strict=True))
        place = np.searchsorted(overlap.vocabulary, words).clip(max=len(survival) - 1)
        is_known = overlap.vocabulary[place] == words
        survival[place[is_known]] = own[is_known]
    return survival
