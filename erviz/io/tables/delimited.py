"""The rows of a text file: CSV, TSV, or one name a line."""

import importlib.util
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from types import ModuleType

import numpy as np

from erviz.data import InputError, limits
from erviz.data.numbers import readings
from erviz.io.source import File, decoded, not_text
from erviz.io.tables import headers
from erviz.io.tables.headers import Record

WHOLE_LINE = "\uffff"  # a separator that no text holds
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_NAMED = {**SEPARATORS, "\\t": "\t", "space": " ", "none": WHOLE_LINE}
_HINT = re.compile(r'"?sep=(.)"?[\t;, ]*\r?\n?', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 300_000
_BYTES_AT_ONCE = 1 << 18
_FENCED = re.compile(r"\s*(```\w*)[ \t]*[\r\n]")


def _own_csv() -> ModuleType:
    """A second copy of the csv module's core, since its limit on a cell is the whole process's."""
    spec = importlib.util.find_spec("_csv")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.LINE_CHARACTERS)
    return module


_csv = _own_csv()


@dataclass(frozen=True)
class TextTable:
    """A text file, and how its lines divide into cells."""

    name: str
    utf8: bytes  # far smaller than a string, once one character is past Latin-1
    encoding: str  # of the file
    n_lines: int
    skipped: tuple[str, ...] = ()  # a note for each thing around the table
    separator: str = WHOLE_LINE
    padded: bool = False  # a space follows each separator

    def lines(self) -> Iterator[str]:
        """Each line, with its ending."""
        stream = io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline="")
        longest, number = limits.LINE_CHARACTERS, 0
        while line := stream.readline(longest + 1):
            number += 1
            if len(line) > longest:
                place, cure = f"{self.name}, line {number}", "Put each row on its own line."
                limits.enforce(len(line), longest, "characters or more in a line", cure, place)
            yield line

    def records(self, lines: Iterator[str] | None = None) -> Iterator[Record]:
        """Each row that has something in it, with the line on which it starts."""
        last, line = "", 1

        def remembered() -> Iterator[str]:
            nonlocal last
            for number, last in enumerate(lines or self.lines(), 1):
                # Files joined end to end have a byte-order mark each.
                yield last.lstrip("\ufeff") if number == line else last

        reader = _csv.reader(
            remembered(), delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        while True:
            line = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except _csv.Error as error:
                if reader.line_num > line or "expected after" not in str(error):
                    raise InputError(
                        f'{self.name}, line {line}: a quotation mark (") opens a cell and '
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
    whole = _unwrapped(file, encoding)
    cure = f"A table may have {limits.ROWS:,} rows. Split the file."
    limits.enforce(whole.n_lines, limits.LINES, "lines", cure, file.name)
    opening, comments = _opening(whole)
    if comments:
        note = f"{file.name}: skipped the comments above the table ({comments[0][:40]!r})."
        whole = replace(whole, skipped=(*whole.skipped, note))
    if hint := _HINT.fullmatch(opening[0] if opening else ""):
        separator, opening[0] = separator or hint[1], ""

    def sample(table: TextTable) -> list[Record]:
        rows: list[Record] = []
        with suppress(InputError):  # quotes break under the wrong separator, and at a sample's end
            rows.extend(islice(table.records(iter(opening)), _SAMPLE_ROWS))
        return rows

    def fitted(mark: str) -> tuple[TextTable, list[Record]]:
        table = replace(whole, separator=mark)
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
    if table.separator != WHOLE_LINE and len(table.utf8) > limits.CELLS:
        cells = _count(table.utf8, table.separator)
        limits.enforce(cells, limits.CELLS, "cells", "Drop columns you do not need.", file.name)
    return table, rows


def _unwrapped(file: File, named: str | None) -> TextTable:
    """The file's text, less an old end-of-file mark and a Markdown fence around the whole of it."""
    text, encoding = decoded(file, named)
    text, skipped = text.removesuffix("\x1a"), []
    if (fence := _FENCED.match(text)) and text.rstrip().endswith(("\n```", "\r```")):
        text = text[: fence.start(1)] + text.rstrip()[fence.end(1) : -3]
        skipped.append(f"{file.name}: skipped the lines of ``` around the table.")
    try:
        data = text.encode()
    except UnicodeError:  # some codecs let half of a surrogate pair through
        raise not_text(file, encoding) from None
    return TextTable(file.name, data, encoding, count_lines(data), tuple(skipped))


def count_lines(data: bytes) -> int:
    """How many lines end in these bytes, in either way."""
    return max(_count(data, "\n"), _count(data, "\r"))


def _count(data: bytes, mark: str) -> int:
    if not mark.isascii():
        return data.count(mark.encode(errors="replace"))
    codes, step = np.frombuffer(data, np.uint8), _BYTES_AT_ONCE  # several times as fast
    found = (np.count_nonzero(codes[k : k + step] == ord(mark)) for k in range(0, len(data), step))
    return int(sum(found))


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
    # Exports may end each row, though not the header, with a separator.
    widths = [len(row if any(row[len(body[0]) :]) else row[: len(body[0])]) for row in body]
    [(width, times)] = Counter(widths).most_common(1)
    if width == 1:
        return header.strength, 0
    if not header.strength and table.separator == ",":
        spaced = sum(all(cell[:1] == " " for cell in cells[1:]) for cells in body)
        numeric = sum(any(map(readings, cells)) for cells in body)
        if (table.padded or 2 * spaced > len(body)) and 2 * numeric < len(body):
            return 0, 0  # a list of "Smith, John"
    return header.strength, times / len(body)


def _opening(table: TextTable) -> tuple[list[str], list[str]]:
    """The first lines, and the comments above the table, whose lines are left empty."""
    lines: list[str] = []
    size, above, comments = 0, True, []
    for line in table.lines():
        comment = above and re.match(r"# [^,;\t|]*:|##", line)
        above = above and bool(comment or not line.strip())
        if comment:
            comments.append(line.strip())
        lines.append("" if comment else line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS:
            break
    return lines, comments
