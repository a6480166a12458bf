"""How the facts about a person come to be written in a row."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from erviz.examples.people import words

_TYPOS = {
    "given_name": 0.04,
    "surname": 0.05,
    "birth_date": 0.03,
    "street": 0.05,
    "town": 0.03,
    "postcode": 0.03,
    "phone": 0.03,
    "email": 0.03,
}
_BLANKS = {
    "given_name": 0.01,
    "surname": 0.005,
    "birth_date": 0.08,
    "street": 0.04,
    "town": 0.03,
    "postcode": 0.06,
    "phone": 0.16,
    "email": 0.18,
}
PLACEHOLDERS = {
    "birth_date": "1900-01-01",
    "street": "unknown",
    "phone": "000-000-0000",
    "email": "n/a",
}
_SHORT_STREETS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr"}
_KEYS = "qwertyuiopasdfghjklzxcvbnm"
_COPIED = 0.12  # of a person's later rows: made from the row before, with its slips


def fair_copy(facts: pd.DataFrame) -> pd.DataFrame:
    """The facts as text, with no slip and in the usual format."""
    return facts.assign(birth_date=dates(facts["birth_date"]), phone=_phones(facts["phone"]))


def write(
    facts: pd.DataFrame, person: np.ndarray, errors: float, rng: np.random.Generator
) -> pd.DataFrame:
    """One row for each row of `facts`. A `person`'s rows are together, the oldest first."""
    n = len(facts)
    rows = fair_copy(facts)

    def sometimes(chance: float) -> np.ndarray:
        return rng.random(n) < chance * errors

    def rewrite(header: str, where: np.ndarray, change: Callable[[pd.Series], pd.Series]) -> None:
        if where.any():
            rows.loc[where, header] = change(rows[header][where]).array

    rewrite("given_name", sometimes(0.12), lambda names: _nicknames(names, rng))
    rewrite("surname", sometimes(0.2), lambda names: names.str.removesuffix(" Jr"))
    rewrite("street", sometimes(0.2), _abbreviated)
    rewrite("birth_date", sometimes(0.02), _day_for_month)
    for header, chance in _TYPOS.items():
        rewrite(header, sometimes(chance), lambda cells: _mistyped(cells, header, rng))  # noqa: B023
    rewrite("given_name", sometimes(0.04), lambda names: names.str[:1] + ".")
    rewrite("birth_date", sometimes(0.1), lambda d: d.str[5:7] + "/" + d.str[8:] + "/" + d.str[:4])
    style = rng.random(n) < 0.5
    restyled = sometimes(0.2)
    rewrite("phone", restyled & style, lambda phones: phones.str.replace("-", ""))
    rewrite("phone", restyled & ~style, lambda p: "(" + p.str[:3] + ") " + p.str[4:])
    swapped, shouted = sometimes(0.01), sometimes(0.04)
    given, family = rows["given_name"], rows["surname"]
    rows["given_name"], rows["surname"] = given.mask(swapped, family), family.mask(swapped, given)
    for header in ("given_name", "surname", "street", "town"):
        rewrite(header, shouted, lambda cells: cells.str.upper())

    copied = (person == np.roll(person, 1)) & (rng.random(n) < _COPIED)
    copied &= (facts == facts.shift()).all(axis=1).to_numpy()
    rows = rows.take(np.arange(n) - copied).reset_index(drop=True)
    for header, chance in _BLANKS.items():
        rows[header] = rows[header].mask(sometimes(chance), "")
    for header, placeholder in PLACEHOLDERS.items():
        rows[header] = rows[header].mask(sometimes(0.02), placeholder)
    return rows


def dates(days: np.ndarray | pd.Series) -> pd.Series:
    """Days from 1970 as ISO dates."""
    distinct, which = np.unique(days, return_inverse=True)
    return words.take(words.text(np.datetime_as_string(distinct.astype("datetime64[D]"))), which)


def _phones(digits: pd.Series) -> pd.Series:
    return digits.str[:3] + "-" + digits.str[3:6] + "-" + digits.str[6:]


def _nicknames(names: pd.Series, rng: np.random.Generator) -> pd.Series:
    forms = (words.short_forms(name) or [name] for name in names.tolist())
    draws = rng.random(len(names))
    return words.text([some[int(u * len(some))] for some, u in zip(forms, draws, strict=True)])


def _abbreviated(streets: pd.Series) -> pd.Series:
    for long, short in _SHORT_STREETS.items():
        streets = streets.str.replace(f" {long}$", f" {short}", regex=True)
    return streets


def _day_for_month(days: pd.Series) -> pd.Series:
    return days.mask(days.str[8:] <= "12", days.str[:5] + days.str[8:] + days.str[4:7])


def _mistyped(cells: pd.Series, header: str, rng: np.random.Generator) -> pd.Series:
    slip = _slip_in_date if header == "birth_date" else _slip
    draws = rng.random((len(cells), 2)).tolist()
    return words.text([slip(cell, *draw) for cell, draw in zip(cells.tolist(), draws, strict=True)])


def _slip(cell: str, where: float, how: float) -> str:
    """One character replaced or swapped with the next, or one letter dropped or doubled."""
    end = cell.find("@") if "@" in cell else len(cell)
    k = 1 + int(where * (end - 1))
    k -= k >= end or not cell[k].isalnum()
    before, this, after = cell[:k], cell[k], cell[k + 1 :]
    if how < 0.25 and after[:1].isalnum():
        return before + after[0] + this + after[1:]
    if this.isdigit():
        return before + str((int(this) + 1 + int(how * 9)) % 10) + after
    if how < 0.6:
        return before + _KEYS[_KEYS.find(this.lower()) - 1] + after
    return before + this * (2 if how > 0.85 else 0) + after


def _slip_in_date(day: str, where: float, how: float) -> str:
    """The last digit of the year, month or day is wrong, and it is still a date."""
    year, month, date = map(int, day.split("-"))
    if where < 0.4:
        year = year // 10 * 10 + (year + 1 + int(how * 9)) % 10
    elif where < 0.6:
        month = month % 12 + 1
    else:
        date = date // 10 * 10 + (date + 1 + int(how * 9)) % 10 or 10
    return f"{year}-{month:02}-{min(date, 28):02}"
