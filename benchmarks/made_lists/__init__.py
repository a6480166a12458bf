"""Seeded lists of invented people and companies, with the variants that registers give them.

Their rules and words were written by a language model, and owe nothing to erviz's transducer.
"""

from collections.abc import Callable
from random import Random

import pandas as pd

from benchmarks.made_lists.companies import company
from benchmarks.made_lists.people import person

_MAKERS: dict[str, Callable[[Random], Callable[[], str]]] = {"people": person, "companies": company}
KINDS = tuple(_MAKERS)
_ANOTHER_NAME = 0.68  # the chance of one more try at a variant


def made_list(kind: str, size: int, seed: int = 0) -> pd.DataFrame:
    """`size` distinct names, with entity and is_canonical. A name stays with its first bearer."""
    rng = Random(seed)
    rows: dict[str, tuple[str, int]] = {}
    while len(rows) < size:
        write = _MAKERS[kind](rng)
        if (first := write()) not in rows:
            rows[first] = first, 1
            rows.setdefault(write(), (first, 0))
            while rng.random() < _ANOTHER_NAME:
                rows.setdefault(write(), (first, 0))
    table = [(name, *labels) for name, labels in rows.items()][:size]
    return pd.DataFrame(table, columns=["name", "entity", "is_canonical"])
