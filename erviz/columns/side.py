"""One of two tables that are to be linked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from erviz.columns.field import read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.like_columns import sort_of
from erviz.columns.recognition import Column, sample_of

MOST_VALUES = 20_000  # of a column are read to see whether another table has them


@dataclass(frozen=True, eq=False)
class Side:
    """A table's columns of evidence, with their kinds."""

    frame: pd.DataFrame
    columns: Mapping[str, Column]
    _samples: dict[str, list[str]] = field(default_factory=dict)
    _values: dict[tuple[str, str], set[str]] = field(default_factory=dict)

    def of_kind(self, *kinds: str) -> list[str]:
        """The headers of these kinds, in this order."""
        return [h for kind in kinds for h, c in self.columns.items() if c.kind == kind and c.used]

    def date_parts(self, year: str) -> tuple[str, ...]:
        """A column of years, with its month and day."""
        mates = {c.part: h for h, c in self.columns.items() if c.year == year}
        return (year, *(mates[part] for part in ("month", "day") if part in mates))

    def sort_of(self, header: str) -> str:
        """See `like_columns.sort_of`."""
        return sort_of(header, self.columns[header].kind)

    def sample(self, header: str) -> list[str]:
        """Some of a column's cells."""
        if header not in self._samples:
            self._samples[header] = sample_of(self.frame[header])
        return self._samples[header]

    def values(self, header: str, kind: str = "") -> set[str]:
        """A column's distinct values, as its own kind or another reads them."""
        key = header, kind or self.columns[header].kind
        if key not in self._values:
            cells = self.frame[header].str.strip().drop_duplicates().sort_values()[:MOST_VALUES]
            self._values[key] = {*read_distinct(cells, KINDS[key[1]].read)} - {""}
        return self._values[key]
