"""Where aliases go on a flat picture, and the strokes that such pictures are made of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import networkx as nx
import numpy as np
from scipy.spatial import ConvexHull

from erviz.data import Partition, Scenario, Transaction
from erviz.plot import style

Places = Mapping[str, np.ndarray]
Trace = dict[str, Any]

_BENDS = np.array([0, 0.6, -0.6, 1.2, -1.2, 1.8, -1.8, 2.5, -2.5, 3.2, -3.2])
_TURN = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def flatten(positions: np.ndarray) -> np.ndarray:
    """The first two coordinates, with zeros for a second that is missing."""
    return np.pad(positions[:, :2], [(0, 0), (0, max(2 - positions.shape[1], 0))])


def places(scenario: Scenario, aliases: Sequence[str], links: Sequence[Transaction]) -> Places:
    """The aliases' own positions or, for names, a layout of the links among them."""
    if scenario.mentions is None:
        everyone = dict(zip(scenario.aliases, flatten(scenario.positions), strict=True))
        return {alias: everyone[alias] for alias in aliases}
    return _layout(tuple(aliases), tuple(links))


def links_among(scenario: Scenario, aliases: Iterable[str]) -> list[Transaction]:
    """The links with both ends in `aliases`."""
    inside = set(aliases)
    return [link for link in scenario.links() if link.source in inside and link.target in inside]


def _layout(aliases: tuple[str, ...], links: tuple[Transaction, ...]) -> Places:
    index = {alias: k for k, alias in enumerate(aliases)}
    edges = tuple((index[a], index[b]) for a, b, _ in links)
    return dict(zip(aliases, _spring(len(aliases), edges), strict=True))


@lru_cache(maxsize=32)  # keyed by numbers alone, so it holds nobody's names
def _spring(n: int, edges: tuple[tuple[int, int], ...]) -> np.ndarray:
    """Even spacing that follows path lengths. Unconnected parts count as a little further off."""
    graph = nx.empty_graph(n)
    graph.add_edges_from(edges)
    if n < 3:
        return np.array([[-1.0, 0.0], [1.0, 0.0]])[:n]
    steps = nx.floyd_warshall_numpy(graph)
    apart = np.isinf(steps)
    steps[apart] = steps[~apart].max() + 1
    found = nx.kamada_kawai_layout(graph, dist={a: dict(enumerate(steps[a])) for a in graph})
    return np.array([found[k] for k in range(n)]) * [1.4, 1]


def extent(points: Iterable[np.ndarray]) -> float:
    """The longer side of the box around the points, or 1 if it has none."""
    stacked = np.array(list(points)).reshape(-1, 2)
    return float(np.ptp(stacked, axis=0).max()) or 1.0 if len(stacked) else 1.0


def strokes(paths: Iterable[np.ndarray], **attributes: Any) -> Trace:
    """Many separate lines as one trace, which draws far faster than a trace for each."""
    gap = np.full((1, 2), np.nan)
    points = np.concatenate([gap[:0], *(part for path in paths for part in (path, gap))])
    x, y = ([None if v != v else v for v in column] for column in points.T.tolist())
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip"} | attributes


def dots(points: Iterable[np.ndarray], **attributes: Any) -> Trace:
    """Markers, or with `mode="text"` labels, at the points."""
    x, y = np.array(list(points)).reshape(-1, 2).T.tolist()
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "hoverinfo": "skip"} | attributes


def path_between(start: np.ndarray, end: np.ndarray, arched: bool = False) -> np.ndarray:
    """A straight line, or an arch for points that all lie on one line. Its middle is a vertex."""
    share = np.linspace(0, 1, 17 if arched else 3)[:, None]
    rise = arched * np.abs(end[0] - start[0]) * share * (1 - share) * [0, 1.3]
    return start + share * (end - start) + rise


def path_around(start: np.ndarray, end: np.ndarray, others: np.ndarray, gap: float) -> np.ndarray:
    """A path that bends no more than it must to keep `gap` from the other points, if it can."""
    step = end - start
    length = np.hypot(*step) or 1.0
    normal = np.array([-step[1], step[0]]) / length
    along, off = (others - start) @ step / length**2, (others - start) @ normal
    beside = (along > 0.02) & (along < 0.98)
    bends = gap * _BENDS[gap * np.abs(_BENDS) < length / 4]
    clear = np.abs(off - 4 * bends[:, None] * along * (1 - along))[:, beside] > gap
    bend = next(iter(bends[clear.all(axis=1)]), 0.0)
    share = np.linspace(0, 1, 17 if bend else 3)[:, None]
    return start + share * step + 4 * bend * share * (1 - share) * normal


def blob(points: np.ndarray, radius: float) -> np.ndarray:
    """The closed outline that passes `radius` outside the points."""
    rim = ((points - points[0])[:, None] / radius + _CIRCLE).reshape(-1, 2)
    corners = ConvexHull(rim).vertices
    return rim[[*corners, corners[0]]] * radius + points[0]


def blobs(
    grouping: Partition, where: Places, colours: Mapping[str, str], radius: float
) -> list[Trace]:
    """A tinted outline around each cluster that has two or more aliases in the picture."""
    members = defaultdict(list)
    for alias in where.keys() & grouping.labels.keys():
        members[grouping.labels[alias]].append(alias)
    outlines = defaultdict(list)
    for _, cluster in sorted(members.items()):
        if len(cluster) > 1:
            points = np.array([where[alias] for alias in sorted(cluster)])
            outlines[colours[cluster[0]]].append(blob(points, radius))
    return [
        strokes(
            paths,
            fill="toself",
            fillcolor=style.translucent(colour, 0.16),
            line={"color": style.translucent(colour, 0.55), "width": 1},
        )
        for colour, paths in outlines.items()
    ]


def frame(dimensions: int) -> dict[str, Any]:
    """The layout of a picture with equal scales. Names, with 0 dimensions, get no axes."""
    axis = {"showgrid": dimensions > 0, "zeroline": False, "tickfont": {"size": 11}}
    axis |= {"ticklabelposition": "inside", "automargin": False}
    return {
        "xaxis": axis | {"visible": dimensions > 0},
        "yaxis": axis | {"visible": dimensions > 1, "scaleanchor": "x"},
        "showlegend": False,
        "hovermode": "closest",
        "dragmode": "pan",
    }
