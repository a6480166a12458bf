"""Lesson 12: the next pair to judge, over intervals that narrow with each answer."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.experiments.lessons.audit import NAME, OTHERS, Audited
from erviz.plot import plane, style
from erviz.plot.lessons.panels import HIDDEN, Panel, Slot, axis, compose, labels

HEADINGS = {"precision": "Precision: joins that are right", "recall": "Recall: true pairs found"}


def audit_chart(found: Audited, checked: int, revealed: bool) -> go.Figure:
    """Draw the audit after so many answers and, once `revealed`, the true figures."""
    sides = ((0, 0.46), (0.54, 1))
    return compose(
        Slot(_pair(found.sheet.iloc[checked]), f"Pair {checked + 1}: one person?", y=(0.82, 1)),
        *(
            Slot(_intervals(found, measure, checked, revealed), heading, side, (0, 0.69))
            for (measure, heading), side in zip(HEADINGS.items(), sides, strict=True)
        ),
        left=44,
        bottom=44,
    )


def _pair(asked: pd.Series) -> Panel:
    def cells(side: str, headers: list[str]) -> str:
        return style.literal(" ".join(asked[f"{side}_{h}"] for h in headers).strip() or "–")

    traces = [
        labels([(x, 1), (x, 0)], [cells(side, headers) for side in "ab"], "middle right", size=18)
        for x, headers in ((0, NAME), (0.45, OTHERS))
    ]
    return Panel(traces, HIDDEN | {"range": [0, 1]}, HIDDEN | {"range": [-0.6, 1.6]})


def _intervals(found: Audited, measure: str, checked: int, revealed: bool) -> Panel:
    stops = found.figures[found.figures["measure"] == measure].reset_index()
    reached = stops[stops["checked"] <= checked]
    is_last = reached["checked"] == checked
    traces = [
        {
            "type": "bar",
            "x": reached.index.tolist(),
            "base": reached["low"].tolist(),
            "y": (reached["high"] - reached["low"]).tolist(),
            "width": 0.55,
            "marker": {"color": [style.translucent(style.BLUE, 0.3 + 0.4 * x) for x in is_last]},
            "hoverinfo": "skip",
        },
        plane.dots(
            np.c_[reached.index, reached["estimate"]], marker={"color": style.BLUE, "size": 9}
        ),
    ]
    if revealed:
        truth = found.truth[measure]
        line = np.array([[-0.5, truth], [len(stops) - 0.5, truth]])
        traces += [
            plane.strokes([line], line={"color": style.ORANGE, "width": 2}),
            labels([(len(stops) - 0.5, 0.1)], ["— the truth"], "middle left", color=style.ORANGE),
        ]
    across = axis(
        "Pairs checked",
        range=[-0.5, len(stops) - 0.5],
        tickvals=stops.index.tolist(),
        ticktext=stops["checked"].tolist(),
        tickangle=0,
        showgrid=False,
    )
    return Panel(traces, across, axis(range=[0, 1.03], dtick=0.25, tickformat=".0%"))
