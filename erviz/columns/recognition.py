"""What kind of column each one is, from its header and its cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.columns.kinds import KINDS
from erviz.columns.kinds.address import UNIT
from erviz.columns.kinds.address_line import divided
from erviz.columns.kinds.category import PLACE
from erviz.columns.kinds.date import BIRTH, DAY, MONTH, YEAR, unformatted
from erviz.columns.kinds.items import AUTHORS, lists_people
from erviz.columns.kinds.kind import folded, share, words
from erviz.columns.kinds.measures import has_measure
from erviz.columns.kinds.person import NAME_WORDS
from erviz.columns.placeholders import saying_something
from erviz.data import InputError
from erviz.data.texts import arrow_text, ranked
from erviz.parallel.threads import each

SAMPLE = 400
PERSONAL = ("name", "given", "middle", "family")
# Words in a header that say when or how a row was written down, and not whom it is about.
BOOKKEEPING = words(
    "import imported export exported created updated modified loaded inserted timestamp batch "
    "source row index unnamed erstellt erstelldatum angelegt anlagedatum geandert aktualisiert "
    "quelle added entered erfasst"
)
# Kinds whose cells cannot be mistaken, whatever the header says, and then the others.
_PLAIN = "email doi website iban barcode registration"
_BY_CELLS = (
    "date phone postcode list quantity address given family name organisation identifier number "
    "category"
)
_FREE_TEXT = words("memo narrative verwendungszweck buchungstext")
_CONTACTS = {"address", "phone", "website", "postcode", "latitude", "email", "registration"}
# The last part of a German compound says what it is, as in Rechnungsdatum.
_COMPOUND = re.compile(
    r"(?<=...)(datum|nummer|nr|strasse|adresse|anschrift|plz|stadt|bundesland|preis|betrag|telefon|mail)$"
    r"|(?:(?<=ungs)|(?<=liefer)|(?<=post)|(?<=versand))(ort|land)$|(?:(?<=den)|(?<=ten))(name)$"
)
_JOINS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")


@dataclass(frozen=True)
class Column:
    """What was made of one of the user's columns."""

    header: str
    kind: str
    used: bool = True
    note: str = ""  # why it is not used, or what it is read with
    chosen: bool = False  # by the user, so that it is used whatever it seems to be
    part: str = ""  # "year", "month" or "day", for a date that takes several columns
    year: str = ""  # for a month or a day, the header of its year

    def unused(self, note: str) -> "Column":
        """A copy that is no evidence."""
        return replace(self, used=False, note=note)


def header_words(header: str) -> frozenset[str]:
    """The words of a header in any case or spacing, and the whole of it as one word."""
    parts = folded(_JOINS.sub(" ", header[:200])).split()
    ends = [found[0] for part in parts if (found := _COMPOUND.search(part))]
    return frozenset([*parts, *ends, *map("".join, pairwise(parts)), "".join(parts)])


def prefix_words(headers: Sequence[str]) -> frozenset[str]:
    """The words that all of a table's headers have, and that so say nothing of any one column."""
    said = [header_words(header) for header in headers]
    return frozenset.intersection(*said) if len(said) > 2 else frozenset()


def sample_of(cells: pd.Series) -> list[str]:
    """Some cells that say something. The order of the rows does not affect which."""
    codes, distinct = ranked(arrow_text(cells))
    listed = np.arange(0, len(distinct), max(len(distinct) // (20 * SAMPLE), 1))
    texts = pa.array(
        [text.strip() for text in distinct.take(listed).to_pylist()], pa.large_string()
    )
    total = np.cumsum(np.bincount(codes)[listed] * saying_something(texts))
    n = min(SAMPLE, int(total[-1]))
    picked = np.searchsorted(total, (np.arange(n) + 0.5) * total[-1] / max(n, 1))
    return [text[:1000] for text in texts.take(picked).to_pylist()]


def recognise(
    table: pd.DataFrame, chosen: Mapping[str, str], names: Sequence[str], has_names: bool = True
) -> list[Column]:
    """Each column's kind.

    `chosen` has the user's, with "" where the kind is open. The columns in `names` name the row,
    or without `has_names` are only the most telling ones.
    """
    for kind in set(chosen.values()) - {"", *KINDS}:
        raise InputError(
            f"Unknown kind of column {kind!r}. Choose from {', '.join(sorted(KINDS))}."
        )
    samples = dict(zip(table, each(sample_of, (table[h] for h in table)), strict=True))
    kinds = {header: _kind(header, cells) for header, cells in samples.items()}
    bookkeeping, columns = BOOKKEEPING - prefix_words(list(table)), []
    for header, cells in samples.items():
        kind = kinds[header]
        if header in names and cells:
            kind = _kind_of_name(header, kind, cells, {*kinds.values()}, has_names)
        column = Column(header, chosen.get(header) or kind, chosen=header in chosen)
        if not cells:
            column = column.unused("it is empty")
        elif header_words(header) & bookkeeping and not column.chosen and header not in names:
            column = column.unused("it says how a row was recorded, not whom it is about")
        columns.append(column)
    for mend in (_with_whole_names, _with_date_parts, _with_address_parts):
        columns = mend(columns, samples, chosen)
    return columns


def _kind(header: str, cells: list[str]) -> str:
    if not cells:
        return "text"
    if plain := next((name for name in _PLAIN.split() if KINDS[name].shows(cells)), None):
        return plain
    said = header_words(header)
    announced = [
        kind.name
        for kind in KINDS.values()
        if kind.headers & said and _may_be(kind.name, said) and kind.fits(cells) >= 0.5
    ]
    if announced and announced[0] not in ("category", "identifier", "number", "text", "name"):
        return announced[0]
    # A vague header, such as "number" or "contact", yields to cells that show what they are.
    shown = [name for name in _BY_CELLS.split() if KINDS[name].shows(cells)]
    if shown[:1] in (["list"], ["quantity"]) or (shown[:1] == ["phone"] and "number" in said):
        return shown[0]
    if said & _FREE_TEXT:
        return "text"
    if said & AUTHORS and lists_people(cells):
        return "list"
    if announced[:1] == ["name"] and "organisation" in shown and "name" not in shown:
        return "organisation"
    if not announced and said & NAME_WORDS and not {"given", "family"} & set(shown):
        return "organisation" if _are_short(cells) else "text"
    if "number" not in announced and share(re.compile(r"\d{1,3}").fullmatch, cells) > 0.8:
        return "category"  # codes and counts, of which the next is no nearer than any other
    kind = (announced or shown or ["text"])[0]
    is_mixed = 0.15 < share(re.compile(r"^[A-Za-z]+ |\d-?[A-Za-z]{4}").search, cells) < 0.85
    return "codes" if kind == "identifier" and is_mixed else kind  # as in "HP 4431 2-pack"


def _kind_of_name(header: str, kind: str, cells: list[str], beside: set[str], is_name: bool) -> str:
    """A column with contacts beside it names a party under any header, and a product's is text."""
    is_name |= kind in ("text", "category") and bool(beside & _CONTACTS) and _are_short(cells)
    if is_name and kind not in (*PERSONAL, "organisation"):
        kind = _kind("name", [cell.replace(";", " ") for cell in cells])
    is_for_sale = "barcode" in beside or share(has_measure, cells) > 0.1
    if kind == "organisation" and is_for_sale and not header_words(header) & KINDS[kind].headers:
        return "text"
    return "text" if kind == "category" and share(lambda cell: " " in cell, cells) > 0.5 else kind


def _are_short(cells: Sequence[str]) -> bool:
    """Whether the cells are a few words with no long number, as names are."""
    return (
        share(lambda cell: len(cell.split()) < 8 and not re.search(r"\d\w*\d", cell), cells) > 0.6
    )


def _may_be(kind: str, said: frozenset[str]) -> bool:
    """Some words announce a kind only in some company: "last" does not in "last visit"."""
    if kind == "address":
        return not said & (PLACE | words("type email web ip url"))
    weak = {
        "given": words("first given christian"),
        "family": words("last family"),
        "longitude": words("long"),
    }.get(kind, frozenset())
    if KINDS[kind].headers & said <= weak:
        return len(said) == 1 or (bool(said & NAME_WORDS) and "and" not in said)
    return kind not in PERSONAL[1:] or not said & words("and full")


def _with_whole_names(
    columns: list[Column], samples: Mapping[str, list[str]], chosen: Mapping[str, str]
) -> list[Column]:
    """Tell what a column called just "name" holds from the columns beside it."""
    kinds = {column.kind for column in columns if column.used}
    is_born = any(header_words(column.header) & BIRTH for column in columns)
    mended = []
    for column in columns:
        said, cells = header_words(column.header), samples[column.header]
        if not chosen.get(column.header) and column.kind in ("name", "organisation", *PERSONAL):
            is_plain = len(said) == 1 and said <= NAME_WORDS
            is_single = share(lambda cell: " " not in cell, cells) > 0.7
            if is_plain and is_single and len(kinds & {"given", "family"} - {column.kind}) == 1:
                other = kinds & {"given", "family"} - {column.kind}
                column = replace(column, kind="family" if other == {"given"} else "given")
            elif column.kind in ("given", "family") and not said & KINDS[column.kind].headers:
                # Towns and trades look like surnames, so cells alone must show both parts.
                if not {"given", "family"} <= kinds:
                    column = replace(column, kind="name" if said & NAME_WORDS else "text")
            elif is_plain and is_born and not KINDS["organisation"].shows(cells):
                column = replace(column, kind="name")
        mended.append(column)
    return mended


def _with_address_parts(
    columns: list[Column], samples: Mapping[str, list[str]], chosen: Mapping[str, str]
) -> list[Column]:
    """Find the house numbers and the units in the columns beside a street."""
    columns = list(columns)
    for street in [k for k, column in enumerate(columns) if column.kind == "address"]:
        is_bare = share(lambda cell: divided(cell).number, samples[columns[street].header]) < 0.3
        for k in {street - 1, street + 1} & {*range(len(columns))}:
            header = columns[k].header
            said, lines = header_words(header), [divided(cell) for cell in samples[header]]
            numbers = sum(bool(line.number) and not line.street for line in lines)
            is_numbered = said & UNIT or (is_bare and said <= words("no nr num number nummer hnr"))
            parts = sum(bool(line.unit) for line in lines) + numbers * bool(is_numbered)
            if 2 * parts > len(lines) and not chosen.get(header):
                columns[k] = replace(columns[k], kind="address")
    return columns


def _with_date_parts(
    columns: list[Column], samples: Mapping[str, list[str]], chosen: Mapping[str, str]
) -> list[Column]:
    """Find a year's month and day in the columns beside it, by their headers or their ranges."""

    def could_be(k: int, part: str) -> bool:
        column, cells = columns[k], samples[columns[k].header]
        said = header_words(column.header)
        if not column.used or column.part or chosen.get(column.header, "") not in ("", "date"):
            return False
        named, low, high = {
            "year": (YEAR, 1000, 2100),
            "month": (MONTH, 1, 12),
            "day": (DAY, 1, 31),
        }[part]
        numbers = [int(x) for x in map(unformatted, cells) if x.isdecimal() and len(x) < 5]
        fits = sum(low <= number <= high for number in numbers) / len(cells)
        if said & named or any(word.endswith(part) for word in said):
            return fits > 0.5 or (part == "month" and share(str.isalpha, cells) > 0.9)
        return fits > 0.9 and (part == "year" or float(np.quantile(numbers, 0.9)) > 0.7 * high)

    columns = list(columns)
    for year in (k for k in range(len(columns)) if could_be(k, "year")):
        beside = [k for k in (year + 1, year - 1, year + 2, year - 2) if 0 <= k < len(columns)]
        month = next((k for k in beside if could_be(k, "month")), None)
        day = next((k for k in beside if k != month and could_be(k, "day")), None)
        if month is not None and (day is not None or header_words(columns[month].header) & MONTH):
            for k, part in ((year, "year"), (month, "month"), (day, "day")):
                if k is not None:
                    own = "" if k == year else columns[year].header
                    note = own and f"read with {own!r}"
                    columns[k] = replace(columns[k], kind="date", part=part, year=own, note=note)
    return columns
