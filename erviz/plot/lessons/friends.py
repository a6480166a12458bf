"""Lesson 3: a pair and its partner, beside what each network term makes of them."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.data import Scenario
from erviz.plot import plane, style
from erviz.plot.lessons.panels import Panel, Slot, alias_map, arrows, axis, compose, labels
from erviz.plot.plane import Trace

TERMS = {
    "paper": ("the paper's term", style.BLUE),
    "degree-corrected": ("degree-corrected", style.ORANGE),
}


def friends(
    scenario: Scenario, curves: pd.DataFrame, shared: bool, others: int, revealed: bool
) -> go.Figure:
    """Draw the scenario and P(A is B). Until `revealed`, only the paper's term, with no hub."""
    chance = curves.set_index(["shared", "network", "others"])["probability"].sort_index()
    traces = (
        _both_terms(chance.loc[shared], others) if revealed else _no_hub(chance, shared, others)
    )
    chart = Panel(
        traces,
        axis(
            "P's other partners",
            range=[-0.9, curves["others"].max() + 0.9],
            dtick=1,
            showgrid=False,
        ),
        axis(range=[-0.1, 1.1], tickvals=[0, 0.25, 0.5, 0.75, 1], tickformat=".0%"),
    )
    return compose(
        Slot(_neighbourhood(scenario), "Who deals with whom", x=(0, 0.5)),
        Slot(chart, "The probability that A is B", x=(0.58, 1)),
        bottom=44,
    )


def _neighbourhood(scenario: Scenario) -> Panel:
    at = dict(zip(scenario.aliases, scenario.positions, strict=True))
    spokes = [np.array([at[a], at[b]]) for a, b, _ in scenario.transactions if "P" in (a, b)]
    picture = alias_map(scenario, selected=("A", "B"))
    picture.traces.insert(-1, plane.strokes(spokes, line={"color": style.GREEN, "width": 3.5}))
    colours = {"A": style.SELECTED, "B": style.SELECTED, "P": style.GREEN}
    picture.traces[-1]["marker"] |= {
        "color": [colours.get(alias, style.GREY) for alias in at],
        "size": [24 + 3 * len(spokes) if alias == "P" else 24 for alias in at],
        "line": {"width": 0},
    }
    return picture


def _no_hub(chance: pd.Series, shared: bool, others: int) -> list[Trace]:
    apart, now = chance[False, "paper", 0], chance[shared, "paper", 0]
    traces = [_reading(0, now, style.BLUE, "top center")]
    if shared:
        before = labels([(0, apart)], [f" {_percent(apart)} with a stranger"], "middle right")
        hollow = {"symbol": "circle-open", "color": style.BLUE, "size": 14}
        traces += [
            arrows([(0, apart)], [(0, now)], style.BLUE),
            before | {"mode": "markers+text", "marker": hollow},
        ]
    if others:
        traces.append(labels([(others, now)], ["?"], size=40, color=style.GREY))
    return traces


def _both_terms(chance: pd.Series, others: int) -> list[Trace]:
    traces = []
    highest = chance.xs(others, level="others").idxmax()
    legend = 0.12 if chance.mean() > 0.4 else 0.87  # clear of the curves
    for k, (term, (name, colour)) in enumerate(TERMS.items()):
        curve = chance[term].reset_index().to_numpy()
        side = "top center" if term == highest else "bottom center"
        traces += [
            plane.strokes([curve], line={"color": colour, "width": 3}),
            labels([(-0.6, legend - 0.07 * k)], [name], "top right", color=colour, weight=600),
            _reading(others, chance[term, others], colour, side),
        ]
    return traces


def _reading(others: int, probability: float, colour: str, side: str) -> Trace:
    value = labels([(others, probability)], [_percent(probability)], side, size=22, weight=650)
    return value | {"mode": "markers+text", "marker": {"color": colour, "size": 18}}


def _percent(probability: float) -> str:
    return style.literal(style.percent(probability))
