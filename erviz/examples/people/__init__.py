"""Invented people, and the untidy table that an organisation would keep of them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.data import InputError, limits
from erviz.examples.people import clerk, population

_FIRST_DAY, _LAST_DAY = (np.datetime64(day).astype(int) for day in ("2015-01-01", "2025-12-31"))
_MOST_ERRORS = 5


class People(NamedTuple):
    """A simulated table, and what is really so."""

    records: pd.DataFrame  # all text
    truth: pd.DataFrame  # indexed by `entity`: each person's cells on the day of their latest row


def simulate_records(
    n: int, *, seed: int = 0, errors: float = 1.0, duplicates: float = 0.3
) -> pd.DataFrame:
    """Draw a table of invented people, with `record_id` and the true `entity`.

    People live in households, which share an address and often a surname and a phone. Some are
    twins, and some are named after a parent. Between two rows a person may move, or take a new
    surname. Rows have nicknames, typos, blanks, placeholders and mixed formats.

    Parameters
    ----------
    n
        The number of rows.
    errors
        Multiplies the chance of every slip in writing a row, from 0 (none) to 5.
    duplicates
        The share of rows that repeat a person, from 0 up to but not including 1.

    Raises
    ------
    InputError
        If an argument is out of range.

    Examples
    --------
    >>> table = simulate_records(100, seed=1)
    >>> len(table), table["entity"].nunique()
    (100, 70)
    """
    return simulate_people(n, seed=seed, errors=errors, duplicates=duplicates).records


def simulate_people(
    n: int, *, seed: int = 0, errors: float = 1.0, duplicates: float = 0.3
) -> People:
    """The table of `simulate_records`, with each entity's true cells."""
    _check(n, seed, errors, duplicates)
    rng = np.random.default_rng(seed)
    count = max(1, round(n * (1 - duplicates)))
    present, past = population.draw(count, rng)

    activity = rng.gamma(0.7, size=count)  # a few people come back often
    sizes = 1 + rng.multinomial(n - count, activity / activity.sum())
    person = np.repeat(np.arange(count), sizes)
    day = rng.integers(_FIRST_DAY, _LAST_DAY, n, endpoint=True)
    day = day[np.lexsort([day, person])]
    age = np.cumsum(sizes)[person] - 1 - np.arange(n)  # 0 for a person's latest row
    outdated = age >= rng.integers(1, np.maximum(sizes, 2))[person]

    facts = pd.concat([present, past]).take(person + count * outdated).reset_index(drop=True)
    rows = clerk.write(facts, person, errors, rng)
    entities = _numbered("P", rng.permutation(count))
    rows["updated"] = clerk.dates(day)
    rows["entity"] = entities.array.take(person)
    rows = rows.take(rng.permutation(n)).reset_index(drop=True)
    rows.insert(0, "record_id", _numbered("R", np.arange(n)))
    truth = clerk.fair_copy(present).set_index(pd.Index(entities, name="entity"))
    return People(rows, truth.sort_index())


def _numbered(letter: str, numbers: np.ndarray) -> pd.Series:
    return letter + population.digits(numbers + 1, len(str(len(numbers))))


def _check(n: int, seed: int, errors: float, duplicates: float) -> None:
    for name, value, least in (("number of rows", n, 1), ("seed", seed, 0)):
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"The {name} is {value!r}. Make it a whole number, {least} or more.")
    limits.enforce(n, limits.ROWS, "rows", "Simulate fewer.")
    if not 0 <= errors <= _MOST_ERRORS:
        raise InputError(f"The rate of errors is {errors}. Make it from 0 to {_MOST_ERRORS}.")
    if not 0 <= duplicates < 1:
        raise InputError(f"The share of duplicates is {duplicates}. Make it 0 or more, under 1.")
