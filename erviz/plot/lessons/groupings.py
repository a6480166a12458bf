"""Lessons 2, 4 and 7: a grouping on the map, above the most probable groupings as bars."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.data import Partition
from erviz.dendrogram.result import Dendrogram
from erviz.plot import plane, style
from erviz.plot.dendrogram import dendrogram
from erviz.plot.lessons.panels import (
    HIDDEN,
    Panel,
    Slot,
    alias_map,
    as_panel,
    axis,
    compose,
    labels,
)

LEADERS = 10
ABOVE, BELOW = (0.36, 1), (0, 0.28)
PALE = style.translucent(style.BLUE, 0.35)
MUTED = style.translucent(style.GREY, 0.4)


def ranked(posterior: Posterior, rank: int, revealed: bool) -> go.Figure:
    """Draw the grouping of that rank and, once `revealed`, how probable each leading one is."""
    top = [grouping for grouping, _ in posterior.top(LEADERS)]
    shown, truth = top[rank - 1], posterior.scenario.truth
    colours = [style.TRUTH if g == truth else style.BLUE if g == shown else PALE for g in top]
    heading = "The most probable grouping" if rank == 1 else f"The grouping of rank {rank}"
    heading += " is the truth" * (revealed and shown == truth)
    bars = _leaders(posterior, colours, shown) if revealed else _veiled(posterior, rank)
    return compose(
        Slot(alias_map(posterior.scenario, shown, reference=top[0]), heading, y=ABOVE),
        Slot(bars, "The probability of each grouping, by rank", y=BELOW),
        bottom=40,
    )


def greedy(posterior: Posterior, tree: Dendrogram, cut: float, revealed: bool) -> go.Figure:
    """Draw a dendrogram and its cut and, once `revealed`, which leading groupings it can give."""
    best, shown = posterior.best(), tree.cut(cut)
    bars, heading = _veiled(posterior), "The most probable groupings, by rank"
    if revealed:
        bars = _leaders(posterior, _marking(posterior, [c.partition for c in tree.cuts()]), shown)
        heading += f': <span style="color:{style.BLUE}">blue</span> if some cut gives it'
    branches = as_panel(dendrogram(tree, cut, reference=best))
    branches.xaxis["visible"] = False
    return compose(
        Slot(branches, "Merges, first to last", x=(0, 0.4), y=ABOVE),
        Slot(alias_map(posterior.scenario, shown, reference=best), "The cut", (0.45, 1), ABOVE),
        Slot(bars, heading, y=BELOW),
        left=20,
        bottom=40,
    )


def walking(exact: Posterior, present: Partition, visits: Counter[Partition]) -> go.Figure:
    """Draw where a sampler stands, and its share of visits against the exact probabilities."""
    top = exact.top(LEADERS)
    steps = visits.total()
    shares = _with_rest([visits[grouping] / steps for grouping, _ in top])
    truths = _with_rest([probability for _, probability in top])
    marks = [
        np.array([[x - 0.45, p], [x + 0.45, p]]) for x, p in zip(_places(), truths, strict=True)
    ]
    on_top = [grouping == present for grouping, _ in top]
    colours = [style.BLUE if here else PALE for here in (*on_top, not any(on_top))]
    traces = [
        _bars(shares, colours),
        plane.strokes(marks, line={"color": style.ORANGE, "width": 3}),
    ]
    legend = (
        f'<span style="color:{style.BLUE}">Share of the steps</span> and '
        f'<span style="color:{style.ORANGE}">exact probability (line)</span>, by rank'
    )
    here = alias_map(exact.scenario, present, reference=exact.best())
    return compose(
        Slot(here, f"Where the sampler stands at step {steps:,}", y=ABOVE),
        Slot(Panel(traces, _ranks(exact), _heights(max(*shares, *truths))), legend, y=BELOW),
        bottom=40,
    )


def _marking(posterior: Posterior, marked: Collection[Partition]) -> list[str]:
    return [style.BLUE if g in marked else MUTED for g, _ in posterior.top(LEADERS)]


def _leaders(posterior: Posterior, colours: list[str], shown: Partition) -> Panel:
    top = posterior.top(LEADERS)
    heights = _with_rest([probability for _, probability in top])
    bars = _bars(heights, [*colours, MUTED])
    outlined = [3 * (grouping == shown) for grouping, _ in top]
    bars["marker"]["line"] = {"color": style.SELECTED, "width": [*outlined, 0]}
    texts = [style.literal(style.percent(p)) for p in heights]
    traces = [bars, labels(np.column_stack([_places(), heights]), texts, "top center")]
    return Panel(traces, _ranks(posterior, posterior.scenario.truth), _heights(1.25 * max(heights)))


def _veiled(posterior: Posterior, rank: int | None = None) -> Panel:
    marks = labels([(x, 0.5) for x in _places()], ["?"] * (LEADERS + 1), size=20, color=style.GREY)
    veil = style.translucent(style.GREY, 0.1)
    ghosts = _bars([1] * (LEADERS + 1), [PALE if x == rank else veil for x in _places()])
    return Panel([ghosts, marks], _ranks(posterior), _heights(1))


def _with_rest(probabilities: list[float]) -> list[float]:
    return [*probabilities, max(1 - sum(probabilities), 0)]


def _places() -> list[float]:
    return [*range(1, LEADERS + 1), LEADERS + 1.4]


def _bars(heights: list[float], colours: list[str]) -> plane.Trace:
    bars = {"type": "bar", "x": _places(), "y": heights, "width": 0.78, "hoverinfo": "skip"}
    return bars | {"marker": {"color": colours, "line": {"width": 0}}}


def _ranks(posterior: Posterior, truth: Partition | None = None) -> dict:
    tick = f'<br><span style="color:{style.TRUTH}"><b>✓ truth</b></span>'
    names = [f"{k}{tick * (g == truth)}" for k, (g, _) in enumerate(posterior.top(LEADERS), 1)]
    rest = f"the other<br>{(posterior.n_compatible or 0) - LEADERS:,}"
    span = [0.4, LEADERS + 2]
    return axis(
        tickvals=_places(), ticktext=[*names, rest], range=span, showgrid=False, tickangle=0
    )


def _heights(tallest: float) -> dict:
    return HIDDEN | {"range": [0, 1.03 * tallest]}
