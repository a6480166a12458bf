"""What a table of text was before it became text, so that a result can give it back as it came."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd


class Original(NamedTuple):
    """A column in its own type, such as an Arrow column, beside the text that it was read as."""

    texts: pd.Series
    values: pd.Series


@dataclass(frozen=True, eq=False)
class Originals:
    """The columns that were more than text, by header, and a DataFrame's index.

    A value is found by its text, so a table's rows may be picked, repeated or sorted freely.
    """

    columns: Mapping[str, Original] = field(default_factory=dict)
    index: pd.Index | None = None
    index_headers: tuple[str, ...] = ()  # the columns of text that the index's levels became
    parts: tuple["Originals", ...] = ()  # of a stack, each table's own

    def typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Cells that were taken from the table, in their own types again."""
        frame = frame.copy(deep=False)
        for header in self.columns.keys() & set(frame.columns):
            frame[header] = _values(frame[header], self.columns[header]).set_axis(frame.index)
        return frame

    def restored(self, frame: pd.DataFrame) -> pd.DataFrame:
        """All the table's rows, in order, with their types and their index."""
        frame = self.typed(frame)
        if self.index is None or len(self.index) != len(frame):
            return frame
        return frame.drop(columns=list(self.index_headers), errors="ignore").set_axis(self.index)

    def renamed(self, headers: Mapping[str, str]) -> "Originals":
        """For a table whose columns have other headers. Those not listed are dropped."""
        return Originals({new: self.columns[h] for h, new in headers.items() if h in self.columns})

    @classmethod
    def stacked(cls, tables: Sequence[tuple[pd.DataFrame, "Originals"]]) -> "Originals":
        """For these tables of text, one above the other."""
        columns = {}
        for header in {header for _, own in tables for header in own.columns}:
            having = [(frame[[header]], own) for frame, own in tables if header in frame.columns]
            values = [own.typed(texts)[header] for texts, own in having]
            if any(part.dtype != values[0].dtype for part in values):
                values = [part.astype(object) for part in values]  # or pandas would round them
            texts = pd.concat([texts[header] for texts, _ in having], ignore_index=True)
            columns[header] = Original(texts, pd.concat(values, ignore_index=True))
        return cls(columns, parts=tuple(own for _, own in tables))


def _values(cells: pd.Series, original: Original) -> pd.Series:
    texts, values = original
    if cells.array.equals(texts[: len(cells)].array):
        return values[: len(cells)]
    if values.dtype == object:  # a 7 that was ever text stays text
        order = np.argsort([type(value) is not str for value in values], kind="stable")
        texts, values = texts.iloc[order], values.iloc[order]
    is_first = ~texts.duplicated().to_numpy()
    at, values = pd.Index(texts[is_first]).get_indexer(cells), values[is_first]
    if values.dtype == object or (cells[at < 0] != "").any():
        found = values.to_numpy(object)[at]
        return pd.Series(np.where(at < 0, cells.to_numpy(object), found), dtype=object)
    if (at < 0).any() and values.dtype.kind in "iub":
        values = values.convert_dtypes()  # numpy's whole numbers cannot be blank
    return pd.Series(values.array.take(at, allow_fill=True))
