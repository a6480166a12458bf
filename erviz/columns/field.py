"""One term of the posterior: a column, a part of one, or several that make one value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from erviz.columns.kinds.kind import Kind
from erviz.columns.placeholders import saying_something
from erviz.data.texts import arrow_text, ranked

Reader = Callable[[list[str]], Sequence[str]]
Value = TypeVar("Value")


class NewCells(dict[str, np.ndarray]):
    """The cells of rows that came after the table was read, under the table's headers."""

    def __init__(self, cells: Mapping[str, np.ndarray]) -> None:
        super().__init__(cells)
        self._made: dict[object, Any] = {}

    def once(self, make: Callable[["NewCells"], Value]) -> Value:
        """What several fields are made from, such as the parts of a name."""
        if make not in self._made:
            self._made[make] = make(self)
        return self._made[make]


@dataclass(frozen=True, eq=False)
class Field:
    """The values that a kind read from the user's cells."""

    name: str  # for display, and distinct within a table
    headers: tuple[str, ...]
    kind: Kind
    values: np.ndarray  # distinct, the commonest first
    codes: np.ndarray  # (n_rows,) a place in `values`, or −1 for a blank
    new: float  # the chance that a cell is no copy, before the file has been read
    # If it is an entity's own: how often close kin and loose kin agree in it, at first.
    among_kin: tuple[float, float] | None = None
    is_label: bool = False  # whether it names a thing, so that strangers seldom share it
    is_unique: bool = False  # and whether nothing else could tell apart two that did
    is_lone: bool = False  # whether it is all that two linked tables have in common
    again: Callable[[NewCells], np.ndarray] | None = None  # reads new rows as these were read
    # For a shard of a longer table: the other rows with each value, and all rows for each of these.
    elsewhere: np.ndarray | None = None
    times: float = 1.0
    absent: float = 0.0  # entities that the model describes, and the table is too short to hold

    def __getstate__(self) -> dict[str, Any]:
        """A worker only compares values, and `again` may refer to much else."""
        return vars(self) | {"again": None}

    @classmethod
    def of(
        cls,
        name: str,
        headers: Sequence[str],
        kind: Kind,
        cells: np.ndarray | pd.Series,
        rows: np.ndarray | slice = slice(None),
    ) -> "Field":
        """The field of cells that have been read already. Its rows are `cells[rows]`."""
        codes, distinct = ranked(arrow_text(cells))
        codes = codes[rows]
        counts = np.bincount(codes, minlength=len(distinct))
        counts[:1] *= distinct[:1].to_pylist() != [""]
        kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        place = np.full(len(distinct), -1, np.int32)
        place[kept] = np.arange(len(kept))
        values = distinct.take(kept).to_numpy(zero_copy_only=False)
        return cls(name, tuple(headers), kind, values, place[codes], kind.new)

    @property
    def cells(self) -> np.ndarray:
        """Each row's value, and "" for a blank."""
        cells, filled = np.full(len(self.codes), "", object), self.codes >= 0
        cells[filled] = self.values[self.codes[filled]]
        return cells

    @cached_property
    def start_shares(self) -> np.ndarray:
        """See `Kind.start_shares`."""
        rows = np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))
        return self.kind.start_shares(self.values, rows)

    @cached_property
    def known_shares(self) -> np.ndarray:
        """See `Kind.known_shares`."""
        return self.kind.known_shares(self.values).astype(np.float32)

    @property
    def least_strangers(self) -> float:
        """How many to expect with a value, however short the table, which may have been picked."""
        return 0.05 * self.kind.describes

    @property
    def outsiders(self) -> float:
        """The share of the entities outside a short table that have none of its values."""
        return 1.0 if self.kind.rarity < 0.01 else 0.1

    @property
    def alphabetical(self) -> np.ndarray:
        """Each value's place in an order that no other row of the table can change."""
        return ranked(arrow_text(self.values))[0]

    @property
    def is_title(self) -> bool:
        """Whether it is free text that names a thing."""
        return self.is_label and self.kind.name == "text"

    @property
    def is_own(self) -> bool:
        """Whether it is what tells an entity from its kin."""
        return self.among_kin is not None

    @property
    def identifies(self) -> bool:
        """Whether even close kin seldom share it, as they do a year or a size."""
        return self.among_kin is not None and self.among_kin[0] < 0.1

    def levels(self, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """The level of each pair of codes, none of them blank."""
        levels, two = np.zeros(len(u), np.int8), u != v
        if two.any():
            levels[two] = self.kind.compare(self.values, u[two], v[two])
        return levels

    def holding(self, cells: np.ndarray | pd.Series) -> "Field":
        """The same field with other cells."""
        other = Field.of(self.name, self.headers, self.kind, cells)
        return replace(self, values=other.values, codes=other.codes)

    def read_by(self, again: Callable[[NewCells], np.ndarray]) -> "Field":
        """The same field, with the way in which its values are read from new rows."""
        return replace(self, again=again)

    def of_new(self, cells: NewCells) -> np.ndarray:
        """The value of each new row, and "" for a blank."""
        assert self.again is not None
        return cells.once(self.again)

    def rows(self, rows: np.ndarray | slice) -> "Field":
        """The field for these rows, in this order."""
        return replace(self, codes=self.codes[rows])


def sharpest_first(fields: Sequence[Field]) -> list[Field]:
    """By their numbers of values, so that the order of the user's columns has no say."""
    return sorted(fields, key=lambda field: (-len(field.values), field.name.casefold()))


def numbered_together(fields: Sequence[Field]) -> np.ndarray:
    """(n_rows, n_fields) the codes, when each field's values follow those of the one before."""
    offsets = accumulate((len(field.values) for field in fields), initial=0)
    shifted = zip(fields, offsets, strict=False)
    return np.column_stack([np.where(f.codes < 0, -1, f.codes + k) for f, k in shifted])


def read_distinct(cells: np.ndarray | pd.Series, read: Reader) -> np.ndarray:
    """Apply a reader once to each distinct cell that says something."""
    values, rows = distinct_readings(cells, read)
    return values[rows]


def distinct_readings(cells: np.ndarray | pd.Series, read: Reader) -> tuple[np.ndarray, np.ndarray]:
    """What `read_distinct` makes of each distinct cell, and each row's place among those."""
    encoded = arrow_text(cells).dictionary_encode()
    said = saying_something(encoded.dictionary)
    values = np.full(len(said), "", object)
    values[said] = read(encoded.dictionary.filter(said).to_numpy(zero_copy_only=False).tolist())
    return values, encoded.indices.to_numpy()
