"""The fields of an address, from whichever columns hold its parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, product

import numpy as np
import pandas as pd

from erviz.columns.field import Field, NewCells, distinct_readings, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.address import UNIT, Dwelling, HouseNumber, Street, Unit
from erviz.columns.kinds.address_line import Line, divided
from erviz.columns.kinds.kind import Kind, share
from erviz.columns.like_columns import pooled, sort_of
from erviz.columns.recognition import header_words, sample_of
from erviz.data.workings import Workings, are_places

_DIRECTIONS = re.compile(r"\d|^(at|near|between|off|opposite) ")
_PARTS = ("street", "number", "unit", "other words", "postcode", "town")
SELDOM = 0.02  # a town or a postcode that fewer cells have is most likely misread


def can_be_divided(columns: Collection[pd.Series]) -> bool:
    """Whether these address columns have streets or numbers, in a script that has spaces."""
    samples = [sample_of(cells) for cells in columns]
    is_spaced = all(
        share(lambda cell: max(cell) < "\u3000", cells) > 0.5 for cells in samples if cells
    )
    return is_spaced and any(share(lambda cell: any(divided(cell)[:2]), x) > 0.3 for x in samples)


def with_addresses(
    fields: Sequence[Field],
    cells: Mapping[str, pd.Series],
    are_homes: bool,
    workings: Workings | None = None,
) -> list[Field]:
    """The fields, and the street, number and unit that the `cells` of some address columns have.

    A town or a postcode in those cells joins the fields that are one. A row with two addresses has
    two streets and two numbers.
    """
    parts = _parts(
        cells, _towns_among(fields), Dwelling() if are_homes else Unit(), workings or Workings()
    )
    fields, title = list(fields), ", ".join(h for f in parts["street"] for h in f.headers)
    title = title or next(iter(cells))
    made = [pooled(parts.pop("street"), title)] if parts["street"] else []
    for part, own in parts.items():
        if not own:
            continue
        places = {value for field in own for value in field.values}
        alike = [
            field
            for field in fields
            if sort_of(field.name, field.kind.name) == part
            or (part == "town" and holds_towns(field.kind.name, field.values, places))
        ]
        fields = [field for field in fields if field not in alike]
        is_whole = len(own) == 1 and part in ("number", "unit") and own[0].name not in title
        name = own[0].name if is_whole else f"{title} ({part})"
        made.append(pooled([*own, *alike], alike[0].name if alike else name))
    return [*made, *fields]


def holds_towns(kind: str, values: Collection[str], towns: Collection[str]) -> bool:
    """Whether a column's values are the towns that were found in address cells."""
    return kind in ("category", "text") and 2 * len({*values} & {*towns}) > len(values)


def _towns_among(fields: Sequence[Field]) -> set[str]:
    return {x for f in fields if sort_of(f.name, f.kind.name) == "town" for x in f.values}


def _parts(
    cells: Mapping[str, pd.Series], towns: set[str], unit: Kind, workings: Workings
) -> dict[str, list[Field]]:
    """For each part, a field for every column that has it."""
    found_parts, unnumbered = _divided_once(cells, towns, workings)
    kinds = {
        "street": Street(),
        "number": HouseNumber(),
        "unit": unit,
        "other words": KINDS["text"],
    }
    kinds |= {"postcode": KINDS["postcode"], "town": KINDS["category"]}
    headers, known, parts = list(cells), set(towns), defaultdict[str, list[Field]](list)

    def of_new(new: NewCells) -> dict[tuple[str, str], np.ndarray]:
        found = _divide({header: _lines(new[header]) for header in headers}, unnumbered, known)
        return {key: values[rows] for key, (values, rows) in found.items()}

    def again(key: tuple[str, str], new: NewCells) -> np.ndarray:
        return new.once(of_new)[key]

    for (part, header), found in found_parts.items():
        field = Field.of(header, [header], kinds[part], *found)
        if np.mean(field.codes >= 0) > SELDOM * (part not in ("street", "number", "unit")):
            parts[part].append(field.read_by(partial(again, (part, header))))
    known.update(town for field in parts.get("town", ()) for town in field.values)
    if len(others := parts["other words"]) > 1:
        names = [field.name for field in others]
        joined = Field.of(names[0], names, KINDS["text"], _joined(f.cells for f in others))
        parts["other words"] = [joined.read_by(lambda new: _joined(f.of_new(new) for f in others))]
    return parts


def _divided_once(
    cells: Mapping[str, pd.Series], towns: set[str], workings: Workings
) -> tuple[dict[tuple[str, str], tuple[np.ndarray, np.ndarray]], set[str]]:
    """`_divide` for a whole table, and the headers whose numbers are a part of the street."""
    keys, n = [(part, h) for h, part in product(cells, _PARTS)], len(next(iter(cells.values())))

    def is_sound(_: np.ndarray, *parts: np.ndarray) -> bool:
        return all(
            values.dtype == object and len(rows) == n and are_places(rows, len(values))
            for _, values, rows in zip(keys, parts[::2], parts[1::2], strict=True)
        )

    if known := workings.recall("addresses", keys, is_sound):
        parts = zip(known[1::2], known[2::2], strict=True)
        return dict(zip(keys, parts, strict=True)), set(known[0])
    read, unnumbered = {header: _lines(column) for header, column in cells.items()}, set()
    if any(_mostly(*own, "number") and not _mostly(*own, "street") for own in read.values()):
        # The numbers have a column, so one in a column of plain streets is a part of the name.
        unnumbered = {
            h
            for h, own in read.items()
            if not _mostly(*own, "number") and not _mostly(*own, "unit")
        }
    found = _divide(read, unnumbered, towns)
    if workings.is_wanted:
        kept = chain.from_iterable(_without_repeats(*found[key]) for key in keys)
        workings.keep("addresses", keys, np.array(sorted(unnumbered), object), *kept)
    return found, unnumbered


def _without_repeats(values: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = pd.factorize(values)
    return distinct, codes[rows].astype(np.int32)


def _divide(
    read: Mapping[str, tuple[list[Line], np.ndarray]], unnumbered: set[str], towns: set[str]
) -> dict[tuple[str, str], tuple[np.ndarray, np.ndarray]]:
    """For each part and header, some values and each row's place among them."""
    read = {
        h: (list(map(_unnumbered, x)) if h in unnumbered else x, rows)
        for h, (x, rows) in read.items()
    }
    has_street = np.any([_has(*read[h], "street") for h in read], axis=0)
    has_number = np.any([_has(*read[h], "street") & _has(*read[h], "number") for h in read], axis=0)
    found = {}
    for header, (lines, rows) in read.items():
        # A bare number is the unit where the street has its own, and bare words are the street
        # where there is no other.
        is_bare = _has(lines, rows, "number") & ~_has(lines, rows, "street")
        is_unit = is_bare & (has_number | bool(header_words(header) & UNIT))
        stands_in = ~has_street & _has(lines, rows, "others")
        has_street |= stands_in
        streets, numbers, units, postcodes, _, others = zip(*lines, strict=True)
        words, n = [" ".join(x) for x in others], len(lines)
        for part, values, places in (
            ("street", [*streets, *words], rows + n * stands_in),
            ("number", numbers, np.where(is_unit, n, rows)),
            ("unit", [*units, *numbers], rows + n * is_unit),
            ("other words", words, np.where(stands_in, n, rows)),
            ("postcode", read_distinct(np.array(postcodes, object), KINDS["postcode"].read), rows),
            ("town", towns_of(lines, towns), rows),
        ):
            found[part, header] = np.array([*values, ""], object), places
    return found


def _joined(columns: Iterable[np.ndarray]) -> np.ndarray:
    return np.array([" ".join(filter(None, row)) for row in zip(*columns, strict=True)], object)


def towns_of(lines: Sequence[Line], known: Collection[str]) -> list[str]:
    """Of the places in each line, a `known` town, or else the one that most often comes first."""
    places = list({place for line in lines for place in line.places})
    read = dict(zip(places, KINDS["category"].read(places), strict=True))
    first = Counter(line.places[0] for line in lines if line.places)

    def town(line: Line) -> str:
        place = max(line.places, key=lambda place: (read[place] in known, first[place]))
        is_likely = (line.postcode or first[place] > 2) and not _DIRECTIONS.search(place)
        return read[place] if len(place) > 2 and (is_likely or read[place] in known) else ""

    return [town(line) if line.places else "" for line in lines]


def _lines(cells: pd.Series | np.ndarray) -> tuple[list[Line], np.ndarray]:
    texts, rows = distinct_readings(cells, list)
    return [divided(text) if text else Line() for text in texts], rows


def _unnumbered(line: Line) -> Line:
    return line._replace(street=f"{line.number} {line.street}".strip(), number="")


def _mostly(lines: Sequence[Line], rows: np.ndarray, part: str) -> bool:
    return bool(_has(lines, rows, part).sum() > 0.7 * np.array(list(map(any, lines)))[rows].sum())


def _has(lines: Sequence[Line], rows: np.ndarray, part: str) -> np.ndarray:
    return np.array([bool(getattr(line, part)) for line in lines])[rows]
