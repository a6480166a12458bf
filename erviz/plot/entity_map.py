"""A whole result in one picture: its entities by size and by doubt."""

from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.association.answers.review import DOUBTFUL
from erviz.plot import style

DOUBTS = {"Sure": 0.0, "Doubt<br>from 5%": DOUBTFUL, "Doubt<br>from 25%": 0.25}
COLOURS = (style.BLUE, style.ORANGE, style.RED)
FEWEST_DOTS, MOST_DOTS = 6, 60  # dots drawn in one box of the map
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def boxed(entities: pd.DataFrame) -> pd.DataFrame:
    """`Posterior.entities()` with the `column` and `band` of each one's box, and its `turn` there.

    The largest come first, and of equals the most doubtful. A box has the more of them `drawn`
    the more it holds, or a few doubts in a large file would look as many as all the rest.
    """
    rows, doubt = entities["rows"].to_numpy(), entities["doubt"].to_numpy()
    placed = entities.assign(
        column=np.searchsorted(_sizes(entities), rows, "right") - 1,
        band=np.searchsorted([*DOUBTS.values()], doubt.clip(0), "right") - 1,
    ).iloc[np.lexsort([-doubt, -rows])]
    boxes = placed.groupby(["column", "band"])["rows"]
    turn, count = boxes.cumcount(), boxes.transform("size")
    room = (MOST_DOTS * np.sqrt(count / count.max())).clip(lower=FEWEST_DOTS)
    return placed.assign(turn=turn, drawn=turn < room)


def entity_map(entities: pd.DataFrame, *, height: int = 330) -> go.Figure:
    """Draw `Posterior.entities()` in boxes, larger ones to the right and doubtful ones above.

    Every entity is counted in its box, whose shade is its share of all the rows. Its largest
    entities are dots, whose `customdata` is `[alias]`.
    """
    placed, sizes = boxed(entities), _sizes(entities)
    boxes = placed.groupby(["column", "band"])["rows"].agg(["size", "sum"])
    dots = placed[placed["drawn"]]
    crowd = dots.groupby(["column", "band"])["turn"].transform("size").clip(lower=MOST_DOTS // 3)
    radius, angle = np.sqrt(dots["turn"] / crowd), _GOLDEN_ANGLE * dots["turn"]
    radius = np.where(dots["turn"] > 0, 0.12 + 0.88 * radius, 0)
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": (dots["column"] + 0.43 * radius * np.cos(angle)).round(3).tolist(),
        "y": (dots["band"] - 0.09 + 0.3 * radius * np.sin(angle)).round(3).tolist(),
        "marker": {
            "size": (6 + 9 * np.sqrt((dots["rows"] - 1) / max(dots["rows"].max() - 1, 4))).tolist(),
            "color": [COLOURS[band] for band in dots["band"]],
            "opacity": 0.8,
            "line": {"width": 0},
        },
        "unselected": {"marker": {"opacity": 0.8}},
        "customdata": [[alias] for alias in dots["alias"]],
        "hovertext": [
            f"<b>{style.literal(x.canonical, 50)}</b><br>{x.rows:,} row{'s' * (x.rows > 1)}, "
            f"{style.literal(style.percent(x.doubt))} doubt"
            for x in dots.itertuples()
        ],
        "hoverinfo": "text",
    }
    shapes, labels = [], []
    for column, band in np.ndindex(len(sizes), len(DOUBTS)):
        count, rows = boxes.loc[column, band] if (column, band) in boxes.index else (0, 0)
        shade = 0.03 + 0.25 * rows / boxes["sum"].sum() + 0.04 * bool(count)
        box = {"x0": column - 0.485, "x1": column + 0.485, "y0": band - 0.48, "y1": band + 0.48}
        fill = style.translucent(COLOURS[band] if count else style.GREY, round(shade, 3))
        shapes.append(box | {"fillcolor": fill, "line": {"width": 0}, "layer": "below"})
        corner = {"x": box["x0"], "y": box["y1"], "xanchor": "left", "yanchor": "top"}
        words = {"text": f"<b>{count:,}</b>", "font": {"size": 12, "color": style.INK}}
        labels += [corner | words | {"showarrow": False}] * bool(count)
    names = [f"{a}" if b == a + 1 else f"{a}–{b - 1}" for a, b in pairwise(sizes)]
    names.append(f"{sizes[-1]}" + "+" * int(entities["rows"].max() > sizes[-1]))
    return style.sketch(
        [trace],
        xaxis=_axis(names) | {"title": {"text": "Rows in the entity", "standoff": 4}},
        yaxis=_axis([*DOUBTS]),
        shapes=shapes,
        annotations=labels,
        hovermode="closest",
        height=height,
    )


def _sizes(entities: pd.DataFrame) -> list[int]:
    """Where each of up to five columns starts."""
    largest = entities["rows"].max()
    starts = [1, 2, 3, 4, 6] if largest < 20 else [1, 2, 3, 5, 10]
    return [size for size in (starts if largest < 100 else [1, 2, 4, 10, 50]) if size <= largest]


def _axis(names: list[str]) -> dict:
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "tickfont": {"size": 12}}
    plain = {"showgrid": False, "zeroline": False, "fixedrange": True, "automargin": True}
    return ticks | plain | {"range": [-0.5, len(names) - 0.5]}
