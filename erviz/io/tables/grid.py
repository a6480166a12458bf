"""A file's rows as they were written, before anything is known of a header."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erviz.io.tables.headers import Record


@dataclass(frozen=True)
class Grid:
    """Rows of any widths. Past its own width, a row's cells are ""."""

    cells: pa.Table
    widths: np.ndarray
    lines: np.ndarray  # on which each row starts

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, kept: np.ndarray) -> "Grid":
        """The rows that are marked."""
        start = int(kept.argmax()) if kept.any() else len(kept)
        cells = self.cells.slice(start) if kept[start:].all() else self.cells.filter(kept)
        return Grid(cells, self.widths[kept], self.lines[kept])

    def records(self, most: int) -> list[Record]:
        """The first rows, each as wide as it was written."""
        columns = [column.to_pylist() for column in self.cells.slice(0, most).columns]
        rows = zip(self.lines[:most], self.widths, zip(*columns, strict=True), strict=False)
        return [(int(line), list(cells[:width])) for line, width, cells in rows]

    def all_cells(
        self, test: Callable[[int, pa.ChunkedArray], pa.ChunkedArray], columns: range
    ) -> np.ndarray:
        """Whether each row passes the test in all these columns."""
        passed = np.ones(len(self), bool)
        for k in columns:
            if not passed.any():
                break
            cells = self.cells[k] if passed.all() else self.cells[k].filter(passed)
            passed[passed.copy()] = test(k, cells).to_numpy()
        return passed

    def blank(self, start: int = 0) -> np.ndarray:
        """Whether each row has nothing but spaces, from this column on."""
        return self.all_cells(
            lambda _, cells: pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)),
            range(start, self.cells.num_columns),
        )
