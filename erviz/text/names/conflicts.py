"""Whether two names contradict each other, as Ivo Tamlow and Petra Tamlow do.

The transducer sees a shared rare word as strong evidence, since strangers seldom share one.
Relatives do, and so do sister companies. What gives them away is that each name also has a
word that nothing in the other accounts for.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, repeat
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Indel

from erviz.text import lexicon
from erviz.text.names.conventions import SERVANT_OF, is_syllable
from erviz.text.names.organisations import has_organisation_words
from erviz.text.phonetics import consonants, sound
from erviz.text.transducer.texts import are_light, variants_of

_SIMILAR = 0.55  # between two spellings of one word
_SIMILAR_TAIL = 0.7  # where they begin differently, since many surnames end alike
_SHORT = 3  # letters; unless they are names, one consonant tells such words apart
_COMPANIES = 0.3  # with this share marked as companies, a list's other names are companies too
_COMMON = 1e-4  # two names with such shares are two names, however alike they look
_NUMBER = re.compile(r"\d+|x{0,2}(ix|iv|v?i{2,3}|vi)|x{1,2}[iv]|xx")
_VOWELS = re.compile("[aeiou]+")


class Contradiction(IntEnum):
    NONE = 0
    STRANGERS = 1  # they have no word in common
    WORDS = 2  # they have, but each also has a word that the other lacks
    TRADES = 3  # and they are organisations
    ENTITIES = 4  # or those words are given names, generations, numbers, or what names each firm


class _Parts(NamedTuple):
    words: frozenset[str]
    core: list[str]  # those that tell who is meant
    numbers: frozenset[str]  # and generations
    servant_of: frozenset[str]  # the consonants of what follows "Abdul"
    is_company: bool
    sex: str  # as a title shows it, or ""


class Conflicts:
    """Compares the folded texts of one list, which shows what words are rare and what it lists.

    >>> conflicts = Conflicts(["john tamlow", "helen tamlow", "j tamlow"])
    >>> conflicts.between(0, 1).name, conflicts.between(0, 2).name
    ('ENTITIES', 'NONE')
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._parts = [_parts(text) for text in texts]
        self._bearers = Counter(word for parts in self._parts for word in parts.words)
        self._of_companies = sum(p.is_company for p in self._parts) > _COMPANIES * len(texts)

    def between(self, a: int, b: int) -> Contradiction:
        x, y = self._parts[a], self._parts[b]
        if x.numbers - y.numbers and y.numbers - x.numbers:
            return Contradiction.ENTITIES
        if _bear_two_given_names(x, y) or {x.sex, y.sex} == {"female", "male"}:
            return Contradiction.ENTITIES
        if x.servant_of - y.servant_of and y.servant_of - x.servant_of:
            return Contradiction.WORDS
        if _title_misleads(x, y) or _title_misleads(y, x):
            return Contradiction.WORDS
        only_x = _unexplained(x, y)
        only_y = only_x and _unexplained(y, x)
        if not only_y:
            return Contradiction.NONE
        shared = [word for word in x.core if word not in only_x]
        shared += [word for word in y.core if word not in only_y]
        if not shared:
            return Contradiction.NONE if _are_respelt(x, y) else Contradiction.STRANGERS
        firsts = x.core[0], y.core[0]
        if firsts == (only_x[0], only_y[0]) and all(map(lexicon.given_share, firsts)):
            return Contradiction.ENTITIES
        if not (x.is_company or y.is_company or self._of_companies):
            return Contradiction.WORDS
        if max(self._rarest(only_x), self._rarest(only_y)) < self._rarest(shared):
            return Contradiction.ENTITIES
        return Contradiction.TRADES

    def _rarest(self, words: list[str]) -> float:
        """How many names bear the rarest of these words. A word of trade is never rare."""
        telling = (word for word in words if word not in lexicon.COMPANY_WORDS)
        return min((self._bearers[word] for word in telling), default=inf)


def _parts(text: str) -> _Parts:
    words = text.split()
    core = [word for word, light in zip(words, are_light(words), strict=True) if not light]
    numbers = frozenset(
        lexicon.GENERATIONS.get(word, word)
        for word in words[1:]
        if word in lexicon.GENERATIONS or _NUMBER.fullmatch(word)
    )
    is_company = has_organisation_words(words)
    sex = lexicon.SEX_OF_TITLE.get(words[0], "") if len(words) > 1 and not is_company else ""
    servant_of = frozenset(consonants(b) for a, b in pairwise(words) if a == SERVANT_OF)
    return _Parts(frozenset(words), core, numbers, servant_of, is_company, sex)


def _bear_two_given_names(x: _Parts, y: _Parts) -> bool:
    """As Paul and Paula, or Tim and Tom, which are a slip apart and yet are not one name."""
    if min(len(x.core), len(y.core)) < 2:
        return False
    a, b = x.core[0], y.core[0]
    if a in y.words or b in x.words or b in variants_of(a):
        return False
    if min(map(lexicon.given_share, (a, b))) <= _COMMON:
        return False
    if lexicon.differ_in_sex(a, b):
        return True
    vowels = [_VOWELS.findall(word) for word in (a, b)]
    return len(vowels[0]) == len(vowels[1]) == 1 and vowels[0] != vowels[1] and len(a) == len(b)


def _title_misleads(x: _Parts, y: _Parts) -> bool:
    """Whether `x` is no more than the title of `y`, or is of the other sex, as "Ms. Tamlow"."""
    if len(x.words) == 1 and x.words <= lexicon.TITLES:
        return x.words.isdisjoint(y.core)
    if not x.sex or len(y.core) < 2 or y.core[-1:] != x.core:
        return False
    return lexicon.sexes().get(y.core[0], x.sex) != x.sex


def _unexplained(own: _Parts, other: _Parts) -> list[str]:
    free = other.words - own.words  # a word that both names have cannot stand for another too
    lacking = (word for word in own.core if word not in other.words)
    return [word for word in lacking if not any(map(_could_be, repeat(word), free))]


def _are_respelt(x: _Parts, y: _Parts) -> bool:
    """Whether names with no word in common could be an acronym, or be parted differently."""
    short, long = sorted((x, y), key=lambda parts: len(parts.words))
    initials = {word[0] for word in long.words}
    is_acronym = len(long.words) > 1 and initials.issuperset(short.core[0])
    return is_acronym or _could_be("".join(x.core), "".join(y.core))


@lru_cache(maxsize=200_000)
def _could_be(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    if b in variants_of(a):
        return True
    if _is_common(a) and _is_common(b):
        is_short_form = long.startswith(short) and len(long) > len(short) + 1
        return is_short_form or consonants(a) == consonants(b)
    if len(short) > 1 and is_syllable(a) and is_syllable(b):
        return consonants(a) == consonants(b)
    if long.startswith(short) or (len(short) > 2 and short in long):
        return True
    if len(long) <= _SHORT and not (_is_common(a) or _is_common(b)):
        return consonants(a) == consonants(b)
    similarity = Indel.normalized_similarity
    least = _SIMILAR if consonants(a)[:1] == consonants(b)[:1] else _SIMILAR_TAIL
    return similarity(a, b) >= least or similarity(sound(a), sound(b)) >= least


@lru_cache(maxsize=50_000)
def _is_common(word: str) -> bool:
    return lexicon.given_share(word) + lexicon.surname_share(word) > _COMMON
