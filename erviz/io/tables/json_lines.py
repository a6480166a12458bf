"""JSON Lines, or a JSON list: an object for each row, whose keys are the headers."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from erviz.data import InputError, Progress, limits
from erviz.io.tables.arrow_columns import json_text
from erviz.io.tables.frames import frame_table
from erviz.io.tables.table import Table, check_size

_LINES_AT_ONCE = 20_000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def read_json_lines(name: str, text: str, progress: Progress) -> Table:
    """The table. Arrow's reader would refuse a key of mixed types, and rewrite dates in text."""
    is_list = text.lstrip().startswith("[")
    columns: dict[str, list[Any]] = {}
    lines: list[int] = []
    for number, row in _items(name, text) if is_list else _lines(name, text, progress):
        for key, value in row.items():
            cells = columns.setdefault(key, [])
            cells += [None] * (len(lines) - len(cells))
            cells.append(json_text(value) if isinstance(value, list | dict) else value)
        lines.append(number)
        if len(lines) * len(columns) > limits.CELLS or len(columns) > limits.COLUMNS:
            check_size(name, len(lines), len(columns), " or more")
    frame = pd.DataFrame({key: pd.Series(cells, dtype=object) for key, cells in columns.items()})
    frame = frame.reindex(range(len(lines)))
    table = replace(frame_table(frame, name), lines=np.array(lines))
    return table if is_list else replace(table, unit="line")


def _lines(name: str, text: str, progress: Progress) -> Iterator[tuple[int, dict[str, Any]]]:
    n_lines = text.count("\n") + 1
    limits.enforce(n_lines - 1, limits.LINES, "lines", "Split the file.", name)
    check_size(name, text.count("\n{") + 1, 1)
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if number % _LINES_AT_ONCE == 0:
            progress(min(number / n_lines, 1), "Reading the table")
        if line.strip():
            yield number, _object(line, f"{name}, line {number}")


def _items(name: str, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    cure = "Save the table as JSON Lines or CSV."
    limits.enforce(len(text), limits.JSON_BYTES, "characters", cure, name)
    limits.enforce(
        text.count("{") + text.count("["), limits.JSON_CONTAINERS, "lists and objects", cure, name
    )
    try:
        rows = json.loads(text)
        if all(isinstance(row, dict) and _is_text(row) for row in rows):
            return enumerate(rows, 1)
    except (ValueError, RecursionError):
        pass
    raise InputError(f"{name} is not a whole JSON list with an object for each row. {cure}")


def _is_text(keys: Iterable[str]) -> bool:
    """JSON can escape half of a character."""
    return not _HALF_CHARACTER.search("".join(keys))


def _object(line: str, place: str) -> dict[str, Any]:
    if len(line) > limits.LINE_CHARACTERS:
        cure = "Put each row on its own line."
        limits.enforce(len(line), limits.LINE_CHARACTERS, "characters in a line", cure, place)
    try:
        found = json.loads(line.strip().lstrip("\ufeff").removesuffix(","))
        if isinstance(found, dict) and _is_text(found):
            return found
    except (ValueError, RecursionError):
        pass
    raise InputError(
        f"{place} is not a JSON object ({line.strip()[:40]!r}). "
        'Put each row on a line of its own, as in {"name": "Ann Lee"}.'
    )
