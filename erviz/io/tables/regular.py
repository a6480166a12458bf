"""The body of a text table at Arrow's speed, when nothing in it needs tidying."""

import codecs

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from erviz.data import limits
from erviz.io.tables.delimited import SEPARATORS, TextTable


def regular_columns(
    text: TextTable, first_line: int, header: list[str]
) -> list[pa.ChunkedArray] | None:
    """The cells from `first_line` on, if each line is a well-quoted row as wide as the header.

    Otherwise None, and `TextTable.records` must read the lines one by one, to mend or name a fault.
    """
    body = _body(text, first_line, len(header))
    if body is None or not _is_well_quoted(body, text.separator):
        return None
    names = [str(k) for k in range(len(header))]
    try:
        table = csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter=text.separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    # Rows with no letter or digit may be empty, or a rule.
    wordless, repeats = table, table
    for k, name in enumerate(header):
        wordless = wordless.filter(pc.invert(pc.match_substring_regex(wordless[k], r"[\pL\pN]")))
        repeats = repeats.filter(pc.equal(repeats[k], name))
        if not (len(wordless) or len(repeats)):
            return table.columns
    return None


def _body(text: TextTable, first_line: int, width: int) -> pa.Buffer | None:
    data = text.utf8
    if text.padded or text.separator not in SEPARATORS.values() or codecs.BOM_UTF8 in data:
        return None
    if data.count(b"\r") != data.count(b"\r\n"):
        return None
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
    starts = np.concatenate([[0], ends[ends < len(data)]])
    n_rows, longest = len(starts) - first_line + 1, np.diff(starts, append=len(data)).max()
    within_limits = n_rows <= limits.ROWS and n_rows * width <= limits.CELLS
    if n_rows < 1 or not within_limits or longest > limits.LINE_CHARACTERS:
        return None
    return pa.py_buffer(data).slice(int(starts[first_line - 1]))


def _is_well_quoted(body: pa.Buffer, separator: str) -> bool:
    """Arrow would silently drop the marks of `"Dee" Smith`, and close a cell that was left open."""
    mark = f"\\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{mark}\r\n][^{mark}\r\n]*|)'
    offsets = pa.py_buffer(np.array([0, body.size], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, body])
    return pc.match_substring_regex(whole, rf"\A{cell}(?:(?:{mark}|\r?\n){cell})*\z")[0].as_py()
