"""What a row is about, where a customer repeats beside columns that describe each order."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.field import Field
from erviz.columns.kinds.category import PLACE, SEX
from erviz.columns.kinds.date import BIRTH, Day
from erviz.columns.kinds.kind import words
from erviz.columns.kinds.number import MONEY
from erviz.columns.recognition import PERSONAL, header_words

CONTACTS = ("email", "phone", "street", "address", "website")
_PARTY_KINDS = (*CONTACTS, *PERSONAL[1:], "house number", "unit", "postcode", "latitude")
_ORDERS = MONEY | words(
    "order invoice booking item product sku qty quantity bestellung bestellnummer bestellnr "
    "auftrag auftragsnummer rechnung rechnungsnummer artikel produkt menge anzahl"
)
FEWEST_REPEATS = 3
MOST_PAIRS = 5000
BEYOND_CHANCE = 0.15
STEADY = 0.75  # of a party's pairs of rows agree in a column that describes it


def about_the_order(fields: Sequence[Field], naming: Sequence[Field]) -> list[Field]:
    """The fields that describe each order, visit or gift, and not the party that repeats.

    There are none unless rows of one name and one contact differ in their dates or amounts.
    """
    free = [field for field in fields if field not in naming and not _describes_a_party(field)]
    if len(free) < 2:
        return []
    a, b = _repeats(naming, [field for field in fields if field.kind.name in CONTACTS])
    if len(a) < max(FEWEST_REPEATS, 0.05 * len(fields[0].codes)):
        return []
    varying = [field for field in free if _varies(field, a, b)]
    ordered = [field for field in free if header_words(field.name) & _ORDERS]
    if len(varying) < 2 or not any(f in ordered or isinstance(f.kind, Day) for f in varying):
        return []
    return [f for f in free if f in varying or f in ordered or isinstance(f.kind, Day)]


def are_payments(fields: Sequence[Field]) -> bool:
    """Whether each row has a day and a sum, and no contact, as the lines of a statement do."""
    has_day = any(isinstance(f.kind, Day) and not header_words(f.name) & BIRTH for f in fields)
    has_sum = any(f.kind.name == "number" and header_words(f.name) & MONEY for f in fields)
    return has_day and has_sum and not any(field.kind.name in CONTACTS for field in fields)


def _describes_a_party(field: Field) -> bool:
    said = header_words(field.name)
    is_own = field.kind.name == "registration" or said & (BIRTH | PLACE | SEX)
    return field.kind.name in _PARTY_KINDS or bool(is_own)


def _repeats(naming: Sequence[Field], contacts: Sequence[Field]) -> np.ndarray:
    """(2, n_pairs) rows that have one name and one contact."""
    pairs = [np.zeros((2, 0), np.int64)]
    for contact in contacts if naming else ():
        keys = np.array([field.codes for field in (*naming, contact)])
        rows = np.flatnonzero((keys[-1] >= 0) & (keys[:-1] >= 0).any(axis=0))
        rows = rows[np.lexsort([np.random.default_rng(0).random(len(rows)), *keys[:, rows]])]
        two = np.array([rows[:-1], rows[1:]])
        pairs.append(two[:, (keys[:, two[0]] == keys[:, two[1]]).all(axis=0)])
    return max(pairs, key=np.size)


def _varies(field: Field, a: np.ndarray, b: np.ndarray) -> bool:
    """Whether a party's rows differ in a field. Words must be hardly nearer than by chance."""
    both = np.flatnonzero((field.codes[a] >= 0) & (field.codes[b] >= 0))[:MOST_PAIRS]
    u, v = field.codes[a[both]], field.codes[b[both]]
    if not len(both):
        return False
    if field.kind.name not in ("text", "category", "organisation", "name", "list"):
        return bool(np.mean(u == v) < STEADY)
    found, usual = (
        np.mean(field.levels(u, other) < len(field.kind.levels))
        for other in (v, np.roll(v, len(v) // 2))
    )
    return bool(found < STEADY and found - usual < BEYOND_CHANCE)
