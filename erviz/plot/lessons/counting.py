"""Lesson 7: the Bell numbers, against the time it would take to list that many."""

from math import log10

import numpy as np
import plotly.graph_objects as go

from erviz.association.inference.enumeration import bell
from erviz.experiments.lessons.counting import LISTED_A_SECOND, UNIVERSE_AGE, YEAR
from erviz.plot import plane, style
from erviz.plot.lessons.panels import Panel, Slot, axis, compose, labels

LANDMARKS = {
    "a second": 1,
    "a day": 24 * 3600,
    "a century": 100 * YEAR,
    "the age of the universe": UNIVERSE_AGE,
}


def bell_numbers(aliases: int, known: int, most: int) -> go.Figure:
    """Draw the number of groupings for up to `known` aliases, on a scale with room for `most`."""
    sizes = list(range(1, known + 1))
    digits = [log10(bell(m)) for m in sizes]
    colours = [style.translucent(style.BLUE, 1 if m == aliases else 0.4) for m in sizes]
    levels = [log10(seconds * LISTED_A_SECOND) for seconds in LANDMARKS.values()]
    guide = {"color": style.ORANGE, "width": 1.5, "dash": "dash"}
    traces = [
        {"type": "bar", "x": sizes, "y": digits, "marker": {"color": colours}, "hoverinfo": "skip"},
        plane.strokes((np.array([[0, y], [known + 1, y]]) for y in levels), line=guide),
        labels([(0.3, y + 0.2) for y in levels], list(LANDMARKS), "top right"),
        labels([(aliases, digits[aliases - 1])], ["▼"], "top center", color=style.BLUE),
    ]
    powers = list(range(0, int(log10(bell(most))) + 1, 5))
    ticks = [f"10<sup>{power}</sup>" if power else "1" for power in powers]
    chart = Panel(
        traces,
        axis("Aliases", range=[0, known + 1], showgrid=False),
        axis(range=[0, log10(bell(most)) + 2], tickvals=powers, ticktext=ticks, showgrid=False),
    )
    heading = "Groupings, and the time to list them at a billion a second"
    return compose(Slot(chart, heading), left=44, bottom=44)
