"""Which cells of a table of text came as numbers or dates, so that they can go back as such.

The record is one JSON string in the frame's `attrs`, which pandas carries through most operations.
It goes by header and text, not by row, so rows may be sorted, repeated or dropped. pandas loses it
when frames are joined and does not follow a renamed column, so use the functions here.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

ATTRIBUTE = "erviz.cell_types"


class CellType(NamedTuple):
    """What a cell was before it became text."""

    kind: str = "text"  # or number, decimal, boolean, date, datetime, time, duration
    number_format: str = ""  # in a workbook
    storage: str = ""  # the Arrow type, in a Parquet file or a DataFrame


TEXT = CellType()


class ColumnTypes(NamedTuple):
    """The type of each cell of a column."""

    types: tuple[CellType, ...]
    codes: np.ndarray  # (n_rows,), into `types`

    @classmethod
    def uniform(cls, cell_type: CellType, n_rows: int) -> "ColumnTypes":
        """A column all of one type."""
        return cls((cell_type,), np.zeros(n_rows, np.int32))

    @classmethod
    def of(cls, cells: Sequence[CellType]) -> "ColumnTypes":
        """From one type a cell."""
        known: dict[CellType, int] = {}
        codes = np.array([known.setdefault(cell, len(known)) for cell in cells], np.int32)
        return cls(tuple(known), codes)


def cell_types(frame: pd.DataFrame) -> dict[str, ColumnTypes]:
    """The types of the columns that were more than text. A damaged record gives none."""
    try:
        record = json.loads(frame.attrs.get(ATTRIBUTE, "{}"))
        return {
            header: _decoded(entry, frame[header])
            for header, entry in record.items()
            if header in frame.columns and pd.api.types.is_string_dtype(frame[header])
        }
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        return {}


def with_cell_types(frame: pd.DataFrame, types: Mapping[str, ColumnTypes]) -> pd.DataFrame:
    """The frame, remembering these types and no others."""
    record = {
        header: _encoded(column, frame[header])
        for header, column in types.items()
        if len(frame) and set(column.types) != {TEXT}
    }
    frame = frame.copy(deep=False)
    frame.attrs = {ATTRIBUTE: json.dumps(record)} if record else {}
    return frame


def typed_like(frame: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """A frame whose cells were picked from the same columns of `source`, with their types."""
    frame = frame.copy(deep=False)
    frame.attrs = {key: value for key, value in source.attrs.items() if key == ATTRIBUTE}
    return frame


def renamed(frame: pd.DataFrame, headers: Mapping[str, str]) -> pd.DataFrame:
    """The frame with some or all of its headers replaced."""
    types = {headers.get(header, header): column for header, column in cell_types(frame).items()}
    return with_cell_types(frame.rename(columns=dict(headers)), types)


def taken(frame: pd.DataFrame, rows: ArrayLike, prefix: str = "") -> pd.DataFrame:
    """The rows at these positions, indexed from 0, with `prefix` before every header.

    Position -1 gives a blank row.

    Examples
    --------
    >>> taken(pd.DataFrame({"id": ["a", "b"]}), [1, -1], "left_").to_dict("list")
    {'left_id': ['b', '']}
    """
    at = np.asarray(rows, np.int64)
    part = frame.reset_index(drop=True).reindex(at, fill_value="").reset_index(drop=True)
    types = {
        prefix + header: ColumnTypes(column.types, column.codes[at])
        for header, column in cell_types(frame).items()
    }
    return with_cell_types(part.add_prefix(prefix), types)


def beside(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Frames with one index and distinct headers, from left to right."""
    types = {header: column for frame in frames for header, column in cell_types(frame).items()}
    return with_cell_types(pd.concat(frames, axis=1), types)


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Frames of text from top to bottom, indexed from 0. A column that one lacks is blank there."""
    each = [cell_types(frame) for frame in frames]
    types = {}
    for header in dict.fromkeys(header for found in each for header in found):
        known: dict[CellType, int] = {}
        usual = next(found[header].types[0] for found in each if header in found)
        codes = []
        for frame, found in zip(frames, each, strict=True):
            plain = ColumnTypes.uniform(TEXT if header in frame.columns else usual, len(frame))
            column = found.get(header, plain)
            renumbered = np.array([known.setdefault(one, len(known)) for one in column.types])
            codes.append(renumbered[column.codes])
        types[header] = ColumnTypes(tuple(known), np.concatenate(codes))
    return with_cell_types(pd.concat(frames, ignore_index=True).fillna(""), types)


def _encoded(column: ColumnTypes, cells: pd.Series) -> dict[str, Any]:
    """The usual type, and for each text that ever has another, its type at each occurrence."""
    usual = int(np.bincount(column.codes).argmax())
    unusual = column.codes != usual
    others = {}
    if unusual.any():
        keys = _keys(cells)
        for key, rows in _rows_by_key(keys, keys[unusual]).items():
            codes = column.codes[rows].tolist()
            others[str(key)] = codes[:1] if len(set(codes)) == 1 else codes
    return {"types": column.types, "usual": usual, "others": others}


def _decoded(entry: dict[str, Any], cells: pd.Series) -> ColumnTypes:
    types = tuple(CellType(*map(str, fields)) for fields in entry["types"])
    codes = np.full(len(cells), entry["usual"], np.int32)
    if others := {int(key): listed for key, listed in entry["others"].items()}:
        types += (TEXT,) * (TEXT not in types)
        for key, rows in _rows_by_key(_keys(cells), np.array(list(others), np.uint64)).items():
            listed = others[key]
            if len(listed) in (1, len(rows)):
                codes[rows] = listed
            else:  # which occurrence is which is lost, so a 7 that was ever text is text
                codes[rows] = types.index(TEXT) if types.index(TEXT) in listed else listed[0]
    if ((codes < 0) | (codes >= len(types))).any():
        raise IndexError
    return ColumnTypes(types, codes)


def _keys(cells: pd.Series) -> np.ndarray:
    """Hashes, so that a column's text does not outlive the column in a frame's attributes."""
    return pd.util.hash_pandas_object(cells, index=False).to_numpy()


def _rows_by_key(keys: np.ndarray, wanted: np.ndarray) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    rows = np.flatnonzero(np.isin(keys, wanted))
    for key, row in zip(keys[rows].tolist(), rows.tolist(), strict=True):
        found.setdefault(key, []).append(row)
    return found
