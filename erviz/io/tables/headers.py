"""What column headers mean, and which line of a file holds them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from erviz.data.numbers import readings

# Headers are compared by `key`. These are the ones that the file formats define.
DEFINED = frozenset({"name", "groupid", "recordid", "entity", "count", "iscanonical", "alias"})

# Other headers that plainly mean the same.
_BEARERS = (
    "author inventor person company organisation organization customer client supplier vendor "
    "contact employee member donor attendee participant applicant assignee owner business"
)
FULL_NAMES = frozenset({"names", "fullname", "displayname", "entityname", "фио", "姓名", "氏名"})
WHOLE_NAMES = FULL_NAMES.union(
    {"people", "companies", "nom", "nombre", "nome", "naam", "namn", "navn", "имя"},
    {word + end for word in _BEARERS.split() for end in ("", "s", "name", "names")},
)
GIVEN_NAMES = frozenset(
    {"first", "firstname", "given", "givenname", "givennames", "forename"}
    | {"vorname", "voornaam", "prénom", "prenom", "nombre", "nome", "имя"}
)
MIDDLE_NAMES = frozenset({"middle", "middlename", "middlenames", "middleinitial"})
FAMILY_NAMES = frozenset(
    {"last", "lastname", "family", "familyname", "surname"}
    | {"nachname", "achternaam", "nom", "apellido", "apellidos", "cognome", "фамилия"}
)
ENDS = (("source", "target"), ("from", "to"), ("sender", "recipient"), ("payer", "payee"))
AXES = (("x", "longitude", "lon", "lng"), ("y", "latitude", "lat"), ("z",))
LATER_AXES = AXES[1] + AXES[2]
_GATHERINGS = "group paper article publication patent shipment document case meeting"
GROUPS = frozenset(
    {"doi"} | {word + end for word in _GATHERINGS.split() for end in ("", "id", "no", "number")}
)
_CONTACTS_AND_CODES = (
    "email emails emailaddress emailadresse mail phone phonenumber telephone telefon telefonnummer "
    "website url address adresse anschrift isbn ean upc gtin barcode sku iban"
)
_LIKELY = WHOLE_NAMES | GIVEN_NAMES | FAMILY_NAMES | GROUPS | {"id", "x", "y", "cluster"}
_LIKELY |= {*_CONTACTS_AND_CODES.split()}
_ALSO_NAMES = {"alias", "case", "count", "entity", "family", "first", "given", "last", "x", "y"}

_UNIT = re.compile(
    r"[(\[][^()\[\]\d][^()\[\]]{0,20}[)\]]|[µμnmcdk]?[mgsl][²³23]?|ft|in|mi|yd|px|h|min|deg(rees?)?"
    r"|°[cfnesw]?|rad|(kilo|centi|milli)?met(er|re)s?|feet|miles|days?|years?|[%#$€£¥]|usd|eur|gbp"
    r"|n|no\.?|pcs|counts?|times|units?|number|integer|[-–—]",
    re.IGNORECASE,
)
_NO_UNIT = re.compile(r"[-–—]*|[(\[].{0,20}[)\]]|units?:?|text|string|id", re.IGNORECASE)

LINES_SEARCHED = 60
_TITLE_LINES = 5  # more rows than this, as wide as the header and right above it, are data

# A row's line in its file, and its cells.
Record = tuple[int, list[str]]


class Header(NamedTuple):
    """A row's place among the first rows, and how strongly its words say that it is the header."""

    row: int
    strength: int


def key(header: str) -> str:
    """A header less its case, spacing, joining marks and a remark in brackets.

    Examples
    --------
    >>> key(" Group ID"), key("x (m)")
    ('groupid', 'x')
    """
    text = unicodedata.normalize("NFKC", header[:200]).casefold().strip()
    text = re.sub(r"(?<=.)(\([^()]*\)|\[[^\[\]]*\])$", "", text)
    return re.sub(r"^#(?=.)|[\s_.\-\ufeff\u200b]|[:*]$", "", text)


def strength(cells: Iterable[str], expected: Collection[str] = ()) -> int:
    """Above 0 if the cells look like headers, and 10 or more if one is defined or `expected`."""
    keys = {key(cell) for cell in cells}
    ends = sum(keys.issuperset(pair) for pair in ENDS)
    wanted = len(keys & {key(header) for header in expected} - {""})
    known = keys & (DEFINED | _LIKELY)
    if len(known) == 1 and known <= _ALSO_NAMES:  # as in a list that begins "Case, Steve"
        keys = set()
    return 100 * wanted + 10 * (len(keys & DEFINED) + 2 * ends) + len(keys & _LIKELY)


def are_units(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row gives units over the columns of numbers `below` it, and nothing over others.

    Examples
    --------
    >>> below = [["a", "1.5"], ["b", "2"]]
    >>> are_units(["", "km"], below), are_units(["", "n/a"], below), are_units(["c", "m"], below)
    (True, False, False)
    """
    found = False
    for k, cell in enumerate(map(str.strip, cells)):
        if _UNIT.fullmatch(cell):
            column = [row[k] for row in below if k < len(row) and row[k].strip()]
            if all(map(readings, column)):
                found |= bool(column)
                continue
        if not _NO_UNIT.fullmatch(cell):
            return False
    return found


def find_header(records: Sequence[Record], expected: Collection[str] = ()) -> Header:
    """The header among a file's first rows that are not empty, past any title and notes.

    With no word to go by, it is the first row that is nearly as full as the usual row.
    """
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in records]
    candidates = []
    widest = block = 0
    for row, (line, cells) in enumerate(records[:LINES_SEARCHED]):
        if row and (line > _last_line(records[row - 1]) + 1 or filled[row] > widest):
            block = row  # an empty line or a wider row starts something new
        found = strength(cells, expected)
        if found < 10 and 2 < filled[row] <= widest and any(map(readings, cells)):
            found = 0  # a row of data that holds a word such as Article
        if found and (row == block or (found >= 10 and row - block <= _TITLE_LINES)):
            candidates.append((found, filled[row], -row))
        widest = max(widest, filled[row])
    usual = sorted(filled)[len(filled) // 2] if filled else 0
    full = next((row for row, n in enumerate(filled) if n > 0.6 * usual), 0)
    if not candidates:
        return Header(full, 0)
    found, width, before = max(candidates)
    if found < 10 and (2 * width <= usual or (width == 1 and -before > _TITLE_LINES)):
        return Header(full, 0)  # a title such as "Authors", or a name that is a common word
    return Header(-before, found)


def _last_line(record: Record) -> int:
    line, cells = record
    return line + sum(cell.count("\n") for cell in cells)
