"""Built-in lists of names. In each file of names/, a line is an entity, its usual name first."""

from collections import Counter
from dataclasses import dataclass
from importlib.resources import files

import pandas as pd

from erviz.data import InputError, NameList
from erviz.io.names import read_names

_UNKNOWN = "?"  # opens the line of names that could be more than one entity's


@dataclass(frozen=True)
class ListExample:
    title: str
    description: str


NAME_LISTS = {
    "slides": ListExample(
        "Obama, Romney and the Clintons",
        "The names with which Andrews, Eisner and Dredze open their talk.",
    ),
    "transliterations": ListExample(
        "One name in many spellings",
        "Writers, composers and leaders in Cyrillic and in several languages' Latin spellings. "
        "The list was written and labelled by a language model.",
    ),
    "companies": ListExample(
        "Companies",
        "Legal forms, abbreviations, acronyms and shared trade words. "
        "The list was written and labelled by a language model.",
    ),
    "people": ListExample(
        "A thousand famous people",
        "Everyone to whom Princeton University's WordNet gives three or more names.",
    ),
}


def name_list(name: str = "slides") -> NameList:
    """One of NAME_LISTS, with the columns name, count, entity and is_canonical."""
    return _as_names(_entities(name))


def train_and_test(name: str = "people", entities: int | None = None) -> tuple[NameList, NameList]:
    """Two lists with no entity in common, each of at most `entities` entities."""
    lines = _entities(name)
    return _as_names(lines[0::2][:entities]), _as_names(lines[1::2][:entities])


def _entities(name: str) -> list[list[str]]:
    if name not in NAME_LISTS:
        raise InputError(f"There is no list {name!r}. Choose from {', '.join(NAME_LISTS)}.")
    text = (files("erviz.examples") / "names" / f"{name}.txt").read_text(encoding="utf-8")
    return [line.split(" | ") for line in text.splitlines()]


def _as_names(entities: list[list[str]]) -> NameList:
    rows = [
        (name, count, "" if names[0] == _UNKNOWN else names[0], int(name == names[0]))
        for names in entities
        for name, count in Counter(names).items()
        if name != _UNKNOWN
    ]
    return read_names(pd.DataFrame(rows, columns=["name", "count", "entity", "is_canonical"]))
