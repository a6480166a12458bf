"""Delimited text as a grid of cells, by Arrow's parser."""

import codecs
import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from erviz.data import InputError, limits
from erviz.io.tables.grid import Grid
from erviz.io.tables.table import check_size

WHOLE_LINE = "\0"  # a separator that no text holds
_STAND_INS = bytes([*range(1, 9), *range(14, 32)])  # Arrow's separator must be ASCII, and not zero
_BYTES_AT_ONCE = 1 << 24
_QUOTED = rb'"(?:[^"]++|"")*+"'


@dataclass(frozen=True)
class Splitter:
    """How a file's lines divide into cells."""

    name: str
    separator: str
    padded: bool = False  # a space follows each separator

    def grid(self, utf8: bytes, width: int = 1, is_sample: bool = False) -> Grid:
        """The rows that have something in them. Those of this `width` are read fastest.

        A sample may end in the middle of a quoted cell.
        """
        mark = self.separator.encode()
        if not b"\0" < mark < b"\x80":
            mark = bytes([next((code for code in _STAND_INS if code not in utf8), 1)])
            utf8 = utf8.replace(self.separator.encode(), mark)
        utf8 = self._well_quoted(utf8, re.escape(mark), is_sample)
        cells, widths = self._ragged(utf8, mark.decode(), width)
        lines = np.arange(1, len(widths) + 1)
        if b'"' in utf8 and count_lines(utf8) + (utf8[-1] not in b"\r\n") > len(widths):
            breaks = sum(_line_breaks(column) for column in cells.columns)
            lines += np.cumsum(breaks) - breaks
        columns = [column.fill_null("") for column in cells.columns]
        if mark.decode() != self.separator and self.separator != WHOLE_LINE:
            columns = [pc.replace_substring(c, mark.decode(), self.separator) for c in columns]
        grid = Grid(pa.table(columns, cells.column_names), widths, lines)
        kept = ~grid.blank()
        if self.separator == WHOLE_LINE and not kept.all() and b'"' in utf8:
            # Programs write the blank cell of a table of one column as "".
            kept |= np.array([line[:1] == b'"' for line in utf8.splitlines()])[lines - 1]
        return grid.where(kept)

    def _ragged(self, utf8: bytes, mark: str, width: int) -> tuple[pa.Table, np.ndarray]:
        """Arrow reads rows of one width, so the others are set aside and read a width at a time."""
        n_lines = count_lines(utf8)
        aside: dict[int, dict[int, str]] = defaultdict(dict)
        self._check_width(n_lines, width)
        parts = [self._rows(utf8, mark, width, aside)]
        widths = np.full(len(parts[0]) + sum(map(len, aside.values())), width, np.int32)
        if not aside:
            return parts[0], widths
        self._check_width(len(widths), max(aside))
        for other, rows in aside.items():
            parts.append(self._rows("\n".join(rows.values()).encode(), mark, other, {}))
            widths[list(rows)] = other
        places = np.concatenate([np.flatnonzero(widths == w) for w in (width, *aside)])
        return pa.concat_tables(parts, promote_options="default").take(np.argsort(places)), widths

    def _rows(
        self, utf8: bytes, mark: str, width: int, aside: dict[int, dict[int, str]]
    ) -> pa.Table:
        def set_aside(row: csv.InvalidRow) -> str:
            aside[row.actual_columns][row.number - 1] = row.text
            return "skip"

        names = list(map(str, range(width)))
        try:
            return csv.read_csv(
                pa.BufferReader(utf8 or b"\n"),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=_BYTES_AT_ONCE),
                csv.ParseOptions(
                    delimiter=mark,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=set_aside,
                ),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.large_string()),
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            raise InputError(
                f"{self.name} has a row of more than {_BYTES_AT_ONCE:,} bytes. "
                'Look for a stray quotation mark (").'
            ) from None

    def _check_width(self, n_lines: int, width: int) -> None:
        check_size(self.name, 1, width)
        what, cure = "cells, counting empty lines,", "Drop the columns that you do not need."
        limits.enforce(n_lines * width, limits.TEXT_CELLS, what, cure, self.name)

    def _well_quoted(self, utf8: bytes, mark: bytes, is_sample: bool) -> bytes:
        """Arrow would drop the marks of `"Dee" Smith`, and close a cell that was left open."""
        starts, ends = rb"(?<![^%b\r\n])" % mark, rb"(?![^%b\r\n])" % mark
        # Files that were joined end to end have a byte-order mark each.
        if self.padded or (b"\xef" in utf8 and codecs.BOM_UTF8 in utf8):  # one byte is found faster
            lead = rb"(?<![^\r\n])(?:%b)+" % codecs.BOM_UTF8 + (rb" *|%b +" % starts) * self.padded
            utf8 = re.sub(rb"(?:%b|%b)(%b)|%b" % (lead, starts, _QUOTED, lead), rb"\1", utf8)
        if b'"' not in utf8:
            return utf8
        sound = re.compile(rb'(?:[^"]++|%b%b%b|(?<=[^%b\r\n])")*+' % (starts, _QUOTED, ends, mark))
        closed = re.compile(rb'"(?:[^"\r\n]++|"")*+"')
        loose = re.compile(rb'"((?:[^"\\\r\n]|""|\\.)*+)" *%b|[^%b\r\n]*' % (ends, mark))
        pieces, done = [], 0
        while (fault := _end(sound, utf8, done)) < len(utf8):
            pieces.append(utf8[done:fault])
            if not closed.match(utf8, fault):
                before = b"".join(pieces)
                if is_sample:
                    return before[: max(before.rfind(b"\n"), before.rfind(b"\r")) + 1]
                raise InputError(
                    f'{self.name}, line {count_lines(before) + 1}: a quotation mark (") opens a '
                    "cell and none closes it. Close the cell, or remove the mark."
                )
            cell = loose.match(utf8, fault)
            assert cell is not None
            if cell[1] is not None:
                text = re.sub(rb'["\\]"', b'"', cell[1])
            else:
                text = cell[0][1:-1] if cell[0].endswith(b'"') else cell[0]
            pieces.append(b'"%b"' % text.replace(b'"', b'""'))
            done = cell.end()
        return b"".join([*pieces, utf8[done:]]) if pieces else utf8


def count_lines(utf8: bytes) -> int:
    """How many lines end in these bytes, in any of the three ways."""
    returns = utf8.count(b"\r") - utf8.count(b"\r\n") if b"\r" in utf8 else 0
    return utf8.count(b"\n") + returns


def _end(pattern: re.Pattern[bytes], utf8: bytes, start: int) -> int:
    found = pattern.match(utf8, start)
    return found.end() if found else start


def _line_breaks(cells: pa.ChunkedArray) -> np.ndarray:
    return pc.count_substring_regex(cells, r"\r\n?|\n").fill_null(0).to_numpy()
