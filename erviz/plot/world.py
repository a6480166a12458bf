"""The hidden truth behind a simulated scenario, Fig. 2 of Ferry, Lo and Seaquist."""

import numpy as np
import plotly.graph_objects as go

from erviz.data import InputError, Partition, Scenario
from erviz.data.plurals import counted
from erviz.plot import plane, style
from erviz.plot.network import MOST_LABELS, MOST_LINKS


def world(
    scenario: Scenario, *, reference: Partition | None = None, height: int = 420
) -> go.Figure:
    """Draw objects as squares, each tied to its aliases, and the edges between objects.

    A dotted edge stayed silent, and a hollow object was never seen. Colours follow `reference`.
    """
    if scenario.world is None:
        raise InputError("This scenario has no hidden objects. Simulate one to see them.")
    owners = scenario.world.owners
    objects = plane.flatten(np.array(scenario.world.positions))
    aliases = plane.flatten(scenario.positions)
    dimensions = scenario.positions.shape[1]
    if dimensions == 1:  # a row of objects above the row of aliases
        objects[:, 1] = 0.15 * plane.extent(aliases)
    colours = style.cluster_colours(Partition.from_labels(scenario.aliases, owners), reference)
    shades = [colours[alias] for alias in scenario.aliases]
    shade_of = dict(zip(owners, shades, strict=True))
    few = len(aliases) <= MOST_LABELS

    edges = scenario.world.edges[:MOST_LINKS]
    paths = [(plane.path_between(objects[a], objects[b], dimensions == 1), n) for a, b, n in edges]
    busy = [(path, times) for path, times in paths if times]
    line = {"color": style.translucent(style.GREY, 0.8 if few else 0.3), "width": 2 if few else 0.6}
    ties = [np.array([objects[owner], alias]) for owner, alias in zip(owners, aliases, strict=True)]
    traces = [
        plane.strokes((path for path, _ in busy), line=line),
        plane.strokes((path for path, times in paths if not times), line=line | {"dash": "dot"}),
        plane.dots(
            (path[len(path) // 2] for path, _ in busy if few),
            mode="text",
            text=[f"×{times:,}" for _, times in busy if few],
            textposition="top center",
            textfont={"size": 11},
        ),
        *(
            plane.strokes(
                (tie for tie, shade in zip(ties, shades, strict=True) if shade == colour),
                line={"color": style.translucent(colour, 0.7), "width": 1},
            )
            for colour in dict.fromkeys(shades)
        ),
        plane.dots(
            objects,
            marker={
                "symbol": [
                    "square" if k in shade_of else "square-open" for k in range(len(objects))
                ],
                "color": [shade_of.get(k, style.GREY) for k in range(len(objects))],
                "size": 15 if few else 8,
            },
            hovertext=[_describe(scenario, owners, k) for k in range(len(objects))],
            hoverinfo="text",
        ),
        plane.dots(
            aliases,
            mode="markers+text" if few else "markers",
            marker={"color": shades, "size": 7 if few else 4},
            text=[style.literal(alias, 24) for alias in scenario.aliases],
            textposition="bottom center",
            textfont={"size": 12, "color": style.INK},
            cliponaxis=False,
            hoverinfo="text",
        ),
    ]
    layout = plane.frame(dimensions)
    if left_out := len(scenario.world.edges) - len(edges):
        note = f"{counted(left_out, 'edge is', 'edges are')} left out"
        layout["title"] = {"text": note, "font": {"size": 12, "weight": 400}}
    return style.sketch(traces, height=height, **layout)


def _describe(scenario: Scenario, owners: tuple[int, ...], number: int) -> str:
    own = [alias for alias, owner in zip(scenario.aliases, owners, strict=True) if owner == number]
    if not own:
        return "An object with no transaction, so never seen"
    return "An object, seen as " + style.literal(", ".join(own), 80)
