"""The sheets of an OpenDocument workbook.

The file holds each number beside the text that it is shown as, which calamine leaves out. Only
that text says that a code is 00123.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, iterparse

import pandas as pd

from erviz.data import limits
from erviz.io.source import File
from erviz.io.tables.cells import Shown
from erviz.io.tables.headers import Record
from erviz.io.tables.sheets import Sheet, check_extent, unzipped

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CODE = re.compile(r"[^\d.,-]*0[\d ()-]*\d|[\d ()]+-[\d ()-]+")  # as 00123 and 212-555-0187 are
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}


class Workbook:
    """An ods file."""

    chart_sheets = ()

    def __init__(self, file: File) -> None:
        self._name, self._n_cells, self._n_characters = file.name, 0, 0
        self._sheets: dict[str, Sheet] = {}
        self.hidden: set[str] = set()
        hiding: set[str | None] = set()
        records: list[Record] = []
        merged: list[tuple[int, int, int]] = []
        line = 1
        for _, part in iterparse(unzipped(file).open("content.xml")):
            if part.tag == f"{_TABLE}table-row":
                times = int(part.get(f"{_TABLE}number-rows-repeated", 1))
                cells = self._row(part, line, merged, times)
                records += [(line + k, cells.copy()) for k in range(times if cells else 0)]
                line += times
                part.clear()
            elif part.tag == f"{_TABLE}table":
                self._sheets[title := part.attrib[f"{_TABLE}name"]] = Sheet(records, merged)
                self.hidden |= {title} if part.get(f"{_TABLE}style-name") in hiding else set()
                records, merged, line = [], [], 1
            elif part.tag == f"{_STYLE}style":
                hides = any(inner.get(f"{_TABLE}display") == "false" for inner in part)
                hiding |= {part.get(f"{_STYLE}name")} if hides else set()
        self.sheets = sorted(self._sheets, key=self.hidden.__contains__)

    def read(self, titles: Sequence[str], most: int | None = None) -> list[Sheet]:
        """These sheets."""
        return [self._sheets[title] for title in titles]

    def _row(
        self, row: Element, line: int, merged: list[tuple[int, int, int]], times: int
    ) -> list[str]:
        """The cells, or none if all are blank. A count stands for a run of equal cells or rows."""
        cells: list[str] = []
        column = 0
        for cell in row:
            run = max(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), 1)
            if text := self._shown(cell):
                self._n_cells += max(times, 1) * (column + run - len(cells))
                check_extent(self._name, self._n_cells)
                limits.enforce(times, limits.XLSX_ROWS, "rows", "Split the table.", self._name)
                self._count(max(times, 1) * run * len(text))
                cells += [""] * (column - len(cells)) + [text] * run
                if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    merged.append((column, line, line + height - 1))
            column += run
        return cells if "".join(cells).strip() else []

    def _shown(self, cell: Element) -> str:
        text = "\n".join("".join(self._pieces(p)) for p in cell if p.tag == f"{_TEXT}p")
        kind = cell.get(f"{_OFFICE}value-type")
        if kind == "float" and text in ("TRUE", "FALSE"):
            return Shown(text == "TRUE")
        if kind in ("float", "percentage", "currency"):
            digits = cell.attrib[f"{_OFFICE}value"]
            value = int(digits) if digits.lstrip("-").isdigit() else float(digits)
            if _CODE.fullmatch(text) and int(re.sub(r"\D", "", text)) == value:
                return Shown(value, re.sub(r"\D+", r'"\g<0>"', re.sub(r"\d", "0", text)))
            return Shown(value, "0.00%" if kind == "percentage" else "General")
        if kind == "date":
            return Shown(datetime.datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"]), "")
        if kind == "time":
            span = pd.Timedelta(cell.attrib[f"{_OFFICE}time-value"]).to_pytimedelta()
            return Shown(span if span.days else (datetime.datetime.min + span).time(), "")
        if kind == "boolean":
            return Shown(cell.get(f"{_OFFICE}boolean-value") == "true")
        return text or cell.get(f"{_OFFICE}string-value", "")

    def _pieces(self, part: Element) -> Iterator[str]:
        if part.tag in _SPACES:
            self._count(times := max(int(part.get(f"{_TEXT}c", 1)), 1))
            yield _SPACES[part.tag] * times
        yield part.text or ""
        for inner in part:
            yield from self._pieces(inner)
            yield inner.tail or ""

    def _count(self, n_characters: int) -> None:
        self._n_characters += n_characters
        what, cure = "characters or more, unpacked,", "Split the workbook."
        limits.enforce(self._n_characters, limits.WORKBOOK_BYTES, what, cure, self._name)
