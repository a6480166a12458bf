"""The one reader of tables: CSV, TSV, plain lists, xlsx and DataFrames."""

import re
from array import array
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.data import InputError, Progress, limits, silent
from erviz.io import headers
from erviz.io.delimited import WHOLE_LINE, open_text
from erviz.io.headers import Record
from erviz.io.source import File, FileSource, load
from erviz.io.table import Table, distinct_headers
from erviz.io.workbook import Workbook, cell_text

TableSource = FileSource | pd.DataFrame

_CELLS_AT_ONCE = 20_000  # as Python strings; the table itself is kept far smaller, in Arrow


def read_table(
    source: TableSource,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    expected: Collection[str] = (),
    progress: Progress = silent,
) -> Table:
    """Read a table as text, past any title, empty rows and repeated headers.

    Parameters
    ----------
    source
        A path, a file object or a DataFrame. The contents tell the format, not the name.
    sheet, encoding, separator, header_line
        Each is found from the file unless given. Line 0 means a list with no header.
    expected
        Headers that the caller will look for. They help to find the sheet and the header.
    """
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    file = load(source)
    if file.is_zip:
        table = _from_workbook(file, sheet, header_line, expected, progress)
    else:
        table = _from_text(file, encoding, separator, header_line, expected, progress)
    if table.frame.empty:
        raise InputError(f"{table.name} has a header and is otherwise empty. Add rows below it.")
    return table.without_footer()


def sheet_names(source: FileSource) -> list[str]:
    """The sheets of a workbook; none for any other file."""
    file = load(source)
    return Workbook(file).sheets if file.is_zip else []


def _from_frame(frame: pd.DataFrame) -> Table:
    name = "The table"
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError(f"{name} is empty. Give one that has rows.")
    _check_size(name, *frame.shape)
    texts = {}
    for k, header in enumerate(distinct_headers([str(header) for header in frame.columns])):
        column = frame.iloc[:, k].reset_index(drop=True)
        if not isinstance(column.dtype, pd.StringDtype):
            column = column.astype(object).where(column.notna(), None).map(cell_text)
        try:
            texts[header] = column.fillna("").astype("str")
        except UnicodeError:
            raise InputError(f"{name} has broken text in {header!r}. Decode it again.") from None
    return Table(name, pd.DataFrame(texts), np.arange(1, len(frame) + 1), "row")


def _from_workbook(
    file: File,
    sheet: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    book = Workbook(file)
    titles = [book.sheet_called(sheet)] if sheet is not None else book.likely_sheets(expected)
    if not titles:
        raise InputError(f"{file.name} is empty. Choose a workbook that has data in it.")
    name = f"{file.name}, sheet {titles[0]!r}" if len(book.sheets) > 1 else file.name
    records = book.records(titles[0], progress)
    # An empty margin on the left is no part of the table.
    margin = min((next(k for k, c in enumerate(cells) if c) for _, cells in records), default=0)
    width = max((len(cells) for _, cells in records), default=0) - margin
    _check_size(name, len(records), width)
    for _, cells in records:
        cells[:] = cells[margin:] + [""] * (width + margin - len(cells))
    rows = _Rows(name, "row", records[: headers.LINES_SEARCHED * 3], header_line, expected)
    table = replace(rows.table(records), sheet=titles[0])
    if len(titles) > 1:
        others = ", ".join(map(repr, titles[1:]))
        table = table.noted(
            f"{file.name}: read the sheet {titles[0]!r}, and not {others}. Choose with --sheet."
        )
    return table


def _from_text(
    file: File,
    encoding: str | None,
    separator: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    if header_line == 0:
        separator = separator or "none"
    text, sample = open_text(file, encoding, separator, expected)
    n_lines = max(file.data.count(b"\n"), file.data.count(b"\r"), 1)

    def reported() -> Iterator[Record]:
        records = text.records()
        while batch := list(islice(records, 1000)):
            if batch[0][0] // 50_000 != batch[-1][0] // 50_000:
                progress(min(batch[0][0] / n_lines, 1), "Reading the table")
            yield from batch

    table = _Rows(file.name, "line", sample, header_line, expected).table(reported())
    return replace(table, separator=text.separator.replace(WHOLE_LINE, ""))


class _Rows:
    """Finds the header in a sample of the first rows, then gathers the rows below it."""

    def __init__(
        self,
        name: str,
        unit: str,
        sample: list[Record],
        header_line: int | None,
        expected: Collection[str],
    ) -> None:
        if not sample:
            raise InputError(f"{name} is empty. Choose a file that has data in it.")
        self.name, self.unit = name, unit
        self.notes: list[str] = []
        found = headers.find_header(sample, expected)
        one_column = all(len(cells) == 1 for _, cells in sample)
        self.headerless = header_line == 0 or (
            header_line is None and one_column and not found.strength
        )
        if self.headerless:
            self.first_line, self.header = sample[0][0], ["name"]
            if header_line is None:
                self._check_is_a_list(sample)
            return
        if header_line is not None:
            sample = [record for record in sample if record[0] == header_line]
            if not sample:
                raise InputError(f"{self._place(header_line)} is no header. Name another {unit}.")
        elif found.row:
            title = next(cell for cell in [*sample[0][1], "…"] if cell.strip())
            self.notes.append(
                f"{name}: the header is on {unit} {sample[found.row][0]}, "
                f"so what is above it was skipped ({title[:40]!r})."
            )
            sample = sample[found.row :]
        self.first_line, self.header = sample[0][0] + 1, sample[0][1]
        _check_size(name, 1, len(self.header))

    def table(self, records: Iterable[Record]) -> Table:
        width, lines = len(self.header), array("i")
        columns: list[list[pa.Array]] = [[] for _ in range(width)]
        rows = self._fitted(dropwhile(lambda record: record[0] < self.first_line, records))
        while batch := list(islice(rows, _CELLS_AT_ONCE // width + 1)):
            numbers, cells = zip(*batch, strict=True)
            lines.extend(numbers)
            _check_size(self.name, len(lines), width, " or more")
            for column, texts in zip(columns, zip(*cells, strict=True), strict=True):
                column.append(pa.array(texts, pa.large_string()))
        frame = pd.DataFrame(
            {
                header: pd.array(pa.chunked_array(column, pa.large_string()), dtype="str")
                for header, column in zip(distinct_headers(self.header), columns, strict=True)
            }
        )
        unnamed = [h for h, text in zip(frame, self.header, strict=True) if not text.strip()]
        unused = [header for header in unnamed if (frame[header].str.strip() == "").all()]
        if used := [header for header in unnamed if header not in unused]:
            self.notes.append(f"{self.name}: {used[0]} has no header, and is only passed through.")
        return Table(
            self.name,
            frame.drop(columns=unused),
            np.array(lines),
            self.unit,
            headerless=self.headerless,
            notes=tuple(self.notes),
        )

    def _fitted(self, records: Iterator[Record]) -> Iterator[Record]:
        """The rows, each as wide as the header."""
        header = None if self.headerless else self.header
        width = len(self.header)
        first = list(islice(records, 1))
        if header and first and re.fullmatch(r"[\s:]*---[-\s:]*", "".join(first[0][1])):
            first = []  # a rule under the header
        short, repeats = array("i"), array("i")
        for line, cells in chain(first, records):
            if len(cells) < width:
                if any(text.strip() for text in self.header[len(cells) :]):
                    short.append(line)
                cells += [""] * (width - len(cells))
            elif len(cells) > width:
                self._check_surplus(line, cells)
                del cells[width:]
            if cells == header:
                repeats.append(line)
            else:
                yield line, cells
        for found, note in (
            (repeats, "skipped a repeat of the header"),
            (short, "the row has fewer cells than the header, so its last ones were left blank"),
        ):
            if found:
                more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
                self.notes.append(f"{self._place(found[0])}{more}: {note}.")

    def _check_surplus(self, line: int, cells: list[str]) -> None:
        """Empty cells past the header are harmless, unless an unquoted "Lee, Ann" pushed them."""
        width = len(self.header)
        pushed = any(cell[:1] == " " and cell.strip() for cell in cells[1:])
        if pushed or "".join(cells[width:]).strip():
            raise InputError(
                f"{self._place(line)} has {len(cells):,} cells, but the header has {width}. "
                'Put quotation marks around a cell that holds the separator, as in "Lee, Ann", '
                "or add the missing header."
            )

    def _check_is_a_list(self, sample: list[Record]) -> None:
        line, [first] = sample[0]
        for marks, least in (("[,;\t|]", 10), (r"\s+", 20)):
            if headers.strength(re.split(marks, first.replace('"', ""))[:50]) >= least:
                raise InputError(
                    f"{self._place(line)}: the headers {first[:60]!r} are all in one cell. "
                    "Save the table with a cell for each column, separated by commas or tabs."
                )
        self.notes.append(
            f"{self.name}: found no header, so every {self.unit} is a name, "
            f"starting with {first[:40]!r}."
        )

    def _place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"


def _check_size(name: str, rows: int, columns: int, more: str = "") -> None:
    cure = "Drop the columns that you do not need."
    limits.enforce(rows, limits.ROWS, f"rows{more}", "Split the table.", name)
    limits.enforce(columns, limits.COLUMNS, "columns", cure, name)
    limits.enforce(rows * columns, limits.CELLS, f"cells{more}", cure, name)
