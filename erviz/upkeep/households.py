"""Households: a second grouping, of the people that were found, by what kin share.

Two people live together if they have one home, or one family name and one phone. Where a dwelling
is in doubt, as in a tower with no flat numbers, it takes the family name or a phone as well.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from erviz.columns.column_values import column_values
from erviz.columns.homes import addresses
from erviz.columns.reading import TableReading
from erviz.data import InputError, Mentions
from erviz.trees.labels import components

MOST_MEMBERS = 12
MOST_FAMILIES = 2  # more family names at one address or phone make it an office or a tower
MOST_COMPARED = 40  # addresses under one key
ONE_STREET, ONE_NAME = 0.8, 0.75  # the least likeness of two spellings of one street, or name
HOMELY = 0.75  # a column holds homes if kin share it at least this often, against the best column


def has_households(reading: TableReading | None) -> bool:
    """Whether this is a table of people, with something that a household would share."""
    kinds = {column.kind for column in reading.columns} if reading else set()
    return bool(kinds & {"name", "family"} and kinds & {"address", "phone"})


def check_households(reading: TableReading | None) -> None:
    """Refuse any other table."""
    if not has_households(reading):
        raise InputError(
            "Households need a table of people, with their names and an address or a phone. "
            "Say which columns those are, or do without households."
        )


def households(mentions: Mentions, reading: TableReading, clusters: np.ndarray) -> np.ndarray:
    """Each row's household, which is called after the lowest of its people's `clusters`."""
    numbers, person = np.unique(clusters, return_inverse=True)
    family = next((f.cells for f in reading.fields if f.kind.name == "family"), "")
    rows = pd.DataFrame({"person": person, "family": family})
    families = _known(rows, "family")
    usual = rows[rows["family"] != ""].value_counts().reset_index().drop_duplicates("person")
    phones = pd.concat(
        [rows[:0].assign(phone="")]
        + [
            rows.assign(phone=column_values(mentions, reading, column.header).cells)
            for column in reading.columns
            if column.kind == "phone"
        ]
    )
    phones = _uncrowded(_known(phones, "phone"), ["phone"], usual)

    def are_kin(pairs: pd.DataFrame) -> np.ndarray:
        return _share(pairs, families, "family", ONE_NAME) | _share(pairs, phones, "phone", 1)

    lines = [found.assign(person=person) for found in addresses(mentions, reading)]
    homes = _homes([line[line["street"] != ""].drop_duplicates() for line in lines], families)
    crowds = homes.merge(usual[["person", "family"]])
    near = pd.concat(
        [
            _neighbours(homes, ["number", "postcode"]),
            _neighbours(homes, ["number", "street"]),
            _neighbours(crowds, ["number", "street", "family"]),
        ]
    )
    dwelling = ["number", "street", "unit", "postcode"]
    whole = _uncrowded(homes[homes["number"] != ""], dwelling, usual)
    sharing = _pairs(whole[(whole["postcode"] != "") | (homes["postcode"] == "").all()], dwelling)
    calling = _pairs(phones, ["phone"])
    near = near[are_kin(near)]
    # An address with a gap may fit two homes, and must not make them one.
    near = near[(near["vague"] < 0) | ~near["vague"].duplicated()].sort_values(
        "vague", kind="stable"
    )
    joins = [near, calling[_share(calling, families, "family", ONE_NAME)], sharing]
    pairs = pd.concat(joins)[["person_x", "person_y"]].to_numpy(np.int64)
    return numbers[components(len(numbers), pairs, MOST_MEMBERS)[person]]


def _known(rows: pd.DataFrame, header: str) -> pd.DataFrame:
    """Each person's distinct values."""
    return rows.loc[rows[header] != "", ["person", header]].drop_duplicates()


def _uncrowded(rows: pd.DataFrame, keys: Sequence[str], usual: pd.DataFrame) -> pd.DataFrame:
    """Those whose value few family names share. Initials are counted, to pass over slips."""
    names = rows["person"].map(usual.set_index("person")["family"].str[:1])
    shared = names.groupby([rows[key] for key in keys]).transform("nunique")
    return rows[(shared <= MOST_FAMILIES).to_numpy()]


def _pairs(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Each two people who agree in the keys, in an order that the file's has no part in."""
    rows = rows[rows.groupby(keys)["person"].transform("size").between(2, MOST_COMPARED).to_numpy()]
    pairs = rows.merge(rows, on=keys)
    return pairs[pairs["person_x"] < pairs["person_y"]].sort_values(["person_x", "person_y"])


def _neighbours(homes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """People whose addresses may be one: nothing differs but for a slip or a gap.

    `vague` is the one whose address has a gap that the other's has not, or else −1.
    """
    pairs = _pairs(homes[homes[keys[-1]] != ""], keys).assign(vague=-1)
    for part, least in (("street", ONE_STREET), ("postcode", 0.6), ("unit", 1)):
        if part not in keys:
            a, b = pairs[f"{part}_x"], pairs[f"{part}_y"]
            gaps = [(a == "") & (b != ""), (a != "") & (b == "")]
            pairs["vague"] = np.select(gaps, [pairs["person_x"], pairs["person_y"]], pairs["vague"])
            pairs = pairs[(a == "") | (b == "") | _alike(a, b, least)]
    return pairs[["person_x", "person_y", "vague"]].drop_duplicates()


def _homes(columns: Sequence[pd.DataFrame], families: pd.DataFrame) -> pd.DataFrame:
    """The addresses of those columns in which it is kin who share one, and not colleagues.

    A person who has none there keeps any other.
    """
    shares = []
    for own in columns:
        pairs = _pairs(own, ["number", "street", "unit", "postcode"])
        shares.append((_share(pairs, families, "family", ONE_NAME).sum() + 1) / (len(pairs) + 2))
    none = pd.DataFrame(dict.fromkeys(["number", "street", "unit", "postcode"], ""), [])
    rows = pd.concat(
        [none.assign(person=0, is_home=True)]
        + [
            own.assign(is_home=x >= HOMELY * max(shares))
            for own, x in zip(columns, shares, strict=True)
        ],
        ignore_index=True,
    )
    kept = rows["is_home"] | ~rows["person"].isin(rows["person"][rows["is_home"]])
    return rows[kept].drop(columns="is_home").drop_duplicates()


def _share(pairs: pd.DataFrame, values: pd.DataFrame, header: str, least: float) -> np.ndarray:
    """For each pair of people, whether they have values that are at least so alike."""
    both = pairs[["person_x", "person_y"]].assign(pair=np.arange(len(pairs)))
    few = values.groupby("person").head(MOST_MEMBERS)
    both = both.merge(few.add_suffix("_x")).merge(few.add_suffix("_y"))
    alike = _alike(both[f"{header}_x"], both[f"{header}_y"], least)
    return np.isin(np.arange(len(pairs)), both["pair"][alike])


def _alike(a: pd.Series, b: pd.Series, least: float) -> np.ndarray:
    return cpdist(a.tolist(), b.tolist(), scorer=OSA.normalized_similarity) >= least
