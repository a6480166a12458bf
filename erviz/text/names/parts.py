"""A column's names as slots and marks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.names import column
from erviz.text.names.conventions import particles_in
from erviz.text.names.organisations import OrganisationName
from erviz.text.names.people import PersonalName
from erviz.text.names.reading import Reading, read_name

_SECOND = {"ii": "jr"}


class NameParts(NamedTuple):
    """One spelling. Names with equal parts are the same spelling; "" is an empty slot."""

    surname: str = ""
    given: str = ""
    middle: str = ""
    further: str = ""
    organisation: str = ""
    generation: str = ""
    gender: str = ""
    born: str = ""
    died: str = ""
    identifier: str = ""
    legal_form: str = ""
    order: str = ""  # "turned" when read surname first without the text saying so
    aside: str = ""  # tells spellings apart but is no evidence


SLOTS, MARKS = NameParts._fields[:5], NameParts._fields[5:-1]


def read_parts(
    names: Sequence[str], surnames: Mapping[int, tuple[str, str]] | None = None
) -> tuple[list[NameParts], set[tuple[str, str]]]:
    """The parts of each distinct name, and each (piece, whole) of the compound words.

    `surnames` gives, by position, the forenames and the surname of names that came in columns.
    """
    readings = [read_name(name) for name in names]
    for k, (forenames, surname) in (surnames or {}).items():
        if isinstance(readings[k].name, PersonalName):
            readings[k] = read_name(f"{surname}, {forenames}")
    firms = column.organisations(readings)
    people = {k: r.name for k, r in enumerate(readings) if isinstance(r.name, PersonalName)}
    people = {k: name for k, name in people.items() if k not in firms}
    texts = [reading.noted.name for reading in readings]
    words, turned = column.personal_words(people, texts)
    respelt = column.two_letter_spellings(texts)

    parts = []
    for k, reading in enumerate(readings):
        if k in firms:
            found = _organisation(firms[k], respelt)
        else:
            found = _person(words[k], people[k], respelt, k in turned, _script(texts[k]))
        parts.append(_with_notes(found, reading))
    pieces = {
        (respelt.get(piece, piece), _unspaced(word, respelt))
        for name in words.values()
        for word in name
        if " " in word
        for piece in word.split()
    }
    return _with_middle_names_in_use(parts), pieces


def _with_notes(parts: NameParts, reading: Reading) -> NameParts:
    _, born, died, identifier = reading.noted
    if born or died or identifier:
        return parts._replace(born=born, died=died, identifier=identifier)
    return parts


def _script(text: str) -> str:
    """A sign for a name in another script, since two such may share their Latin letters."""
    if text.isascii():
        return ""
    return "*" if min(filter(str.isalpha, text), default="a") >= "\u0370" else ""


def _unspaced(word: str, respelt: Mapping[str, str]) -> str:
    if " " not in word:
        return respelt.get(word, word)
    return "".join(respelt.get(piece, piece) for piece in word.split())


def _organisation(name: OrganisationName, respelt: Mapping[str, str]) -> NameParts:
    forms = [lexicon.LEGAL_FORMS.get(form, form) for form in name.legal_forms]
    return NameParts(
        organisation=" ".join(respelt.get(word, word) for word in name.words),
        legal_form=forms[-1] if forms and forms[-1] != "co" else "",  # any firm may be called one
        aside=" ".join(forms),
    )


def _person(
    words: tuple[str, ...],
    name: PersonalName,
    respelt: Mapping[str, str],
    turned: bool,
    script: str,
) -> NameParts:
    *forenames, surname = [_unspaced(word, respelt) for word in words]
    middles, particles = forenames[1:], []
    if not lexicon.PARTICLES.isdisjoint(middles) and particles_in(" ".join(words).split()):
        particles = [word for word in middles if word in lexicon.PARTICLES and len(word) > 1]
        middles = [word for word in middles if word not in particles]
    aside = (*name.titles, *name.nicknames, *name.set_aside, *particles, *middles[2:])
    return NameParts(
        surname=surname,
        given="".join(forenames[:1]),
        middle="".join(middles[:1]),
        further="".join(middles[1:2]),
        generation=_SECOND.get(name.generation, name.generation),
        gender=name.gender,
        order="turned" if turned else "straight",
        aside=" ".join(aside) + script,
    )


def _with_middle_names_in_use(parts: list[NameParts]) -> list[NameParts]:
    """Read "Ivo Tamlow" and "Ivo A. Tamlow" in the order of an "A. Ivo Tamlow" in the file."""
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
