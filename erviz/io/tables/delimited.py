"""The rows of a text file: CSV, TSV, or one name a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from erviz.data import Advice, InputError, limits
from erviz.data.numbers import readings
from erviz.io.source import File, encoding_of, not_text
from erviz.io.tables import headers
from erviz.io.tables.headers import Record

WHOLE_LINE = "\uffff"  # a separator that no text holds
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_NAMED = {**SEPARATORS, "\\t": "\t", "space": " ", "none": WHOLE_LINE}
_HINT = re.compile(r'"?sep=(.)"?[\t;, ]*\r?\n?', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 300_000

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


@dataclass(frozen=True)
class TextTable:
    """A text file, and how its lines divide into cells."""

    file: File
    encoding: str
    separator: str
    padded: bool = False  # a space follows each separator

    def records(self, lines: Iterator[str] | None = None) -> Iterator[Record]:
        """Each row that has something in it, with the line on which it starts."""
        last = ""

        def remembered() -> Iterator[str]:
            nonlocal last
            for last in lines or _lines(self.file, self.encoding):
                yield "" if last.startswith("```") or last == "\x1a" else last

        reader = csv.reader(
            remembered(), delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        while True:
            line = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                if reader.line_num > line or "expected after" not in str(error):
                    raise InputError(
                        f'{self.file.name}, line {line}: a quotation mark (") opens a cell and '
                        "none closes it. Close the cell, or remove the mark."
                    ) from None
                cells = self._split_loosely(last.rstrip("\r\n"))
            # A lone "" is how programs write the blank cell of a one-column table.
            if "".join(cells).strip() or (self.separator == WHOLE_LINE and last[:1] == '"'):
                yield line, cells

    def _split_loosely(self, line: str) -> list[str]:
        """Split a line in which some quotation marks are just text, as in `"Dee" Smith`."""
        mark = re.escape(self.separator)
        cell = rf'(?:^|(?<={mark})) *"((?:[^"\\]|""|\\.)*+)" *(?={mark}|$)'
        cells = []
        for match in re.finditer(rf"{cell}|(?:^|(?<={mark}))[^{mark}]*", line):
            if match[1] is None:
                text = match[0].lstrip(" ") if self.padded else match[0]
                cells.append(text[1:-1] if re.fullmatch('".*"', text) else text)
            else:
                cells.append(re.sub(r'["\\]"', '"', match[1]))
        return cells


def open_text(
    file: File, encoding: str | None, separator: str | None, expected: Collection[str]
) -> tuple[TextTable, list[Record]]:
    """The file with the separator that suits it, and its first rows."""
    if file.is_json or re.match(rb"<(\?xml|!doctype|html|table)", file.opening.lower()):
        kind = "JSON" if file.is_json else "a web page or XML"
        raise InputError(f"{file.name} is {kind}, not a table. Save the table as CSV or xlsx.")
    cure = f"A table may have {limits.ROWS:,} rows. Split the file."
    lines = max(file.data.count(b"\n"), file.data.count(b"\r"))
    limits.enforce(lines, limits.LINES, "lines", cure, file.name)
    encoding = encoding_of(file, encoding)
    opening = _opening(file, encoding)
    if hint := _HINT.fullmatch(opening[0] if opening else ""):
        separator, opening[0] = separator or hint[1], ""

    def sample(table: TextTable) -> list[Record]:
        rows: list[Record] = []
        with suppress(InputError):  # quotes break under the wrong separator, and at a sample's end
            rows.extend(islice(table.records(iter(opening)), _SAMPLE_ROWS))
        return rows

    def fitted(mark: str) -> tuple[TextTable, list[Record]]:
        table = TextTable(file, encoding, mark)
        rows = sample(table)
        rest = rows[headers.find_header(rows, expected).row][1][1:] if rows else []
        if any(rest) and all(cell[:1] in ("", " ") for cell in rest):
            table = replace(table, padded=True)
            rows = sample(table)
        return table, rows

    marks = [WHOLE_LINE, *SEPARATORS.values()] if separator is None else [_mark(separator)]
    table, rows = max(map(fitted, marks), key=lambda option: _fit(option[0], option[1], expected))
    if not rows:
        rows = list(islice(table.records(), bool(hint), _SAMPLE_ROWS))  # says what is wrong
    if table.separator != WHOLE_LINE:
        cells = file.data.count(table.separator.encode(errors="replace"))
        limits.enforce(cells, limits.CELLS, "cells", "Drop columns you do not need.", file.name)
    return table, rows


def _mark(separator: str) -> str:
    mark = _NAMED.get(separator.lower(), separator)
    if len(mark) != 1 or mark in '"\r\n\0':
        raise InputError(
            f"Cannot separate cells by {separator!r}. "
            f"Give one character, or one of {', '.join(SEPARATORS)} and none."
        )
    return mark


def _fit(table: TextTable, rows: list[Record], expected: Collection[str]) -> tuple[int, float]:
    """How well a separator suits: first by the headers it shows, then by how even the rows are."""
    if not rows:
        return -1, 0
    header = headers.find_header(rows, expected)
    if table.separator == WHOLE_LINE:
        return header.strength, 0.75
    body = [cells for _, cells in rows[header.row :]]
    if len(body[0]) == 1:
        return -1, 0
    [(width, times)] = Counter(map(len, body)).most_common(1)
    if width == 1:
        return header.strength, 0
    if not header.strength and table.separator == ",":
        spaced = sum(all(cell[:1] == " " for cell in cells[1:]) for cells in body)
        numeric = sum(any(map(readings, cells)) for cells in body)
        if (table.padded or 2 * spaced > len(body)) and 2 * numeric < len(body):
            return 0, 0  # a list of "Smith, John"
    return header.strength, times / len(body)


def _lines(file: File, encoding: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(file.data), encoding, newline="")
    longest, number = limits.LINE_CHARACTERS, 0
    try:
        while line := stream.readline(longest + 1):
            number += 1
            if len(line) > longest:
                place, cure = f"{file.name}, line {number}", "Put each row on its own line."
                limits.enforce(len(line), longest, "characters or more in a line", cure, place)
            if "\0" in line:
                raise InputError(
                    Advice(
                        f"{file.name}, line {number}: there is a zero byte, which is not text. "
                        "Save the table again as CSV in UTF-8, or name its encoding.",
                        "encoding",
                    )
                )
            yield line.lstrip("\ufeff")  # files joined end to end have a mark each
    except UnicodeError:
        raise not_text(file, encoding) from None


def _opening(file: File, encoding: str) -> list[str]:
    """The first lines. Comments above the table are emptied, so that the rest keep their places."""
    lines: list[str] = []
    size, above = 0, True
    for line in _lines(file, encoding):
        comment = above and re.match(r"# [^,;\t|]*:|##", line)
        above = above and bool(comment or not line.strip())
        lines.append("" if comment else line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS:
            break
    return lines
