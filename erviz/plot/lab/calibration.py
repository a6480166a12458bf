"""Claims against the truth: reliability, credible sets, the paper's approximation and hubs."""

import pandas as pd
import plotly.graph_objects as go

from erviz.data.plurals import counted
from erviz.experiments.calibration import CONFIDENCE
from erviz.experiments.hubs import DEGREES
from erviz.plot import style
from erviz.plot.lab.curves import LEGEND, axis, curve, method_curve
from erviz.plot.plane import Trace

HEIGHT = 450


def reliability_plot(table: pd.DataFrame) -> go.Figure:
    """Draw `Forecasts.reliability()`. Points below the diagonal claim too much."""
    titles = "Probability claimed for a pair", "Share that are one object"
    return _against_diagonal(table, "predicted", "observed", *titles)


def coverage_plot(table: pd.DataFrame) -> go.Figure:
    """Draw `Forecasts.coverage()`. Points below the diagonal are overconfident."""
    titles = "Probability of the credible set", "Share that hold the truth"
    return _against_diagonal(table, "level", "coverage", *titles)


def approximation_plot(table: pd.DataFrame) -> go.Figure:
    """Draw `approximation_gaps`: a dot for each scenario, whose `customdata` is its row number."""
    means = table.groupby("rate")["pair_gap"].agg(["mean", "sem"]).fillna(0)
    spread = table.groupby("rate").cumcount() / table.groupby("rate")["seed"].transform("size")
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": (table["rate"] * 1.3 ** (spread - 0.5)).tolist(),
        "y": table["pair_gap"].tolist(),
        "name": "One scenario",
        "marker": {"color": style.translucent(style.BLUE, 0.5), "size": 7},
        "customdata": [[row] for row in range(len(table))],
        "hovertemplate": "%{y:.1%}<br><i>Click to open it</i><extra></extra>",
    }
    name = "Mean, ± one standard error"
    mean = curve(means.index, means["mean"], means["sem"], style.ORANGE, name, hoverinfo="skip")
    del mean["hovertemplate"]
    return _figure(
        [mean, dots],
        axis("Transactions per edge (λ)", type="log", tickvals=means.index.tolist()),
        axis("Largest change in a pair's probability", tickformat=".0%", rangemode="tozero"),
    )


def hub_plot(partners: pd.DataFrame, graph: str) -> go.Figure:
    """Draw one network's part of `HubStudy.partners`: each method's claims, and the truth."""
    rows = partners[partners["graph"] == graph]
    truth = rows.drop_duplicates("degree")
    traces: list[Trace] = [
        {
            "type": "bar",
            "x": truth["degree"].tolist(),
            "y": truth["observed"].tolist(),
            "error_y": {"array": truth["error"].tolist(), "color": style.GREY, "width": 0},
            "name": "The truth, ± one standard error",
            "marker": {"color": style.translucent(style.GREY, 0.35)},
            "hovertext": [counted(pairs, "pair") for pairs in truth["pairs"]],
            "hovertemplate": "%{y:.1%} of %{hovertext}<extra></extra>",
        }
    ]
    for method, line in rows.groupby("method", sort=False):
        shown = {"hovertemplate": "%{y:.1%}<extra>%{fullData.name}</extra>"}
        traces.append(method_curve(line["degree"], line["predicted"], [], method, **shown))
    tallest = 1.15 * max(partners[["predicted", "observed"]].to_numpy().ravel(), default=1)
    order = {
        "type": "category",
        "categoryarray": list(DEGREES),
        "range": [-0.5, len(DEGREES) - 0.5],
    }
    return _figure(
        traces,
        axis("Partners of the shared partner", **order),
        axis("Pairs that are one object", tickformat=".0%", range=[0, tallest]),
    )


def _against_diagonal(table: pd.DataFrame, x: str, y: str, across: str, up: str) -> go.Figure:
    line = {"color": style.GREY, "dash": "dash", "width": 1.5}
    diagonal = {"type": "scatter", "mode": "lines", "x": [0, 1], "y": [0, 1], "line": line}
    shown = {"hovertemplate": "%{x:.0%} claimed, %{y:.1%} true<extra>%{fullData.name}</extra>"}
    traces = []
    for method, rows in table.groupby("method", sort=False):
        traces.append(method_curve(rows[x], rows[y], rows["most"] - rows[y], method, **shown))
        traces[-1]["error_y"] |= {"arrayminus": (rows[y] - rows["least"]).tolist(), "thickness": 1}
    percent = {"range": [0, 1.02], "tickformat": ".0%"}
    guide = diagonal | {"showlegend": False, "hoverinfo": "skip"}
    up = f"{up}, with {CONFIDENCE:.0%} intervals"
    return _figure([guide, *traces], axis(across, **percent), axis(up, **percent))


def _figure(traces: list[Trace], across: dict, up: dict) -> go.Figure:
    layout = {"legend": LEGEND, "showlegend": True, "hovermode": "closest", "height": HEIGHT}
    return style.sketch(traces, xaxis=across, yaxis=up, **layout)
