"""What is expected of each field before the table is read, given what its rows are about.

A field is an entity's own if it tells the entity from its kin: a person from the household, a
product from its line, a shop from its chain, a flat from its building.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from erviz.columns.field import Field
from erviz.columns.kinds.address import NO_UNIT
from erviz.columns.kinds.category import PLACE, SEX
from erviz.columns.kinds.date import BIRTH
from erviz.columns.kinds.identifier import LIFELONG
from erviz.columns.kinds.kind import Kind, words
from erviz.columns.party import are_payments
from erviz.columns.recognition import PERSONAL, header_words
from erviz.data import Columns

# How often kin share an own field's value: as twins do a birth date, couples an e-mail address,
# the parts of a series their year, a household its phone, and flats their house number.
RARELY, TWINS, COUPLES, OFTEN, HALF, MOSTLY = 0.005, 0.05, 0.08, 0.3, 0.5, 0.8
# How often an entity's value is new: one that lasts for life, one that lasts, and one that may.
NEVER, SELDOM, SOMETIMES = 0.003, 0.02, 0.08
MOST_VETO = 5.0  # log odds that all the columns of no known meaning may at first take from a match
_OF_A_PLACE = ("street", "house number", "unit", "latitude")
_OF_A_THING = ("date", "pages", "quantity", "identifier")
_VARIANTS = words("colour color size variant edition flavour flavor farbe grosse couleur taille")
LIFE = 25  # years
FEWEST_PAIRS, IDLE = 10, 0.1  # of one name, and how seldom they agree in an idle field


def with_expectations(fields: Sequence[Field], is_person: bool, roles: Columns) -> list[Field]:
    """The fields with their start values."""
    subject = "person" if is_person else _subject(fields, roles)
    is_placed = any(field.kind.name in ("address", "street") for field in fields)
    expected = [_expected(field, subject, is_placed, roles) for field in fields]
    if roles.link and len(fields) == 1:
        expected = [replace(expected[0], is_lone=True)]
    if subject == "home":
        expected = _with_parts_of_homes(expected)
    if subject == "thing":
        expected = _with_traits_of_things(expected, roles)
    return _with_doubt_of_the_unknown(expected)


def is_name(field: Field, roles: Columns) -> bool:
    """Whether it is the row's name, or a part of that."""
    is_title = field.is_label and field.kind.name in ("organisation", "text")
    return field.kind.name in PERSONAL or is_title or field.headers[0] in roles.name


def _subject(fields: Sequence[Field], roles: Columns) -> str:
    naming = {field.kind.name for field in fields if field.headers[0] in roles.name}
    if not naming.isdisjoint(("address", *_OF_A_PLACE)):
        return "home"
    kinds = {field.kind.name for field in fields}
    if "latitude" in kinds and not kinds.isdisjoint(("address", "street")):
        return "place"
    return "organisation" if "organisation" in naming else "thing"


def _expected(field: Field, subject: str, is_placed: bool, roles: Columns) -> Field:
    said, kind = header_words(field.name), field.kind.name
    if kind == "date" and (said & BIRTH or (subject == "person" and _spans_a_life(field))):
        return replace(field, new=NEVER, among_kin=(TWINS, TWINS))
    if subject == "place" and kind in _OF_A_PLACE:  # close kin are neighbours, and loose a chain
        return replace(field, new=SOMETIMES, among_kin=(MOSTLY, TWINS))
    if field.kind.own or (kind == "identifier" and said & LIFELONG):
        return replace(field, new=NEVER, among_kin=(RARELY, RARELY), is_label=True)
    if kind in ("identifier", "iban", "pages") and _is_sharp(field):
        is_label = subject == "thing" and kind == "identifier"
        return replace(field, new=SOMETIMES, among_kin=(TWINS, TWINS), is_label=is_label)
    if kind == "email" and subject == "person":
        return replace(field, among_kin=(COUPLES, COUPLES))
    if kind == "phone" and subject == "person":  # it may be the home's, or a person's own
        return replace(field, among_kin=(HALF, OFTEN))
    if subject not in ("person", "home") and field.headers[0] in roles.name:
        is_unique = subject == "organisation" and not is_placed
        loosely = OFTEN if subject == "place" else RARELY if is_unique else TWINS
        among_kin = (2 * RARELY if subject == "thing" else RARELY / 2), loosely
        return replace(field, new=SELDOM, among_kin=among_kin, is_label=True, is_unique=is_unique)
    if kind == "category" and said & (SEX | PLACE):
        return replace(field, new=SELDOM if said & SEX else 0.2)
    return field


def _with_parts_of_homes(fields: list[Field]) -> list[Field]:
    """Close kin are the flats of one building, and loose kin the buildings of one street."""
    has_flats = any(field.kind.name == "unit" for field in fields)
    among_kin = {
        "unit": (RARELY, OFTEN),
        "house number": (MOSTLY if has_flats else RARELY, RARELY),
        "address": (RARELY, RARELY),
    }

    def of_a_home(field: Field) -> Field:
        if field.kind.name == "unit":
            field = _with_houses(field)
        own = among_kin.get(field.kind.name)
        return replace(field, new=NEVER if own else SELDOM, among_kin=own)

    parts = ("address", "postcode", *_OF_A_PLACE)
    return [of_a_home(field) if field.kind.name in parts else field for field in fields]


def _with_houses(units: Field) -> Field:
    """Among homes, naming no flat says that it is a house."""

    def named(cells: np.ndarray) -> np.ndarray:
        return np.where(cells == "", NO_UNIT, cells)

    return units.holding(named(units.cells)).read_by(lambda new: named(units.of_new(new)))


def _with_traits_of_things(fields: list[Field], roles: Columns) -> list[Field]:
    """Another year, size or colour makes another thing, unless it has nothing to do with names."""
    names = next((f.codes for f in fields if f.headers[0] in roles.name and f.is_label), None)
    if names is None:
        return fields

    def of_a_thing(field: Field) -> Field:
        is_year = field.kind.name == "date" and field.values[0].endswith("????")
        is_certain = is_year or is_a_variant(field) or are_payments(fields)
        if not _is_a_trait(field) or (not is_certain and _is_idle(field, names)):
            return field
        new = SELDOM if is_a_variant(field) else SOMETIMES
        return replace(field, new=new, among_kin=(OFTEN, OFTEN))

    return list(map(of_a_thing, fields))


def _is_a_trait(field: Field) -> bool:
    """A price or a genre differs from one listing to the next. A volume or a size does not."""
    is_whole = field.kind.name in ("number", "category") and all(
        value.removesuffix(".0").isdecimal() for value in field.values[:100]
    )
    return not field.is_own and (is_whole or field.kind.name in _OF_A_THING or is_a_variant(field))


def is_a_variant(field: Field) -> bool:
    """Whether it is a colour, a size or the like."""
    is_measure = field.kind.name == "quantity" and not field.values[0].endswith(" s")
    return is_measure or bool(header_words(field.name) & _VARIANTS)


def _is_idle(field: Field, names: np.ndarray) -> bool:
    """Whether two rows of one name agree in it hardly more often than any two rows."""
    rows = np.flatnonzero((field.codes >= 0) & (names >= 0))
    counts = np.bincount(field.codes[rows], minlength=1)
    keys, both = np.unique(
        names[rows].astype(np.int64) << 32 | field.codes[rows], return_counts=True
    )
    named = np.bincount(names[rows], minlength=1)
    pairs = named * (named - 1)
    if np.count_nonzero(pairs) < FEWEST_PAIRS:
        return False
    agreeing = np.bincount(keys >> 32, both * (both - 1), len(named))[pairs > 0] / pairs[pairs > 0]
    chance = counts @ counts / len(rows) ** 2
    margin = 2 * np.sqrt(chance * (1 - chance) / len(agreeing))
    return bool(agreeing.mean() - chance < IDLE * (1 - chance) + margin)


def _spans_a_life(field: Field) -> bool:
    """Whether a date is whole, and its years are as far apart as only those of births are."""
    dates = field.values[field.codes[field.codes >= 0][:: len(field.codes) // 1000 + 1]]
    years = [int(date[:4]) for date in dates if date.isdecimal()]
    is_whole = 2 * len(years) > len(dates)
    span = float(np.diff(np.quantile(years, [0.1, 0.9]))[0]) if is_whole else 0
    return len(field.headers) == 3 or span > LIFE


def _is_sharp(field: Field) -> bool:
    """Whether few rows have each value, unlike the number of a shop or of an issue."""
    return 10 * len(field.values) > int(np.count_nonzero(field.codes >= 0))


def _with_doubt_of_the_unknown(fields: list[Field]) -> list[Field]:
    """Many columns that may be idle would together veto every match, and so never be found out."""
    is_unknown = [field.new >= Kind.new and not field.is_own for field in fields]
    filled = sum(np.mean(f.codes >= 0) ** 2 for f, x in zip(fields, is_unknown, strict=True) if x)
    new = float(np.exp(-MOST_VETO / max(filled, 1)))
    pairs = zip(fields, is_unknown, strict=True)
    return [replace(field, new=max(field.new, new)) if x else field for field, x in pairs]
