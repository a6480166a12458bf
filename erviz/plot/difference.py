"""What moved between a baseline and the present result."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.changes import Changes
from erviz.plot import style

MOST_ALIASES = 8
MOST_SHORT_ALIASES = 12  # whose labels leave the cells more room
MOST_PAIRS = 8
ROW_PIXELS = 40


def difference(
    changes: Changes, label: Callable[[str], str] = str, *, height: int = 320
) -> go.Figure:
    """Draw the change in each pair's probability, in points, among the aliases that moved most.

    Blue pairs became more probable and red ones less. A cell's `customdata` is its pair.
    """
    pairs = changes.pairs
    moved = pd.unique(pairs[["a", "b"]].to_numpy().ravel())
    upright = all(len(label(alias)) <= 2 for alias in moved[:MOST_SHORT_ALIASES])
    order = moved[: MOST_SHORT_ALIASES if upright else MOST_ALIASES].tolist()
    pairs = pairs[pairs["a"].isin(order) & pairs["b"].isin(order)]
    pairs = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})])
    rows, columns = ([order.index(alias) for alias in pairs[end]] for end in "ab")
    cells = np.zeros((len(order), len(order)))
    cells[rows, columns] = pairs["change"]
    reach = max(np.abs(cells).max(initial=0), 0.25)  # so that a small change looks small
    heatmap = {
        "type": "heatmap",
        "z": cells.tolist(),
        "zmin": -reach,
        "zmax": reach,
        "colorscale": style.DIFFERENCE_SCALE,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "x": columns,
        "y": rows,
        "marker": {"color": style.CLEAR, "size": 18},
        "text": [f"{100 * change:+z.0f}".replace("-", "−") for change in pairs["change"]],
        "textfont": {
            "size": 12 if len(order) <= 6 else 10,
            "color": np.where(pairs["change"].abs() > 0.7 * reach, "#fff", style.INK).tolist(),
        },
        "customdata": pairs[["a", "b"]].to_numpy().tolist(),
        "hovertext": [
            f"{_pair(row, label, 60)}<br>{_move(row)}" for row in pairs.itertuples(index=False)
        ],
        "hoverinfo": "text",
    }
    names = [label(alias) for alias in order]
    axis = {
        "tickvals": list(range(len(order))),
        "ticktext": [style.literal(name, 18) for name in names],
        "tickfont": {"size": 12, "color": style.INK},
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
    layout = {}
    if left_out := len(moved) - len(order):
        note = f"Left out, having moved less: {left_out:,} of {len(moved):,}"
        layout["title"] = {"text": note, "font": {"size": 12, "weight": 400}}
    return style.sketch(
        [heatmap, marks],
        xaxis=axis | {"range": [-0.5, len(order) - 0.5], "tickangle": 0 if upright else -50},
        yaxis=axis | {"range": [len(order) - 0.5, -0.5]},
        showlegend=False,
        hovermode="closest",
        height=min(height, 130 + 45 * len(order)),
        **layout,
    )


def moves(changes: Changes, label: Callable[[str], str] = str) -> go.Figure:
    """Draw the pairs that moved most, each as an arrow from before to after."""
    rows = list(changes.pairs.head(MOST_PAIRS).itertuples(index=False))
    arrows = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": [row.before, row.after],
            "y": [k + 0.22] * 2,
            "line": {"color": colour, "width": 3},
            "marker": {
                "color": colour,
                "size": [7, 13],
                "opacity": 1,
                "line": {"width": 0},
                "symbol": ["circle", "triangle-right" if row.change > 0 else "triangle-left"],
            },
            "customdata": [[row.a, row.b]] * 2,
            "hoverinfo": "none",
        }
        for k, row in enumerate(rows)
        for colour in [style.BLUE if row.change > 0 else style.RED]
    ]
    words = {
        "type": "scatter",
        "mode": "text",
        "x": [0] * len(rows),
        "y": [k - 0.18 for k in range(len(rows))],
        "text": [f"<b>{_move(row)}</b>  {_pair(row, label, 20)}" for row in rows],
        "textposition": "middle right",
        "textfont": {"size": 12, "color": style.INK},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return style.sketch(
        [words, *arrows],
        xaxis={
            "range": [-0.04, 1.04],
            "tickvals": [0, 0.5, 1],
            "tickformat": ".0%",
            "tickfont": {"size": 12},
            "fixedrange": True,
        },
        yaxis={
            "range": [len(rows) - 0.5, -0.5],
            "tickvals": [k + 0.22 for k in range(len(rows))],  # a track for each arrow
            "showticklabels": False,
            "zeroline": False,
            "fixedrange": True,
        },
        showlegend=False,
        hovermode="closest",
        height=ROW_PIXELS * len(rows) + 40,
    )


def _pair(row: pd.Series, label: Callable[[str], str], width: int) -> str:
    return " and ".join(style.literal(label(alias), width) for alias in (row.a, row.b))


def _move(row: pd.Series) -> str:
    return style.literal(f"{style.percent(row.before)} → {style.percent(row.after)}")
