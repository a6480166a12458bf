"""The fields of the person whom a row is about, from whichever columns hold the name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from erviz.columns.field import Field, NewCells, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.kind import folded
from erviz.columns.recognition import Column
from erviz.data import limits
from erviz.text import lexicon
from erviz.text.names.nobody import names_nobody
from erviz.text.names.parts import read_parts
from erviz.text.normalise import repair

PARTS = ("given", "middle", "family", "generation", "sex")
JUNIORS = 0.008  # how often relatives have one given name
CLEARLY = 30  # a name is turned round if it is this many times as usual that way
_UNNAMED = re.compile(
    r"((baby|infant|newborn|twin|boy|girl|male|female|saugling|zwilling|junge|madchen) ?)+( \w)?"
)
_SHOWN = {"generation": "Jr or Sr", "sex": "title"}


def person_fields(columns: Sequence[Column], cells: Mapping[str, pd.Series]) -> list[Field]:
    """Given, middle and family names, and the marks that tell a father from a son or a wife.

    A column of one part is taken at its word. A whole name fills in what those leave blank.
    """
    parts, headers = _taken(columns, cells)
    _turn_round(parts["given"], parts["family"])
    wholes = [column.header for column in columns if column.kind == "name"]
    made: dict[str, Field] = {}
    usual = cache(lambda: _usual_names(made))

    def of_new(new: NewCells) -> dict[str, np.ndarray]:
        found = _taken(columns, new)[0]
        _turn_as_usual(found["given"], found["family"], usual())
        for header in (header for header in wholes if header in further_headers):
            found[header] = _further_words(new[header], found)
        return found

    def again(part: str, new: NewCells) -> np.ndarray:
        return new.once(of_new)[part]

    fields, further_headers = [], []
    for part in PARTS:
        if own := headers[part]:
            is_whole = any(c.header == own[0] and c.kind == part for c in columns)
            name = own[0] if is_whole else f"{own[0]} ({_SHOWN.get(part, part)})"
            field = Field.of(name, own, KINDS.get(part, KINDS["category"]), parts[part])
            field = made[part] = field.read_by(partial(again, part))
            fields.append(replace(field, new=0.002) if part in _SHOWN else field)
            if part == "given":
                fields[-1] = replace(field, among_kin=(JUNIORS, JUNIORS))
    for header in wholes:
        if len(columns) > 1 and any(further := _further_words(cells[header], parts)):
            field = Field.of(f"{header} (other words)", [header], KINDS["text"], further)
            fields.append(field.read_by(partial(again, header)))
            further_headers.append(header)
            parts[header] = further
    return fields


def _taken(
    columns: Sequence[Column], cells: Mapping[str, Any]
) -> tuple[dict[str, np.ndarray], dict[str, list[str]]]:
    """Each row's parts, and the headers that each part was found under."""
    n = len(cells[columns[0].header])
    parts = {part: np.full(n, "", object) for part in PARTS}
    headers: dict[str, list[str]] = {part: [] for part in PARTS}

    def take(header: str, found: Mapping[str, np.ndarray], rows: np.ndarray) -> None:
        for part, values in found.items():
            open_ = rows & (parts[part] == "") & (values != "")
            parts[part][open_] = values[open_]
            if open_.any():
                headers[part].append(header)

    for kind in ("middle", "given", "family"):
        for k, column in enumerate(c for c in columns if c.kind == kind):
            if k and kind == "given":  # beside a given name, a second one is the middle name
                take(column.header, _read_part(cells[column.header], "middle"), parts[kind] != "")
            take(column.header, _read_part(cells[column.header], kind), parts[kind] == "")
    for header in (column.header for column in columns if column.kind == "name"):
        unnamed = (parts["given"] == "") & (parts["family"] == "")
        take(header, _read_whole(np.where(unnamed, cells[header], "")), unnamed)
    return parts, headers


def _read_part(cells: pd.Series, part: str) -> dict[str, np.ndarray]:
    codes, texts = pd.factorize(cells)
    plain = ("" if names_nobody(text) else folded(repair(text)) for text in texts.tolist())
    return _by_part(np.array([_divided(name.split(), part) for name in plain], object), codes)


def _by_part(found: np.ndarray, codes: np.ndarray) -> dict[str, np.ndarray]:
    """Each row's parts, from those of the distinct cells. A part that none has is left out."""
    return {name: own[codes] for name, own in zip(PARTS, found.T, strict=True) if own.any()}


def _divided(words: list[str], part: str) -> tuple[str, ...]:
    generation = sex = ""
    while len(words) > 1 and (words[-1] in lexicon.GENERATIONS or words[-1] in lexicon.HONOURS):
        generation = lexicon.GENERATIONS.get(words.pop(), generation)
    if part == "family":
        return "", "", "".join(words), generation, ""
    if part == "middle":
        return "", "".join(words[:1]), "", generation, ""
    if _UNNAMED.fullmatch(" ".join(words)):  # the letter tells twins apart
        return "", words[-1] if len(words[-1]) == 1 else "", "", generation, ""
    while len(words) > 1 and words[0] in lexicon.TITLES:
        sex = lexicon.SEX_OF_TITLE.get(words.pop(0), sex)
    return "".join(words[:1]), "".join(words[1:2]), "", generation, sex


def _read_whole(cells: np.ndarray) -> dict[str, np.ndarray]:
    codes, texts = pd.factorize(cells, sort=True)
    found = np.full((len(texts), len(PARTS)), "", object)
    named = np.flatnonzero(
        [len(text) <= limits.NAME_CHARACTERS and not names_nobody(text) for text in texts]
    )
    for k, name in zip(
        named, read_parts(texts[named].tolist())[0] if len(named) else (), strict=True
    ):
        family = name.surname or name.organisation
        found[k] = name.given, name.middle, family.replace(" ", ""), name.generation, name.gender
    return _by_part(found, codes)


def _turn_round(given: np.ndarray, family: np.ndarray) -> None:
    """Exchange the two names of a row where the file and the lexicon say that they are swapped."""
    codes, names = pd.factorize(np.concatenate([given, family]))
    first, last = np.split(codes, 2)
    row_key, keys = pd.factorize(first * len(names) + last)
    a, b = np.divmod(keys, len(names))
    known = np.array([(lexicon.given_share(x), lexicon.surname_share(x)) for x in names.tolist()])
    # How often each word is a given name and a family name, in the file's other names.
    counts = [
        np.bincount(x, minlength=len(names)) + 3000 * known[:, k] + 0.2
        for k, x in enumerate((a, b))
    ]
    is_mirrored = pd.Index(b * len(names) + a).isin(keys)
    straight = (counts[0][a] - 1) * (counts[1][b] - 1)
    turned = (counts[0][b] - is_mirrored) * (counts[1][a] - is_mirrored)
    wins = np.where(
        is_mirrored,
        (turned > straight) | ((turned == straight) & (names[a] > names[b])),
        turned > CLEARLY * straight,
    )
    has_given, has_family = (names != "")[first], (names != "")[last]
    rows = wins[row_key] & has_given & has_family
    # A lone name in the wrong column, as when the other was left out.
    rows |= ~has_family & has_given & (counts[1][first] > CLEARLY / 3 * (counts[0][first] - 1))
    rows |= ~has_given & has_family & (counts[0][last] > CLEARLY / 3 * (counts[1][last] - 1))
    given[rows], family[rows] = family[rows], given[rows]


def _usual_names(fields: Mapping[str, Field]) -> list[dict[str, int]]:
    """How many of a table's rows have each given name, and each family name."""
    found: list[dict[str, int]] = [{}, {}]
    for counts, field in zip(found, map(fields.get, ("given", "family")), strict=True):
        if field:
            counts.update(zip(field.values, np.bincount(field.codes + 1)[1:].tolist(), strict=True))
    return found


def _turn_as_usual(
    given: np.ndarray, family: np.ndarray, usual: Sequence[Mapping[str, int]]
) -> None:
    """As `_turn_round` for new rows, each of which is judged against the table's `usual` names."""

    @cache
    def lean(name: str) -> float:
        """How many times as usual it is as a given name than as a family name."""
        known = lexicon.given_share(name), lexicon.surname_share(name)
        first, last = (usual[k].get(name, 0) + 3000 * known[k] + 0.2 for k in range(2))
        return first / last if name else 1.0

    names = zip(given, family, strict=True)
    rows = np.array([lean(b) > CLEARLY / (1 if a and b else 3) * lean(a) for a, b in names], bool)
    given[rows], family[rows] = family[rows], given[rows]


def _further_words(cells: pd.Series | np.ndarray, parts: Mapping[str, np.ndarray]) -> np.ndarray:
    """What a whole name says that the other columns of its row do not."""
    said = map(" ".join, zip(*(part.tolist() for part in parts.values()), strict=True))
    rows = zip(read_distinct(cells, KINDS["text"].read).tolist(), said, strict=True)
    rest = [" ".join([x for x in whole.split() if x not in known]) for whole, known in rows]
    return np.array(rest, object)
