"""How fields are made of columns: one for one, several in one, or one out of another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.columns.expectations import RARELY
from erviz.columns.field import Field, distinct_readings, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.codes import Codes
from erviz.columns.kinds.date import BIRTH, Day, from_parts
from erviz.columns.kinds.email import OFFICE
from erviz.columns.kinds.kind import Kind, share
from erviz.columns.placeholders import too_common
from erviz.columns.recognition import Column, header_words, sample_of
from erviz.data import Mentions
from erviz.parallel.threads import each

CO_MENTIONS = "appears with"
MOST_CO_MENTIONS = 50  # of a larger group, only so many names are listed


def plain_fields(columns: Sequence[Column], cells: Mapping[str, pd.Series]) -> Iterator[Field]:
    """A field for each column, or for the several that make one date or one place."""

    def read(source: tuple[list[str], Kind, np.ndarray | pd.Series]) -> Field:
        headers, kind, values = source
        return Field.of(", ".join(headers), headers, kind, *distinct_readings(values, kind.read))

    return each(read, _sources(columns, cells))


def _sources(
    columns: Sequence[Column], cells: Mapping[str, pd.Series]
) -> Iterator[tuple[list[str], Kind, np.ndarray | pd.Series]]:
    longitudes = [column.header for column in columns if column.kind == "longitude"]
    for column in columns:
        kind, header = KINDS[column.kind], column.header
        if column.part == "year":
            mates = {c.part: c.header for c in columns if c.year == header}
            years = cells[header].tolist()
            month, day = (
                cells[mates[part]].tolist() if part in mates else [""] * len(years)
                for part in ("month", "day")
            )
            dates = np.array(list(map(from_parts, years, month, day)), object)
            yield [header, *mates.values()], kind, dates
        elif column.kind == "latitude" and longitudes:
            longitude = longitudes.pop(0)
            yield [header, longitude], kind, cells[header] + " " + cells[longitude]
        elif column.kind == "date" and not column.part and not header_words(header) & BIRTH:
            yield [header], Day() if Day().shows(sample_of(cells[header])) else kind, cells[header]
        elif not column.part and column.kind != "longitude":
            yield [header], kind, cells[header]
    for header in longitudes:
        yield [header], KINDS["number"], cells[header]


def without_placeholders(field: Field, names: np.ndarray, is_person: bool) -> Field:
    """With a blank for each value that very many `names` share."""
    blank = list(too_common(field.codes, names)) if field.kind.placeholders else []
    if is_person and field.kind.name == "email":
        blank += [code for code, value in enumerate(field.values) if OFFICE.match(value)]
    return field.holding(np.where(np.isin(field.codes, blank), "", field.cells)) if blank else field


def model_numbers(
    fields: Sequence[Field], cells: Mapping[str, pd.Series], name: Sequence[str]
) -> Iterator[Field]:
    """The codes in the text that names each row, if many rows have one."""
    for text in (field for field in fields if field.kind.name == "text" and field.name in name):
        sample = cells[text.name].drop_duplicates().sort_values().to_numpy(object)
        if share(bool, Codes().read(sample[:: len(sample) // 500 + 1].tolist())) > 0.25:
            codes = read_distinct(cells[text.name], Codes().read)
            field = Field.of(f"{text.name} (codes)", text.headers[:1], Codes(), codes)
            yield replace(field, kin_share=RARELY, least_close=text.least_close)


def co_mentions(mentions: Mentions) -> list[Field]:
    """The other names of each row's group, as a list."""
    if mentions.columns.group is None:
        return []
    names = read_distinct(mentions.names, KINDS["list"].read)
    cells = np.full(len(names), "", object)
    grouped = np.flatnonzero(mentions.groups >= 0)
    for rows in pd.Series(grouped).groupby(mentions.groups[grouped]).indices.values():
        listed = sorted(set(names[grouped[rows]]) - {""})[:MOST_CO_MENTIONS]
        for row in grouped[rows]:
            cells[row] = " ".join(name for name in listed if name != names[row])
    field = Field.of(CO_MENTIONS, [mentions.columns.group], KINDS["list"], cells)
    return [field] if len(field.values) > 1 else []
