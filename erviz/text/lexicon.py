"""What is known about words before any file is read: a short list cannot show what is common.

Every word is folded and in Latin letters, as `romanise` returns it. The shares are rough: the
part of a mixed, international list of people that bears the word. tables/NOTICE gives the sources.
"""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from erviz.text.normalise import romanise


def _read(file: str) -> str:
    return (files("erviz.text") / "tables" / file).read_text(encoding="utf-8")


def _canonical_forms(entries: list[str]) -> Mapping[str, str]:
    return {word: entry.split()[0] for entry in entries for word in entry.split()}


def _words(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in _VOCABULARY[name].split())


_VOCABULARY = tomllib.loads(_read("vocabulary.toml"))
ADDRESSES = _words("female_addresses", "male_addresses", "other_addresses")
ADDRESSES_OR_NAMES = _words("male_addresses_or_names")
TITLES = _words("titles") | ADDRESSES
SEX_OF_TITLE = {
    **dict.fromkeys(_words("female_addresses", "female_ranks"), "female"),
    **dict.fromkeys(_words("male_addresses", "male_addresses_or_names", "male_ranks"), "male"),
}
FACULTIES = _words("faculties")
HONOURS = _words("honours")
ROLES, ROLE_QUALIFIERS = _words("roles"), _words("role_qualifiers")
PLACEHOLDERS, PLACEHOLDER_NOUNS = _words("placeholders"), _words("placeholder_nouns")
PARTICLES = _words("particles")
LEGAL_WORDS = _words("legal_words")
EAST_ASIAN_FORMS = _canonical_forms(_VOCABULARY["east_asian_forms"])
GENERATIONS = _canonical_forms(_VOCABULARY["generations"])
LEGAL_FORMS = _canonical_forms(_VOCABULARY["legal_forms"])
COMPANY_WORDS = _canonical_forms(_VOCABULARY["company_words"])


@cache
def shares(table: str) -> Mapping[str, float]:
    """All of "given_names", "surnames" or "ordinary_words" (of English text), with their shares."""
    lines = map(str.split, _read(f"{table}.txt").splitlines())
    return {word: int(ppm) / 1e6 for ppm, *words in lines for word in words}


def given_share(word: str) -> float:
    """The share of people with this given name, or 0 if it is not a common one."""
    return shares("given_names").get(word, 0.0)


def surname_share(word: str) -> float:
    """The share of people with this surname, or 0 if it is not a common one."""
    return shares("surnames").get(word, 0.0)


def is_name(word: str) -> bool:
    """Whether a word is a common given name or surname."""
    return word in shares("surnames") or word in shares("given_names")


@cache
def written_legal_forms() -> Mapping[str, str]:
    """Each way to write a legal form, without its spaces, and the form's short name."""
    lines = map(str.split, _read("legal_forms.txt").splitlines())
    listed = {way: LEGAL_FORMS.get(short, short) for short, *ways in lines for way in ways}
    del listed["ii"]  # far more often it tells Fund II from Fund I
    return {**listed, **LEGAL_FORMS}


@cache
def degrees() -> frozenset[str]:
    """Academic titles and forms of address, in many languages, that are nobody's name."""
    listed = _listed("academic") | _listed("salutation")
    return _words("degrees") | {word for word in listed if len(word) > 2 and not is_name(word)}


@cache
def credentials() -> frozenset[str]:
    """Letters that follow a name, such as RN or FRCS. Many could also be names or initials."""
    return HONOURS | _listed("credential")


def _listed(kind: str) -> set[str]:
    from nameparser import Lexicon  # slow to import, and positions never need it

    words = (word for word in Lexicon.default().words(kind=kind) if max(word) < "\u0530")
    return {romanise(word).replace(" ", "") for word in words}


@cache
def sexes() -> Mapping[str, str]:
    """The given names that are nearly always "female", or nearly always "male"."""
    lines = map(str.split, _read("sexes.txt").splitlines())
    return {name: sex for sex, *names in lines for name in names}


def differ_in_sex(a: str, b: str) -> bool:
    """Whether one given name is nearly always a woman's, and the other a man's."""
    return {sexes().get(a), sexes().get(b)} == {"female", "male"}


def nicknames(word: str) -> frozenset[str]:
    """The short forms of a given name, and the names that it is short for.

    >>> "bill" in nicknames("william") and "william" in nicknames("bill")
    True
    """
    return _nickname_table().get(word, frozenset())


@cache
def _nickname_table() -> dict[str, frozenset[str]]:
    related = defaultdict(set)
    for name, *short_forms in map(str.split, _read("nicknames.txt").splitlines()):
        for short in set(short_forms) - {name}:
            related[name].add(short)
            related[short].add(name)
    return {word: frozenset(others) for word, others in related.items()}
