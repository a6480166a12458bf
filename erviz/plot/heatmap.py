"""Pair probabilities as a heatmap, Fig. 3 of Ferry, Lo and Seaquist."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any

import numpy as np
import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.data import Partition
from erviz.data.numbered import is_numbered
from erviz.data.plurals import counted
from erviz.dendrogram.agglomeration import from_pairs
from erviz.plot import style

MOST_ALIASES = 300
MOST_LABELS = 40
MOST_NUMBERED = 14
MOST_MARKERS = 900  # each is an SVG element, and thousands make a click slow


def pairs(
    posterior: Posterior,
    aliases: Sequence[str] | None = None,
    *,
    grouping: Partition | None = None,
    selected: Sequence[str] | None = None,
    height: int = 420,
) -> go.Figure:
    """Draw the probability that two aliases are one object, for every pair.

    Strong cells are probably one object, and a cross marks a pair that cannot be. Aliases are
    ordered so that clusters form blocks, which are outlined. A cell's `customdata` is its pair.

    Parameters
    ----------
    posterior
        The result of `erviz.resolve`.
    aliases
        Those to draw. By default all of them or, past 300, those in the most doubtful pairs.
    grouping
        The clusters to outline, covering those aliases. By default the most probable ones.
    selected
        A pair to highlight.
    height
        In pixels.
    """
    shown = (
        list(aliases) if aliases is not None else most_doubtful(posterior, MOST_ALIASES, selected)
    )
    leading = grouping or style.leading_grouping(posterior)
    table = posterior.pairs(shown)
    order = _block_order(from_pairs(table).leaves, leading)
    moved = np.ix_(*[table.index.get_indexer(order)] * 2)
    probability = table.to_numpy()[moved]
    impossible = posterior.impossible(shown).to_numpy()[moved]
    is_beside_its_table = is_numbered(posterior.scenario.mentions)
    labels = list(order if is_beside_its_table else map(posterior.label, order))

    chosen = _cells_of(order, selected)
    traces = [
        _cells(probability, posterior.exact),
        *_outlines(order, leading),
        _marks(probability, impossible),
        *[_boxes([(*cell, 1) for cell in chosen], style.SELECTED, 4)] * bool(chosen),
        _click_targets(order, probability, impossible, posterior),
    ]
    layout: dict[str, Any] = {}
    if aliases is None and (left_out := len(posterior.distinct) - len(shown)):
        note = (
            counted(left_out, "less doubtful alias is", "less doubtful aliases are") + " left out"
        )
        layout["title"] = {"text": note, "font": {"size": 12, "weight": 400}}
    if len(order) <= MOST_LABELS:  # for a page that follows a drag by itself
        layout["meta"] = {
            "kind": "pairs",
            "impossible": impossible.tolist(),
            "selected": chosen,
            "numbered": len(order) <= MOST_NUMBERED,
            "size": _mark_size(len(order)),
        }
    axis = _axis(labels)
    upright = max(map(len, labels), default=0) <= 2 and len(order) <= MOST_NUMBERED
    upright &= "title" not in layout
    angle = -50 if len(order) <= MOST_NUMBERED else -90
    # Plotly draws again to fit a margin to its labels, so where they are short, say the size.
    if upright:
        axis["automargin"] = False
        layout["margin"] = {"l": 26, "r": 2, "t": 2, "b": 24, "pad": 0}
    return style.sketch(
        traces,
        xaxis=axis | {"range": [-0.6, len(order) - 0.4], "tickangle": 0 if upright else angle},
        yaxis=axis | {"range": [len(order) - 0.4, -0.6]},
        height=height,
        showlegend=False,
        hovermode="closest",
        hoverdistance=-1 if len(order) ** 2 <= MOST_MARKERS else 10,
        **layout,
    )


def most_doubtful(posterior: Posterior, most: int, keep: Sequence[str] | None = None) -> list[str]:
    """At most `most` aliases: the clusters of the pairs nearest to even odds.

    If that would leave out one of `keep`, their clusters come first.
    """
    if len(posterior.distinct) <= most:
        return list(posterior.distinct)
    table = posterior.pair_table()
    nearest = np.argsort(np.abs(table["probability"].to_numpy() - 0.5), kind="stable")
    doubtful = table[["a", "b"]].iloc[nearest[: most * most]].to_numpy().tolist()
    grouping, distinct = style.leading_grouping(posterior), set(posterior.distinct)

    def gathered(pairs: Iterable[Sequence[str]]) -> list[str]:
        found: dict[str, None] = {}
        for pair in chain(pairs, zip(posterior.distinct)):
            if len(found) >= most:
                break
            mates = (grouping.clusters[grouping.labels[a]] for a in pair if a in grouping.labels)
            found |= dict.fromkeys([*pair, *(a for a in chain(*mates) if a in distinct)])
        return list(found)[:most]

    usual = gathered(doubtful)
    return usual if not keep or set(keep) <= set(usual) else gathered([keep, *doubtful])


def _block_order(leaves: Sequence[str], grouping: Partition) -> list[str]:
    """The leaves, with each cluster gathered where its first alias stands."""
    first: dict[int, int] = {}
    for place, alias in enumerate(leaves):
        first.setdefault(grouping.labels[alias], place)
    return sorted(leaves, key=lambda alias: first[grouping.labels[alias]])


def _axis(names: list[str]) -> dict[str, Any]:
    labelled = names if len(names) <= MOST_LABELS else []
    return {
        "tickmode": "array",
        "tickvals": list(range(len(labelled))),
        "ticktext": [style.literal(alias, 18) for alias in labelled],
        "tickfont": {
            "size": 13 if len(names) <= 14 else 11 if len(names) <= 20 else 9,
            "color": style.INK,
        },
        "ticks": "",
        "ticklen": 0,
        "ticklabelstandoff": 4,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": len(names) <= MOST_LABELS,
    }


def _cells(probability: np.ndarray, exact: bool) -> dict[str, Any]:
    gap = 2 if len(probability) <= 20 else int(len(probability) <= MOST_LABELS)
    return {
        "type": "heatmap",
        "z": probability.astype(np.float32) if len(probability) > 20 else probability.tolist(),
        "zmin": 0,  # a fixed scale keeps scenarios comparable
        "zmax": 1,
        "colorscale": style.PROBABILITY_SCALE,
        "xgap": gap,
        "ygap": gap,
        "hoverinfo": "skip",
        "showscale": len(probability) > MOST_NUMBERED,
        "colorbar": {
            "thickness": 8,
            "outlinewidth": 0,
            "tickvals": [0, 0.5, 1],
            "tickformat": ".0%",
            "tickprefix": "" if exact else "≈",
            "xpad": 2,
        },
    }


def _marks(probability: np.ndarray, impossible: np.ndarray) -> dict[str, Any]:
    """Percentages while they fit, and a cross on each impossible pair."""
    n = len(probability)
    numbered = (probability >= 0.005) & ~np.eye(n, dtype=bool) & (n <= MOST_NUMBERED)
    rows, columns = np.nonzero(numbered | (impossible & (n <= MOST_LABELS)))
    values = probability[rows, columns]
    crossed = impossible[rows, columns]
    whole = np.where(values < 1 - 1e-12, np.minimum(np.round(100 * values), 99), 100)
    return {
        "type": "scatter",
        "name": "marks",
        "mode": "text",
        "x": columns.tolist(),
        "y": rows.tolist(),
        "text": ["×" if x else f"{p:.0f}" for p, x in zip(whole, crossed, strict=True)],
        "textfont": {
            "size": _mark_size(n),
            "color": np.select([crossed, values > 0.7], [style.GREY, "#fff"], style.INK).tolist(),
        },
        "hoverinfo": "skip",
    }


def _mark_size(n: int) -> int:
    return 13 if n <= 11 else 10


def _boxes(corners: Sequence[tuple[int, int, int]], colour: str, width: float) -> dict[str, Any]:
    """Squares, each given by its first column, its first row and its side."""
    x: list[float | None] = []
    y: list[float | None] = []
    for column, row, side in corners:
        x += [*(column - 0.5 + side * step for step in (0, 1, 1, 0, 0, 1)), None]
        y += [*(row - 0.5 + side * step for step in (0, 0, 1, 1, 0, 0)), None]
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _outlines(order: list[str], grouping: Partition) -> list[dict[str, Any]]:
    colours = style.cluster_colours(grouping)
    blocks: dict[str, list[tuple[int, int, int]]] = {}
    for _, run in groupby(range(len(order)), key=lambda k: grouping.labels[order[k]]):
        start, *rest = run
        if rest:
            blocks.setdefault(colours[order[start]], []).append((start, start, len(rest) + 1))
    width = 3 if len(order) <= MOST_LABELS else 1
    return [_boxes(corners, colour, width) for colour, corners in blocks.items()]


def _cells_of(order: list[str], pair: Sequence[str] | None) -> list[tuple[int, int]]:
    if not pair or not set(pair) <= set(order):
        return []
    a, b = map(order.index, pair)
    return [(a, b), (b, a)]


def _click_targets(
    order: list[str], probability: np.ndarray, impossible: np.ndarray, posterior: Posterior
) -> dict[str, Any]:
    """A clear marker on every cell or, when they are too many, on the most probable pairs."""
    cells = np.arange(probability.size)
    if len(cells) > MOST_MARKERS:
        apart = np.where(np.eye(len(order), dtype=bool), -1, probability).ravel()
        cells = np.argsort(-apart, kind="stable")[:MOST_MARKERS]
    rows, columns = (part.tolist() for part in np.divmod(cells, max(len(order), 1)))
    names = [style.literal(posterior.label(alias), 60) for alias in order]
    about = "" if posterior.exact else "about "

    def describe(row: int, column: int) -> str:
        if row == column:
            return names[row]
        chance = f"{about}{style.percent(probability[row, column])} the same"
        return f"{names[row]} and {names[column]}<br>" + (
            "cannot be the same" if impossible[row, column] else chance
        )

    return {
        "type": "scatter",
        "mode": "markers",
        "x": columns,
        "y": rows,
        "marker": {"color": style.CLEAR, "size": 6},
        "customdata": [[order[r], order[c]] for r, c in zip(rows, columns, strict=True)],
        "hovertext": list(map(describe, rows, columns)),
        "hoverinfo": "text",
    }
