"""Built-in tables of invented people: one to deduplicate, and two to link."""

import numpy as np
import pandas as pd

from erviz.examples.people import simulate_records

CUSTOMERS_TITLE = "Invented customers"
CUSTOMERS_DESCRIPTION = (
    "300 rows of invented customers. Some came back after a move or under a new surname, and some "
    "share a home and a phone with their family. Rows have nicknames, typos, blanks, placeholders "
    "and mixed formats."
)
LISTS_TITLES = ("Members", "Donors")
LISTS_DESCRIPTION = (
    "An invented club's members and its donors, kept by two offices with their own headers and "
    "formats. Neither list holds a person twice, and about half of the donors are members."
)


def customers(seed: int = 0) -> pd.DataFrame:
    """300 rows about 180 people, with the truth in `entity`.

    Examples
    --------
    >>> list(customers())[:5]
    ['record_id', 'given_name', 'surname', 'birth_date', 'street']
    """
    return simulate_records(300, seed=seed, errors=1.3, duplicates=0.4)


def two_lists(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Members and donors, with different headers, order and formats, and the truth in `entity`.

    Examples
    --------
    >>> members, donors = two_lists()
    >>> "surname" in members, "Full name" in donors
    (True, True)
    """
    rng = np.random.default_rng(seed)
    rows = simulate_records(400, seed=seed, errors=1.5, duplicates=0.4).groupby("entity").head(2)
    alone = ~rows["entity"].duplicated(keep=False)
    gives = rows["entity"].duplicated() | (alone & (rng.random(len(rows)) < 0.45))
    members, donors = (rows[side].reset_index(drop=True) for side in (~gives, gives))
    members["record_id"] = [f"M{number:03}" for number in range(1, len(members) + 1)]
    return members.drop(columns="updated"), _as_donors(donors, rng)


def _as_donors(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    born = pd.to_datetime(rows["birth_date"], format="mixed")
    digits = rows["phone"].str.replace(r"\D", "", regex=True)
    table = {
        "record_id": [f"D{number:03}" for number in range(1, len(rows) + 1)],
        "Full name": (rows["surname"].str.upper() + ", " + rows["given_name"]).str.strip(", "),
        "ZIP": rows["postcode"],
        "City": rows["town"].str.upper(),
        "Address": rows["street"],
        "Tel": digits.str.replace(r"(...)(...)(....)", r"+1 \1 \2 \3", regex=True),
        "DOB": born.dt.strftime("%d %b %Y").fillna(""),
        "Gift": (5 * rng.geometric(0.1, len(rows))).astype(str),
        "entity": rows["entity"],
    }
    return pd.DataFrame(table, dtype="str")
