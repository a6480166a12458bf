"""Which of an entity's cells was copied from which, in one column."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.plot import plane, style
from erviz.plot.cell_edits import clipped, edits, pieces

MOST_CELLS = 25
CELL_WIDTH = 60
ROW_PIXELS = 58
ACROSS = 22  # steps of indentation that the figure is wide


def copy_tree(posterior: Posterior, alias: str, column: str) -> go.Figure:
    """Draw `Posterior.copies` as trees: each cell hangs under the one that it was copied from.

    What was altered is marked. Under each copy stand its edits, and how probable that parent is.
    Past 25 cells, the commonest are drawn and the rest are counted.
    """
    found = posterior.copies(alias, column)
    nodes = list(_top_down(found.head(MOST_CELLS)))
    place = {node.cell: (depth, level) for level, (depth, node) in enumerate(nodes)}
    elbows, labels = [], []
    for level, (depth, node) in enumerate(nodes):
        if node.parent:
            x, y = place[node.parent]
            elbows.append(np.array([[x, y], [x, level], [depth, level]]))
        labels.append(_label(depth, level, _text(node)))
    if rest := len(found) - len(nodes):
        labels.append(_label(0, len(nodes), f"and {rest:,} rarer cells"))
    if not nodes:
        labels.append(_label(0, 0, "No row of this entity has a value here."))
    marker = {
        "size": [min(10 + 3 * node.rows**0.5, 22) for _, node in nodes],
        "color": [style.ORANGE if node.parent else style.BLUE for _, node in nodes],
        "opacity": 1,
        "line": {"width": 0},
    }
    dots = {"x": [depth for depth, _ in nodes], "y": list(range(len(nodes))), "marker": marker}
    hidden = {"visible": False, "fixedrange": True}
    return style.sketch(
        [
            plane.strokes(elbows, line={"color": style.GREY, "width": 1.5}),
            dots | {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "cliponaxis": False},
        ],
        xaxis=hidden | {"range": [-0.5, ACROSS]},
        yaxis=hidden | {"range": [len(labels) - 0.15, -0.25]},
        annotations=labels,
        showlegend=False,
        height=ROW_PIXELS * len(labels) + 22,
    )


def _top_down(copies: pd.DataFrame, parent: str = "", depth: int = 0) -> Iterator[tuple[int, Any]]:
    """A parent is listed before its copies, so one that is written like its copy is no loop."""
    for node in copies[copies["parent"] == parent].itertuples():
        yield depth, node
        if node.cell:
            yield from _top_down(copies.loc[node.Index + 1 :], node.cell, depth + 1)


def _text(node: Any) -> str:
    cell, parent = clipped(node.cell, CELL_WIDTH), clipped(node.parent, CELL_WIDTH)
    written = "".join(
        f'<span style="color:{style.RED}"><u>{style.literal(text)}</u></span>'
        if marked
        else style.literal(text)
        for text, marked in (pieces(cell, parent) if parent else [(cell, False)])
    )
    heading = f"<b>{written}</b> · {node.rows:,} row{'s' * (node.rows != 1)}"
    chance = style.literal(style.percent(node.probability))
    if not parent:
        return f"{heading}<br>copied from no other cell · {chance}"
    changes = style.literal(edits(clipped(node.parent), clipped(node.cell)), 80)
    return f"{heading}<br>{node.relation} · {chance}<br>{changes}"


def _label(depth: int, level: int, text: str) -> dict[str, Any]:
    return {
        "x": depth,
        "y": level,
        "text": text,
        "xanchor": "left",
        "yanchor": "top",
        "xshift": 13,
        "yshift": 11,
        "align": "left",
        "showarrow": False,
        "font": {"size": 13, "color": style.INK},
    }
