"""From a file's rows, ragged and untidy, to a table."""

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, dropwhile, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from erviz.data import InputError, limits
from erviz.io.tables import headers
from erviz.io.tables.headers import Record
from erviz.io.tables.table import Table, distinct_headers

_CELLS_AT_ONCE = 100_000  # as Python strings; the table itself is kept far smaller, in Arrow


class Gatherer:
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
        self.left_out: list[str] = []
        self._rows_end_in_separator = False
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
            if sample[0][0] < header_line:
                self.left_out.append(f"{name}: what is above {unit} {header_line} is skipped.")
            sample = [record for record in sample if record[0] >= header_line]
            if not sample or sample[0][0] != header_line:
                raise InputError(f"{self._place(header_line)} is no header. Name another {unit}.")
        elif found.row:
            title = next(cell for cell in [*sample[0][1], "…"] if cell.strip())
            self._skipped(
                f"{name}: the header is on {unit} {sample[found.row][0]}, "
                f"so what is above it was skipped ({title[:40]!r})."
            )
            sample = sample[found.row :]
        self.first_line, self.header = sample[0][0] + 1, sample[0][1]
        check_size(name, 1, len(self.header))
        body = [cells for _, cells in sample[1:]]
        self._rows_end_in_separator = all(
            len(cells) > len(self.header) for cells in body
        ) and not all(map(_looks_pushed, body))
        if len(body) > 1 and headers.are_units(body[0], body[1:]):
            self._skipped(f"{self._place(sample[1][0])}: skipped a row of units.")
            self.first_line = sample[1][0] + 1

    def table(
        self, records: Iterable[Record], reached: Callable[[int], None] = lambda line: None
    ) -> Table:
        """The table of all the file's `records`. `reached` hears how far it has come."""
        width, lines = len(self.header), array("i")
        columns: list[list[pa.Array]] = [[] for _ in range(width)]
        rows = self._fitted(dropwhile(lambda record: record[0] < self.first_line, records))
        while True:
            batch: list[str] = []  # flat, since a list for each row keeps the collector busy
            for line, cells in islice(rows, _CELLS_AT_ONCE // width):
                lines.append(line)
                batch += cells
            if not batch:
                break
            check_size(self.name, len(lines), width, " or more")
            reached(lines[-1])
            for k, column in enumerate(columns):
                column.append(pa.array(batch[k::width], pa.large_string()))
        whole = [pa.chunked_array(column, pa.large_string()) for column in columns]
        return self.table_of(whole, np.array(lines))

    def table_of(self, columns: list[pa.ChunkedArray], lines: np.ndarray) -> Table:
        """The table of the cells below the header, which are on these `lines`."""
        frame = pd.DataFrame(
            {
                header: pd.array(column, dtype="str")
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
            lines,
            self.unit,
            headerless=self.headerless,
            notes=tuple(self.notes),
            left_out=tuple(self.left_out),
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
        pushed = _looks_pushed(cells) and not self._rows_end_in_separator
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

    def _skipped(self, note: str) -> None:
        self.notes.append(note)
        self.left_out.append(note)

    def _place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"


def _looks_pushed(cells: list[str]) -> bool:
    return any(cell[:1] == " " and cell.strip() for cell in cells[1:])


def check_size(name: str, rows: int, columns: int, more: str = "") -> None:
    """Refuse a table that is past a limit."""
    cure = "Drop the columns that you do not need."
    limits.enforce(rows, limits.ROWS, f"rows{more}", "Split the table.", name)
    limits.enforce(columns, limits.COLUMNS, "columns", cure, name)
    limits.enforce(rows * columns, limits.CELLS, f"cells{more}", cure, name)
