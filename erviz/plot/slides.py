"""A chart for the table of each of the slides' experiments."""

from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from erviz.plot import style

_HEIGHT = 420
_MODEL_COLOURS = {"extended": style.BLUE, "paper": style.ORANGE}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")


def likelihood(table: pd.DataFrame) -> go.Figure:
    """Draw held-out log-likelihood over EM, one panel a model. Higher is better."""
    figure = style.figure(height=_HEIGHT, legend_title="Labelled entities", margin={"t": 30})
    models = list(table["model"].unique())
    figure.set_subplots(1, len(models), subplot_titles=models, horizontal_spacing=0.08)
    for column, model in enumerate(models, start=1):
        for k, (entities, curve) in enumerate(table[table["model"] == model].groupby("entities")):
            line = go.Scatter(
                x=curve["iteration"].tolist(),
                y=curve["log_likelihood"].tolist(),
                name=str(entities),
                legendgroup=str(k),
                showlegend=column == 1,
                mode="lines+markers",
                line_color=style.PALETTE[k % len(style.PALETTE)],
                marker_symbol=_SYMBOLS[k % len(_SYMBOLS)],
                hovertemplate=f"{entities} labelled, round %{{x}}: %{{y:.2f}}<extra></extra>",
            )
            figure.add_trace(line, row=1, col=column)
    figure.update_xaxes(title="Round of EM")
    return figure.update_layout(yaxis_title="Mean ln p(alias | canonical name)")


def ranking(table: pd.DataFrame) -> go.Figure:
    """Draw each method's mean reciprocal rank, both ways round. String similarities are grey."""
    panels = {"mrr": "An alias ranks the names", "mrr_title": "A name ranks the aliases"}
    figure = style.figure(height=_HEIGHT, showlegend=False, margin={"t": 30})
    figure.set_subplots(1, 2, subplot_titles=list(panels.values()), shared_yaxes=True)
    for column, measure in enumerate(panels, start=1):
        bars = go.Bar(
            x=table[measure].tolist(),
            y=table["method"].tolist(),
            orientation="h",
            marker_color=[_colour(method) for method in table["method"]],
            texttemplate="%{x:.3f}",
            textposition="outside",
            textfont_color=style.INK,
            cliponaxis=False,
            hoverinfo="skip",
        )
        figure.add_trace(bars, row=1, col=column)
    figure.update_xaxes(title="Mean reciprocal rank", range=[0, 1.12], dtick=0.25)
    return figure.update_yaxes(autorange="reversed")


def attachment(table: pd.DataFrame) -> go.Figure:
    """Draw precision against recall as α varies. A star marks each method's own α."""
    curves = [
        go.Scatter(
            x=curve["recall"].tolist(),
            y=curve["precision"].tolist(),
            customdata=curve[["alpha", "attached"]].to_numpy().tolist(),
            name=method,
            mode="lines+markers",
            line={"color": _colour(str(method)), "dash": "dot" if "," in str(method) else "solid"},
            marker={
                "symbol": ["star" if own else "circle" for own in curve["own_alpha"]],
                "size": [16 if own else 5 for own in curve["own_alpha"]],
                "opacity": 1,
                "line_width": 0,
            },
            hovertemplate="α = %{customdata[0]:.3g} attaches %{customdata[1]:.0%}<br>"
            "precision %{y:.3f}, recall %{x:.3f}",
        )
        for method, curve in table.groupby("method")
    ]
    return style.figure(
        curves, height=_HEIGHT, showlegend=True, xaxis_title="Recall", yaxis_title="Precision"
    )


CHARTS: dict[str, Callable[[pd.DataFrame], go.Figure]] = {
    "likelihood": likelihood,
    "ranking": ranking,
    "attachment": attachment,
}


def _colour(method: str) -> str:
    return _MODEL_COLOURS.get(method.partition(",")[0], style.GREY)
