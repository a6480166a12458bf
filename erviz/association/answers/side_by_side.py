"""The cells that a reviewer compares to answer one question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from erviz.association.answers.explanation import Explanation
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import Shown, shown_columns
from erviz.association.answers.user_rows import with_co_mentions


class Line(NamedTuple):
    """One column's cells, what they mean to the model, and the log odds that it adds."""

    label: str
    cells: list[str]
    meanings: list[str]
    used: bool
    weight: float


def side_by_side(
    posterior: Posterior, places: Sequence[int], why: Explanation | None
) -> list[Line]:
    """The columns that any of these mentions fills, those that weigh most in `why` first.

    The first two mentions are the pair that `why` explains.
    """
    assert posterior.scenario.mentions is not None
    mentions = posterior.scenario.mentions.one_a_row
    rows = mentions.table.iloc[mentions.rows[list(places)]]
    table = with_co_mentions(posterior, rows, one_a_row=True)
    columns = [c for c in shown_columns(posterior) if mentions.columns.group not in c.headers]
    columns += [Shown(h, ((h,),), "text", False) for h in table if h not in rows]
    lines, fields = [], [] if why is None else why.cells[["column", "a", "b"]].to_numpy().tolist()
    if mentions.columns.ends:  # a transaction's row does not say which of its two names is meant
        names = mentions.names[list(places)].tolist()
        lines.append(Line("name", names, [name.casefold() for name in names], True, 0.0))
    for column in columns:
        cells = column.cells(table)
        if any(meanings := column.meanings(cells)) or any(cells):
            weight = 0.0 if why is None else _weight(column, cells, fields, why.parts)
            used = column.used and not mentions.columns.ends
            lines.append(Line(column.label, cells, meanings, used, weight))
    return sorted(lines, key=lambda line: (-round(abs(line.weight), 1), not line.used))


def _weight(
    column: Shown, cells: Sequence[str], fields: list[list[str]], parts: dict[str, float]
) -> float:
    """The parts of the fields that were read from this column. One of several is shared out."""

    def share(field: str, a: str, b: str) -> float:
        is_paired = len(column.sides) > 1 and a and b and [a, b] == list(cells[:2])
        if is_paired or field in column.headers:
            return 1.0
        headers = re.sub(r" \([^()]*\)$", "", field).split(", ")
        return len({*headers} & {*column.headers}) / len(headers)

    return sum(parts.get(field[0], 0.0) * share(*field) for field in fields)
