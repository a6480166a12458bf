"""One entity of a large result: who it appears with, and how its aliases may be grouped."""

from collections.abc import Callable, Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.data import Partition
from erviz.plot import plane, style
from erviz.plot.plane import Trace

NAME_WIDTH = 22
ROW_PIXELS = 26
_TURN = np.linspace(0, np.pi, 17)


def neighbourhood(
    posterior: Posterior,
    near: Neighbourhood,
    *,
    selected: Sequence[str] | None = None,
    height: int = 380,
) -> go.Figure:
    """Draw an entity's aliases and their rivals on the left, and their partners on the right.

    A line joins two that appear together, and is bold where aliases share the partner. A band
    holds the aliases of one entity. A dot's `customdata` is `[alias]`.
    """
    entity = near.grouping.labels
    left = _by_entity(near.aliases, near.grouping)
    where = _column(left, 0)
    ends = [(a, b) if a in where else (b, a) for a, b in near.links.to_numpy()]
    across = pd.DataFrame(
        [(a, b, entity[b], where[a][1]) for a, b in ends if b not in where],
        columns=["alias", "partner", "entity", "level"],
    )
    # A partner stands level with the aliases that it appears with, so that few lines cross.
    level = across.groupby("entity")["level"].mean()
    right = sorted(near.partners, key=lambda p: (level.get(entity[p], 0), entity[p]))
    where |= _column(right, 1)
    colours = style.cluster_colours(near.grouping)
    shared = across.groupby("entity")["alias"].transform("nunique") > 1

    traces = [
        *_bands(left, where, near.grouping, colours),
        *_bands(right, where, near.grouping, {}),
    ]
    for (bold, colour), links in across.groupby([shared, across["alias"].map(colours)]):
        paths = (np.array([where[a], where[b]]) for a, b in links[["alias", "partner"]].to_numpy())
        line = {"color": style.translucent(colour, 0.8 if bold else 0.4), "width": 1 + bold}
        traces.append(plane.strokes(paths, line=line))
    within = [_arc(where[a], where[b]) for a, b in ends if b in left]
    traces.append(plane.strokes(within, line={"color": style.GREY, "width": 1.5}))
    if selected and (chosen := [where[alias] for alias in selected if alias in where]):
        ring = {"size": 21, "color": style.CLEAR, "line": {"color": style.SELECTED, "width": 2}}
        traces.append(plane.dots(chosen, marker=ring, cliponaxis=False))
    traces.append({"type": "scatter", "x": [], "y": [], "yaxis": "y2"})  # or that axis is not drawn
    traces.append(
        plane.dots(
            where.values(),
            marker={
                "size": [13] * len(left) + [9] * len(right),
                "color": [colours[alias] for alias in left] + [style.GREY] * len(right),
                "opacity": 1,
                "line": {"width": 0},
            },
            customdata=[[alias] for alias in where],
            hovertext=[style.literal(posterior.label(alias), 80) for alias in where],
            hoverinfo="text",
        )
    )

    def names(aliases: list[str], size: int) -> dict[str, Any]:
        levels = [float(where[alias][1]) for alias in aliases]
        return _names(aliases, levels, posterior.label, size) | {"range": [1, 0]}

    return style.sketch(
        traces,
        xaxis={"visible": False, "fixedrange": True, "range": [-0.18, 1.16]},
        yaxis=names(left, 13),
        yaxis2=names(right, 12) | {"side": "right", "overlaying": "y"},
        showlegend=False,
        hovermode="closest",
        height=height,
    )


def groupings(
    associations: Sequence[tuple[Partition, float]],
    label: Callable[[str], str] = str,
    *,
    reference: Partition | None = None,
    titles: Sequence[str] | None = None,
) -> go.Figure:
    """Draw groupings of the same aliases as columns, each under a bar for its probability.

    Within a column, aliases with one letter and colour are one entity, and a small dot is an alias
    alone. Colours follow `reference`. A bar's `customdata` is `[rank]`, from 1.
    """
    first = associations[0][0]
    order = _by_entity(list(first.labels), first)
    x, letters, shades = [], [], []
    for column, (grouping, _) in enumerate(associations):
        colours = style.cluster_colours(grouping, reference or first)
        joined = list(dict.fromkeys(grouping.labels[a] for a in order if colours[a] != style.GREY))
        letter = dict(zip(joined, ascii_uppercase, strict=False))
        x += [column] * len(order)
        letters += [letter.get(grouping.labels[alias], "") for alias in order]
        shades += [colours[alias] for alias in order]
    chances = [probability for _, probability in associations]
    ranks = list(range(1, len(associations) + 1))
    dots = {
        "type": "scatter",
        "mode": "markers+text",
        "x": x,
        "y": list(range(len(order))) * len(associations),
        "text": letters,
        "textfont": {"color": "#fff", "size": 12, "weight": 600},
        "marker": {
            "color": shades,
            "size": [7 if shade == style.GREY else 21 for shade in shades],
            "opacity": 1,
            "line": {"width": 0},
        },
        "hoverinfo": "skip",
    }
    bars = {
        "type": "bar",
        "x": [rank - 1 for rank in ranks],
        "y": chances,
        "yaxis": "y2",
        "width": 0.5,
        "marker": {"color": style.translucent(style.GREY, 0.6)},
        "text": [style.literal(style.percent(chance)) for chance in chances],
        "textposition": "outside",
        "constraintext": "none",
        "textfont": {"size": 12, "color": style.INK},
        "cliponaxis": False,
        "customdata": [[rank] for rank in ranks],
        "hoverinfo": "none",
    }
    below, above = ROW_PIXELS * len(order), 80
    split = below / (below + above)
    return style.sketch(
        [dots, bars],
        xaxis={
            "tickvals": bars["x"],
            "ticktext": list(titles or map(str, ranks)),
            "tickfont": {"size": 12},
            "range": [-0.6, max(len(associations), 2) - 0.4],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
        yaxis=_names(order, list(range(len(order))), label, 13)
        | {"range": [len(order) - 0.5, -0.6], "domain": [0, split], "showgrid": True},
        yaxis2={
            "domain": [split, 1],
            "range": [0, 1.3 * max(*chances, 1e-9)],
            "visible": False,
            "fixedrange": True,
        },
        barcornerradius=3,
        showlegend=False,
        height=below + above + 36,
    )


def _by_entity(aliases: Sequence[str], grouping: Partition) -> list[str]:
    """The aliases, with each entity's gathered where its first stands."""
    entities = list(dict.fromkeys(grouping.labels[alias] for alias in aliases))
    return sorted(aliases, key=lambda alias: entities.index(grouping.labels[alias]))


def _column(aliases: list[str], x: float) -> dict[str, np.ndarray]:
    return {a: np.array([x, (k + 0.5) / len(aliases)]) for k, a in enumerate(aliases)}


def _names(
    aliases: list[str], levels: list[float], label: Callable[[str], str], size: int
) -> dict[str, Any]:
    return {
        "tickvals": levels,
        "ticktext": [style.literal(label(alias), NAME_WIDTH) for alias in aliases],
        "tickfont": {"size": size, "color": style.INK},
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }


def _bands(
    aliases: list[str], where: plane.Places, grouping: Partition, colours: dict[str, str]
) -> list[Trace]:
    """A wide pale line through the aliases of each entity, which stand next to each other."""
    runs = [list(run) for _, run in groupby(aliases, grouping.labels.get)]
    return [
        plane.dots(
            [where[run[0]], where[run[-1]]],
            mode="lines",
            line={"color": style.translucent(colours.get(run[0], style.GREY), 0.25), "width": 15},
        )
        for run in runs
        if len(run) > 1
    ]


def _arc(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    middle, half = (start[1] + end[1]) / 2, (start[1] - end[1]) / 2
    return np.column_stack([0.3 * np.sin(_TURN), middle + half * np.cos(_TURN)])
