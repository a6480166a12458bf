"""The study of simulated records: each method's accuracy and calibration."""

import pandas as pd
import plotly.graph_objects as go

from erviz.plot import style
from erviz.plot.lab.curves import LEGEND, axis, method_curve

SETTINGS = {
    "errors": "Rate of errors (× the usual)",
    "columns": "Number of columns",
    "duplicates": "Share of duplicates",
}
MEASURES = {"f1": "F1 over pairs", "calibration_error": "Mean miss of a claim"}


def measure_plot(table: pd.DataFrame, varied: str, measure: str) -> go.Figure:
    """Draw one measure of `study_records` against the setting that it varied."""
    traces = []
    for method, rows in table.groupby("method", sort=False):
        means = rows.groupby(varied)[measure].agg(["mean", "sem"]).fillna(0)
        traces.append(method_curve(means.index, means["mean"], means["sem"], method))
    ticks = {"tickvals": sorted(set(table[varied])), "zeroline": False}
    scale = {} if measure == "f1" else {"tickformat": ".1~%", "rangemode": "tozero"}
    return style.sketch(
        traces,
        xaxis=axis(SETTINGS[varied], **ticks, tickformat=".0%" if varied == "duplicates" else "d"),
        yaxis=axis(f"{MEASURES[measure]}, ± one standard error", **scale),
        legend=LEGEND,
        showlegend=True,
        hovermode="closest",
        height=380,
    )
