"""A file's network of aliases, which draws together into its network of entities."""

import numpy as np
import plotly.graph_objects as go

from erviz.association.answers.dealings import LEADERS, Dealings
from erviz.plot import style

NAMED = 6
NAME_WIDTH = 22
LABEL_ROOM = (0.4, 0.13)  # across and up, in the units of `places`


def places(found: Dealings) -> np.ndarray:
    """(2, n_aliases, 2): where each alias lies as written, and where its entity does."""
    import networkx as nx

    entity = found.entities.index.get_indexer(found.aliases["cluster"])
    ends, rng = found.links[["a", "b"]].to_numpy(), np.random.default_rng(0)

    def laid_out(pairs: np.ndarray, start: np.ndarray) -> np.ndarray:
        graph = nx.empty_graph(len(start))
        graph.add_edges_from(pairs.tolist())
        # Unconnected parts are held a few steps apart, or they would fly to the edges.
        steps = nx.floyd_warshall_numpy(graph).clip(max=4)
        lengths = {k: dict(enumerate(row)) for k, row in enumerate(steps)}
        laid = np.array([*nx.kamada_kawai_layout(graph, lengths, dict(enumerate(start))).values()])
        return laid / np.abs(laid).max(axis=0).clip(1e-9)

    after = laid_out(entity[ends], rng.normal(size=(len(found.entities), 2)))[entity]
    return np.array([laid_out(ends, after + rng.normal(0, 0.1, after.shape)), after])


def drawing_together(
    found: Dealings, laid_out: np.ndarray, share: float, *, height: int = 330
) -> go.Figure:
    """Draw the aliases a `share` of the way from their own `places` to their entities'.

    A dot's area follows its dealings, and its `customdata` is `[alias]`, of its entity.
    """
    aliases, entities = found.aliases, found.entities
    rank = entities.index.get_indexer(aliases["cluster"])
    owner, at = entities.iloc[rank], (1 - share) * laid_out[0] + share * laid_out[1]
    is_first = ~aliases["cluster"].duplicated().to_numpy()
    whole = np.where(is_first, owner["dealings"], 0)
    dealings = (1 - share) * aliases["dealings"].to_numpy() + share * whole
    sizes = (5 + 24 * np.sqrt(dealings / entities["dealings"].max())) * (dealings > 0)
    names = owner["canonical"] if share > 0.5 else aliases["spelling"]
    is_named = _with_room_for_a_label(at, np.argsort(-dealings, kind="stable")[:NAMED])
    ends = at[found.links[["a", "b"]].to_numpy()].round(3)
    lines = {
        axis: [value for pair in ends[:, :, k].tolist() for value in (*pair, None)]
        for k, axis in enumerate("xy")
    }
    lines |= {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}  # type: ignore[dict-item]
    dots = {
        "type": "scatter",
        "mode": "markers+text",
        "x": at[:, 0].round(3).tolist(),
        "y": at[:, 1].round(3).tolist(),
        "marker": {"size": sizes.tolist(), "color": _colours(rank), "opacity": 0.9},
        "text": [
            style.literal(x, NAME_WIDTH) * int(k) for x, k in zip(names, is_named, strict=True)
        ],
        "textposition": [_label_place(x, y) for x, y in at],
        "textfont": {"size": 12, "color": style.INK},
        "customdata": [[alias] for alias in owner["alias"]],
        "hovertext": [
            f"<b>{style.literal(x.canonical, 50)}</b>: {x.dealings:,}<br>"
            f"as “{style.literal(spelling, 50)}”: {own:,}"
            for x, spelling, own in zip(
                owner.itertuples(), aliases["spelling"], aliases["dealings"], strict=True
            )
        ],
        "hoverinfo": "text",
    }
    axis = {"visible": False, "fixedrange": True}
    return style.sketch(
        [lines | {"line": {"color": style.translucent(style.GREY, 0.35), "width": 1}}, dots],
        xaxis=axis | {"range": [-1.1, 1.1]},
        yaxis=axis | {"range": [-1.22, 1.22]},
        transition={"duration": 500, "easing": "cubic-in-out"},
        showlegend=False,
        hovermode="closest",
        height=height,
    )


def _with_room_for_a_label(at: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Which dots get a label: each `wanted` one in turn, unless it would overprint an earlier."""
    is_named = np.zeros(len(at), bool)
    for dot in wanted:
        is_named[dot] = not (np.abs(at[is_named] - at[dot]) < LABEL_ROOM).all(axis=1).any()
    return is_named


def busiest(found: Dealings, *, height: int = 330) -> go.Figure:
    """Draw the entities with the most dealings, with the rank that each had before resolving.

    The solid part of a bar is what its busiest spelling has. `customdata` is `[alias]`.
    """
    top = found.entities.head(LEADERS)
    own = found.aliases.groupby("cluster")["dealings"].first()[top.index]
    rows, colours = list(range(len(top))), _colours(np.arange(len(top)))
    bar = {
        "type": "bar",
        "orientation": "h",
        "y": rows,
        "hoverinfo": "text",
        "textposition": "none",
    }
    bar["customdata"] = [[alias] for alias in top["alias"]]
    bar["hovertext"] = [
        f"{x.dealings:,}, under {x.spellings:,} spellings" for x in top.itertuples()
    ]
    ranks = top["dealings"].rank(method="min", ascending=False).astype(int)
    rest = {
        "x": (top["dealings"] - own).tolist(),
        "marker": {"color": [style.translucent(colour, 0.4) for colour in colours]},
        "text": [f"was no. {a:,}" * (a != b) for a, b in zip(top["was"], ranks, strict=True)],
        "textposition": "outside",
        "textfont": {"size": 12, "color": style.INK},
        "constraintext": "none",
        "cliponaxis": False,
    }
    names = [
        f"{k}. {style.literal(x, NAME_WIDTH)}" for k, x in zip(ranks, top["canonical"], strict=True)
    ]
    return style.sketch(
        [bar | {"x": own.tolist(), "marker": {"color": colours}}, bar | rest],
        xaxis={"title": {"text": "Rows with a partner", "standoff": 4}, "fixedrange": True},
        yaxis={"tickvals": rows, "ticktext": names, "autorange": "reversed", "fixedrange": True},
        margin={"l": 8, "r": 66, "t": 8, "b": 8},
        barmode="stack",
        showlegend=False,
        height=height,
    )


def _label_place(x: float, y: float) -> str:
    """Away from the crowded middle line, and never over the edge."""
    across = "left" if x > 0.6 else "right" if x < -0.6 else "center"
    return f"{'top' if y > 0 else 'bottom'} {across}"


def _colours(ranks: np.ndarray) -> list[str]:
    return [style.PALETTE[rank] if rank < LEADERS else style.GREY for rank in ranks]
