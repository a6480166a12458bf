"""Lesson 6: a family tree of names as it grows, shuffled, and as EM finds it."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from erviz.experiments.lessons.drift import Drift
from erviz.plot import plane, style
from erviz.plot.lessons.panels import HIDDEN, Panel, Slot, compose, labels
from erviz.plot.plane import Places, Trace

ROOT = ""
_SHARE = np.linspace(0, 1, 21)


def growing(drift: Drift, mentions: int) -> go.Figure:
    """Draw the true tree after some mentions, with a ring around the latest."""
    where, so_far = _layout(drift.parents()), drift.mentions.head(mentions)
    colours = _family_colours(drift)
    traces = [
        _edge(where[parent], where[name], colours[name], 2.5)
        for name, parent in drift.parents(mentions).items()
    ]
    ring = {"size": 24, "color": style.CLEAR, "line": {"color": style.SELECTED, "width": 2.5}}
    traces.append(plane.dots([where[so_far["name"].iloc[-1]]], marker=ring))
    traces += [_root(where), _names(where, Counter(so_far["name"]), colours)]
    return _figure(traces, where, "The true tree. ×2 marks a name that was written twice")


def shuffled(drift: Drift) -> go.Figure:
    """Draw the names as an analyst gets them: in no order, with no edges."""
    counts = Counter(drift.mentions["name"])
    order = np.random.default_rng(0).permutation(sorted(counts)).tolist()
    where = {name: np.array([k % 3 + 0.2 * (k // 3 % 2), k // 3]) for k, name in enumerate(order)}
    names = _names(where, counts, dict.fromkeys(counts, style.GREY))
    return _figure([names], where, "All that EM is given: each name, once unless it has a count")


def recovered(drift: Drift, rounds: int) -> go.Figure:
    """Draw EM's edges, as wide as they are probable, on the names' true places."""
    truth = drift.parents()
    where, rivals = _layout(truth), drift.guesses[rounds].rivals
    traces = []
    for edge in rivals.sort_values("chosen").itertuples():
        right = truth[edge.name] == edge.parent
        colour = (style.BLUE if right else style.RED) if edge.chosen else style.GREY
        traces.append(_edge(where[edge.parent], where[edge.name], colour, 1 + 3 * edge.probability))
        traces[-1]["line"]["dash"] = "dot" if edge.chosen and not right else "solid"
    traces += [
        _root(where),
        _names(where, Counter(drift.mentions["name"]), dict.fromkeys(truth, style.GREY)),
    ]
    heading = (
        f'EM\'s edges: <span style="color:{style.BLUE}">right</span>, '
        f'<span style="color:{style.RED}">wrong (dotted)</span> and '
        f'<span style="color:{style.GREY}">second choices</span>'
    )
    return _figure(traces, where, heading)


def _layout(parents: Mapping[str, str]) -> Places:
    """A column for each generation and a row for each name, every family in one block."""
    where: dict[str, np.ndarray] = {}

    def place(name: str, generation: int) -> None:
        where[name] = np.array([generation, len(where)], float)
        for child in parents:
            if parents[child] == name:
                place(child, generation + 1)

    place(ROOT, 0)
    where[ROOT] = np.array([0.3, (len(parents) + 1) / 2])
    return where


def _edge(start: np.ndarray, end: np.ndarray, colour: str, width: float) -> Trace:
    """A curved arrow that keeps clear of the labels, which stand to the right of the dots."""
    if end[0] > start[0]:
        bend = np.array([start[0], end[1]])
    elif end[0] < start[0]:
        bend = np.array([end[0], max(start[1], end[1]) + 0.6])
    else:
        bend = (start + end) / 2 - [0.12 + 0.04 * abs(end[1] - start[1]), 0]
    t = _SHARE[:, None]
    path = (1 - t) ** 3 * start + 3 * t * (1 - t) * bend + t**3 * end
    head = {"symbol": "arrow", "angleref": "previous", "standoff": 7, "color": colour, "opacity": 1}
    head |= {"size": [0] * (len(path) - 1) + [8 + 1.5 * width, 0], "line": {"width": 0}}
    line = {"color": style.translucent(colour, 0.75), "width": width}
    line["backoff"] = 0  # or Plotly leaves room for an arrowhead at every bend
    return plane.strokes([path], mode="lines+markers", line=line, marker=head)


def _family_colours(drift: Drift) -> dict[str, str]:
    families = drift.mentions["entity"].factorize()[0] % len(style.PALETTE)
    return {n: style.PALETTE[k] for n, k in zip(drift.mentions["name"], families, strict=True)}


def _root(where: Places) -> Trace:
    diamond = {"symbol": "diamond", "size": 18, "color": style.GREY}
    return labels([where[ROOT]], ["new"], "middle left") | {
        "mode": "markers+text",
        "marker": diamond,
    }


def _names(where: Places, counts: Counter[str], colours: Mapping[str, str]) -> Trace:
    marker = {
        "color": [colours[name] for name in counts],
        "size": [11 * count**0.5 for count in counts.values()],
        "opacity": 1,
        "line": {"width": 0},
    }
    texts = [
        f"\u2002{style.literal(name)}" + f" <b>×{n}</b>" * (n > 1) for name, n in counts.items()
    ]
    words = labels([where[name] for name in counts], texts, "middle right", size=17)
    return words | {"mode": "markers+text", "marker": marker}


def _figure(traces: list[Trace], where: Places, heading: str) -> go.Figure:
    (left, top), (right, bottom) = np.percentile(list(where.values()), [0, 100], axis=0).tolist()
    across = HIDDEN | {"range": [left - 0.1 * (right - left), right + 0.42 * (right - left)]}
    return compose(
        Slot(Panel(traces, across, HIDDEN | {"range": [bottom + 0.7, top - 0.7]}), heading)
    )
