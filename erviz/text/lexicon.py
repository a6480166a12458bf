"""What is known about words before any file is read: a short list cannot show what is common.

Every word is folded and in Latin letters, as `romanise` returns it. The shares are rough: the
part of a mixed, international list of people that bears the word. tables/NOTICE gives the sources.
"""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import groupby


def _read(file: str) -> str:
    return (files("erviz.text") / "tables" / file).read_text(encoding="utf-8")


def _canonical_forms(entries: list[str]) -> Mapping[str, str]:
    return {word: entry.split()[0] for entry in entries for word in entry.split()}


_VOCABULARY = tomllib.loads(_read("vocabulary.toml"))
TITLES = frozenset(_VOCABULARY["titles"].split())
SEX_OF_TITLE = {
    title: sex for sex in ("female", "male") for title in _VOCABULARY[f"{sex}_titles"].split()
}
HONOURS = frozenset(_VOCABULARY["honours"].split())
PARTICLES = frozenset(_VOCABULARY["particles"].split())
LEGAL_WORDS = frozenset(_VOCABULARY["legal_words"].split())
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


def join_legal_forms(words: list[str]) -> list[str]:
    """Put together the legal forms that folding has spelt out, such as "L.L.C.".

    A name's first words are left alone, since they are more probably initials.

    >>> join_legal_forms(["s", "a", "moss", "l", "l", "c"])
    ['s', 'a', 'moss', 'llc']
    """
    joined: list[str] = []
    for are_letters, group in groupby(words, key=lambda word: len(word) == 1):
        run = list(group)
        is_form = are_letters and joined and "".join(run) in LEGAL_FORMS
        joined += ["".join(run)] if is_form else run
    return joined


@cache
def _nickname_table() -> dict[str, frozenset[str]]:
    related = defaultdict(set)
    for name, *short_forms in map(str.split, _read("nicknames.txt").splitlines()):
        for short in set(short_forms) - {name}:
            related[name].add(short)
            related[short].add(name)
    return {word: frozenset(others) for word, others in related.items()}
