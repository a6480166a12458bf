"""A file's names as slots and marks. Where a name can be read two ways, the others decide."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.names.organisations import (
    OrganisationName,
    is_marked_as_organisation,
    read_organisation_name,
)
from erviz.text.names.people import PersonalName, plain_words, read_personal_name

MANY_ORGANISATIONS = 0.25  # past this share, a name is one unless it looks like a person's
UNLISTED_SHARE = 2e-6
_EAST_ASIAN = r"[\u3040-\u9fff\uac00-\ud7af]"
# The number of a list's item, and the optional spaces in Chinese, Japanese and Korean names.
_IGNORED = re.compile(rf"^\d{{1,4}} ?[.)] +(?=\D)|(?<={_EAST_ASIAN})\s+(?={_EAST_ASIAN})")


class NameParts(NamedTuple):
    """One spelling. Names with equal parts are the same spelling; "" is an empty slot."""

    surname: str = ""
    given: str = ""
    middle: str = ""
    further: str = ""
    organisation: str = ""
    generation: str = ""
    gender: str = ""
    legal_form: str = ""
    order: str = ""  # "turned" when read surname first without the text saying so
    aside: str = ""  # tells spellings apart but is no evidence


SLOTS, MARKS = NameParts._fields[:5], NameParts._fields[5:9]


def read_parts(names: Sequence[str]) -> tuple[list[NameParts], set[tuple[str, str]]]:
    """The parts of each distinct name, and each (piece, whole) of the compound words."""
    texts = [_IGNORED.sub("", name) for name in names]
    people = {k: read_personal_name(text) for k, text in enumerate(texts)}
    parts: dict[int, NameParts] = {}
    for k, firm in _organisations(texts, people).items():
        form = firm.legal_forms[-1] if firm.legal_forms else ""
        parts[k] = NameParts(
            organisation=" ".join(firm.words),
            legal_form="" if form == "co" else form,  # any company may be called one
            aside=" ".join(firm.legal_forms),
        )
        del people[k]

    turned = _written_surname_first(people)
    words = {k: _turn(name.words) if k in turned else name.words for k, name in people.items()}
    words = _with_compounds_joined(words)
    for k, name in people.items():
        # Two names in another script may share their Latin letters.
        script = "" if texts[k].isascii() or min(map(ord, _letters(texts[k]))) < 0x370 else "*"
        parts[k] = _person(words[k], name, "turned" if k in turned else "straight", script)
    pieces = {
        (piece, word.replace(" ", ""))
        for name in words.values()
        for word in name
        if " " in word
        for piece in word.split()
    }
    return _with_middle_names_in_use([parts[k] for k in range(len(names))]), pieces


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)) or "a"


def _organisations(
    texts: Sequence[str], people: dict[int, PersonalName]
) -> dict[int, OrganisationName]:
    marked = {
        k: read_organisation_name(text)
        for k, text in enumerate(texts)
        if not plain_words(text) and (not people[k].words or is_marked_as_organisation(text))
    }
    many = len(marked) >= MANY_ORGANISATIONS * len(texts)
    known = {"".join(name.words) for name in marked.values()}
    first_words = {name.words[0] for name in marked.values()}
    personal = {
        k for k in people if many and k not in marked and _looks_personal(people[k], texts[k])
    }
    surnames = {people[k].words[-1] for k in personal}
    found = dict(marked)
    for k, person in people.items():
        if k in marked or not (many or not first_words.isdisjoint(person.words)):
            continue
        name = read_organisation_name(texts[k])
        unlike_a_person = bool(name.legal_forms) or person.words[-1] not in surnames
        if "".join(name.words) in known or (many and unlike_a_person):
            found[k] = name
    return found


def _looks_personal(name: PersonalName, text: str) -> bool:
    if name.generation or name.gender:
        return True
    if not 2 <= len(name.words) <= 4 or read_organisation_name(text).legal_forms:
        return False
    if not lexicon.COMPANY_WORDS.keys().isdisjoint(name.words):
        return False
    return "," in text or "." in text or lexicon.given_share(name.words[0]) > 0


def _turn(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[1:] + words[:1]


def _written_surname_first(people: dict[int, PersonalName]) -> set[int]:
    """The names that match nothing as they stand, but match another name once turned round."""
    distinct = {name.words for name in people.values() if len(name.words) > 1}
    shown = {name.words for name in people.values() if name.order_is_shown}
    ends = {(words[0], words[-1]) for words in distinct}
    initials = Counter((words[0][0], words[-1]) for words in distinct)

    def plausibility(words: tuple[str, ...]) -> float:
        given, surname = lexicon.given_share(words[0]), lexicon.surname_share(words[-1])
        return (given + UNLISTED_SHARE) * (surname + UNLISTED_SHARE)

    def is_anchored(words: tuple[str, ...]) -> bool:
        return words in shown or initials[words[0][0], words[-1]] > 1

    turned = set()
    for words in distinct:
        other = _turn(words)
        if len(words) == 1 or len(words[0]) == 1 or is_anchored(words):
            continue
        # A "John Michael" in the file is no reason to turn "Michael John Girone" round.
        starts_given = lexicon.given_share(words[0]) > lexicon.surname_share(words[0])
        if len(words) > 2 and other not in distinct and (starts_given or len(words[1]) == 1):
            continue
        if (other[0], other[-1]) in ends and other != words:
            rival = other in distinct and len(words) == 2 and not is_anchored(other)
            if not rival or (plausibility(other), other) > (plausibility(words), words):
                turned.add(words)
        elif initials[other[0][0], other[-1]] and plausibility(other) > 10 * plausibility(words):
            turned.add(words)
    return {k for k, name in people.items() if name.words in turned}


def _with_compounds_joined(names: dict[int, tuple[str, ...]]) -> dict[int, tuple[str, ...]]:
    """Join "Kai Hung" or "Garcia Rubio" where another name has them as one word.

    "Ana Garcia Rubio" also has a double surname if the file holds "Ana Garcia" and no "A. Rubio".
    """
    ends = {(w[0].replace(" ", ""), w[-1].replace(" ", "")) for w in names.values() if len(w) > 1}
    surnames = {(given[0], surname) for given, surname in ends}
    bearers = Counter((words[0][0], words[-1]) for words in set(names.values()))

    def ends_in_two_surnames(words: tuple[str, ...]) -> bool:
        given, first, second = words[0], words[-2], words[-1]
        return (
            (given, first) in ends
            and min(len(given), len(first), len(second)) > 1
            and bearers[given[0], second] == 1
            and lexicon.surname_share(first) >= lexicon.given_share(first)
        )

    def joined(words: tuple[str, ...]) -> tuple[str, ...]:
        for n in range(len(words) - 1, 1, -1):
            surname = " ".join(words[-n:])
            if (words[0][0], surname.replace(" ", "")) in surnames and len(words[-1]) > 1:
                words = (*words[:-n], surname)
                break
        else:
            if ends_in_two_surnames(words):
                words = (*words[:-2], " ".join(words[-2:]))
        given = " ".join(words[:2])
        whole = (given.replace(" ", ""), words[-1].replace(" ", ""))
        if len(words) > 2 and min(map(len, words[:2])) > 1 and whole in ends:
            return (given, *words[2:])
        return words

    return {k: joined(words) if len(words) > 2 else words for k, words in names.items()}


def _person(words: tuple[str, ...], name: PersonalName, order: str, script: str) -> NameParts:
    *forenames, surname = (word.replace(" ", "") for word in words)
    particles = [word for word in forenames[1:] if word in lexicon.PARTICLES and len(word) > 1]
    given, middle, *further = [
        *forenames[:1],
        *(w for w in forenames[1:] if w not in particles),
        "",
        "",
    ]
    aside = " ".join([*name.set_aside, *particles, *further[1:]]).strip() + script
    return NameParts(
        surname,
        given,
        middle,
        "".join(further[:1]),
        "",
        name.generation,
        name.gender,
        "",
        order,
        aside,
    )


def _with_middle_names_in_use(parts: list[NameParts]) -> list[NameParts]:
    """Read "Oscar Pogo" and "Oscar A. Pogo" in the order of an "A. Oscar Pogo" in the file."""
    initials = {
        (p.middle, p.surname): p.given
        for p in sorted(p for p in parts if len(p.given) == 1 and len(p.middle) > 1)
    }
    for p in parts:
        if p.middle and initials.get((p.given, p.surname), p.middle) != p.middle:
            del initials[p.given, p.surname]  # someone else bears it as a given name
    return [
        p._replace(given=p.middle, middle=p.given, order="turned" if p.middle else p.order)
        if (p.given, p.surname) in initials
        else p
        for p in parts
    ]
