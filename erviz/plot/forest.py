"""Family trees of names, drawn as outlines so that no label can overlap another."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.phylogeny.result import Phylogeny
from erviz.plot import style

MOST_NAMES = 40  # in one column of a picture

# Pixels.
_ROW, _NEXT_LINE, _GAP, _GUTTER, _INDENT, _LETTER = 21, 18, 7, 46, 28, 6.4
_NARROWEST_COLUMN, _NARROWEST_LABEL = 300, 130
_BEND = np.linspace(0, np.pi / 2, 7)


class _Node(NamedTuple):
    name: str
    parent: str
    probability: float
    mentions: int
    colour: str
    label: str
    left: float  # of its column
    start: float  # of its edge
    x: float
    y: float
    height: float


def name_trees(
    phylogeny: Phylogeny,
    clusters: Sequence[int] | None = None,
    *,
    selected: str | None = None,
    width: int = 700,
) -> go.Figure:
    """Draw trees. A thicker edge is more probable, a larger dot more frequent, and ◇ is new.

    A click on an edge or a name gives `[name]`. Whatever is left out is counted at the foot.

    Parameters
    ----------
    clusters
        The trees to draw. By default they are the largest, as many as fit.
    selected
        The name whose edge is marked. Of a tree too long to draw, the part around it is shown.
    width
        The least width in pixels at which the labels should fit.
    """
    if clusters is None:
        trees = phylogeny.trees().sort_values("names", ascending=False, kind="stable")
        room = MOST_NAMES * max(1, width // _NARROWEST_COLUMN)
        fitting = max(1, int((trees["names"].cumsum() <= room).sum()))
        clusters, other_trees = trees["cluster"].tolist()[:fitting], len(trees) - fitting
    else:
        other_trees = 0
    whole = [phylogeny.tree(cluster) for cluster in clusters]
    parts = [_part(tree, selected) for tree in whole]
    other_names = sum(map(len, whole)) - sum(map(len, parts))
    left_out = [f"{other_names:,} more of these names"] * bool(other_names)
    left_out += [f"{other_trees:,} more of the trees"] * bool(other_trees)
    note = f"Not drawn: {' and '.join(left_out)}" if left_out else ""
    return outlines(parts, selected=selected, width=width, note=note)


def outlines(
    trees: Sequence[pd.DataFrame], *, selected: str | None = None, width: int = 700, note: str = ""
) -> go.Figure:
    """`name_trees` for any trees, each a table like that of `Phylogeny.tree`."""
    columns = max(1, min(len(trees), width // _NARROWEST_COLUMN))
    span, ends = width / columns, [0.0] * columns
    nodes: list[_Node] = []
    for tree in trees:
        column = ends.index(min(ends))
        nodes += _place(tree, column * span, ends[column], span)
        ends[column] = nodes[-1].y + nodes[-1].height / 2 + _GAP
    height = max(ends) + _ROW * bool(note)
    hidden = {"visible": False, "fixedrange": True}
    traces = [
        _rows(nodes, selected, span),
        *_edges(nodes),
        _text([(n.left + _GUTTER - 12, n.y, style.percent(n.probability)) for n in nodes], "left"),
        _text([(2, height - _ROW / 2, note)] * bool(note), "right"),
        _new_entities([node for node in nodes if not node.parent]),
        _dots(nodes),
    ]
    return style.sketch(
        traces,
        height=int(height) + 4,
        margin={"l": 0, "r": 0, "t": 2, "b": 2},
        xaxis=hidden | {"range": [0, width]},
        yaxis=hidden | {"range": [height, 0]},
        showlegend=False,
        hovermode="closest",
        hoverdistance=4,
    )


def _part(tree: pd.DataFrame, selected: str | None) -> pd.DataFrame:
    """The MOST_NAMES rows that hold `selected`, under their ancestors."""
    found = np.flatnonzero(tree["name"] == selected)
    first = int(found[0]) // MOST_NAMES * MOST_NAMES if len(found) else 0
    depths = tree["depth"].to_numpy()[: first + 1]
    least_later = np.minimum.accumulate(depths[::-1])[::-1]
    ancestors = np.flatnonzero(depths[:-1] < least_later[1:])
    return pd.concat([tree.iloc[ancestors], tree.iloc[first : first + MOST_NAMES]])


def _place(tree: pd.DataFrame, left: float, top: float, span: float) -> Iterator[_Node]:
    indent = min(_INDENT, (span - _GUTTER - _NARROWEST_LABEL) / (tree["depth"].max() + 1))
    colour = style.PALETTE[(int(tree["cluster"].iloc[0]) - 1) % len(style.PALETTE)]
    columns = ["name", "parent", "parent_probability", "count", "depth"]
    for name, parent, probability, count, depth in tree[columns].itertuples(index=False):
        x = _GUTTER + (depth + 1) * indent
        lines = textwrap.wrap(name, int((span - x - 10) / _LETTER), max_lines=3, placeholder="…")
        height = _ROW + _NEXT_LINE * (len(lines) - 1)
        label = "<br>".join(map(style.literal, lines))
        place = left, left + x - indent, left + x, top + height / 2, height
        yield _Node(name, parent, probability, count, colour, label, *place)
        top += height


def _edges(nodes: list[_Node]) -> Iterator[dict[str, Any]]:
    """A thin trunk leads down from the parent; the branch from it has the edge's own width."""
    heights = {node.name: node.y for node in nodes}
    strokes: dict[tuple[str, float], list[tuple[Any, Any]]] = {}
    for node in nodes:
        trunk = strokes.setdefault((node.colour, 1), [])
        branch = strokes.setdefault((node.colour, 1 + round(10 * node.probability) / 2), [])
        if node.parent:
            radius = min(9, node.x - node.start)
            trunk += [(node.start, heights[node.parent]), (node.start, node.y - 9), (None, None)]
            xs, ys = node.start + radius * (1 - np.cos(_BEND)), node.y - 9 * (1 - np.sin(_BEND))
            branch += zip(xs.round(1).tolist(), ys.round(1).tolist(), strict=True)
        else:
            branch.append((node.start + 4, node.y))
        branch += [(node.x, node.y), (None, None)]
    for (colour, thickness), points in strokes.items():
        yield {
            "type": "scatter",
            "mode": "lines",
            "x": [x for x, _ in points],
            "y": [y for _, y in points],
            "line": {"color": style.translucent(colour, 0.7), "width": thickness},
            "hoverinfo": "skip",
        }


def _clickable(nodes: list[_Node]) -> dict[str, Any]:
    def hover(node: _Node) -> str:
        source = f"from {style.literal(node.parent, 70)}" if node.parent else "a new entity"
        name, chance = style.literal(node.name, 70), style.percent(node.probability)
        return f"<b>{name}</b><br>{source}: {chance}<br>count {node.mentions:,}"

    return {
        "customdata": [[node.name] for node in nodes],
        "hovertext": [hover(node) for node in nodes],
        "hoverinfo": "text",
        "unselected": {"marker": {"opacity": 1}, "textfont": {"color": style.INK}},
    }


def _rows(nodes: list[_Node], selected: str | None, span: float) -> dict[str, Any]:
    """Bars behind the rows, since lines and labels report no clicks."""
    marked = style.translucent(style.SELECTED, 0.2)
    return _clickable(nodes) | {
        "type": "bar",
        "orientation": "h",
        "base": [node.left for node in nodes],
        "x": [span - 4] * len(nodes),
        "y": [node.y for node in nodes],
        "width": [node.height for node in nodes],
        "marker": {
            "color": [marked if node.name == selected else style.CLEAR for node in nodes],
            "line": {"width": 0},
            "cornerradius": 5,
        },
    }


def _dots(nodes: list[_Node]) -> dict[str, Any]:
    counts = np.array([node.mentions for node in nodes], dtype=float)
    sizes = 8 + 10 * np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 8))
    return _clickable(nodes) | {
        "type": "scatter",
        "mode": "markers+text",
        "x": [node.x for node in nodes],
        "y": [node.y for node in nodes],
        "marker": {
            "size": sizes.tolist(),
            "color": [node.colour for node in nodes],
            "opacity": 1,
            "line": {"width": 0},
        },
        "text": [node.label for node in nodes],
        "textposition": "middle right",
        "textfont": {"size": 14, "color": style.INK},
    }


def _new_entities(roots: list[_Node]) -> dict[str, Any]:
    return _clickable(roots) | {
        "type": "scatter",
        "mode": "markers",
        "x": [root.start for root in roots],
        "y": [root.y for root in roots],
        "marker": {
            "symbol": "diamond-open",
            "size": 9,
            "color": [root.colour for root in roots],
            "line": {"width": 1.5},
        },
    }


def _text(items: list[tuple[float, float, str]], side: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "text",
        "x": [x for x, _, _ in items],
        "y": [y for _, y, _ in items],
        "text": [text for _, _, text in items],
        "textposition": f"middle {side}",
        "textfont": {"size": 11, "color": style.GREY},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
