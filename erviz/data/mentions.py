"""A user's table of names, and which of its columns mean what."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.data.numbers import whole_count


@dataclass(frozen=True)
class Columns:
    """Headers, exactly as the table writes them. A table has either `name` or `ends`."""

    name: tuple[str, ...] = ()  # several are joined with spaces
    ends: tuple[str, ...] = ()  # the source and target of named transactions
    group: str | None = None
    record: str | None = None
    count: str | None = None  # whole numbers; a blank cell is 1
    entity: str | None = None


@dataclass(frozen=True, eq=False)
class Mentions:
    """References by name. Each array has one entry a mention.

    A row is one mention, or for named transactions two: first every source, then every target.
    """

    table: pd.DataFrame  # all text, indexed from 0
    columns: Columns

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of `table` that holds each mention."""
        return np.tile(np.arange(len(self.table)), len(self.columns.ends) or 1)

    @cached_property
    def names(self) -> np.ndarray:
        """Names as written, less the spaces around them."""
        if self.columns.ends:
            return np.concatenate([self._cells(end) for end in self.columns.ends])
        parts = [self._cells(column) for column in self.columns.name]
        if len(parts) == 1:
            return parts[0]
        return np.array([" ".join(filter(None, words)) for words in zip(*parts, strict=True)], "O")

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each group, or -1 for none. The order of the rows does not affect it."""
        if self.columns.ends:
            ends = [pd.factorize(self._cells(end), sort=True)[0] for end in self.columns.ends]
            return np.argsort(np.lexsort([self.counts[: len(self.table)], *ends]))[self.rows]
        ids = self._cells(self.columns.group)
        return np.where(ids == "", -1, pd.factorize(ids, sort=True)[0])

    @cached_property
    def counts(self) -> np.ndarray:
        """How many times each mention occurred."""
        codes, texts = pd.factorize(self._cells(self.columns.count))
        return np.array([whole_count(text) for text in texts], int)[codes][self.rows]

    @cached_property
    def entities(self) -> np.ndarray:
        """The truth, for scoring only; "" where there is none."""
        return self._cells(None if self.columns.ends else self.columns.entity)[self.rows]

    @cached_property
    def record_ids(self) -> np.ndarray:
        """A distinct id for each mention.

        Without one from the table it is made from the name and its company, not the row number,
        so that an assumption still finds its row in a newer export.
        """
        ids = self._cells(self.columns.record)[self.rows]
        if self.columns.ends:
            side = np.repeat(np.array([":source", ":target"], "O"), len(self.table))
            ids = np.where(ids == "", ids, ids + side)
            company = np.roll(self.names, len(self.table))
        else:
            company = self._cells(self.columns.group)
        ids = np.where(ids == "", self.names + " [" + company + "]", ids)
        if len(set(ids)) < len(ids):
            order = np.lexsort([self.groups, pd.factorize(self.names, sort=True)[0]])
            repeat = pd.Series(ids[order]).groupby(ids[order]).cumcount().to_numpy()
            again = order[repeat > 0]
            ids[again] += np.array([f" #{n + 1}" for n in repeat[repeat > 0]], "O")
        return ids

    def _cells(self, column: str | None) -> np.ndarray:
        if column is None:
            return np.full(len(self.table), "", dtype=object)
        return self.table[column].str.strip().to_numpy(dtype=object)
