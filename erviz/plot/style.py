"""Colours and layout that every figure shares.

Every colour is a mid-tone or translucent, so one figure reads on a light and on a dark page.
The first six follow Okabe and Ito's palette for colour-blind readers.
"""

import html
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go

from erviz.data import Partition
from erviz.text.direction import isolated

if TYPE_CHECKING:
    from erviz.association.answers.posterior import Posterior

BLUE, ORANGE, GREEN, PINK, RED, SKY = (
    "#2f7ed8",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY, "#8f6fe0", "#a8a12a", "#a5714e", "#3fb8af")
GREY = "#8591a3"  # links, guides and aliases that stand alone
INK = "#667285"  # labels; on a page, app.css swaps it for the theme's text colour
FAINT = "rgba(133,145,163,0.22)"
CLEAR = "rgba(0,0,0,0)"  # for markers that only catch clicks
SELECTED = RED
TRUTH = GREEN

PROBABILITY_SCALE = [[0, "rgba(47,126,216,0.05)"], [1, "rgba(31,108,204,1)"]]
DIFFERENCE_SCALE = [[0, "rgba(213,94,0,1)"], [0.5, "rgba(133,145,163,0.06)"], [1, BLUE]]

# Neither button belongs on a chart that must contact no other host.
CONFIG = {"displaylogo": False, "showSendToCloud": False}

PRINTED_WIDTH = 60  # characters of a label
_LEAST_WIDTH = ContextVar("least_width", default=0)

_AXIS = {"gridcolor": FAINT, "zerolinecolor": FAINT, "linecolor": FAINT, "automargin": True}
_TEMPLATE = {"layout": {"colorway": PALETTE, "xaxis": _AXIS, "yaxis": _AXIS}}


def figure(traces: Iterable[Any] = (), **layout: Any) -> go.Figure:
    """A figure in the house style. `layout` takes whatever `go.Layout` does.

    Plotly's default template is slow to copy, and importing Streamlit replaces it with one whose
    colours mean nothing outside a page, so every figure gets this small one.
    """
    drawn = go.Figure(list(traces), _house(layout))
    for axis in ("xaxis", "yaxis"):  # Streamlit's theme overrides a template's font sizes
        drawn.layout[axis].tickfont.size = drawn.layout[axis].tickfont.size or 12
    return drawn


def sketch(traces: Iterable[dict[str, Any]], **layout: Any) -> go.Figure:
    """`figure` for views that are redrawn on every drag: several times as fast, and unchecked.

    Traces and layout are plain nested dicts, with no shorthand such as `marker_color`.
    """
    return go.Figure({"data": list(traces), "layout": _house(layout)}, _validate=False)


def _house(layout: dict[str, Any]) -> dict[str, Any]:
    house = {
        "template": _TEMPLATE,
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 8, "r": 8, "t": 36 if "title" in layout else 8, "b": 8},
    }
    return house | layout


@contextmanager
def whole_labels() -> Iterator[None]:
    """Have figures cut no label of an ordinary length: on paper, nothing can be hovered."""
    token = _LEAST_WIDTH.set(PRINTED_WIDTH)
    try:
        yield
    finally:
        _LEAST_WIDTH.reset(token)


def literal(text: str, width: int | None = None) -> str:
    """A user's text as Plotly shows it unchanged, cut to `width` characters if that is given.

    A long one is cut in the middle, since its end may be what tells it from another.
    Hand it to a hover template through `customdata` or `text`, never inside the template.

    Examples
    --------
    >>> literal("<b>Ann</b> & Co", width=8)
    '&lt;b&gt;Ann&lt;…'
    >>> literal("Elizabeth Moreau (R6213)", width=18)
    'Elizabeth M…R6213)'
    """
    width = width and max(width, _LEAST_WIDTH.get())
    if width is not None and len(text) > width:
        end = width // 3 if width >= 12 else 0
        text = f"{text[: width - end - 1]}…{text[len(text) - end :]}"
    return html.escape(isolated(text), quote=False)


def translucent(colour: str, opacity: float) -> str:
    """A "#rrggbb" colour with that opacity."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"


def percent(probability: float) -> str:
    """A probability in few characters, which never rounds a doubt away.

    Examples
    --------
    >>> [percent(p) for p in (0, 0.0004, 0.072, 0.25, 0.9999, 1)]
    ['0%', '<0.1%', '7.2%', '25%', '>99.9%', '100%']
    """
    if probability <= 0 or probability >= 1 - 1e-12:
        return "0%" if probability <= 0 else "100%"
    if not 0.001 <= probability <= 0.999:
        return "<0.1%" if probability < 0.5 else ">99.9%"
    return f"{probability:.0%}" if 0.0995 <= probability < 0.99 else f"{probability:.1%}"


def chance(probability: float, exact: bool) -> str:
    """`percent`, marked when it is an estimate and not already a bound.

    Examples
    --------
    >>> chance(0.25, exact=False), chance(0.0004, exact=False)
    ('≈25%', '<0.1%')
    """
    text = percent(probability)
    return text if exact or text[0] in "<>" else f"≈{text}"


def leading_grouping(posterior: "Posterior") -> Partition:
    """The grouping that sets every view's colours.

    That is the most probable one. Samples may never repeat, so for them it is the reported one.
    """
    return posterior.best() if posterior.exact else posterior.grouping()


def cluster_colours(grouping: Partition, reference: Partition | None = None) -> dict[str, str]:
    """The colour of each alias: one for each cluster, and grey for an alias alone.

    A cluster takes the colour of the cluster of `reference` that it overlaps most, so it can be
    followed from view to view. Pages pass the `leading_grouping`.
    """
    inherited = cluster_colours(reference) if reference is not None else {}
    clusters = [cluster for cluster in grouping.clusters if len(cluster) > 1]
    claims = [
        (-shades.count(colour), k, colour)
        for k, shades in enumerate([inherited.get(a, GREY) for a in c] for c in clusters)
        for colour in set(shades) - {GREY}
    ]
    chosen: dict[int, str] = {}
    taken: set[str] = set()
    for _, k, colour in sorted(claims):
        if k not in chosen and (colour not in taken or len(clusters) > len(PALETTE)):
            chosen[k] = colour
            taken.add(colour)
    unused = [colour for colour in PALETTE if colour not in set(inherited.values())]
    spare = unused + [colour for colour in PALETTE if colour not in {*taken, *unused}] or PALETTE
    for n, k in enumerate(k for k in range(len(clusters)) if k not in chosen):
        chosen[k] = spare[n % len(spare)]
    colours = dict.fromkeys(grouping.labels, GREY)
    return colours | {alias: chosen[k] for k, cluster in enumerate(clusters) for alias in cluster}
