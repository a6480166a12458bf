"""The results of a long table's slow steps. A session holds them, so that it opens quickly.

They only save time: each step gives the same arrays again if its entry is missing or stale.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from erviz.data.texts import arrow_text, stored

Arrays = tuple[np.ndarray, ...]  # each of one dimension, and of numbers or of texts
FEWEST_ROWS, MOST_ROWS = 5_000, 500_000  # fewer take no time, and more would fill the memory


@dataclass(eq=False)
class Workings:
    """For each step, a digest of what it was given besides the table, and what it gave."""

    is_wanted: bool = False
    steps: dict[str, tuple[str, Arrays]] = field(default_factory=dict)

    def recall(self, step: str, given: object, is_sound: Callable[..., object]) -> Arrays | None:
        """What a step gave for this input. Kernels check no index, so `is_sound` must."""
        about, arrays = self.steps.get(step, ("", ()))
        try:
            return arrays if about and about == digest(given) and is_sound(*arrays) else None
        except (TypeError, ValueError):  # a file may hold any arrays at all
            return None

    def keep(self, step: str, given: object, *arrays: np.ndarray) -> None:
        """Note what a step gave, in place of what it gave before."""
        if self.is_wanted:
            self.steps[step] = digest(given), arrays


def are_places(array: np.ndarray, n: int, lowest: int = 0) -> bool:
    """Whether these are whole numbers from `lowest`, and under n."""
    return array.dtype.kind == "i" and bool(((array >= lowest) & (array < n)).all())


def digest(given: object) -> str:
    """Equal for equal tables, arrays of numbers, plain values, and tuples of those."""
    found = hashlib.sha256()
    for part in given if isinstance(given, tuple) else (given,):
        if isinstance(part, pd.DataFrame):
            part = (
                tuple(part),
                *(x for _, cells in part.items() for x in stored(arrow_text(cells))),
            )
        if isinstance(part, np.ndarray):
            found.update(part.tobytes())
        else:
            found.update((digest(part) if isinstance(part, tuple) else ascii(part)).encode())
    return found.hexdigest()
