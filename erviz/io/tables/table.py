"""A table of text that remembers where each row came from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import isclose

import numpy as np
import pandas as pd

from erviz.data import Advice, InputError, limits
from erviz.data.numbers import readings, whole_count
from erviz.data.originals import Originals
from erviz.io.tables.cells import value_of
from erviz.io.tables.headers import key

_TOTAL = re.compile(r"\s*((grand |sub)?totals?|sum|summe|gesamt)\s*:?\s*", re.IGNORECASE)
_FOOTNOTE = re.compile(
    r"\s*([#*]+ |(notes?|sources?) ?:|(exported|generated|printed)(:| (on|at|by|from) )|\(\d+ row)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Table:
    """The rows below a file's header. Every cell is text, exactly as written."""

    name: str  # of the file, and of the sheet if there are several
    frame: pd.DataFrame  # indexed from 0; blank and repeated headers are made distinct
    lines: np.ndarray  # each row's number in the file
    unit: str = "line"  # what the file calls a row
    separator: str = ""
    sheet: str | None = None
    headerless: bool = False  # a plain list, whose column was given the header "name"
    notes: tuple[str, ...] = ()  # what was skipped or assumed, for the user to see
    left_out: tuple[str, ...] = ()  # what the file holds and `frame` does not, a sentence each
    originals: Originals = field(default_factory=Originals)

    def place(self, row: int) -> str:
        """Where a message should send the user to find a row of `frame`."""
        return f"{self.name}, {self.unit} {self.lines[row]}"

    def noted(self, note: str) -> "Table":
        """A copy with one more note."""
        return replace(self, notes=(*self.notes, note))

    def lacking(self, sentence: str) -> "Table":
        """A copy that knows of one more thing in the file that it does not hold."""
        return replace(self, left_out=(*self.left_out, sentence))

    def matching(self, keys: Iterable[str]) -> list[str]:
        """The headers that have one of these keys."""
        wanted = set(keys)
        return [header for header in self.frame.columns if key(header) in wanted]

    def find(self, *keys: str) -> str | None:
        """The header with the first of these keys that any has."""
        for wanted in keys:
            found = self.matching([wanted])
            plain = [header for header in found if not re.search(r"[(\[]\D", header)] or found
            if len(plain) > 1:
                raise InputError(
                    Advice(
                        f"{self.name}: the columns {plain[0]!r} and {plain[1]!r} both read as "
                        f"{wanted!r}. Rename one, or choose the names.",
                        "name_column",
                    )
                )
            if plain:
                return plain[0]
        return None

    def column(self, wanted: str) -> str:
        """The header that a user means by `wanted`."""
        exact = [h for h in self.frame.columns if h.strip().casefold() == wanted.strip().casefold()]
        found = wanted if wanted in exact else exact[0] if exact else self.find(key(wanted))
        if found is None:
            raise InputError(f"{self.name} has no column {wanted!r}. {self.listing()}")
        return found

    def listing(self) -> str:
        """A sentence that lists the headers."""
        shown = ", ".join(repr(header[:40]) for header in self.frame.columns[:15])
        return f"Its columns are {shown}{', …' if self.frame.shape[1] > 15 else ''}."

    def cells(self, header: str) -> list[str]:
        """A column, less the spaces around each cell."""
        return self.frame[header].str.strip().tolist()

    def counts(self, header: str | None) -> np.ndarray:
        """A column of whole numbers. A blank cell, or no column, counts 1."""
        if header is None:
            return np.ones(len(self.frame), int)
        codes, texts = pd.factorize(self.frame[header])
        values = np.empty(len(texts), int)
        for code, text in enumerate(texts):
            try:
                values[code] = whole_count(text)
            except InputError as error:
                raise InputError(f"{self.place(int(np.argmax(codes == code)))}: {error}") from None
        self._check_marks_divide_thousands(header, texts)
        return values[codes]

    def _check_marks_divide_thousands(self, header: str, texts: Iterable[str]) -> None:
        """1.200 is no count of 1,200 if it was stored as a number, or if all end in .000."""
        cells = self.frame[header].str.strip()
        if header in self.originals.columns:
            values = self.originals.typed(self.frame[[header]])[header]
            for row in np.flatnonzero(cells.str.fullmatch(r"\d+\.\d{3}")):
                if not isinstance(value_of(values.iloc[row]), str):
                    fault = f"{self.place(int(row))}: the count is {cells.iloc[row]}."
                    raise InputError(f"{fault} Make it a whole number.")
        point = "," if self.separator == ";" else "."
        filled = [text.strip() for text in texts if text.strip()]
        if filled and all(re.fullmatch(rf"\d{{1,3}}\{point}000", text) for text in filled):
            raise InputError(
                f"{self.place(int(np.argmax(cells != '')))}: the count {filled[0]!r} may be "
                f"{filled[0][:-4]} or {filled[0][:-4]}000, and no other settles it. "
                "Write the counts with digits alone."
            )

    def without_footer(self) -> "Table":
        """Less the footnotes and the row of totals that reports put below their data."""
        end = len(self.frame)
        while end > max(len(self.frame) - 10, 1) and self._is_footer(end - 1):
            end -= 1
        if end == len(self.frame):
            return self
        text = next(cell for cell in self.frame.iloc[end] if cell.strip())
        note = f"{self.place(end)}: skipped the totals or notes from here on ({text[:40]!r})."
        body = replace(self, frame=self.frame[:end], lines=self.lines[:end])
        return body.noted(note).lacking(note)

    def _is_footer(self, row: int) -> bool:
        filled = [(k, cell) for k, cell in enumerate(self.frame.iloc[row]) if cell.strip()]
        if len(filled) == 1:
            apart = self.frame.shape[1] > 1 or self.lines[row] > self.lines[row - 1] + 1
            return bool(apart and filled[0][0] == 0 and _FOOTNOTE.match(filled[0][1]))
        # Total is also a company, so the figures must add up.
        return (
            row > 1
            and bool(filled and _TOTAL.fullmatch(filled[0][1]))
            and all(readings(cell) for _, cell in filled[1:])
            and any(_adds_up(self.frame.iloc[:row, k], cell) for k, cell in filled[1:])
        )


def distinct_headers(written: Sequence[str]) -> list[str]:
    """Headers as written, but a blank one is "column 3" and a repeated one "note (2)"."""
    headers: list[str] = []
    seen: Counter[str] = Counter()
    for number, text in enumerate(written, 1):
        header = text = text if text.strip() else f"column {number}"
        while header in headers or (header != written[number - 1] and header in written):
            seen[text] += 1
            header = f"{text} ({seen[text] + 1})"
        headers.append(header)
    return headers


def check_size(name: str, rows: int, columns: int, more: str = "") -> None:
    """Refuse a table that is past a limit."""
    cure = "Drop the columns that you do not need."
    limits.enforce(rows, limits.ROWS, f"rows{more}", "Split the table.", name)
    limits.enforce(columns, limits.COLUMNS, "columns", cure, name)
    limits.enforce(rows * columns, limits.CELLS, f"cells{more}", cure, name)


def _adds_up(column: pd.Series, total: str) -> bool:
    cells = [(readings(text), times) for text, times in column.value_counts().items()]
    return any(
        isclose(value, sum(cell.get(point, 0) * times for cell, times in cells), abs_tol=0.01)
        for point, value in readings(total).items()
    )
