"""Lesson 5: claims piled by their strength, which become a reliability plot once checked."""

from math import ceil, sqrt

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.plot import plane, style
from erviz.plot.lessons.panels import Panel, Slot, axis, compose, labels

MOST_DOTS = 100  # in a column; a fuller one is drawn solid
WIDTH = 0.084


def calibration_chart(tally: pd.DataFrame, revealed: bool) -> go.Figure:
    """Draw a column of dots for each strength of claim. Once `revealed`, the true ones sink.

    Every column is stretched to full height, so the top of its true claims is their share.
    """
    places = (tally.index / 10).tolist()
    shares = (tally["true"] / tally["claims"]).to_numpy()
    column = {"type": "bar", "x": places, "width": WIDTH, "hoverinfo": "skip"}
    solid = (tally["claims"] > MOST_DOTS).to_numpy()
    traces = [column | {"y": [1] * len(places), "marker": _tints(style.GREY, solid, 0.3)}]
    if revealed:
        errors = {
            "array": np.where(solid, tally["error"], 0).tolist(),
            "color": style.INK,
            "width": 0,
        }
        true_part = {"y": shares.tolist(), "marker": _tints(style.BLUE, solid, 0.7)}
        traces.append(column | true_part | {"error_y": errors})
    for place, (claims, true) in zip(places, tally[["claims", "true"]].to_numpy(), strict=True):
        if claims <= MOST_DOTS:
            traces.append(_dots(place, claims, true if revealed else 0))
    traces.append(
        labels(
            [(x, 1.01) for x in places], [f"{n:,}" for n in tally["claims"]], "top center", size=13
        )
    )
    heading = "A dot is one pair of aliases; the numbers count them"
    if revealed:
        heading = (
            f'<span style="color:{style.BLUE}">Pairs that are one object</span>, against '
            f'<span style="color:{style.ORANGE}">the line of honest claims</span>'
        )
        diagonal = np.array([[0.04, 0.04], [1, 1]])
        traces.append(plane.strokes([diagonal], line={"color": style.ORANGE, "width": 4}))
    percent = {"tickformat": ".0%", "showgrid": False}
    return compose(
        Slot(
            Panel(
                traces,
                axis(
                    "The probability claimed for the pair", range=[0.04, 1.06], dtick=0.1, **percent
                ),
                axis(
                    "Share that came true", range=[0, 1.08], dtick=0.25, visible=revealed, **percent
                ),
            ),
            heading,
        ),
        left=60,
        bottom=44,
    )


def _tints(colour: str, solid: np.ndarray, opacity: float) -> dict:
    shades = [style.translucent(colour, opacity if full else opacity / 3.5) for full in solid]
    return {"color": shades, "line": {"width": 0}}


def _dots(place: float, claims: int, true: int) -> plane.Trace:
    across = ceil(sqrt(claims / 7))
    rows = ceil(claims / across)
    row, seat = np.divmod(np.arange(claims), across)
    points = np.column_stack([place + WIDTH * ((seat + 0.5) / across - 0.5), (row + 0.5) / rows])
    colours = [style.BLUE] * true + [style.translucent(style.GREY, 0.6)] * (claims - true)
    return plane.dots(points, marker={"color": colours, "size": min(20, 34 / across)})
