"""Several pictures as one figure, which a browser redraws faster than several."""

from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from erviz.data import Partition, Scenario
from erviz.plot import plane, style
from erviz.plot.network import network
from erviz.plot.plane import Trace

FONT = {"size": 15, "color": style.INK}
SMALL_FONT = {"size": 13, "color": style.INK}
HIDDEN = {"visible": False, "fixedrange": True}


class Panel(NamedTuple):
    """A picture that has no place yet."""

    traces: list[Trace]
    xaxis: dict[str, Any]
    yaxis: dict[str, Any]
    shapes: tuple[dict[str, Any], ...] = ()


class Slot(NamedTuple):
    """A panel, its heading, and the shares of the width and height that it spans."""

    panel: Panel
    heading: str = ""
    x: tuple[float, float] = (0, 1)
    y: tuple[float, float] = (0, 1)


def compose(*places: Slot, left: int = 8, bottom: int = 8) -> go.Figure:
    """One figure of all the panels. It has no height of its own, so it fills what it is given."""
    traces, shapes, headings, axes = [], [], [], {}
    for k, (panel, heading, x_span, y_span) in enumerate(places):
        n = str(k + 1) if k else ""
        traces += [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in panel.traces]
        shapes += [shape | {"xref": f"x{n}", "yref": f"y{n}"} for shape in panel.shapes]
        fixed = {"fixedrange": True, "automargin": False}
        axes[f"xaxis{n}"] = panel.xaxis | fixed | {"domain": x_span, "anchor": f"y{n}"}
        axes[f"yaxis{n}"] = panel.yaxis | fixed | {"domain": y_span, "anchor": f"x{n}"}
        if "scaleanchor" in panel.yaxis:
            axes[f"yaxis{n}"]["scaleanchor"] = f"x{n}"
        corner = {"x": x_span[0], "y": y_span[1], "xanchor": "left", "yanchor": "bottom"}
        paper = {"xref": "paper", "yref": "paper", "showarrow": False}
        headings.append(corner | paper | {"text": heading, "font": FONT | {"weight": 600}})
    return style.sketch(
        traces,
        **axes,
        shapes=shapes,
        annotations=headings,
        margin={"l": left, "r": 8, "t": 26, "b": bottom},
        barmode="overlay",
        barcornerradius=3,
        showlegend=False,
        hovermode="closest",
    )


def as_panel(figure: go.Figure) -> Panel:
    """One of the explorer's figures, to stand beside others."""
    drawn = figure.to_dict()
    layout = drawn["layout"]
    return Panel(drawn["data"], layout["xaxis"], layout["yaxis"], tuple(layout.get("shapes", ())))


def equal_scales(traces: list[Trace], points: np.ndarray, margin: float) -> Panel:
    """A map that always shows the box around `points`, so that nothing jumps as it changes."""
    x, y = np.column_stack([points.min(axis=0) - margin, points.max(axis=0) + margin]).tolist()
    box = HIDDEN | {"constrain": "domain"}
    return Panel(traces, box | {"range": x}, box | {"range": y, "scaleanchor": "x"})


def alias_map(scenario: Scenario, grouping: Partition | None = None, **options: Any) -> Panel:
    """The explorer's `network`, with its `options`: no axes, no counts, and bolder outlines."""
    radius = 0.06 * plane.extent(scenario.positions)
    drawn = as_panel(network(scenario, grouping, **options)).traces
    traces = [trace for trace in drawn if trace["mode"] != "text" and "fill" not in trace]
    if grouping is not None:
        where = dict(zip(scenario.aliases, scenario.positions, strict=True))
        colours = style.cluster_colours(grouping, options.get("reference"))
        traces[:0] = plane.blobs(grouping, where, colours, radius)
    return equal_scales(traces, scenario.positions, 1.1 * radius)


def labels(points: Any, texts: list[str], position: str = "middle center", **font: Any) -> Trace:
    """Words at points."""
    return plane.dots(
        points,
        mode="text",
        text=texts,
        textposition=position,
        textfont=FONT | font,
        cliponaxis=False,
    )


def arrows(starts: Any, ends: Any, colour: str, width: float = 2.5, short: int = 12) -> Trace:
    """Arrows whose heads stop `short` pixels before their ends."""
    paths = [np.array([start, end], float) for start, end in zip(starts, ends, strict=True)]
    head = {"symbol": "arrow", "angleref": "previous", "standoff": short, "opacity": 1}
    return plane.strokes(
        paths,
        mode="lines+markers",
        line={"color": colour, "width": width},
        marker=head | {"color": colour, "size": [0, 13, 0] * len(paths), "line": {"width": 0}},
    )


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """An axis that can be read from the back of a room."""
    heading = {"text": title, "font": SMALL_FONT, "standoff": 6}
    return {"title": heading, "tickfont": SMALL_FONT, "zeroline": False} | options
