"""Street addresses: as whole lines, and the street, number and unit that are compared."""

import re
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from erviz.columns.kinds.address_line import STREET_WORDS, is_address, shortened
from erviz.columns.kinds.kind import Kind, Level, Spelt, differ_in_digits, first_true, share, words
from erviz.columns.kinds.legible import in_words
from erviz.columns.kinds.text import Text

UNIT = words("unit apt apartment flat suite wohnung whg zusatz etage")
NO_UNIT = "none"
_COMPASS = words("n s e w ne nw se sw")


class Address(Text):
    """Text in which the kind of street and the points of the compass are always shortened.

    Addresses are compared as such text only where they cannot be divided into parts.
    """

    name = "address"
    headers = words(
        "address addr street streetaddress house housenumber strasse str "
        "hausnummer hausnr anschrift adresse adresszusatz adres straat rue direccion calle "
        "domicilio indirizzo endereco rua ulica 地址 住所"
    )
    new = 0.2
    describes = True

    def shows(self, cells: Sequence[str]) -> bool:
        return share(is_address, cells) > 0.5

    def read(self, cells: Sequence[str]) -> list[str]:
        return [in_words(shortened(cell)) for cell in cells]


class Street(Kind):
    """A street's name. Oak Drive and Oak Court, or North and South Mill Road, are two streets."""

    name = "street"
    levels = (
        Level("the same", 0.78, close=True),
        Level("a slip apart", 0.11, close=True, slip=True),
        Level("one a part of the other", 0.08, close=True),
        Level("a few slips apart", 0.03, slip=True),
    )
    new = 0.2
    rarity = 1e-3
    describes = True

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        names, *marks = np.array([_street_parts(value) for value in values], object).T
        name, whole = Spelt(names, u, v), Spelt(values, u, v)
        clash = differ_in_digits(values, u, v)
        for mark in marks:
            clash |= (mark[u] != mark[v]) & (mark[u] != "") & (mark[v] != "")
        is_marked_alike = np.all([mark[u] == mark[v] for mark in marks], axis=0)
        is_part = (name.begins() | name.ends()) & (name.shorter >= 4)
        levels = first_true(
            [
                is_marked_alike & (name.within(1, 3) | name.within(2, 10)),
                (name.edits == 0) | name.within(1, 5) | (is_part & ~is_marked_alike),
                name.within(2, 6) | whole.within(2, 10) | whole.within(3, 15) | is_part,
            ]
        )
        return np.where(clash, len(self.levels), levels)


class HouseNumber(Kind):
    """A building's number. The next number, or 12a beside 12, is another building."""

    name = "house number"
    levels = (
        Level("the same", 0.97, close=True),
        Level("one within the other's range", 0.01, close=True),
        Level("a slip apart", 0.02, slip=True),
    )
    new = 0.2
    rarity = 5e-3
    floor = 1.0
    describes = True

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        ends = [[int(n[:9]) for n in re.findall("[0-9]+", value)] or [0] for value in values]
        low, high = np.array([(numbers[0], max(numbers)) for numbers in ends]).T
        is_range = high > low
        overlap = (low[u] <= high[v]) & (low[v] <= high[u]) & (is_range[u] != is_range[v])
        spelt = Spelt(values, u, v)
        # One wrong digit cannot be told from a neighbour, but a lost or a turned one can.
        is_turned = spelt.head + spelt.tail == spelt.longer - 2
        is_lost = (spelt.shorter < spelt.longer) & (low[u] != low[v])
        return first_true([overlap, spelt.within(1, 3) & (is_turned | is_lost)])


class Unit(Kind):
    """A flat or a suite. A row that names none may be of any of them."""

    name = "unit"
    levels: ClassVar[tuple[Level, ...]] = (
        Level("the same", 0.98, close=True),
        Level("one a part of the other", 0.02, close=True),
    )
    new = 0.2
    rarity = 5e-2
    floor = 1.0

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        parts = np.array([frozenset(value.split()) for value in values], object)
        return first_true([((parts[u] < parts[v]) | (parts[v] < parts[u])).astype(bool)])


class Dwelling(Unit):
    """The unit, in a table whose rows are the homes themselves."""

    levels = (*Unit.levels, Level("named in only one", 0.02))
    new = 0.01
    own = True

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        is_part = super().compare(values, u, v) == 1
        return first_true([is_part, (values[u] == NO_UNIT) | (values[v] == NO_UNIT)])


def _street_parts(street: str) -> tuple[str, str, str]:
    """The name without its spaces, the kind of street, and the point of the compass."""
    parts, kind, compass = street.split(), "", ""
    if len(parts) > 2 and parts[-1] in _COMPASS:
        compass = parts.pop()
    if len(parts) > 1 and parts[-1] in STREET_WORDS:
        kind = parts.pop()
    if len(parts) > 1 and parts[0] in _COMPASS:
        compass = parts.pop(0)
    return "".join(parts), kind, compass
