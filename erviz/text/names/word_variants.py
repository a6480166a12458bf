"""The chance that a hidden word is shown as some other word."""

import re
from functools import lru_cache
from itertools import pairwise
from math import prod

from rapidfuzz.distance import OSA

from erviz.text import lexicon
from erviz.text.names.conventions import SERVANT_OF, is_numeral, is_syllable
from erviz.text.phonetics import consonants, sound

FAMILIAR = 0.01  # a nickname, a short form, one piece of a compound or another way to spell it
SLIP = 1e-3  # one slip of the pen
FURTHER_SLIP = 0.01
FIRST_LETTER = 0.1  # people look at the start of a word
BOTH_ARE_WORDS = 0.05  # Maria is seldom a slip for Mario
BOTH_ARE_SYLLABIC = 0.1
SECOND_CHANGE = 0.3  # a name that was changed once is readily changed again

# Nearly any one or two simple syllables are somebody's name, as Jia, Jian and Jianping are. So a
# small difference between two such words is seldom a slip.
_SYLLABIC = re.compile(r"(?:(?:[zcs]h|[b-df-hj-np-tw-z])?y?[aeiou]{1,3}(?:ng|[k-n])?){1,2}")


def _differ_in_vowels(first: str, second: str) -> bool:
    """As Mohammed and Muhammad do. A vowel at either end often marks another name."""
    if min(len(first), len(second)) <= 5:
        return False
    return _frame(first) == _frame(second) and len(_frame(first)) > 3


@lru_cache(maxsize=2**16)
def _frame(word: str) -> str:
    return re.sub(r"(?<=.)[aeiouy]+(?=.)|(.)(?=\1)", "", word)


@lru_cache(maxsize=2**16)
def _is_syllabic(word: str) -> bool:
    return bool(_SYLLABIC.fullmatch(word))


def personal_chance(shown: str, hidden: str, *, is_surname: bool, is_piece: bool = False) -> float:
    """The chance of one full word of a person's name being shown as another.

    `is_piece` says that the hidden word is a compound, and the shown one a piece of it.
    """
    if not is_surname and shown in lexicon.nicknames(hidden):
        return FAMILIAR
    edits = OSA.distance(shown, hidden, score_cutoff=3)
    is_compound = is_piece or hidden.startswith((shown, SERVANT_OF))
    if (edits > 3 and not is_compound) or (is_numeral(shown) and is_numeral(hidden)):
        return 0.0
    if shown.startswith(SERVANT_OF) and hidden.startswith(SERVANT_OF):
        rests = [word.removeprefix(SERVANT_OF) for word in (shown, hidden)]
        if all(rests):  # only the second part tells, and each is a name of its own
            return FAMILIAR * (consonants(rests[0]) == consonants(rests[1]))
    doubt = BOTH_ARE_SYLLABIC if _is_syllabic(shown) and _is_syllabic(hidden) else 1.0
    if not is_surname and lexicon.differ_in_sex(shown, hidden):
        doubt = BOTH_ARE_WORDS  # Daniel and Danielle
    if is_piece:
        return FAMILIAR * doubt
    if is_syllable(shown) and is_syllable(hidden):
        return FAMILIAR * doubt * (sound(shown) == sound(hidden))
    if not is_surname and hidden.startswith(shown):
        return FAMILIAR * doubt**2
    if edits > 3 or max(len(shown), len(hidden)) < 4 or not shown.isascii():
        return 0.0
    if min(len(shown), len(hidden)) > 3 and sound(shown) == sound(hidden):
        return FAMILIAR * doubt
    if not is_surname and _differ_in_vowels(shown, hidden):
        return FAMILIAR * doubt
    share = lexicon.surname_share if is_surname else lexicon.given_share
    chance = SLIP * FURTHER_SLIP ** (edits - 1) * (1 if shown[0] == hidden[0] else FIRST_LETTER)
    # Among syllabic given names, another last vowel makes another name: Yuki and Yuko.
    is_sibling = not is_surname and doubt < 1 and shown[:-1] == hidden[:-1]
    are_words = is_sibling or (share(shown) and share(hidden))
    return chance * doubt**edits * (BOTH_ARE_WORDS if are_words else 1)


def organisation_chance(shown: str, hidden: str) -> float:
    """The chance of one organisation's name being shown as another.

    Only the words that differ count: a long shared tail does not make two firms alike.
    """
    if shown.replace(" ", "") == hidden.replace(" ", ""):
        return 10 * FAMILIAR
    shown_words, hidden_words = shown.split(), hidden.split()
    if len(hidden_words) > 2 and shown.replace(" ", "") == acronym(hidden_words):
        return SLIP / 2
    shown_words = _split_like(shown_words, hidden_words)
    hidden_words = _split_like(hidden_words, shown_words)
    added = [word for word in shown_words if word not in hidden_words]
    dropped = [word for word in hidden_words if word not in shown_words]
    if any(is_numeral(word) or re.search(r"\d", word) for word in added + dropped):
        return 0.0
    if not added:
        in_order = not dropped or shown_words == [w for w in hidden_words if w in shown_words]
        return _dropping_chance(shown_words, dropped) * (1 if in_order else FURTHER_SLIP)
    if len(added) == len(dropped) and all(map(_abbreviates, added, dropped)):
        return FAMILIAR if len(added) < len(shown_words) else 0.0
    if not dropped:
        return 0.0
    if len(added) == len(dropped):  # word by word, so that a long likeness hides no difference
        chances = map(_respelling_chance, added, dropped)
        return prod(chances) * (SECOND_CHANGE / SLIP) ** (len(added) - 1)
    chance = _respelling_chance("".join(added), "".join(dropped))
    if len(added) == 1 and len(dropped) > 1:  # one word respelt, and the others left out
        old = min(dropped, key=lambda word: OSA.distance(word, added[0]))
        kept = [old if word == added[0] else word for word in shown_words]
        also = _dropping_chance(kept, [word for word in dropped if word != old]) / SLIP
        chance = max(chance, _respelling_chance(added[0], old) * also * SECOND_CHANGE)
    return chance


def _respelling_chance(new: str, old: str) -> float:
    """The chance that the telling part of an organisation's name is written another way."""
    edits, length = OSA.distance(new, old), max(len(new), len(old))
    if length > 5 and sound(new) == sound(old):
        return SLIP
    if length < 4 * edits or not new.isascii():
        return 0.0
    chance = SLIP * min(1.0, length / max(edits, 1) / 6) ** 6 * 0.3 ** (edits - 1)
    is_plural = {new, old} == {min(new, old), min(new, old) + "s"}
    return chance * BOTH_ARE_WORDS if all(map(_is_word, (new, old))) and not is_plural else chance


def acronym(words: list[str]) -> str:
    """The first letter of each word."""
    return "".join(word[0] for word in words)


def _split_like(words: list[str], others: list[str]) -> list[str]:
    """Write "walmart" as "wal", "mart" where the other name does."""
    halves = {a + b: [a, b] for a, b in pairwise(others)}
    return [half for word in words for half in halves.get(word, [word])]


def _dropping_chance(kept: list[str], dropped: list[str]) -> float:
    if not dropped:  # the same words in another order
        return SLIP
    if all(word in lexicon.COMPANY_WORDS for word in kept):
        return 0.0
    costs = [0.5 if word in lexicon.COMPANY_WORDS else 0.05 for word in dropped]
    chance = 2 * SLIP
    for cost in costs:
        chance *= cost
    return chance * 0.2 if all(map(_is_word, kept)) else chance


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    cut = 2 < len(short) < len(word) - 1 and short[0] == word[0] and not _is_word(short)
    return cut and all(letter in letters for letter in short)


def _is_word(word: str) -> bool:
    tables = ("ordinary_words", "surnames", "given_names")
    return word in lexicon.COMPANY_WORDS or any(word in lexicon.shares(t) for t in tables)
