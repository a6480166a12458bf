"""Rows as HTML tables with their differences marked, for the pages and the report."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from erviz.association.answers.picked_values import MergedRecord
from erviz.association.answers.record_rows import Aligned, Shown
from erviz.association.answers.side_by_side import Line
from erviz.plot import style
from erviz.plot.cell_edits import clipped, pieces

MOST_COLUMNS = 40


class Cell(NamedTuple):
    """A cell's text in pieces, each marked or not. A `blank` one says nothing."""

    pieces: Sequence[tuple[str, bool]]
    blank: bool = False


def pair_table(cells: pd.DataFrame, labels: Sequence[str]) -> Markup:
    """`Posterior.compare` as a table with a line a column, under the two records' labels.

    A column that both leave empty is left out.
    """
    lines = []
    for column, a, b, relation in cells[["column", "a", "b", "relation"]].to_numpy():
        if not (a or b):
            continue
        a, b, differ = clipped(a), clipped(b), relation not in ("the same", "blank")
        both = [
            Cell(pieces(x, y) if differ else [(x, False)], relation == "blank")
            for x, y in ((a, b), (b, a))
        ]
        lines.append((column, both, relation))
    return _macros().pair(labels, lines)


def question_table(lines: Sequence[Line], titles: Sequence[str], ids: Sequence[str]) -> Markup:
    """Rows as columns. The first two are marked against each other, and the rest against both."""

    def cells(line: Line) -> list[Cell]:
        texts, found = [clipped(cell, 160) for cell in line.cells], []
        for k, (text, said) in enumerate(zip(texts, line.meanings, strict=True)):
            others = {line.meanings[j]: texts[j] for j in (1, 0) if j != k and line.meanings[j]}
            if line.used and said and others and said not in others:
                marked = (pieces(text, other) for other in others.values())
                found.append(Cell(min(marked, key=lambda x: sum(len(t) for t, on in x if on))))
            else:
                found.append(Cell([(text, False)], not said))
        return found

    return _macros().question(titles, ids, [(line, cells(line)) for line in lines])


def rows_table(found: Aligned, merged: MergedRecord | None = None) -> Markup:
    """An entity's rows above its rivals', marked where they differ from its merged record.

    Without one, they are compared with the entity's most usual value.
    """
    columns, own = found.columns[:MOST_COLUMNS], found.rows["own"].tolist()
    marked = [_marked(column, found.table, own, merged) for column in columns]
    rows = [
        (row, style.percent(row.chance), [cells[k] for cells in marked])
        for k, row in enumerate(found.rows.itertuples())
    ]
    return _macros().rows(columns, merged and [_merged(c, merged) for c in columns], rows)


def _marked(
    column: Shown, table: pd.DataFrame, own: Sequence[bool], merged: MergedRecord | None
) -> list[Cell]:
    texts = [clipped(cell) for cell in column.cells(table)]
    meanings = column.meanings(texts)
    usual = Counter(
        text for text, said, mine in zip(texts, meanings, own, strict=True) if said and mine
    )
    reference = clipped(_merged(column, merged)["text"]) if merged else ""
    reference = reference or next(iter(usual.most_common(1)), [""])[0]
    meant = column.meanings([reference])[0]
    return [
        Cell(pieces(text, reference))
        if column.used and said and meant and said != meant
        else Cell([(text, False)], not said)
        for text, said in zip(texts, meanings, strict=True)
    ]


def _merged(column: Shown, merged: MergedRecord) -> dict[str, Any]:
    """Of linked tables, a paired column shows the picked side's cells, or else the fuller's."""
    filled = [header for header in column.headers if merged.sources.get(header)]
    sides = [[h for h in filled if h in side] for side in column.sides]
    headers = max(
        sides,
        key=lambda side: (bool(merged.picked & {*side}), sum(len(merged.cells[h]) for h in side)),
    )
    return {
        "text": clipped(" ".join(merged.cells[header] for header in headers)),
        "sources": list(dict.fromkeys(clipped(merged.sources[h], 24) for h in headers)),
        "conflict": not merged.conflicts.isdisjoint(column.headers),
        "picked": not merged.picked.isdisjoint(headers),
    }


@cache
def _macros() -> Any:
    environment = Environment(
        loader=PackageLoader("erviz.plot"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["clipped"] = clipped
    return environment.get_template("cells.html").module
