"""Why the odds are what they are, and how far they depend on the parameters."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit

from erviz.association.answers.columns import UNRELATED
from erviz.association.answers.explanation import Explanation
from erviz.plot import style, wording
from erviz.plot.plane import Trace

PANEL_GAP = 0.05
NAME_WIDTH = 18
ROW_PIXELS = 32
NOTHING = 0.005  # log odds that show as 0.00


def waterfall(
    explanation: Explanation,
    *,
    sides: tuple[str, str] = ("different", "the same"),
    height: int = 230,
) -> go.Figure:
    """Draw log odds as steps: each bar starts where the one above ends, and the last is their sum.

    On the right stands the probability reached after each step. `sides` names what negative and
    positive log odds favour. A certain or impossible answer has no parts, and so no bars.
    Of two records there is a step for each column that says anything, and the figure grows.
    """
    relations = dict(explanation.cells[["column", "relation"]].to_numpy())
    alone = dict(explanation.cells[["column", "log_odds"]].to_numpy())
    parts = {
        name: part
        for name, part in explanation.parts.items()
        if relations.get(name) != "blank" or abs(part) >= NOTHING
    }
    names = [
        style.literal(name, NAME_WIDTH) + _remark(relations[name], part, alone[name])
        if name in relations
        else name.capitalize()
        for name, part in parts.items()
    ]
    steps = list(parts.values())
    reached = np.cumsum(steps).tolist()
    if steps:
        names, steps = [*names, "<b>Together</b>"], [*steps, explanation.log_odds]
        reached.append(explanation.log_odds)
    starts = [end - step for end, step in zip(reached, steps, strict=True)]
    rows = list(range(len(steps)))
    low, high = min([*reached, -0.5]), max([*reached, 0.5])
    room = 0.22 * (high - low)
    colours = [style.BLUE if step >= 0 else style.RED for step in steps]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": steps,
        "base": starts,
        "y": rows,
        "width": 0.6,
        "marker": {"color": [style.translucent(c, 0.65) for c in colours[:-1]] + colours[-1:]},
        "text": [f"{step:+z.2f}".replace("-", "−") for step in steps],
        "textposition": "outside",
        "textfont": {"size": 13, "color": style.INK},
        "constraintext": "none",
        "cliponaxis": False,
        "hovertext": [
            f"Multiplies the odds by {np.exp(np.clip(step, -700, 700)):.3g}" for step in steps
        ],
        "hoverinfo": "text",
    }
    joins = {
        "type": "scatter",
        "mode": "lines",
        "x": [v for end in reached[:-1] for v in (end, end, None)],
        "y": [v for row in rows[:-1] for v in (row + 0.3, row + 0.7, None)],
        "line": {"color": style.GREY, "width": 1},
        "hoverinfo": "skip",
        "yaxis": "y2",
    }
    down = {"range": [len(rows) - 0.5, -0.5], "tickvals": rows, "fixedrange": True}
    down |= {"showgrid": False, "zeroline": False, "automargin": True}
    down |= {"tickfont": {"size": 13, "color": style.INK}}
    chances = [style.literal(style.percent(np.clip(expit(v), 1e-9, 1 - 1e-9))) for v in reached]
    even = {"type": "line", "x0": 0, "x1": 0, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "showarrow": False}
    return style.sketch(
        [bars, joins],
        xaxis={
            "range": [low - room, high + room],
            "title": {"text": f"← {sides[0]}   ·   log odds   ·   {sides[1]} →"},
            "tickfont": {"size": 12},
            "zeroline": False,
            "fixedrange": True,
        },
        yaxis=down | {"ticktext": names},
        yaxis2=down | {"ticktext": chances, "side": "right", "overlaying": "y"},
        shapes=[even | {"line": {"color": style.GREY, "dash": "dot", "width": 1}}],
        annotations=[corner | {"text": "so far", "xanchor": "left", "yanchor": "bottom"}],
        margin={"l": 8, "r": 56, "t": 20, "b": 8},
        barcornerradius=3,
        showlegend=False,
        height=max(height, ROW_PIXELS * len(rows) + 70) if relations else height,
    )


def _remark(relation: str, part: float, alone: float) -> str:
    """A word of why, where a column's part is not what its two cells suggest.

    `alone` is the part that it would have if the two entities had no other rows.
    """
    if relation == "blank":
        words = "blank; from their other rows"
    elif relation == UNRELATED and part >= NOTHING:
        words = (
            "differs, as it often does in one entity"
            if alone > 0
            else "differs, but fits their other rows"
        )
    elif relation == "the same" and part <= -NOTHING:
        words = (
            "the same, as it often is in two entities"
            if alone < 0
            else "the same, but their other rows differ"
        )
    else:
        return ""
    return f'<br><span style="font-size:10px">{words}</span>'


def sensitivity(curves: pd.DataFrame, *, height: int = 250) -> go.Figure:
    """Draw `Posterior.sensitivity`, a panel for each parameter.

    A ring marks the value in use, and a red diamond each value that reverses the conclusion. A
    point's `customdata` is `[parameter, value]`.
    """
    panels = list(curves.groupby("parameter", sort=False))
    width = (1 + PANEL_GAP) / len(panels)
    traces: list[Trace] = []
    axes: dict[str, Any] = {}
    for k, (parameter, curve) in enumerate(panels):
        number = str(k + 1) if k else ""
        traces += [trace | {"xaxis": f"x{number}"} for trace in _curve(parameter, curve)]
        ticks = curve["value"].iloc[[0, len(curve) // 2, -1]].tolist()
        axes[f"xaxis{number}"] = {
            "type": "log",
            "anchor": "y",
            "domain": [k * width, min((k + 1) * width - PANEL_GAP, 1)],
            "title": {"text": wording.PARAMETERS[parameter], "font": {"size": 12}},
            "tickvals": ticks,
            "ticktext": [f"{v / 1e6:.3g}M" if v >= 1e5 else wording.value(v) for v in ticks],
            "tickfont": {"size": 12},
            "tickangle": 0,
            "fixedrange": True,
        }
    even = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}
    return style.sketch(
        traces,
        yaxis={
            "range": [-0.06, 1.06],
            "tickvals": [0, 0.5, 1],
            "tickformat": ".0%",
            "title": {"text": "The same", "font": {"size": 12}},
            "tickfont": {"size": 12},
            "fixedrange": True,
        },
        shapes=[even | {"line": {"color": style.GREY, "dash": "dash", "width": 1}}],
        showlegend=False,
        hovermode="closest",
        height=height,
        **axes,
    )


def _curve(parameter: str, curve: pd.DataFrame) -> list[Trace]:
    def points(rows: pd.DataFrame) -> Trace:
        return {"type": "scatter", "x": rows["value"].tolist(), "y": rows["probability"].tolist()}

    ring = {"size": 17, "color": style.CLEAR, "line": {"color": style.BLUE, "width": 2}}
    return [
        points(curve[curve["present"]]) | {"mode": "markers", "marker": ring, "hoverinfo": "skip"},
        points(curve)
        | {
            "mode": "lines+markers",
            "line": {"color": style.BLUE, "width": 2},
            "marker": {
                "color": np.where(curve["flips"], style.RED, style.BLUE).tolist(),
                "symbol": np.where(curve["flips"], "diamond", "circle").tolist(),
                "size": np.where(curve["flips"], 12, 7).tolist(),
                "opacity": 1,
                "line": {"width": 0},
            },
            "customdata": [[parameter, value] for value in curve["value"]],
            "hovertext": [
                f"At {wording.value(value)}: {style.literal(style.percent(probability))}"
                for value, probability in zip(curve["value"], curve["probability"], strict=True)
            ],
            "hoverinfo": "text",
        },
    ]
