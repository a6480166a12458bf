"""What EM did to a phylogeny's mutation model."""

import plotly.graph_objects as go

from erviz.phylogeny.result import Phylogeny
from erviz.plot import style

_EDIT_COLOURS = {"substitute": style.ORANGE, "delete": style.RED, "insert": style.GREEN}
_LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}


def em_curve(phylogeny: Phylogeny, *, height: int = 380) -> go.Figure:
    """Draw the list's log-likelihood after each round of EM. Round 0 has the start values."""
    curve = phylogeny.em_curve()
    line = go.Scatter(
        x=curve["iteration"].tolist(),
        y=curve["log_likelihood"].tolist(),
        mode="lines+markers",
        line_color=style.BLUE,
        hovertemplate="Round %{x}: %{y:,.1f}<extra></extra>",
    )
    return style.figure(
        [line],
        height=height,
        xaxis={"title": "Round of EM", "dtick": 1},
        yaxis={"title": "Log-likelihood of the list", "tickformat": ",~f"},
    )


def edits(phylogeny: Phylogeny, most: int = 15, *, height: int = 380) -> go.Figure:
    """Draw how often the commonest character edits are expected to have happened."""
    every = phylogeny.edits()
    table = every.head(most)
    labels = [
        style.literal(" → ".join(c.replace(" ", "␣") for c in (parent, child) if c))
        for parent, child in zip(table["parent"], table["child"], strict=True)
    ]
    bars = [
        go.Bar(
            name=operation,
            x=rows["count"].tolist(),
            y=rows.index.tolist(),
            orientation="h",
            width=0.8,  # or it follows the gaps between one operation's rows, and covers the others
            marker_color=_EDIT_COLOURS[str(operation)],
            hovertemplate=f"{operation}: %{{x:,.1f}} times<extra></extra>",
        )
        for operation, rows in table.groupby("operation")
    ]
    ticks = [f"{op} {label}" for op, label in zip(table["operation"], labels, strict=True)]
    return style.figure(
        bars,
        height=height,
        barmode="overlay",
        showlegend=False,
        xaxis_title=f"Expected count ({len(table)} of {len(every):,} edits)",
        yaxis={
            "tickvals": table.index.tolist(),
            "ticktext": ticks,
            "range": [max(len(table), 6) - 0.5, -0.5],
        },
    )


def moves(phylogeny: Phylogeny, *, height: int = 380) -> go.Figure:
    """Draw the probability of each kind of move, at the start and as learnt."""
    table = phylogeny.moves()
    markers = {
        "start": {"symbol": "circle-open", "color": style.GREY, "size": 11, "line_width": 2},
        "learnt": {"color": style.BLUE, "size": 8},
    }
    dots = [
        go.Scatter(
            name=column,
            x=table[column].tolist(),
            y=table["operation"].tolist(),
            mode="markers",
            marker=marker,
            hovertemplate=f"%{{y}}, {column}: %{{x:.2%}}<extra></extra>",
        )
        for column, marker in markers.items()
    ]
    return style.figure(
        dots,
        height=height,
        legend=_LEGEND,
        xaxis={"title": "Probability, where possible", "type": "log", "dtick": 1},
        yaxis={"autorange": "reversed", "dtick": 1, "showgrid": True},
    )
