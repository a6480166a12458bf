"""Whether one result's probabilities came true as often as they claimed."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from erviz.plot import style
from erviz.plot.lab.curves import LEGEND, SYMBOLS, axis


def reliability(tables: Mapping[str, pd.DataFrame], *, height: int = 320) -> go.Figure:
    """Draw named `reliability` tables. A point below the diagonal claims too much.

    A larger point stands for more claims.
    """
    diagonal = {
        "type": "scatter",
        "mode": "lines",
        "x": [0, 1],
        "y": [0, 1],
        "line": {"color": style.GREY, "dash": "dash", "width": 1.5},
        "name": "Honest",
        "hoverinfo": "skip",
    }
    curves = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": table["predicted"].tolist(),
            "y": table["observed"].tolist(),
            "name": name,
            "line": {"color": style.PALETTE[k], "width": 1.5},
            "marker": {
                "size": (7 + 13 * (table["weight"] / table["weight"].max()) ** 0.5).tolist(),
                "symbol": SYMBOLS[k],
                "opacity": 0.9,
                "line": {"width": 0},
            },
            "customdata": table["weight"].tolist(),
            "hovertemplate": "%{x:.1%} claimed, %{y:.1%} true of %{customdata:,.0f}<extra></extra>",
        }
        for k, (name, table) in enumerate(tables.items())
    ]
    percent = {"range": [-0.05, 1.06], "tickformat": ".0%"}
    return style.sketch(
        [diagonal, *curves],
        xaxis=axis("Probability claimed", **percent),
        yaxis=axis("Share that was true", **percent),
        legend=LEGEND,
        hovermode="closest",
        height=height,
    )
