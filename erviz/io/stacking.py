"""Several tables as one, each row saying which file it came from."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from erviz.data import limits
from erviz.data.originals import Originals
from erviz.data.result_table import result_prefix
from erviz.io.tables.headers import key
from erviz.io.tables.table import Table, distinct_headers


def stack(
    tables: Sequence[Table], renamed: Sequence[Mapping[str, str]] | None = None
) -> tuple[Table, str | None, tuple[str, ...]]:
    """The stacked table, the header of its column of files, and the files' names in order.

    Headers that differ only in case or spacing are one column, unless `renamed` gives each
    table's headers in the stack. One table stays as it is.
    """
    if len(tables) == 1:
        return tables[0], None, ()
    renamed = renamed or _by_key(tables)
    names = distinct_headers([table.name for table in tables])
    place = " and ".join(names) if len(names) == 2 else f"{names[0]} and {len(names) - 1} more"
    rows = [len(table.frame) for table in tables]
    headers = list(dict.fromkeys(header for own in renamed for header in own.values()))
    limits.enforce(sum(rows), limits.ROWS, "rows", "Give fewer files.", place)
    limits.enforce(sum(rows) * len(headers), limits.CELLS, "cells", "Give fewer files.", place)
    parts = [
        (table.frame.rename(columns=own), table.originals.renamed(own))
        for table, own in zip(tables, renamed, strict=True)
    ]
    frame = pd.concat([frame for frame, _ in parts], ignore_index=True).fillna("")
    file = result_prefix(headers, ["file"]) + "file"
    frame[file] = pd.array(np.repeat(np.array(names, object), rows), dtype="str")
    notes = tuple(note for table in tables for note in table.notes)
    lines, originals = np.arange(1, len(frame) + 1), Originals.stacked(parts)
    return Table(place, frame, lines, "row", notes=notes, originals=originals), file, tuple(names)


def _by_key(tables: Sequence[Table]) -> list[dict[str, str]]:
    first: dict[str, str] = {}
    renamed = []
    for table in tables:
        own: dict[str, str] = {}
        for header in table.frame.columns:
            shared = first.setdefault(key(header), header)
            is_free = shared not in own.values() and shared not in table.frame.columns
            own[header] = shared if is_free else header
        renamed.append(own)
    return renamed
