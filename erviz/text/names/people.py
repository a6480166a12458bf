"""A person's name as words in the order given, middle, surname."""

import re
from functools import lru_cache
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.normalise import romanise

_TOKEN = re.compile(r"[^\s.,;:/()\[\]]+")
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]|[\"“„«]([^\"“”„«»]*)[\"”“»]|(?<=\s)'(\w+)'(?=\s)")
_GENDERS = {"mr": "m", "sir": "m", "herr": "m", "mrs": "f", "ms": "f", "miss": "f", "frau": "f"}
_ADDRESSES = {*_GENDERS, "dr", "prof", "mx"}
_PLAIN = re.compile(r"(?:[A-Z](?:[a-z]+|\.?) )+[A-Z][a-z]+")
_SPECIAL = frozenset(
    (*_ADDRESSES, *lexicon.TITLES, *lexicon.HONOURS, *lexicon.GENERATIONS, "the", "and")
).union(lexicon.LEGAL_FORMS, lexicon.COMPANY_WORDS)
_SECOND = {"ii": "jr"}


class PersonalName(NamedTuple):
    """The words of a name, folded and in Latin letters. Hyphenated words keep a space."""

    words: tuple[str, ...]
    order_is_shown: bool  # by a comma, an initial or a surname in capitals
    generation: str
    gender: str
    set_aside: tuple[str, ...]  # titles, degrees and nicknames in brackets


def read_personal_name(text: str) -> PersonalName:
    """Turn "Last, First" and "Last F. M." round, and take out what is not part of the name.

    >>> read_personal_name("Kettle-Wright, Dr. Ambrose J., Jr.")[:3]
    (('ambrose', 'j', 'kettle wright'), True, 'jr')
    """
    if plain := plain_words(text):
        return PersonalName(plain, len(plain[0]) == 1, "", "", ())
    aside = [word for found in _ASIDE.finditer(text) for word in romanise(found[0]).split()]
    rest = _ASIDE.sub(" ", text) if aside else text
    if not any(map(str.isalpha, rest)):
        rest, aside = text, []
    has_lower = rest != rest.upper()
    name, _, note = rest.rpartition(",")
    if note.islower() and " " in name.strip() and not name.islower():  # "Ann Lee, retired"
        rest, aside = name, aside + romanise(note).split()
    parts = [_words(part, has_lower) for part in rest.split(",")]
    for part in reversed(parts):
        while part and _is_suffix(part[-1], sum(map(len, parts))):
            aside.append(part.pop())
    first, *others = [part for part in parts if part] or [[]]
    words = [word for part in others for word in part] + first

    while len(words) > 1 and words[0] in _ADDRESSES:
        aside.append(words.pop(0))
    shown = bool(others) or bool(words and _is_initial(words[0]))
    if not shown and len(words) > 1:
        words, shown = _surname_last(words, rest if has_lower else "")
    while len(words) > 2 and words[0] in lexicon.TITLES and not lexicon.given_share(words[0]):
        aside.append(words.pop(0))

    generations = [lexicon.GENERATIONS[word] for word in aside if word in lexicon.GENERATIONS]
    generation = _SECOND.get(generations[0], generations[0]) if generations else ""
    gender = next((_GENDERS[word] for word in aside if word in _GENDERS), "")
    aside = sorted(word for word in aside if word not in lexicon.GENERATIONS)
    return PersonalName(tuple(words), shown, generation, gender, tuple(aside))


def plain_words(text: str) -> tuple[str, ...]:
    """The words of a name as plain as "Ann B. Lee", which most are, and otherwise none."""
    if _PLAIN.fullmatch(text):
        words = tuple(text.replace(".", "").lower().split())
        if _SPECIAL.isdisjoint(words):
            return words
    return ()


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _is_suffix(word: str, n_words: int) -> bool:
    if word in lexicon.GENERATIONS:
        return n_words > 2 or (n_words == 2 and len(word) == 2)
    return n_words > 2 and word in lexicon.HONOURS


def _words(part: str, has_lower: bool) -> list[str]:
    tokens = _TOKEN.findall(part.replace("Ph.D", "PhD"))
    return [word for token in tokens for word in _token_words(token, has_lower)]


@lru_cache(maxsize=2**17)
def _token_words(token: str, has_lower: bool) -> tuple[str, ...]:
    """One word, or several where the token is a run of initials such as "JR" or "H-J"."""
    word = romanise(token)
    if len(token) == 1 and token.isalpha():
        word = word[:1]  # "Ю" is one initial, though two Latin letters
    if all(map(_is_initial, word.split())):
        return tuple(word.split())
    capitals = has_lower and len(word) <= 3 and token.isupper() and word.isalpha()
    known = max(lexicon.surname_share(word), lexicon.given_share(word)) > 1e-4
    if capitals and not known and word not in ("ii", "iii", "iv", "jr", "sr", "md", "phd"):
        return tuple(word)
    return (word,)


def _surname_last(words: list[str], mixed_case: str) -> tuple[list[str], bool]:
    """Move a leading surname to the end where initials or capitals give it away."""
    cut = len(words)
    while _is_initial(words[cut - 1]):
        cut -= 1
    if cut < len(words):
        return words[cut:] + words[:cut], True
    first = mixed_case.partition(" ")[0]
    if first.isupper() and romanise(first) == words[0]:
        return words[1:] + words[:1], True
    return words, False
