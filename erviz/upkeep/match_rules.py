"""What a result's rules say of a new row, whatever its other cells."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.columns.column_values import column_values
from erviz.columns.field import read_distinct
from erviz.columns.kinds.kind import folded
from erviz.columns.reading import TableReading
from erviz.data import Mentions
from erviz.data.rule import DIFFERENT_IF, SAME_IF, Rule

Cells = Mapping[str, np.ndarray]


class _Held(NamedTuple):
    """The values that a rule is about, and who holds them."""

    kind: str
    read: Callable[[Cells], np.ndarray | None]  # new rows' values; None if they lack the column
    holders: pd.DataFrame  # `value` and `entity`, each pair once
    blanks: set[str]  # what was taken for a placeholder


class Certainties:
    """The rules in force and, `by_name`, that one spelling is one entity."""

    def __init__(
        self,
        mentions: Mentions,
        reading: TableReading,
        rules: Iterable[Rule],
        entities: np.ndarray,
        by_name: bool,
    ) -> None:
        self._entities = entities
        self._held: list[_Held] = []
        for rule in (x for x in rules if x.active and x.kind in (SAME_IF, DIFFERENT_IF)):
            field = column_values(mentions, reading, rule.header)
            read = partial(_column, rule.header, field.kind.read)
            written = read({rule.header: mentions.table[rule.header].str.strip().to_numpy(object)})
            assert written is not None
            self._hold(rule.kind, read, field.cells, {*written[field.codes < 0]})
        if by_name:
            spellings = read_distinct(mentions.spellings, _folded)[mentions.name_codes]
            self._hold(SAME_IF, partial(_name, mentions.columns.name), spellings, set())

    def verdicts(
        self, cells: Cells, new: np.ndarray, entity: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """These pairs of a new row and an entity, and then any more that a rule joins.

        The third array has 1 where a rule joins a pair, −1 where one parts it, and otherwise 0.
        """
        if not self._held:
            return new, entity, np.zeros(len(new))
        pairs, asked = pd.DataFrame({"new": new, "entity": entity, "verdict": 0}), []
        for held in self._held:
            if (values := held.read(cells)) is not None:
                rows = pd.DataFrame({"new": np.arange(len(values)), "value": values})
                asked.append((held, rows[~rows["value"].isin(held.blanks)]))
        joined = (
            rows.merge(x.holders)[["new", "entity"]] for x, rows in asked if x.kind == SAME_IF
        )
        pairs = pd.concat([pairs, *(found.assign(verdict=1) for found in joined)])
        pairs = pairs.groupby(["new", "entity"], as_index=False, sort=False).max()
        for held, rows in (x for x in asked if x[0].kind == DIFFERENT_IF):
            both = pairs.reset_index().merge(rows).merge(held.holders, on="entity")
            pairs.loc[both["index"][both["value_x"] != both["value_y"]], "verdict"] = -1
        return pairs["new"].to_numpy(), pairs["entity"].to_numpy(), pairs["verdict"].to_numpy()

    def place_of(self, entity: int) -> int:
        """The first mention of an entity."""
        return int(np.argmax(self._entities == entity))

    def _hold(self, kind: str, read: Callable, values: np.ndarray, blanks: set[str]) -> None:
        holders = pd.DataFrame({"value": values, "entity": self._entities})[values != ""]
        self._held.append(_Held(kind, read, holders.drop_duplicates(), blanks | {""}))


def _column(header: str, read: Callable, cells: Cells) -> np.ndarray | None:
    return read_distinct(cells[header], read) if header in cells else None


def _name(headers: tuple[str, ...], cells: Cells) -> np.ndarray | None:
    parts = [cells[header] for header in headers if header in cells]
    names = np.array([" ".join(filter(None, row)) for row in zip(*parts, strict=True)], object)
    return read_distinct(names, _folded) if parts else None


def _folded(names: list[str]) -> list[str]:
    return [folded(name) for name in names]
