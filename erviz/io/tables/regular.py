"""The body of a text table at Arrow's speed, when nothing in it needs tidying."""

import codecs
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from erviz.data import Progress, limits
from erviz.data.texts import one_cell
from erviz.io.tables.delimited import SEPARATORS, WHOLE_LINE, TextTable
from erviz.io.tables.tidying import check_size

_BYTES_AT_ONCE = 1 << 22
_WORD = r"[\pL\pN]"  # a row with no letter or digit may be empty, or a rule


def regular_columns(
    text: TextTable, first_line: int, header: list[str], progress: Progress
) -> list[pa.ChunkedArray] | None:
    """The cells from `first_line` on, if each line is a well-quoted row as wide as the header.

    Otherwise None, and `TextTable.records` must read the lines one by one, to mend or name a fault.
    """
    if text.padded or text.separator not in SEPARATORS.values():
        return None
    start, parts, n_rows = _start_of_line(text, first_line), [], 0
    for begin, end in _blocks(text.utf8, start):
        progress(begin / len(text.utf8), "Reading the table")
        part = _regular_rows(text, begin, end, header)
        if part is None:
            return None
        parts.append(part)
        n_rows += len(part)
        check_size(text.name, n_rows, len(header), " or more")
    return pa.concat_tables(parts).columns if parts else None


def fewest_rows(text: TextTable, first_line: int, header: list[str]) -> int:
    """How many rows there surely are, however untidy. The count stops once past the limit."""
    body = pa.py_buffer(text.utf8).slice(_start_of_line(text, first_line))
    mark, n_rows = text.separator.replace(WHOLE_LINE, "\x1f"), 0
    if text.padded and b'"' in text.utf8:  # Arrow knows no quotation mark after a space
        return 0
    with suppress(pa.ArrowException, ValueError):
        for batch in csv.open_csv(
            pa.BufferReader(body),
            csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
            csv.ParseOptions(
                delimiter=mark, newlines_in_values=True, invalid_row_handler=lambda _: "skip"
            ),
            csv.ConvertOptions(include_columns=["f0"], column_types={"f0": pa.string()}),
        ):
            worded = batch[0].filter(pc.match_substring_regex(batch[0], _WORD))
            bare = pc.utf8_trim(worded, '\ufeff" ')
            n_rows += pc.not_equal(bare, header[0].strip('" ')).true_count
            if n_rows > limits.ROWS:
                break
    return n_rows


def _start_of_line(text: TextTable, number: int) -> int:
    return sum(len(line.encode()) for _, line in zip(range(number - 1), text.lines(), strict=False))


def _blocks(data: bytes, begin: int) -> Iterator[tuple[int, int]]:
    """Stretches of whole lines."""
    while begin < len(data):
        end = data.find(b"\n", begin + _BYTES_AT_ONCE) + 1 or len(data)
        yield begin, end
        begin = end


def _regular_rows(text: TextTable, begin: int, end: int, header: list[str]) -> pa.Table | None:
    data, block = text.utf8, pa.py_buffer(text.utf8).slice(begin, end - begin)
    if data.find(b"\xef", begin, end) >= 0 and data.find(codecs.BOM_UTF8, begin, end) >= 0:
        return None
    if not _has_plain_lines(np.frombuffer(block, np.uint8)):
        return None
    if data.find(b'"', begin, end) >= 0 and not _is_well_quoted(block, text.separator):
        return None
    names = [str(k) for k in range(len(header))]
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=block.size + 1),
            csv.ParseOptions(delimiter=text.separator, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    wordless, repeats = table, table
    for k, name in enumerate(header):
        wordless = wordless.filter(pc.invert(pc.match_substring_regex(wordless[k], _WORD)))
        repeats = repeats.filter(pc.equal(repeats[k], name))
        if not (len(wordless) or len(repeats)):
            return table
    return None


def _has_plain_lines(block: np.ndarray) -> bool:
    """Whether every line is within the limit, and none ends in a bare carriage return."""
    ends = np.flatnonzero(block == ord("\n"))
    paired = np.count_nonzero(block[ends[ends > 0] - 1] == ord("\r"))
    longest = np.diff(ends, prepend=-1, append=len(block) - 1).max()
    return bool(
        paired == np.count_nonzero(block == ord("\r")) and longest <= limits.LINE_CHARACTERS
    )


def _is_well_quoted(block: pa.Buffer, separator: str) -> bool:
    """Arrow would silently drop the marks of `"Dee" Smith`, and close a cell that was left open."""
    mark = f"\\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{mark}\r\n][^{mark}\r\n]*|)'
    pattern = rf"\A{cell}(?:(?:{mark}|\r?\n){cell})*\z"
    return pc.match_substring_regex(one_cell(block), pattern)[0].as_py()
