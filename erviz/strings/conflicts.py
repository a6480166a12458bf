"""Whether two names contradict each other, as Bill Clinton and Hillary Clinton do.

The transducer sees a shared rare word as strong evidence, since strangers seldom share one.
Relatives do, and so do sister companies. What gives them away is that each name also has a
word that nothing in the other accounts for.
"""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import groupby

from rapidfuzz.distance import Indel

from erviz.strings import lexicon
from erviz.strings.texts import are_light, is_company, variants_of

_SIMILAR = 0.55  # between two spellings of one word
_CO = 2
_COMMON = 1e-4  # two names with such shares are two names, however alike they look
_NUMBER = re.compile(r"\d+|x{0,2}(ix|iv|v?i{2,3}|vi)|x{1,2}[iv]|xx")
_HUSHED = re.compile("s?ch|[szk]h|[cs]z")
_SAME_SOUND = str.maketrans("wfyjqcz", "vviikks")


class Conflict(IntEnum):
    NONE = 0
    WORDS = 1  # they share a word, and each has one that the other lacks
    ENTITIES = 2  # and those are two given names, generations or numbers


def conflict(x: str, y: str) -> Conflict:
    """Compare two folded texts.

    >>> conflict("bill clinton", "hillary clinton").name, conflict("bill clinton", "w clinton").name
    ('ENTITIES', 'NONE')
    """
    (words_x, core_x, numbers_x), (words_y, core_y, numbers_y) = _parts(x), _parts(y)
    if numbers_x - numbers_y and numbers_y - numbers_x:
        return Conflict.ENTITIES
    only_x = _unexplained(core_x, words_x, words_y)
    only_y = only_x and _unexplained(core_y, words_y, words_x)
    if not only_y or (only_x == core_x and only_y == core_y and not words_x & words_y):
        return Conflict.NONE
    if only_x[0] == core_x[0] and only_y[0] == core_y[0]:
        are_given = lexicon.given_share(core_x[0]) and lexicon.given_share(core_y[0])
        if are_given or (_CO and is_company(x.split()) and is_company(y.split()) and (_CO==1 or all(w in lexicon.COMPANY_WORDS for w in core_x if w not in only_x))):
            return Conflict.ENTITIES
    return Conflict.WORDS


@lru_cache(maxsize=50_000)
def _parts(text: str) -> tuple[frozenset[str], list[str], set[str]]:
    """All the words, those that tell who is meant, and the generations and numbers."""
    words = text.split()
    core = [word for word, light in zip(words, are_light(words), strict=True) if not light]
    numbers = {
        lexicon.GENERATIONS.get(word, word)
        for word in words[1:]
        if word in lexicon.GENERATIONS or _NUMBER.fullmatch(word)
    }
    return frozenset(words), core, numbers


def _unexplained(core: list[str], own: frozenset[str], others: frozenset[str]) -> list[str]:
    free = others - own  # a word that both names have cannot stand for another too
    return [
        word
        for word in core
        if word not in others and not any(_could_be(word, other) for other in free)
    ]


@lru_cache(maxsize=200_000)
def _could_be(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    if b in variants_of(a):
        return True
    if _is_common(a) and _is_common(b):
        is_short_form = long.startswith(short) and len(long) > len(short) + 1
        return is_short_form or _consonants(a) == _consonants(b)
    if long.startswith(short) or (len(short) > 2 and short in long):
        return True
    similarities = (Indel.normalized_similarity(a, b), Indel.normalized_similarity(_sound(a), _sound(b)))
    return max(similarities) >= _SIMILAR


def _is_common(word: str) -> bool:
    return lexicon.given_share(word) + lexicon.surname_share(word) > _COMMON


@lru_cache(maxsize=50_000)
def _sound(word: str) -> str:
    word = _HUSHED.sub("x", word.replace("ph", "f")).translate(_SAME_SOUND)
    return "".join(letter for letter, _ in groupby(word))


def _consonants(word: str) -> str:
    return re.sub("[aeiouh]", "", _sound(word))
