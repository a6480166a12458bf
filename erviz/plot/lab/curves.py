"""Means with error bars, in a colour and a symbol for each method."""

from typing import Any

from erviz.experiments.methods import COMPARED, OF_RECORDS, method_label
from erviz.plot import style
from erviz.plot.plane import Trace

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star", "cross")
LEGEND = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0, "font": {"size": 12}}


def curve(x: Any, y: Any, error: Any, colour: str, name: str, **attributes: Any) -> Trace:
    """Points joined by a line, each with a bar of one standard error either way."""
    bars = {"array": list(error), "color": style.translucent(colour, 0.6), "width": 0}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": list(x),
        "y": list(y),
        "error_y": bars,
        "name": name,
        "line": {"color": colour, "width": 2},
        "marker": {"color": colour, "size": 8},
        "hovertemplate": "%{y:.3g} ± %{error_y.array:.2g}<extra>%{fullData.name}</extra>",
    } | attributes


def method_curve(x: Any, y: Any, error: Any, method: str, **attributes: Any) -> Trace:
    """A `curve` in the method's own look, which is the same in every figure."""
    marker = method_marker(method)
    return curve(x, y, error, marker["color"], method_label(method), marker=marker, **attributes)


def method_marker(method: str) -> dict[str, Any]:
    """The colour and symbol of a method."""
    peers = list(OF_RECORDS if method in OF_RECORDS else COMPARED)
    k = peers.index(method) if method in peers else len(peers)
    return {"color": style.PALETTE[k], "symbol": SYMBOLS[k % len(SYMBOLS)], "size": 9}


def axis(title: str, **options: Any) -> dict[str, Any]:
    """A titled axis that does not zoom."""
    heading = {"text": title, "font": {"size": 13}}
    return {"title": heading, "tickfont": {"size": 12}, "fixedrange": True} | options
