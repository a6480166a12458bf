"""A sweep as curves or a phase diagram, and methods side by side.

Each draws whatever rows the table has so far. A point's `customdata` is its index on each of the
sweep's axes, then its method.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from erviz.experiments.methods import method_label
from erviz.experiments.setting import LABELS
from erviz.experiments.summaries import rank_methods, summarise
from erviz.experiments.sweep import Sweep
from erviz.plot import style
from erviz.plot.lab.curves import LEGEND, axis, curve, method_curve, method_marker

TITLES = {
    "entropy_bits": "Expected entropy (bits)",
    "truth_probability": "Probability of the truth",
    "f1": "Pairwise F1",
}
LETTERED_CELLS = 8  # across; past that the numbers would not fit
_SHADES = np.array([list(bytes.fromhex(c[1:])) for c in (style.BLUE, style.GREY, style.ORANGE)])


def phase_diagram(table: pd.DataFrame, sweep: Sweep, measure: str, height: int = 430) -> go.Figure:
    """Draw a measure over a sweep of two parameters. Strong colour is a high value."""
    (across, xs), (up, ys) = sweep.axes.items()
    cells = _cells(table, sweep, measure)
    z = np.full((len(ys), len(xs)), np.nan)
    z[cells[f"{up}_index"], cells[f"{across}_index"]] = cells["mean"]
    top = max(cells["mean"].max(), 1) if measure == "entropy_bits" and len(cells) else 1
    digits = 1 if measure == "entropy_bits" else 2
    lettered = max(len(xs), len(ys)) <= LETTERED_CELLS
    heat = {
        "type": "heatmap",
        "z": [[None if np.isnan(v) else v for v in row] for row in z.tolist()],
        "zmin": 0,
        "zmax": top,
        "colorscale": style.PROBABILITY_SCALE,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    points = {
        "type": "scatter",
        "mode": "markers+text" if lettered else "markers",
        "x": cells[f"{across}_index"].tolist(),
        "y": cells[f"{up}_index"].tolist(),
        "marker": {"color": style.CLEAR, "size": 20, "symbol": "square"},
        "text": [
            f"{cell.mean:.{digits}f}<br><sup>± {cell.error:.{digits}f}</sup>"
            for cell in cells.itertuples()
        ],
        "textfont": {
            "size": 13,
            "color": np.where(cells["mean"] > 0.65 * top, "#fff", style.INK).tolist(),
        },
        **_pointing(cells, sweep),
    }
    return style.sketch(
        [heat, points],
        xaxis=_grid_axis(across, xs),
        yaxis=_grid_axis(up, ys),
        height=height,
        hoverdistance=-1,
        hovermode="closest",
        showlegend=False,
    )


def sweep_curves(table: pd.DataFrame, sweep: Sweep, measure: str, height: int = 430) -> go.Figure:
    """Draw a measure against the first parameter: a curve for each method, or second value."""
    across, *others = sweep.axes
    cells = _cells(table, sweep, measure)
    traces = []
    for key, line in cells.groupby(f"{others[0]}_index" if others else "method", sort=False):
        numbers = line[across], line["mean"], line["error"]
        if others:
            values = sweep.axes[others[0]]
            shade = _shade(key / max(len(values) - 1, 1))
            traces.append(curve(*numbers, shade, _tick(values[key]), **_pointing(line, sweep)))
        else:
            traces.append(method_curve(*numbers, key, **_pointing(line, sweep)))
    values = sweep.axes[across]
    corners = {"type": "scatter", "x": [values[0], values[-1]], "y": [0, 0], "showlegend": False}
    unseen = {"mode": "markers", "opacity": 0, "hoverinfo": "skip"}
    title = {"text": LABELS[others[0]] if others else "", "font": {"size": 12}, "side": "top"}
    return style.sketch(
        [corners | unseen, *traces],  # the axis keeps still while the curves grow
        xaxis=axis(LABELS[across]),
        yaxis=axis(TITLES[measure], **({} if measure == "entropy_bits" else {"range": [0, 1.03]})),
        legend=LEGEND | {"title": title},
        showlegend=len(traces) > 1,
        height=height,
        hovermode="closest",
    )


def method_ranking(table: pd.DataFrame, height: int = 430) -> go.Figure:
    """Draw each method's mean F1 over the whole sweep, the best at the top."""
    traces = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": [row.f1],
            "y": [method_label(row.method)],
            "error_x": {"array": [row.error], "color": style.GREY, "width": 0},
            "marker": method_marker(row.method) | {"size": 12},
            "text": [f"{row.f1:.3f}"],
            "textposition": "top center",
            "textfont": {"size": 12, "color": style.INK},
            "cliponaxis": False,
            "hovertext": f"{row.behind:.3f} ± {row.behind_error:.3f} behind the best",
            "hoverinfo": "text",
        }
        for row in rank_methods(table).itertuples()
    ]
    return style.sketch(
        traces,
        xaxis=axis("Mean pairwise F1"),
        yaxis=axis("", autorange="reversed", type="category"),
        margin={"l": 8, "r": 16, "t": 16, "b": 8},
        showlegend=False,
        height=height,
    )


def _cells(table: pd.DataFrame, sweep: Sweep, measure: str) -> pd.DataFrame:
    cells = summarise(table, [*sweep.axes, "method"], measure).dropna(subset="mean")
    for name, values in sweep.axes.items():
        cells[f"{name}_index"] = np.array([values.index(v) for v in cells[name]], int)
    return cells.fillna({"error": 0})


def _pointing(cells: pd.DataFrame, sweep: Sweep) -> dict:
    """What a point tells the mouse, and the page."""
    rows = cells.to_dict("records")
    return {
        "customdata": [[*(row[f"{n}_index"] for n in sweep.axes), row["method"]] for row in rows],
        "hovertext": [
            f"<b>{row['mean']:.3g} ± {row['error']:.2g}</b> {method_label(row['method'])}<br>"
            + "".join(f"{LABELS[name]}: {_tick(row[name])}<br>" for name in sweep.axes)
            + f"{row['scenarios']} scenarios of {row['aliases']:.0f} aliases on average, "
            f"{row['sampled']} of them sampled<br><i>Click to open one</i>"
            for row in rows
        ],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _grid_axis(name: str, values: Sequence) -> dict:
    ticks = {"tickvals": list(range(len(values))), "ticktext": list(map(_tick, values))}
    span = [-0.5, len(values) - 0.5]
    return axis(LABELS[name], range=span, showgrid=False, zeroline=False, **ticks)


def _tick(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.3g}"


def _shade(share: float) -> str:
    """From blue to orange, as `share` goes from 0 to 1."""
    return "#" + bytes(int(np.interp(share, (0, 0.5, 1), channel)) for channel in _SHADES.T).hex()
