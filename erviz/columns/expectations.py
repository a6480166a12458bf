"""What is expected of each field before the table is read, and how far the table may change it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from erviz.columns.field import Field
from erviz.columns.kinds.category import PLACE, SEX
from erviz.columns.kinds.date import BIRTH
from erviz.columns.kinds.identifier import LIFELONG
from erviz.columns.kinds.kind import Kind
from erviz.columns.recognition import PERSONAL, header_words
from erviz.data import Columns

BELIEF = 8  # the start values weigh as much as this many cells
FIRM_BELIEF = 200  # and as so many at most, where they say that a cell is hardly ever new
# The most often that kin agree: in a birth date as twins do, and in an e-mail address as couples.
TWINS, COUPLES, RARELY = 0.2, 0.3, 0.02
BRANCHES = 0.2  # and in a name, where an address or a second table tells them apart
KIN_ALIKE = 0.03  # at each far level of a field that is an entity's own
NAMED_ALIKE = 0.8  # of an entity's names or titles are close copies of another
ANCHOR = 1.5  # and no far level then takes more than so many even shares of the rest
MOST_VETO = 5.0  # log odds that all the columns of no known meaning may at first take from a match
_LABELS = ("text", "organisation", "codes")


def with_expectations(fields: Sequence[Field], is_person: bool, roles: Columns) -> list[Field]:
    """The fields with their start values, in a table that is about people or about other things."""
    is_placed = any(field.kind.name == "address" for field in fields)
    return _with_doubt_of_the_unknown([_expected(f, is_person, is_placed, roles) for f in fields])


def learnt_rates(field: Field, counts: np.ndarray) -> np.ndarray:
    """A field's rates within an entity, from how many cells were found at each level, or new."""
    rates = _normalised(counts + BELIEF * start_rates(field))
    # One wrong match must not teach a short table that given names and birth dates often change.
    belief = np.clip(1 / field.new, BELIEF, FIRM_BELIEF)
    new = (counts[-1] + belief * field.new) / (counts.sum() + belief)
    return _anchored(field, np.append(_normalised(rates[:-1]) * (1 - new), new))


def learnt_of_kin(field: Field, counts: np.ndarray) -> np.ndarray:
    """The same between kin."""
    rates, close = _normalised(counts + BELIEF * start_of_kin(field)), close_levels(field)
    rates[close] *= min(1, field.kin_share / rates[close].sum())
    rates[-1] += 1 - rates.sum()
    return rates


def half_named(fields: Sequence[Field]) -> np.ndarray:
    """The rows that have at most the initial of a given name, and so might be any of a family."""
    found = np.zeros(len(fields[0].codes), bool)
    for field in fields:
        if field.kind.name == "given" and field.kin_share < 1:
            found |= np.append(field.kind.vague(field.values), True)[field.codes]
    return found


def is_title(field: Field) -> bool:
    """Whether it is the free text that names each row, as a title or a product's name does."""
    return field.least_close > 0 and field.kind.name == "text"


def is_name(field: Field, roles: Columns) -> bool:
    """Whether it is the row's name, or a part of that."""
    return field.kind.name in PERSONAL or field.headers[0] in roles.name


def _expected(field: Field, is_person: bool, is_placed: bool, roles: Columns) -> Field:
    """Say which fields are an entity's own, so that its kin seldom share them."""
    said, kind = header_words(field.name), field.kind.name
    if kind == "date" and (said & BIRTH or (is_person and len(field.headers) == 3)):
        return replace(field, new=0.003, kin_share=TWINS)
    if kind == "identifier" and said & LIFELONG:
        return replace(field, new=0.03, kin_share=RARELY)
    if kind == "email" and is_person:
        return replace(field, kin_share=COUPLES)
    if kind == "category" and said & (SEX | PLACE):
        return replace(field, new=0.02 if said & SEX else 0.2)
    if not is_person and field.headers[0] in roles.name:
        repeats = not (roles.link and roles.link.one_to_one)  # else nothing can drift
        return replace(
            field,
            new=0.04,
            kin_share=BRANCHES if is_placed or roles.link else RARELY,
            least_close=NAMED_ALIKE * repeats,
        )
    return field


def _with_doubt_of_the_unknown(fields: list[Field]) -> list[Field]:
    """Many columns that may be idle would together veto every match, and so never be found out."""
    is_unknown = [field.new >= Kind.new and field.kin_share == 1 for field in fields]
    filled = sum(np.mean(f.codes >= 0) ** 2 for f, x in zip(fields, is_unknown, strict=True) if x)
    new = float(np.exp(-MOST_VETO / max(filled, 1)))
    pairs = zip(fields, is_unknown, strict=True)
    return [replace(field, new=max(field.new, new)) if x else field for field, x in pairs]


def close_levels(field: Field) -> np.ndarray:
    """Which of its rates are those of a close copy."""
    return np.array([*(level.close for level in field.kind.levels), False])


def _normalised(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum()


def start_rates(field: Field) -> np.ndarray:
    """The chance of each level and, last, of a new cell."""
    copies = _normalised(field.start_shares)
    return _anchored(field, np.append((1 - field.new) * copies, field.new))


def _anchored(field: Field, rates: np.ndarray) -> np.ndarray:
    """Left alone, EM would as soon call a whole product line one entity, with ever new names."""
    close = close_levels(field)
    if rates[close].sum() >= field.least_close:
        return rates
    far = np.minimum(rates[~close], ANCHOR * (1 - field.least_close) / (~close).sum())
    rates = rates.copy()
    rates[~close] = far * min(1, (1 - field.least_close) / far.sum())
    rates[close] *= (1 - rates[~close].sum()) / rates[close].sum()
    return rates


def start_of_kin(field: Field) -> np.ndarray:
    """Kin agree as rows of one entity do, except in what is an entity's own."""
    rates = start_rates(field)
    if field.kin_share < 1:
        rates[close_levels(field)] *= min(field.kin_share / 2, 0.04)
        far = np.flatnonzero(~close_levels(field))[:-1]
        rates[far] = 0.6 / len(far) if field.kind.name in _LABELS else KIN_ALIKE
        rates[-1] += 1 - rates.sum()
    return rates
