"""A scenario as a picture, Fig. 1 of Ferry, Lo and Seaquist, with a grouping drawn on it."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from erviz.data import Partition, Scenario, Transaction
from erviz.plot import plane, style
from erviz.plot.plane import Places, Trace

MOST_NAMES = 150
MOST_LINKS = 2_000
MOST_LABELS = 45


def network(
    scenario: Scenario,
    grouping: Partition | None = None,
    *,
    reference: Partition | None = None,
    aliases: Sequence[str] | None = None,
    selected: Sequence[str] | None = None,
    idle: Collection[str] = (),
    height: int = 420,
) -> go.Figure:
    """Draw aliases as dots, transactions as lines and the clusters of `grouping` as outlines.

    Names have no positions, so they are laid out by their links. A third coordinate shows as the
    size of a dot. A dot's `customdata` is `[alias]`.

    Parameters
    ----------
    reference
        The grouping whose colours to follow.
    aliases
        Those to draw. By default all of them or, past 150 names, the best connected.
    selected
        Aliases to highlight; two are joined by a dashed line.
    idle
        Aliases to draw hollow.
    """
    shown = list(aliases) if aliases is not None else _busiest(scenario, selected)
    links = plane.links_among(scenario, shown)
    where = plane.places(scenario, shown, [*links, *_ties(scenario, reference or grouping, shown)])
    dimensions = 0 if scenario.mentions is not None else scenario.positions.shape[1]
    colours = style.cluster_colours(grouping, reference) if grouping is not None else {}
    radius = plane.extent(where.values()) * (0.055 if len(shown) <= MOST_LABELS else 0.012)
    drawn = sorted(links, key=lambda link: -link.times)[:MOST_LINKS]

    traces = [
        *(plane.blobs(grouping, where, colours, radius) if grouping is not None else ()),
        *_lines(drawn, where, 0.7 * radius, arched=dimensions == 1),
        *_highlight([where[alias] for alias in selected or () if alias in where]),
        _aliases(scenario, where, colours, idle, selected or ()),
    ]
    left_out = {
        "aliases": len(scenario.aliases) - len(shown) if aliases is None else 0,
        "links": len(links) - len(drawn),
    }
    notes = [f"{count:,} {what} are left out" for what, count in left_out.items() if count]
    notes += ["Seen from above: a larger dot has a greater z"] * (dimensions > 2)
    layout = plane.frame(dimensions)
    if notes:
        layout["title"] = {"text": ". ".join(notes), "font": {"size": 12, "weight": 400}}
    if dimensions == 0:  # room for the names of the outermost dots
        traces.insert(0, plane.dots((1.3 * p * [1, 0.88] for p in where.values()), opacity=0))
    return style.sketch(traces, height=height, **layout)


def _busiest(scenario: Scenario, keep: Sequence[str] | None) -> list[str]:
    if scenario.mentions is None or len(scenario.aliases) <= MOST_NAMES:
        return list(scenario.aliases)
    degree = Counter(alias for link in scenario.links() for alias in link[:2])
    ranked = sorted(scenario.aliases, key=lambda a: (a not in (keep or ()), -degree[a]))
    return ranked[:MOST_NAMES]


def _ties(scenario: Scenario, grouping: Partition | None, shown: list[str]) -> list[Transaction]:
    """Unseen links that keep the spellings of one entity together in a layout."""
    if scenario.mentions is None or grouping is None:
        return []
    grouped = [alias for alias in shown if alias in grouping.labels]
    return [
        Transaction(a, b)
        for k, a in enumerate(grouped)
        for b in grouped[:k]
        if grouping.together(a, b)
    ]


def _lines(links: Sequence[Transaction], where: Places, gap: float, arched: bool) -> list[Trace]:
    few = len(links) <= MOST_LABELS
    if few and not arched:
        points = np.array(list(where.values()))
        paths = [plane.path_around(where[a], where[b], points, gap) for a, b, _ in links]
    else:
        paths = [plane.path_between(where[a], where[b], arched) for a, b, _ in links]
    weights = [min(link.times, 4) for link in links]
    traces = [
        plane.strokes(
            (path for path, w in zip(paths, weights, strict=True) if w == weight),
            line={
                "color": style.translucent(style.GREY, 0.75 if few else 0.3),
                "width": (0.6 + 0.7 * weight) * (1 if few else 0.5),
            },
        )
        for weight in sorted(set(weights))
    ]
    repeated = [(p, link.times) for p, link in zip(paths, links, strict=True) if link.times > 1]
    if few and repeated:
        traces.append(
            plane.dots(
                (path[len(path) // 2] for path, _ in repeated),
                mode="text",
                text=[f"×{times:,}" for _, times in repeated],
                textposition="top center",
                textfont={"size": 12},
            )
        )
    return traces


def _highlight(points: list[np.ndarray]) -> list[Trace]:
    if not points:
        return []
    ring = {"size": 31, "color": style.CLEAR, "line": {"color": style.SELECTED, "width": 2.5}}
    line = {"color": style.SELECTED, "width": 2, "dash": "dash"}
    mode = "markers+lines" if len(points) == 2 else "markers"
    return [plane.dots(points, mode=mode, marker=ring, line=line)]


def _inward(where: Places, to_the_edges: bool) -> list[str]:
    """Where each label goes: a long one near a side reads towards the middle, or it is cut off."""
    across = np.array([point[0] for point in where.values()])
    sides = np.digitize(across, np.histogram_bin_edges(across, 3)[1:-1])
    return [
        ("top right", "top center", "top left")[side if to_the_edges and len(alias) > 6 else 1]
        for alias, side in zip(where, sides, strict=True)
    ]


def _aliases(
    scenario: Scenario,
    where: Places,
    colours: dict[str, str],
    idle: Collection[str],
    selected: Sequence[str],
) -> Trace:
    shown = list(where)
    few = len(shown) <= MOST_LABELS
    inside = few and max(map(len, shown), default=0) <= 2
    shades = [colours.get(alias, style.GREY) for alias in shown]
    hollow = [alias in idle for alias in shown]
    size: Any = 19 if inside else 13 if few else 7
    hover = [style.literal(alias, 80) for alias in shown]
    if scenario.mentions is None and shown:
        at = dict(zip(scenario.aliases, scenario.positions, strict=True))
        hover = [
            f"{name}<br>at " + ", ".join(f"{v:.3g}" for v in at[alias])
            for name, alias in zip(hover, shown, strict=True)
        ]
        if scenario.positions.shape[1] > 2:
            z = np.array([at[alias][2] for alias in shown])
            size = (size * (0.75 + 0.55 * (z - z.min()) / (np.ptp(z) or 1))).tolist()
    return plane.dots(
        where.values(),
        mode="markers+text",
        marker={
            "size": size,
            "opacity": 1,
            "color": np.where(hollow, style.CLEAR, shades).tolist(),
            "line": {"color": shades, "width": 2 if few else 1},
        },
        text=[style.literal(a, 24) if few or a in selected else "" for a in shown],
        textposition="middle center" if inside else _inward(where, scenario.mentions is None),
        textfont={
            "size": 12,
            "weight": 600 if inside else 400,
            "color": ["#fff" if inside and not empty else style.INK for empty in hollow],
        },
        cliponaxis=False,
        customdata=[[alias] for alias in shown],
        hovertext=hover,
        hoverinfo="text",
    )
