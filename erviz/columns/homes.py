"""A row's addresses, each as a whole: a billing and a home address are two."""

from collections.abc import Iterator

import pandas as pd

from erviz.columns.column_values import column_values
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.address_line import Line, divided
from erviz.columns.kinds.kind import share, words
from erviz.columns.placeholders import says_nothing
from erviz.columns.reading import TableReading
from erviz.columns.recognition import header_words, sample_of
from erviz.data import Mentions

_WORK = words("office work business company employer firma büro buro")


def addresses(mentions: Mentions, reading: TableReading) -> Iterator[pd.DataFrame]:
    """For each address that may be a home: its `street`, `number`, `unit` and `postcode`."""
    table, place = mentions.table, mentions.table.columns.get_loc
    columns = _address_columns(table, reading)
    postcodes = {}
    for header in reversed([c.header for c in reading.columns if c.kind == "postcode" and columns]):
        steps = [place(header) - place(own[0]) for own in columns]  # it usually follows its street
        postcodes[steps.index(min(steps, key=lambda step: (step < 0, abs(step))))] = header
    at_work = [not header_words(own[0]).isdisjoint(_WORK) for own in columns]
    for k, own in enumerate(columns):
        if at_work[k] and not all(at_work):
            continue
        cells = table[own[0]].str.strip()
        for header in own[1:]:
            cells = (cells + ", " + table[header].str.strip()).str.strip(", ")
        codes, texts = pd.factorize(cells)
        lines = pd.DataFrame([Line() if says_nothing(text) else divided(text) for text in texts])
        lines["street"] = lines["street"].mask(lines["street"] == "", lines["others"].map(" ".join))
        lines["postcode"] = KINDS["postcode"].read(lines["postcode"].tolist())
        found = lines[["street", "number", "unit", "postcode"]].take(codes).reset_index(drop=True)
        if k in postcodes:
            written = column_values(mentions, reading, postcodes[k]).cells
            found["postcode"] = found["postcode"].mask(written != "", written)
        yield found


def _address_columns(table: pd.DataFrame, reading: TableReading) -> list[list[str]]:
    """Neighbouring columns are the lines of one address, unless each has a street of its own."""
    found: list[list[str]] = []
    follows = has_street = False
    for column in reading.columns:
        if column.kind == "address":
            cells = sample_of(table[column.header])
            is_street = bool(cells) and share(lambda cell: divided(cell).street, cells) > 0.7
            if not follows or (is_street and has_street):
                found.append([])
                has_street = False
            found[-1].append(column.header)
            has_street |= is_street
        follows = column.kind == "address"
    return found
