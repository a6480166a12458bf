"""Two linked tables: how many rows found a partner, and the rivals for the doubtful ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.link_review import STATES, LinkReview, link_review
from erviz.association.answers.posterior import Posterior
from erviz.plot import plane, style
from erviz.plot.learnt_columns import LEGEND

MOST_PAIRS = 14
NAME_WIDTH = 20
ROW_PIXELS = 30
GAP = 0.5  # rows between two contests
COLOURS = dict(zip(STATES, (style.BLUE, style.ORANGE, style.GREY), strict=True))


def match_counts(review: LinkReview) -> go.Figure:
    """Draw each table as a bar of its matched, doubtful and unmatched rows."""
    counts = review.counts()
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": state.capitalize(),
            "x": counts[state].tolist(),
            "y": [0, 1],
            "width": 0.65,
            "marker": {"color": style.translucent(colour, 0.9 if state == "doubtful" else 0.5)},
            "text": [f"{n:,}" for n in counts[state]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"size": 13, "color": style.INK},
            "hovertext": [f"{n:,} {state}" for n in counts[state]],
            "hoverinfo": "text",
        }
        for state, colour in COLOURS.items()
    ]
    return style.sketch(
        traces,
        xaxis={"visible": False, "fixedrange": True},
        yaxis=_names([0, 1], review.files) | {"range": [1.5, -0.5]},
        barmode="stack",
        uniformtext={"minsize": 12, "mode": "hide"},
        legend=LEGEND,
        margin={"l": 8, "r": 8, "t": 30, "b": 0},
        height=115,
    )


def rivals(posterior: Posterior, *, selected: Sequence[str] | None = None) -> go.Figure:
    """Draw the doubtful rows of two linked tables, each joined to those that it may match.

    A solid line is a reported match, and a dashed one a rival that lost. The closest calls come
    first, up to 14 pairs. The `customdata` of a line's label is `[left, right]`.
    """
    return contests(posterior, link_review(posterior), selected)


def contests(
    posterior: Posterior, review: LinkReview, selected: Sequence[str] | None = None
) -> go.Figure:
    """`rivals`, of a review that is at hand."""
    pairs = review.rivals.head(MOST_PAIRS)
    (left, right), depth = _levels(pairs)
    traces, spots = [], []
    for pair in pairs.itertuples():
        chosen = selected is not None and {*selected} == {pair.left, pair.right}
        colour = style.SELECTED if chosen else style.BLUE if pair.reported else style.GREY
        line = {"color": style.translucent(colour, 0.7), "width": 1.5 + 4 * pair.probability}
        ends = np.array([[0, left[pair.left]], [1, right[pair.right]]])
        traces.append(
            plane.strokes([ends], line=line | {"dash": "solid" if pair.reported else "dot"})
        )
        fans = [(pairs[end] == getattr(pair, end)).sum() > 1 for end in ("left", "right")]
        along = 0.5 + 0.3 * fans[0] - 0.3 * fans[1]  # where the lines of a fan are far apart
        spots.append(ends[0] + along * (ends[1] - ends[0]))
    nodes = [np.array([x, y]) for x, side in enumerate((left, right)) for y in side.values()]
    traces.append({"type": "scatter", "x": [], "y": [], "yaxis": "y2"})  # or that axis is not drawn
    traces.append(plane.dots(nodes, marker={"size": 11, "color": style.GREY, "opacity": 1}))
    chances = [style.literal(style.percent(p)) for p in pairs["probability"]]
    traces.append(
        plane.dots(
            spots,
            mode="markers+text",
            marker={"size": 26, "color": style.CLEAR},
            text=[f"<b>{chance}</b><br> " for chance in chances],
            textfont={"size": 13, "color": style.INK},
            cliponaxis=False,
            customdata=pairs[["left", "right"]].to_numpy().tolist(),
            hovertext=[
                "<br>".join(style.literal(posterior.label(alias), 60) for alias in pair)
                for pair in pairs[["left", "right"]].to_numpy()
            ],
            hoverinfo="text",
        )
    )

    def names(side: dict[str, float]) -> dict[str, Any]:
        labels = [posterior.label(alias) for alias in side]
        return _names(list(side.values()), labels) | {"range": [depth - GAP, -0.3]}

    corner = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    headings = [
        corner | {"x": x, "xanchor": anchor, "text": f"<b>{style.literal(file, 16)}</b>"}
        for x, (anchor, file) in enumerate(zip(("right", "left"), review.files, strict=True))
    ]
    return style.sketch(
        traces,
        xaxis={"visible": False, "fixedrange": True, "range": [-0.08, 1.08]},
        yaxis=names(left),
        yaxis2=names(right) | {"side": "right", "overlaying": "y"},
        annotations=headings,
        showlegend=False,
        hovermode="closest",
        margin={"l": 100, "r": 100, "t": 24, "b": 4},
        height=int(ROW_PIXELS * max(depth, 1.5)) + 28,
    )


def _levels(pairs: pd.DataFrame) -> tuple[list[dict[str, float]], float]:
    """How far down each side's rows stand, and how far down the last contest ends."""
    sides: list[dict[str, float]] = [{}, {}]
    top = 0.0
    for _, contest in pairs.groupby("contest"):
        rows = [contest[end].unique() for end in ("left", "right")]
        depth = max(map(len, rows))
        for levels, aliases in zip(sides, rows, strict=True):
            start = top + (depth - len(aliases)) / 2 + 0.5
            levels |= {alias: start + k for k, alias in enumerate(aliases)}
        top += depth + GAP
    return sides, max(top, 1 + GAP)


def _names(levels: list[float], labels: Sequence[str]) -> dict[str, Any]:
    return {
        "tickvals": levels,
        "ticklabelstandoff": 4,
        "ticktext": [style.literal(label, NAME_WIDTH) for label in labels],
        "tickfont": {"size": 13, "color": style.INK},
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }
