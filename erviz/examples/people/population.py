"""Who really exists: households in towns, as they are now and as they were."""

import numpy as np
import pandas as pd

from erviz.examples.people import words
from erviz.examples.people.words import take

_HOUSEHOLD_SIZES = (0.66, 0.22, 0.07, 0.04, 0.01)  # the chance that 1, 2, … of one are in the table
_TWIN, _JUNIOR = 0.15, 0.15  # of later children; of a man's first child, if a son
_MOVED, _RENAMED, _NEW_PHONE, _NEW_EMAIL = 0.12, 0.06, 0.08, 0.08
_YEAR = 365
_ADDRESS = ["street", "town", "postcode"]


def draw(n: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`n` people now, and the same people before any move, new surname, phone or e-mail.

    `birth_date` counts days from 1970, and `phone` is ten digits.
    """
    sizes = 1 + rng.choice(len(_HOUSEHOLD_SIZES), n, p=_HOUSEHOLD_SIZES)
    home = np.repeat(np.arange(n), sizes)[:n]
    head = (np.cumsum(sizes) - sizes)[home]
    people, female = _families(head, rng)
    homes = _homes(2 * (home[-1] + 1), rng)
    now, before = (homes.take(2 * home + k).reset_index(drop=True) for k in (0, 1))

    has_landline = (rng.random(n) < 0.3)[head]
    emails = _emails(pd.concat([people, people], ignore_index=True), rng)
    own, earlier = take(emails, np.arange(n)), take(emails, n + np.arange(n))
    present = people.join(now[_ADDRESS]).assign(
        phone=now["landline"].where(has_landline, _phones(now["area"], rng)),
        email=own.where(rng.random(n) > 0.08, take(own, head)),
    )

    moved = (rng.random(n) < _MOVED)[head]
    phone = present["phone"].mask(rng.random(n) < _NEW_PHONE, _phones(now["area"], rng))
    past = present.assign(
        **{part: now[part].mask(moved, before[part]) for part in _ADDRESS},
        surname=people["surname"].mask(female & (rng.random(n) < _RENAMED), words.surnames(n, rng)),
        phone=phone.mask(moved & has_landline, before["landline"]),
        email=present["email"].mask(rng.random(n) < _NEW_EMAIL, earlier),
    )
    renamed = past[past["surname"] != present["surname"]]
    past.loc[renamed.index, "email"] = _emails(renamed.reset_index(), rng).array
    return present, past


def digits(numbers: np.ndarray, width: int = 1) -> pd.Series:
    """Whole numbers as text, with zeros in front up to `width`."""
    return pd.Series(numbers, dtype="int64[pyarrow]").astype("str").str.pad(width, fillchar="0")


def _families(head: np.ndarray, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """Names and births, and who is female. Each head is followed by a partner, then children."""
    n = len(head)
    place = np.arange(n) - head
    is_partner = (place == 1) & (rng.random(n) < 0.8)
    is_child = (place > 0) & ~is_partner
    female = rng.random(n) < 0.5
    female = np.where(is_partner & (rng.random(n) < 0.9), ~female[head], female)

    has_children = np.bincount(head, is_child, n) > 0
    born = rng.integers(-32 * _YEAR, np.where(has_children, -5, 24) * _YEAR)[head]
    born += is_partner * rng.integers(-5 * _YEAR, 5 * _YEAR, n)
    born += is_child * rng.integers(22 * _YEAR, 35 * _YEAR, n)
    has_sibling = is_child & np.roll(is_child, 1)
    born = np.where(has_sibling & (rng.random(n) < _TWIN), np.roll(born, 1), born)

    given = words.given_names(female, rng)
    while (taken := pd.DataFrame({"head": head, "given": given}).duplicated().to_numpy()).any():
        given[taken] = words.given_names(female[taken], rng).array
    is_junior = is_child & ~has_sibling & ~female & ~female[head] & (rng.random(n) < _JUNIOR)
    own = words.surnames(n, rng)
    keeps_own = ~is_junior & (rng.random(n) < np.where(is_partner, 0.3, 0.08))
    people = {
        "given_name": given.mask(is_junior, take(given, head)),
        "surname": own.where(keeps_own, take(own, head))
        + words.text(np.where(is_junior, " Jr", "")),
        "birth_date": born,
    }
    return pd.DataFrame(people), female


def _homes(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Addresses. A street has one postcode, a postcode one town, and a town one area code."""
    n_towns, n_streets = 4 + int(n**0.5 / 2), 20 + n // 8
    n_postcodes = min(n_towns + 4 + int(n**0.7 / 3), 90_000)
    size = 1 / np.arange(2, n_towns + 2)
    town_of = np.sort(rng.choice(n_towns, n_postcodes, p=size / size.sum()))
    # Postcodes are dealt to the towns in order, so that a town's postcodes are close together.
    first = rng.integers(1_000, 99_000 - n_postcodes)
    codes = digits(first + np.sort(rng.choice(99_000 - first, n_postcodes, replace=False)), 5)
    street = rng.integers(n_streets, size=n)
    postcode = rng.integers(n_postcodes, size=n_streets)[street]
    number = digits(rng.geometric(1 / 120, n))
    area = take(digits(rng.integers(201, 990, n_towns)), town_of[postcode])
    homes = {
        "street": number + " " + take(words.streets(n_streets, rng), street),
        "town": take(words.towns(n_towns, rng), town_of[postcode]),
        "postcode": take(codes, postcode),
        "area": area,
        "landline": _phones(area, rng),
    }
    return pd.DataFrame(homes)


def _phones(area: pd.Series, rng: np.random.Generator) -> pd.Series:
    return area + digits(rng.integers(2_000_000, 10_000_000, len(area)))


def _emails(people: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """Addresses at the domains that are kept for examples. Namesakes get a number."""
    n = len(people)
    given = people["given_name"].str.lower()
    family = people["surname"].str.lower().str.replace(" ", "")
    habit = rng.random(n)
    user = (given + "." + family).where(habit < 0.5, given.str[:1] + family)
    user = user.mask(habit > 0.8, given + digits(rng.integers(10, 1000, n)) + family.str[:1])
    repeat = user.groupby(user, sort=False).cumcount().to_numpy()
    user = user.mask(repeat > 0, user + digits(repeat + 1))
    return user + words.choose({"@example.com": 5, "@example.org": 2, "@example.net": 2}, n, rng)
