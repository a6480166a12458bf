"""JSON Lines: one object a line, whose keys are the headers."""

import io
import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from erviz.data import InputError, Progress, limits
from erviz.io.tables.arrow_columns import json_text
from erviz.io.tables.frames import frame_table
from erviz.io.tables.table import Table, check_size

_LINES_AT_ONCE = 20_000


def read_json_lines(name: str, text: str, progress: Progress) -> Table:
    """The table. Arrow's reader would refuse a key of mixed types, and rewrite dates in text."""
    n_lines = text.count("\n") + 1
    limits.enforce(n_lines - 1, limits.LINES, "lines", "Split the file.", name)
    check_size(name, text.count("\n{") + 1, 1)
    columns: dict[str, list[Any]] = {}
    lines: list[int] = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if number % _LINES_AT_ONCE == 0:
            progress(min(number / n_lines, 1), "Reading the table")
        if line.strip():
            for key, value in _object(line, f"{name}, line {number}").items():
                cells = columns.setdefault(key, [])
                cells += [None] * (len(lines) - len(cells))
                cells.append(json_text(value) if isinstance(value, list | dict) else value)
            lines.append(number)
            if len(lines) * len(columns) > limits.CELLS or len(columns) > limits.COLUMNS:
                check_size(name, len(lines), len(columns), " or more")
    frame = pd.DataFrame({key: pd.Series(cells, dtype=object) for key, cells in columns.items()})
    return replace(frame_table(frame, name), lines=np.array(lines), unit="line")


def _object(line: str, place: str) -> dict[str, Any]:
    if len(line) > limits.LINE_CHARACTERS:
        cure = "Put each row on its own line."
        limits.enforce(len(line), limits.LINE_CHARACTERS, "characters in a line", cure, place)
    try:
        found = json.loads(line.strip().lstrip("\ufeff").removesuffix(","))
        if isinstance(found, dict):
            "".join(found).encode()  # JSON can escape half of a character
            return found
    except (ValueError, RecursionError):
        pass
    raise InputError(
        f"{place} is not a JSON object ({line.strip()[:40]!r}). "
        'Put each row on a line of its own, as in {"name": "Ann Lee"}.'
    )
