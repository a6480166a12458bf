"""How fields are made of columns: one for one, several in one, or one out of another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from erviz.columns.expectations import RARELY
from erviz.columns.field import Field, NewCells, distinct_readings, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.codes import Codes
from erviz.columns.kinds.date import BIRTH, Day, from_parts
from erviz.columns.kinds.email import OFFICE
from erviz.columns.kinds.kind import Kind, share
from erviz.columns.placeholders import too_common
from erviz.columns.recognition import Column, header_words, sample_of
from erviz.data import Mentions
from erviz.data.workings import Workings
from erviz.parallel.threads import each

CO_MENTIONS = "appears with"
MOST_CO_MENTIONS = 50  # of a larger group, only so many names are listed

Source = Callable[[Mapping[str, Any]], Any]  # a field's texts, from the cells of each header


def plain_fields(
    columns: Sequence[Column], cells: Mapping[str, pd.Series], workings: Workings | None = None
) -> Iterator[Field]:
    """A field for each column, or for the several that make one date or one place."""

    def read(source: tuple[list[str], Kind, Source]) -> Field:
        headers, kind, texts = source
        field = Field.of(
            ", ".join(headers),
            headers,
            kind,
            *distinct_readings(
                texts(cells), partial(_read_once, workings or Workings(), headers, kind)
            ),
        )
        return field.read_by(lambda new: read_distinct(texts(new), kind.read))

    return each(read, _sources(columns, cells))


def _read_once(
    workings: Workings, headers: list[str], kind: Kind, cells: list[str]
) -> Sequence[str]:
    step, given = f"reading {headers}", type(kind).__name__
    if known := workings.recall(step, given, lambda x: x.dtype == object and len(x) == len(cells)):
        return known[0].tolist()
    values = kind.read(cells)
    workings.keep(step, given, np.array(values, object))
    return values


def _sources(
    columns: Sequence[Column], cells: Mapping[str, pd.Series]
) -> Iterator[tuple[list[str], Kind, Source]]:
    longitudes = [column.header for column in columns if column.kind == "longitude"]
    for column in columns:
        kind, header = KINDS[column.kind], column.header
        if column.part == "year":
            mates = {c.part: c.header for c in columns if c.year == header}
            yield [header, *mates.values()], kind, partial(_dates, header, mates)
        elif column.kind == "latitude" and longitudes:
            headers = [header, longitudes.pop(0)]
            yield headers, kind, partial(_places, header, headers[1])
        elif column.kind == "date" and not column.part and not header_words(header) & BIRTH:
            yield (
                [header],
                Day() if Day().shows(sample_of(cells[header])) else kind,
                itemgetter(header),
            )
        elif not column.part and column.kind != "longitude":
            yield [header], kind, itemgetter(header)
    for header in longitudes:
        yield [header], KINDS["number"], itemgetter(header)


def _dates(year: str, mates: Mapping[str, str], cells: Mapping[str, Any]) -> np.ndarray:
    years = cells[year].tolist()
    month, day = (
        cells[mates[part]].tolist() if part in mates else [""] * len(years)
        for part in ("month", "day")
    )
    return np.array(list(map(from_parts, years, month, day)), object)


def _places(latitude: str, longitude: str, cells: Mapping[str, Any]) -> Any:
    return cells[latitude] + " " + cells[longitude]


def without_placeholders(field: Field, names: np.ndarray, is_person: bool) -> Field:
    """With a blank for each value that very many `names` share."""
    blank = list(too_common(field.codes, names)) if field.kind.placeholders else []
    common, has_offices = set(field.values[blank]), is_person and field.kind.name == "email"
    if has_offices:
        blank += [code for code, value in enumerate(field.values) if OFFICE.match(value)]

    def again(new: NewCells) -> np.ndarray:
        values = field.of_new(new)
        is_blank = [x in common or bool(has_offices and OFFICE.match(x)) for x in values]
        return np.where(is_blank, "", values)

    kept = field.holding(np.where(np.isin(field.codes, blank), "", field.cells)) if blank else field
    return kept.read_by(again) if common or has_offices else kept


def model_numbers(
    fields: Sequence[Field], cells: Mapping[str, pd.Series], name: Sequence[str]
) -> Iterator[Field]:
    """The codes in the text that names each row, if many rows have one."""
    for text in (field for field in fields if field.kind.name == "text" and field.name in name):
        sample = cells[text.name].drop_duplicates().sort_values().to_numpy(object)
        if share(bool, Codes().read(sample[:: len(sample) // 500 + 1].tolist())) > 0.25:
            codes = read_distinct(cells[text.name], Codes().read)
            field = Field.of(f"{text.name} (codes)", text.headers[:1], Codes(), codes)
            field = field.read_by(partial(_read_column, text.name, Codes()))
            yield replace(field, among_kin=(RARELY, RARELY), is_label=True)


def _read_column(header: str, kind: Kind, new: NewCells) -> np.ndarray:
    return read_distinct(new[header], kind.read)


def co_mentions(mentions: Mentions) -> list[Field]:
    """The other names of each row's group, as a list."""
    if mentions.columns.group is None:
        return []
    field = Field.of(CO_MENTIONS, [mentions.columns.group], KINDS["list"], company(mentions))
    return [field.read_by(itemgetter(CO_MENTIONS))] if len(field.values) > 1 else []


def company(mentions: Mentions) -> np.ndarray:
    """The values of `co_mentions`."""
    names = read_distinct(mentions.names, KINDS["list"].read)
    cells = np.full(len(names), "", object)
    grouped = np.flatnonzero(mentions.groups >= 0)
    for rows in pd.Series(grouped).groupby(mentions.groups[grouped]).indices.values():
        listed = sorted(set(names[grouped[rows]]) - {""})[:MOST_CO_MENTIONS]
        for row in grouped[rows]:
            cells[row] = " ".join(name for name in listed if name != names[row])
    return cells
