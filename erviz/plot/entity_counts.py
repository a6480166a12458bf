"""How many entities there are."""

import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.plot import style
from erviz.plot.ranking import known_truth


def entity_counts(posterior: Posterior, *, height: int = 220) -> go.Figure:
    """Draw the probability of each number of entities, with the true number marked if known."""
    counts = posterior.entity_counts()
    counts = counts[counts >= 1e-4]
    truth = known_truth(posterior)
    true_count = len(truth) if truth is not None else None
    labels = [style.literal(style.percent(probability)) for probability in counts]
    bars = {
        "type": "bar",
        "x": counts.index.tolist(),
        "y": counts.tolist(),
        "marker": {"color": [style.TRUTH if n == true_count else style.BLUE for n in counts.index]},
        "text": labels,
        "textposition": "outside" if len(counts) <= 10 else "none",
        "textfont": {"size": 12, "color": style.INK},
        "cliponaxis": False,
        "hovertemplate": "%{x} entities: %{text}<extra></extra>",
    }
    marks = []
    if true_count is not None:
        above = {"x": true_count, "y": float(counts.get(true_count, 0)), "yshift": 26}
        font = {"color": style.TRUTH, "size": 12}
        marks.append(above | {"text": "<b>✓ truth</b>", "showarrow": False, "font": font})
    ticks = {"dtick": 1} if len(counts) <= 10 and (true_count in (None, *counts.index)) else {}
    return style.sketch(
        [bars],
        xaxis={"fixedrange": True, "tickformat": ",d", "tickfont": {"size": 13}} | ticks,
        yaxis={"visible": False, "fixedrange": True, "range": [0, 1.35 * max(counts, default=1)]},
        annotations=marks,
        barcornerradius=3,
        height=height,
    )
