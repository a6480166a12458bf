"""A dendrogram, Fig. 4 of Ferry, Lo and Seaquist, with a cut and the probability of each cut."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.data import Partition
from erviz.data.plurals import counted
from erviz.dendrogram.result import Dendrogram
from erviz.plot import plane, style
from erviz.plot.plane import Trace

MOST_LABELS = 40
STRIP = 0.2  # the share of the height that the cuts' probabilities take


def dendrogram(
    tree: Dendrogram,
    cut: float | None = None,
    *,
    cuts: pd.DataFrame | None = None,
    bars: Sequence[float] | None = None,
    reference: Partition | None = None,
    selected: Sequence[str] | None = None,
    disputed: Collection[tuple[str, ...]] = (),
    height: int = 380,
) -> go.Figure:
    """Draw merges from left to right, with the clusters at height `cut` in colour.

    Parameters
    ----------
    cuts
        The table from `rate_cuts`. Each cut's probability is then drawn above the tree, and a click
        anywhere gives its row number as `customdata`.
    bars
        Heights from 0 to 1 for those bars, so that dendrograms side by side share a scale.
    reference
        The grouping whose colours to follow.
    selected
        Aliases to highlight.
    disputed
        Clusters, sorted, whose merges get a diamond.
    """
    leaves = tree.leaves
    few = len(leaves) <= MOST_LABELS
    reach = 1.12 * max(tree.heights, default=0) or 1.0
    colours = style.cluster_colours(tree.cut(cut), reference) if cut is not None else {}

    tips = {alias: np.array([0.0, row]) for row, alias in enumerate(leaves)}  # by first leaf
    elbows = defaultdict(list)
    diamonds = []
    for merge in tree.merges:
        left, right, x = tips[merge.left[0]], tips.pop(merge.right[0]), merge.height
        colour = colours[merge.left[0]] if cut is not None and x <= cut else style.GREY
        elbows[colour].append(np.array([left, [x, left[1]], [x, right[1]], right]))
        tips[merge.left[0]] = np.array([x, (left[1] + right[1]) / 2])
        if few and disputed and merge.cluster in disputed:
            diamonds.append(tips[merge.left[0]])

    marked = [np.array([0, leaves.index(alias)]) for alias in selected or () if alias in leaves]
    traces = [
        plane.strokes(
            (np.array([tip, [reach, tip[1]]]) for tip in tips.values()),
            line={"color": style.FAINT, "width": 1.5 if few else 0.5, "dash": "dot"},
        ),
        *(
            plane.strokes(paths, line={"color": colour, "width": _width(colour, few)})
            for colour, paths in elbows.items()
        ),
        plane.dots(diamonds, marker={"symbol": "diamond", "size": 9, "color": style.GREY}),
        plane.dots(marked, marker={"color": style.SELECTED, "size": 10}, cliponaxis=False),
    ]
    top = -0.6 - (len(leaves) * STRIP / (1 - STRIP) if cuts is not None else 0)
    shapes = []
    if cuts is not None:
        traces += _cuts(cuts, cut, bars, reach, top, len(leaves))
    if cut is not None:
        line = {"color": style.SELECTED, "width": 1.5, "dash": "dash"}
        x = min(cut, reach)
        shapes.append(
            {"x0": x, "x1": x, "y0": -0.6, "y1": len(leaves), "type": "line", "line": line}
        )
    return style.sketch(
        traces,
        xaxis={
            "range": [0, reach],
            "fixedrange": True,
            "zeroline": False,
            "tickfont": {"size": 11},
        },
        yaxis={
            "range": [len(leaves) - 0.4, top],
            "tickmode": "array",
            "tickvals": list(range(len(leaves) if few else 0)),
            "ticktext": [style.literal(alias, 16) for alias in leaves if few],
            "tickfont": {"size": 13 if len(leaves) <= 18 else 10, "color": style.INK},
            "fixedrange": few,
            "showgrid": False,
            "zeroline": False,
        },
        shapes=shapes,
        height=height,
        barmode="overlay",
        showlegend=False,
        hovermode="closest",
    )


def middle(cuts: pd.DataFrame, row: int) -> float:
    """A height well inside the range that gives the cut in that row."""
    low, high = cuts.loc[row, ["low", "high"]]
    return (low + (high if np.isfinite(high) else 1.12 * low or 1.0)) / 2


def _width(colour: str, few: bool) -> float:
    return (1.5 if colour == style.GREY else 3) / (1 if few else 2)


def _cuts(
    cuts: pd.DataFrame,
    cut: float | None,
    bars: Sequence[float] | None,
    reach: float,
    top: float,
    n: int,
) -> list[Trace]:
    """A bar over each cut's range, as tall as it is probable, and a clear one to click."""
    low, high = cuts["low"].to_numpy(), np.minimum(cuts["high"].to_numpy(), reach)
    bar = {"type": "bar", "x": ((low + high) / 2).tolist(), "width": (high - low).tolist()}
    probability = cuts["probability"].to_numpy()
    chosen = (low <= cut) & (cut < cuts["high"].to_numpy()) if cut is not None else low < 0
    heights = probability / (probability.max() or 1) if bars is None else np.array(bars)
    rise = (top + 0.7) * heights
    pale = style.translucent(style.BLUE, 0.4)
    return [
        bar
        | {
            "y": rise.tolist(),
            "base": -0.7,
            "marker": {"color": np.where(chosen, style.BLUE, pale).tolist(), "line": {"width": 0}},
            "hoverinfo": "skip",
        },
        bar
        | {
            "y": [n - top] * len(cuts),
            "base": top,
            "marker": {"color": style.CLEAR, "line": {"width": 0}},
            "customdata": [[row] for row in range(len(cuts))],
            "hovertext": [
                f"{counted(len(row.partition), 'cluster')}<br>Probability "
                f"{style.literal(style.percent(row.probability))}<br>"
                f"{row.wrong_pairs:,.1f} wrong pairs expected"
                for row in cuts.itertuples()
            ],
            "hoverinfo": "text",
        },
    ]
