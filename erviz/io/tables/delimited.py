"""A text file's table: CSV, TSV, or one name a line."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from erviz.data import InputError, Progress, limits
from erviz.data.numbers import readings
from erviz.io.tables import headers
from erviz.io.tables.headers import Record
from erviz.io.tables.splitting import WHOLE_LINE, Splitter, count_lines
from erviz.io.tables.table import Table, check_size
from erviz.io.tables.tidying import SAMPLE_ROWS, Tidier

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_NAMED = {**SEPARATORS, "\\t": "\t", "space": " ", "none": WHOLE_LINE}
_HINT = re.compile(r'"?sep=(.)"?[\t;, ]*(?![^\r\n])', re.IGNORECASE)
_FENCED = re.compile(r"\s*(```\w*)[ \t]*[\r\n]")
_COMMENTS = re.compile(r"(?:\s*+(?<![^\r\n])(?:# [^,;\t|\r\n]*:|##)[^\r\n]*+)++")
_OPENING = re.compile(rb"(?:\s*+[^\r\n]++){0,%d}+" % (2 * SAMPLE_ROWS))
_SAMPLE_BYTES = 300_000


def read_delimited(
    name: str,
    text: str,
    separator: str | None,
    header_line: int | None,
    expected: Collection[str],
    progress: Progress,
) -> Table:
    """The table in a file's text."""
    progress(0, "Reading the table")
    _check_line_lengths(name, text)
    text, hinted, skipped = _unwrapped(name, text)
    utf8 = text.encode()
    del text
    cure = f"A table may have {limits.ROWS:,} rows. Split the file."
    limits.enforce(count_lines(utf8), limits.LINES, "lines", cure, name)
    separator = separator or ("none" if header_line == 0 else hinted)
    splitter, sample = _likeliest(name, utf8, separator, expected)
    [(width, _)] = Counter([len(cells) for _, cells in sample] or [1]).most_common(1)
    progress(0.2, "Reading the table")
    table = Tidier(name, "line", splitter.grid(utf8, width), header_line, expected).table()
    for note in skipped:
        table = table.noted(note).lacking(note)
    return replace(table, separator=splitter.separator.replace(WHOLE_LINE, ""))


def _check_line_lengths(name: str, text: str) -> None:
    start, most = 0, limits.LINE_CHARACTERS
    while len(text) - start > most:
        end = max(text.rfind(mark, start, start + most) for mark in "\r\n")
        if end < 0:
            place = f"{name}, line {count_lines(text[:start].encode()) + 1}"
            cure = "Put each row on its own line."
            limits.enforce(most + 1, most, "characters or more in a line", cure, place)
        start = end + 1


def _unwrapped(name: str, text: str) -> tuple[str, str | None, list[str]]:
    """The text less what surrounds its table, any separator that it names, and notes of the rest.

    Lines are emptied and not removed, so that the others keep their numbers.
    """
    text, notes = text.removesuffix("\x1a"), []  # an old mark of a file's end
    if (fence := _FENCED.match(text)) and text.rstrip().endswith(("\n```", "\r```")):
        text = text[: fence.start(1)] + text.rstrip()[fence.end(1) : -3]
        notes.append(f"{name}: skipped the lines of ``` around the table.")
    if hint := _HINT.match(text):
        text = text[hint.end() :]
    if comments := _COMMENTS.match(text):
        first = comments[0].strip().splitlines()[0]
        notes.append(f"{name}: skipped the comments above the table ({first[:40]!r}).")
        text = re.sub(r"[^\r\n]+", " ", comments[0]) + text[comments.end() :]
    return text, hint[1] if hint else None, notes


def _likeliest(
    name: str, utf8: bytes, separator: str | None, expected: Collection[str]
) -> tuple[Splitter, list[Record]]:
    """The way of splitting that suits the first rows best, and those rows."""
    found = _OPENING.match(utf8)
    opening = found[0] if found else b""
    if len(opening) > _SAMPLE_BYTES:
        opening = opening[: opening.find(b"\n", _SAMPLE_BYTES) + 1 or None]

    def sample(splitter: Splitter) -> list[Record]:
        try:
            return splitter.grid(opening, is_sample=True).records(SAMPLE_ROWS)
        except InputError:  # under the wrong separator, one long cell may be too many
            return []

    def tried(mark: str) -> tuple[Splitter, list[Record]]:
        check_size(name, 1, re.split(rb"[\r\n]", opening, maxsplit=1)[0].count(mark.encode()) + 1)
        rows = sample(splitter := Splitter(name, mark))
        rest = rows[headers.find_header(rows, expected).row][1][1:] if rows else []
        if any(rest) and all(cell[:1] in ("", " ") for cell in rest):
            rows = sample(splitter := replace(splitter, padded=True))
        return splitter, rows

    present = [mark for mark in SEPARATORS.values() if mark.encode() in opening]
    marks = [WHOLE_LINE, *present] if separator is None else [_mark(separator)]
    return max(map(tried, marks), key=lambda option: _fit(option[0], option[1], expected))


def _mark(separator: str) -> str:
    mark = _NAMED.get(separator.lower(), separator)
    if len(mark) != 1 or not (mark.isprintable() or mark < " ") or mark in '"\r\n':
        raise InputError(
            f"Cannot separate cells by {separator!r}. "
            f"Give one character, or one of {', '.join(SEPARATORS)} and none."
        )
    return mark


def _fit(splitter: Splitter, rows: list[Record], expected: Collection[str]) -> tuple[int, float]:
    """How well a separator suits: first by the headers it shows, then by how even the rows are."""
    if not rows:
        return -1, 0
    header = headers.find_header(rows, expected)
    if splitter.separator == WHOLE_LINE:
        return header.strength, 0.75
    body = [cells for _, cells in rows[header.row :]]
    if len(body[0]) == 1:
        return -1, 0
    # Exports may end each row, though not the header, with a separator.
    widths = [len(row if any(row[len(body[0]) :]) else row[: len(body[0])]) for row in body]
    [(width, times)] = Counter(widths).most_common(1)
    if width == 1:
        return header.strength, 0
    if not header.strength and splitter.separator == ",":
        spaced = sum(all(cell[:1] == " " for cell in cells[1:]) for cells in body)
        numeric = sum(any(map(readings, cells)) for cells in body)
        if (splitter.padded or 2 * spaced > len(body)) and 2 * numeric < len(body):
            return 0, 0  # a list of "Smith, John"
    return header.strength, times / len(body)
