"""From a file's rows, ragged and untidy, to a table."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from erviz.data import InputError
from erviz.data.originals import Original, Originals
from erviz.io.tables import headers
from erviz.io.tables.grid import Grid
from erviz.io.tables.headers import Record
from erviz.io.tables.table import Table, check_size, distinct_headers

SAMPLE_ROWS = 200


class Tidier:
    """Finds the header among a grid's first rows, and makes a table of the rows below it."""

    def __init__(
        self, name: str, unit: str, grid: Grid, header_line: int | None, expected: Collection[str]
    ) -> None:
        if not len(grid):
            raise InputError(f"{name} is empty. Choose a file that has data in it.")
        self.name, self.unit, self.grid = name, unit, grid
        self.notes: list[str] = []
        self.left_out: list[str] = []
        self._rows_end_in_separator = False
        sample = grid.records(SAMPLE_ROWS)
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
            sample = grid.where(grid.lines >= header_line).records(SAMPLE_ROWS)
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
        body = [cells for _, cells in sample[1:]]
        self._rows_end_in_separator = all(
            len(cells) > len(self.header) for cells in body
        ) and not all(map(_looks_pushed, body))
        if body and re.fullmatch(r"[\s:]*---[-\s:]*", "".join(body[0])):
            self.left_out.append(f"{self._place(sample[1][0])}: a rule is skipped.")
            self.first_line = sample[1][0] + 1
        elif len(body) > 1 and headers.are_units(body[0], body[1:]):
            self._skipped(f"{self._place(sample[1][0])}: skipped a row of units.")
            self.first_line = sample[1][0] + 1

    def table(self, values: Mapping[int, Sequence[str]] | None = None) -> Table:
        """The table. `values` has those of the grid's columns whose cells are more than text."""
        body, names = self._body(), distinct_headers(self.header)
        check_size(self.name, len(body), len(names))
        frame = pd.DataFrame({h: pd.array(body.cells[k], "str") for k, h in enumerate(names)})
        unnamed = [h for h, text in zip(names, self.header, strict=True) if not text.strip()]
        unused = [header for header in unnamed if (frame[header].str.strip() == "").all()]
        if used := [header for header in unnamed if header not in unused]:
            self.notes.append(f"{self.name}: {used[0]} has no header, and is only passed through.")
        for header, written in zip(names, self.header, strict=True):
            if header != written and header not in unused:
                self.left_out.append(f"{self.name}: the header {written!r} becomes {header!r}.")
        rows = np.searchsorted(self.grid.lines, body.lines)
        typed = {
            h: Original(frame[h], pd.Series(values[k], dtype=object)[rows].reset_index(drop=True))
            for k, h in enumerate(names)
            if values and k in values
        }
        return Table(
            self.name,
            frame.drop(columns=unused),
            body.lines,
            self.unit,
            headerless=self.headerless,
            notes=tuple(self.notes),
            left_out=tuple(self.left_out),
            originals=Originals(typed),
        )

    def _body(self) -> Grid:
        body, width = self.grid.where(self.grid.lines >= self.first_line), len(self.header)
        self._check_surplus(body.where(body.widths > width))
        if self.headerless:
            return body
        repeats = body.all_cells(lambda k, cells: pc.equal(cells, self.header[k]), range(width))
        if repeats.any():
            self._skipped(f"{self._places(body.lines[repeats])}: skipped a repeat of the header.")
        named = max((k + 1 for k, text in enumerate(self.header) if text.strip()), default=0)
        if len(short := body.lines[body.widths < named]):
            self.notes.append(
                f"{self._places(short)}: the row has fewer cells than the header, "
                "so its last ones were left blank."
            )
        return body.where(~repeats)

    def _check_surplus(self, wide: Grid) -> None:
        """Empty cells past the header are harmless, unless an unquoted "Lee, Ann" pushed them."""
        width = len(self.header)
        harmless = wide.blank(width)
        if not self._rows_end_in_separator:
            harmless &= wide.all_cells(
                lambda _, cells: pc.invert(pc.match_substring_regex(cells, r"^ \s*\S")),
                range(1, width),
            )
        for row in np.flatnonzero(~harmless)[:1]:
            raise InputError(
                f"{self._place(wide.lines[row])} has {wide.widths[row]:,} cells, but the header "
                f"has {width}. Put quotation marks around a cell that holds the separator, as in "
                '"Lee, Ann", or add the missing header.'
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

    def _places(self, lines: np.ndarray) -> str:
        return self._place(lines[0]) + f" and {len(lines) - 1:,} more" * (len(lines) > 1)


def _looks_pushed(cells: list[str]) -> bool:
    return any(cell[:1] == " " and cell.strip() for cell in cells[1:])
