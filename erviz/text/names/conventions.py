"""How some languages build names, as far as that shows in folded words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from erviz.text import lexicon

_PATRONYMIC = re.compile(r".+(?:[oe]v[iy]ch|[oei]vna|ichna)|ilich|kuzmich|lukich|fomich")
# One syllable of Chinese, Korean or Vietnamese, in Latin letters.
_SYLLABLE = re.compile(
    r"(?:[zcstkpg]h|ngh?|nh|tr|[b-df-hj-np-tv-z])?[wy]?[aeiouy]{1,3}(?:n[gh]?|ch|[ckmpt])?"
)
_NUMERAL = re.compile(r"(?=[ivx])x{0,3}(?:i[vx]|v?i{0,3})")
_ARTICLE = r"[aeu](?:l|r(?= ?r)|s(?= ?s)|z(?= ?z)|n(?= ?n)|d(?= ?d)|t(?= ?t))"
_SERVANT = re.compile(rf"\babd(?:o?ul| ?o?{_ARTICLE}|ol)(?: [ae]l\b)? ?(?=[a-z]{{3}})")
_OF_GOD = re.compile(r"\babd(?:[ue]l)? ?[aeou]l?lah?\b")
_ENDING = re.compile(r"(?:[aeu][ld] ?)?d?(?:din|deen|dine)|[au]llah")
SERVANT_OF = "abdul"


def is_patronymic_last(words: Sequence[str]) -> bool:
    """Whether three words are a surname, a given name and a patronymic, in that order."""
    if len(words) != 3 or len(words[1]) == 1 or not _PATRONYMIC.fullmatch(words[2]):
        return False
    starts_given = lexicon.given_share(words[0]) > lexicon.surname_share(words[0])
    return not starts_given and len(words[0]) > 1 and not _PATRONYMIC.fullmatch(words[1])


def is_numeral(word: str) -> bool:
    """Whether a word is a Roman number under forty."""
    return bool(_NUMERAL.fullmatch(word))


def particles_in(words: Sequence[str]) -> frozenset[str]:
    """The words that are particles in this name. Among syllables, Van and Le are names."""
    return frozenset() if len(words) > 1 and all(map(is_syllable, words)) else lexicon.PARTICLES


@lru_cache(maxsize=2**16)
def is_syllable(word: str) -> bool:
    """Whether a word could be one syllable of an East Asian name. Nearly each one is a name."""
    return bool(_SYLLABLE.fullmatch(word))


def is_east_asian(word: str) -> bool:
    """Whether a word could be one or two such syllables, as a given name often is."""
    word = word.replace(" ", "")
    halves = ((word[:k], word[k:]) for k in range(2, min(len(word) - 1, 7)))
    return is_syllable(word) or any(is_syllable(a) and is_syllable(b) for a, b in halves)


def is_initials(word: str) -> bool:
    """Whether two or three letters, whose case tells nothing, can hardly be spoken as a name."""
    if lexicon.is_name(word) or word in lexicon.PARTICLES:
        return False
    return set(word).isdisjoint("aeiouy") or (len(word) == 2 and word[1] not in "aeiouy")


def with_arabic_compounds(words: Sequence[str]) -> tuple[str, ...]:
    """Make one word, with a space in it, of "Abd al-Rahman", "Nur ad-Din" or "Al Warqani".

    >>> with_arabic_compounds(["abd", "ar rahman", "el", "warqani"])
    ('abdul rahman', 'al warqani')
    """
    joined: list[str] = []
    for k, word in enumerate(words):
        last = joined[-1] if joined else ""
        binds = last in ("abd", "abdul", "abdel", "abdal", "abdur", "abdus", "abdoul")
        is_article = last.rpartition(" ")[2] in ("al", "el", "ul", "ad", "ud", "ar") and k > 1
        if len(word) > 1 and (binds or is_article or (len(last) > 1 and _is_ending(word))):
            joined[-1] += " " + word
        else:
            joined.append(word)
    if len(joined) == 1 < len(words) and " " not in words[-1]:
        joined = [" ".join(words[:-1]), words[-1]]  # the last word has to serve as a surname
    return tuple(map(_in_one_spelling, joined))


def _is_ending(word: str) -> bool:
    return word not in ("din", "deen", "dine") and bool(_ENDING.fullmatch(word))


def _in_one_spelling(word: str) -> str:
    if "abd" in word:
        word = _OF_GOD.sub("abdullah", word)
        return word if word == "abdullah" else _SERVANT.sub(SERVANT_OF + " ", word)
    return "al" + word[2:] if word.startswith("el ") else word
