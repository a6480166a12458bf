"""What was learnt of each column of a table."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.data import InputError
from erviz.plot import style
from erviz.plot.plane import Trace

ROW_PIXELS = 38
LABEL_WIDTH = 20
NOTE_WIDTH = 26
NEARLY_EMPTY = 0.01  # the rates of a column that fewer rows fill are only the starting guess
LEGEND = {
    "orientation": "h",
    "traceorder": "normal",
    "xref": "container",
    "yref": "container",
    "x": 0,
    "y": 1,
    "yanchor": "top",
}


def column_agreement(posterior: Posterior) -> go.Figure:
    """Draw how often each column's cell repeats another of its entity, is altered, or is new.

    Under each column's name stands its most usual alteration. A nearly empty column is left out.

    Examples
    --------
    >>> import erviz
    >>> from erviz.examples.records import customers
    >>> table = erviz.read_scenario(customers(), notify=str)
    >>> [trace.name for trace in column_agreement(erviz.resolve(table)).data]
    ['The same', 'Altered', 'Another value']
    """
    learnt = _learnt(posterior)
    shares = {
        "The same": (learnt["agrees"], style.BLUE),
        "Altered": (learnt["altered"], style.ORANGE),
        "Another value": (1 - learnt["agrees"] - learnt["altered"], style.GREY),
    }
    traces = [
        _bars(name, share, colour)
        | {
            "text": [f"{x:.0%}" if x >= 0.08 else "" for x in share],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "hovertext": [
                f"{name}: {style.literal(style.percent(x))}"
                + f", most often {how}" * (name == "Altered")
                for x, how in zip(share, learnt["how"], strict=True)
            ],
        }
        for name, (share, colour) in shares.items()
    ]
    axis = {"range": [0, 1], "tickformat": ".0%", "title": {"text": "Cells of one entity"}}
    return _figure(traces, learnt, learnt["how"].tolist(), axis)


def column_weights(posterior: Posterior) -> go.Figure:
    """Draw what each column is worth in log odds, when two rows agree and when they differ.

    Agreement is in a typical value: a rare one is worth more, and a common one less.
    """
    learnt = _learnt(posterior)
    sides = {
        "Differs": (learnt["if_different"], style.RED),
        "Agrees": (learnt["if_same"], style.BLUE),
    }
    traces = [
        _bars(name, worth, colour)
        | {
            "text": [f"{x:+z.1f}".replace("-", "−") for x in worth],
            "textposition": "outside",
            "cliponaxis": False,
            "constraintext": "none",
            "hovertext": [f"{name}: {x:+z.2f}" for x in worth],
        }
        for name, (worth, colour) in sides.items()
    ]
    notes = [
        f"goes with {row.follows}" if row.follows else f"{row.kind}, {row.filled:.0%} filled"
        for row in learnt.itertuples()
    ]
    low, high = min(learnt["if_different"].min(), 0), max(learnt["if_same"].max(), 0)
    room = 0.22 * (high - low)
    axis = {"range": [low - room, high + room], "title": {"text": "Log odds"}}
    return _figure(traces, learnt, notes, axis)


def _learnt(posterior: Posterior) -> pd.DataFrame:
    learnt = posterior.learnt()
    if learnt.empty:
        raise InputError("No column was learnt here. Resolve a table with more than its names.")
    return learnt[learnt["filled"] >= min(NEARLY_EMPTY, learnt["filled"].max())]


def _bars(name: str, lengths: pd.Series, colour: str) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": lengths.tolist(),
        "y": list(range(len(lengths))),
        "width": 0.6,
        "marker": {"color": style.translucent(colour, 0.55)},
        "textfont": {"size": 12, "color": style.INK},
        "hoverinfo": "text",
    }


def _figure(
    traces: list[Trace], learnt: pd.DataFrame, notes: list[str], axis: dict[str, Any]
) -> go.Figure:
    labels = [
        f"<b>{style.literal(column, LABEL_WIDTH)}</b><br>{style.literal(note, NOTE_WIDTH)}"
        for column, note in zip(learnt["column"], notes, strict=True)
    ]
    return style.sketch(
        traces,
        xaxis=axis | {"tickfont": {"size": 12}, "fixedrange": True},
        yaxis={
            "tickvals": list(range(len(labels))),
            "ticktext": labels,
            "ticklabelstandoff": 6,
            "tickfont": {"size": 12, "color": style.INK},
            "range": [len(labels) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
            "automargin": True,
            "fixedrange": True,
        },
        legend=LEGEND,
        barmode="relative",
        uniformtext={"minsize": 11, "mode": "hide"},
        margin={"l": 8, "r": 8, "t": 30, "b": 8},
        height=ROW_PIXELS * len(labels) + 85,
    )
