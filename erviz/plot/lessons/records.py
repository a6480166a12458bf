"""Lessons 8 to 11: what agreements are worth, a chain of pairs, two lists and near misses."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import combinations
from math import exp
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.data import Partition
from erviz.examples.typed_records import GROUP, cells_of
from erviz.plot import plane, style
from erviz.plot.lessons.panels import HIDDEN, Panel, Slot, axis, compose, labels
from erviz.plot.plane import Trace

MOST_LOG_ODDS = 15
_TRIANGLE = {"1": (0.0, 0.0), "2": (1.0, 1.0), "3": (2.0, 0.0)}


def times(log_odds: float) -> str:
    """The factor of some log odds, in the digits that matter.

    Examples
    --------
    >>> times(0.47), times(6.73)
    ('×1.6', '×840')
    """
    return f"×{float(f'{exp(log_odds):.2g}'):,g}"


def agreements(compared: pd.DataFrame, probability: float) -> go.Figure:
    """Draw what each column of `Posterior.compare` is worth, and the probability that results."""
    rows = -np.arange(len(compared))
    names = compared["column"].str.replace("_", " ") + ": <b>" + compared["a"] + "</b>"
    worth = [
        _bars(compared["log_odds"], rows, style.BLUE, 0.42),
        labels([(0, row + 0.42) for row in rows], names.tolist(), "middle right"),
        labels(
            zip(compared["log_odds"], rows, strict=True),
            [f" {times(x)}" for x in compared["log_odds"]],
            "middle right",
            weight=650,
        ),
    ]
    powers = (0, 2, 4, 6)
    ticks: dict[str, Any] = {
        "tickvals": [power * np.log(10) for power in powers],
        "ticktext": [f"×{10**power:,}" for power in powers],
    }
    across = axis(range=[0, MOST_LOG_ODDS], showgrid=False, **ticks)
    return compose(
        Slot(
            Panel(worth, across, HIDDEN | {"range": [-3.4, 0.7]}),
            "Each agreement multiplies the odds",
            y=(0.3, 1),
        ),
        Slot(_gauge(probability), "The probability of one man", y=(0, 0.12)),
        left=16,
    )


def chained(
    posterior: Posterior, scores: pd.DataFrame, threshold: float, cut: Partition, revealed: bool
) -> go.Figure:
    """Draw three rows with their pair scores and, once `revealed`, each grouping's probability."""
    cells, traces = cells_of(posterior.scenario), []
    sides = ("top left", "top center", "top right")
    for (a, b), side in zip(combinations(_TRIANGLE, 2), sides, strict=True):
        ends, score = np.array([_TRIANGLE[a], _TRIANGLE[b]]), scores[a][b]
        joined = {"color": style.ORANGE, "width": 5}
        line = joined if score >= threshold else {"color": style.GREY, "width": 1.5, "dash": "dot"}
        traces += [
            plane.strokes([ends], line=line),
            labels([ends.mean(axis=0)], [f"  {_percent(score)}  "], side, size=18, weight=650),
        ]
    joins = [len(cut.clusters[cut.labels[row]]) > 1 for row in _TRIANGLE]
    born = cells["birth_date"].str[:4].replace("", "?")
    names = (cells["given_name"] + " " + cells["surname"] + ", born " + born).tolist()
    traces += [
        _rows(_TRIANGLE, [style.ORANGE if joined else style.GREY for joined in joins]),
        labels([(0, -0.32), (1, 1.32), (2, -0.32)], names),
    ]
    picture = Panel(traces, HIDDEN | {"range": [-0.9, 2.9]}, HIDDEN | {"range": [-0.5, 1.5]})
    return compose(
        Slot(picture, "Each pair, scored alone", y=(0.5, 1)),
        Slot(_groupings(posterior, cut, revealed), "Each grouping's probability", y=(0, 0.41)),
    )


def _groupings(posterior: Posterior, cut: Partition, revealed: bool) -> Panel:
    ranked = sorted(posterior.top(5), key=lambda entry: (len(entry[0]), str(entry[0])))
    rows = -np.arange(len(ranked))
    chances = [chance * revealed for _, chance in ranked]
    said = [
        f" {_percent(chance) if revealed else '?'}" + "  ← the threshold's" * (grouping == cut)
        for grouping, chance in ranked
    ]
    colours = [style.ORANGE if grouping == cut else style.BLUE for grouping, _ in ranked]
    traces = [
        _bars(chances, rows, colours, 0.7),
        labels([(0, row) for row in rows], [f"{g}  " for g, _ in ranked], "middle left"),
        labels(zip(chances, rows, strict=True), said, "middle right"),
    ]
    return Panel(traces, HIDDEN | {"range": [-0.6, 1.9]}, HIDDEN | {"range": [-4.5, 0.5]})


def rivals(posterior: Posterior, alone: float, revealed: bool) -> go.Figure:
    """Draw two lists and their matches, over the pair 1 and 2 `alone` and among the rest."""
    cells = cells_of(posterior.scenario)
    left, right = (cells.index[cells[GROUP] == side] for side in ("donors", "members"))
    where = {row: (x, -k) for x, side in enumerate((left, right)) for k, row in enumerate(side)}
    names = cells["given_name"] + " " + cells["surname"]
    known, traces = revealed or len(right) == 1, []
    for a in left:
        for b in right:
            if (chance := posterior.pair(a, b)) < 0.02 and a != "1":
                continue
            ends = np.array([where[a], where[b]], float)
            colour = style.ORANGE if (a, b) == ("1", "2") else style.BLUE
            line = {"color": colour, "width": 1 + 8 * chance if known else 2}
            traces.append(plane.strokes([ends], line=line))
    for side, x, position in (left, -0.13, "middle left"), (right, 1.13, "middle right"):
        traces.append(labels([(x, where[row][1]) for row in side], [*names[side]], position))
    traces += [
        _rows(where, [style.ORANGE if row in ("1", "2") else style.GREY for row in where]),
        labels([(0, 0.7), (1, 0.7), (2.05, 0.7)], ["Donors", "Members", "Is J?"], weight=600),
        labels(  # beside the lists, where no line runs
            [(2.05, where[row][1]) for row in right],
            [_percent(posterior.pair("1", row)) if known else "?" for row in right],
            weight=650,
        ),
    ]
    lists = Panel(traces, HIDDEN | {"range": [-0.95, 2.3]}, HIDDEN | {"range": [-3.4, 0.9]})
    among = _gauge(posterior.pair("1", "2") if known else None)
    return compose(
        Slot(lists, y=(0.36, 1)),
        Slot(_gauge(alone, style.GREY), "J is Jane, by the pair alone", y=(0.18, 0.27)),
        Slot(among, "J is Jane, given both lists", y=(0, 0.09)),
    )


def near_miss(posterior: Posterior, stories: Mapping[str, float], known: bool) -> go.Figure:
    """Draw two rows with their one difference marked and, once `known`, each story's chance."""
    a, b = (", ".join(row) for row in cells_of(posterior.scenario).to_numpy())
    marked = ["", ""]
    for change, *spans in SequenceMatcher(None, a, b).get_opcodes():
        mark = "{}" if change == "equal" else f'<b style="color:{style.ORANGE}">{{}}</b>'
        marked[0] += mark.format(a[slice(*spans[:2])])
        marked[1] += mark.format(b[slice(*spans[2:])])
    rows = Panel(
        [labels([(0, 1), (0, 0)], marked, "middle right", size=26)],
        HIDDEN | {"range": [0, 1]},
        HIDDEN | {"range": [-0.8, 1.6]},
    )
    places, chances = -np.arange(len(stories)), [*stories.values()]
    traces = [
        _bars([1] * len(places), places, style.FAINT, 0.42),
        _bars([chance * known for chance in chances], places, style.BLUE, 0.42),
        labels([(0, place + 0.4) for place in places], [*stories], "middle right"),
        labels(
            [(1, place) for place in places],
            [f" {_percent(chance) if known else '?'}" for chance in chances],
            "middle right",
            size=20,
            weight=650,
        ),
    ]
    bars = Panel(traces, HIDDEN | {"range": [0, 1.25]}, HIDDEN | {"range": [-2.4, 0.7]})
    return compose(
        Slot(rows, "Two rows, one letter apart", y=(0.72, 1)),
        Slot(bars, "Three stories share the probability", y=(0, 0.62)),
    )


def _rows(where: dict, colours: list[str]) -> Trace:
    numbers = labels(where.values(), list(where), color="#fff", weight=650)
    return numbers | {"mode": "markers+text", "marker": {"color": colours, "size": 26}}


def _gauge(probability: float | None, colour: str = style.ORANGE) -> Panel:
    """A bar from 0 to 100%, or a question mark."""
    reading = "?" if probability is None else _percent(probability)
    traces = [
        _bars([1, probability or 0], [0, 0], [style.FAINT, colour], 0.8),
        labels([(1, 0)], [f" {reading}"], "middle right", size=20, weight=650),
    ]
    return Panel(traces, HIDDEN | {"range": [0, 1.25]}, HIDDEN | {"range": [-0.5, 0.5]})


def _bars(
    lengths: pd.Series | list, rows: np.ndarray | list, colour: object, width: float
) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "x": [float(length) for length in lengths],
        "y": [int(row) for row in rows],
        "width": width,
        "marker": {"color": colour},
        "hoverinfo": "skip",
    }


def _percent(probability: float) -> str:
    return style.literal(style.percent(probability))
