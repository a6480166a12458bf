"""The most probable associations, Table I of Ferry, Lo and Seaquist, as bars and small pictures."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from erviz.association.answers.posterior import Posterior
from erviz.data import Partition, natural_key
from erviz.plot import plane, style
from erviz.plot.plane import Trace

ROW_PIXELS = 47
MOST_NAMED = 4  # clusters that differ from the leading grouping's; more are only counted
MOST_PICTURED = 60  # aliases in a small picture
BAR = 0.74  # the length of a full bar, which leaves room up to 1 for its figure
# The small pictures and the ranks lie to the left of 0.
LEFT = -0.42
PICTURE = ((-0.31, 0.25), (0.32, -0.64))  # its start and length, across and then up


class _Row(NamedTuple):
    rank: int | None
    grouping: Partition
    probability: float
    cumulative: float


def ranking(
    posterior: Posterior, k: int = 10, *, selected: Partition | None = None, characters: int = 48
) -> go.Figure:
    """Draw the `k` most probable groupings, and above them the truth if it is known and not one.

    A solid bar is a grouping's probability, and the pale bar behind it adds all those above. Each
    is named in about `characters` characters, by its clusters or, when those are too many, by the
    ones that the leading grouping lacks. A row's `customdata` is `[rank]`, or `[0]` for the truth.
    """
    rows = _rows(posterior, k)
    leading = style.leading_grouping(posterior)
    truth = known_truth(posterior)
    colours = [style.cluster_colours(row.grouping, leading) for row in rows]
    y = list(range(len(rows)))
    chances = [style.literal(style.chance(row.probability, posterior.exact)) for row in rows]
    names = _names(rows, leading, truth, colours, set(posterior.distinct), characters)
    unlisted = len(rows) - len(posterior.top(k))
    bar = {"type": "bar", "orientation": "h", "y": [v + 0.2 for v in y], "width": 0.3}
    bar["hoverinfo"] = "skip"
    traces = [
        bar | {"x": [BAR] * len(rows), "marker": {"color": style.translucent(style.GREY, 0.09)}},
        bar | {"x": [BAR * row.cumulative for row in rows], "marker": {"color": style.FAINT}},
        bar
        | {
            "x": [BAR * row.probability for row in rows],
            "marker": {"color": [style.TRUTH if r.grouping == truth else style.BLUE for r in rows]},
        },
        _texts(0, -0.2, names, "middle right"),
        _texts(BAR + 0.02, 0.2, [f"<b>{chance}</b>" for chance in chances], "middle right"),
        _texts(LEFT + 0.005, 0, [f"{r.rank:,}" if r.rank else "–" for r in rows], "middle right"),
        *_pictures(posterior, rows, colours),
        {
            "type": "bar",
            "orientation": "h",
            "y": y,
            "x": [1.01 - LEFT] * len(rows),
            "base": LEFT,
            "width": 0.97,
            "marker": {
                "color": style.CLEAR,
                "line": {
                    "color": [
                        style.SELECTED if r.grouping == selected else style.CLEAR for r in rows
                    ],
                    "width": 2,
                },
            },
            "customdata": [[n + 1 - unlisted] for n in range(len(rows))],
            "hovertext": [
                f"{chance}; with all above it, {style.literal(style.percent(row.cumulative))}"
                if row.rank
                else "Ruled out"
                if posterior.exact
                else "Never sampled"
                for row, chance in zip(rows, chances, strict=True)
            ],
            "hoverinfo": "text",
        },
    ]
    hidden = {"visible": False, "fixedrange": True}
    return style.sketch(
        traces,
        xaxis=hidden | {"range": [LEFT - 0.01, 1.02]},
        yaxis=hidden | {"range": [len(rows) - 0.48, -0.52]},
        height=ROW_PIXELS * max(len(rows), 1) + 8,
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
        barmode="overlay",
        barcornerradius=3,
        showlegend=False,
        hovermode="closest",
        meta={  # for a page that follows a drag by itself
            "kind": "ranking",
            "rows": len(rows),
            "aliases": len(posterior.aliases),
            "truth": _numbered(truth) if posterior.exact else None,
            "selected": _numbered(selected) if posterior.exact else None,
            "characters": characters,
            "mostNamed": MOST_NAMED,
            "bar": BAR,
            "left": LEFT + 0.005,
            "picture": PICTURE,
        },
    )


def known_truth(posterior: Posterior) -> Partition | None:
    """The scenario's truth, if it has one that groups the very aliases of the posterior."""
    truth = posterior.scenario.truth
    return truth if truth is not None and truth.labels.keys() == set(posterior.aliases) else None


def _rows(posterior: Posterior, k: int) -> list[_Row]:
    top = posterior.top(k)
    totals = np.cumsum([probability for _, probability in top])
    rows = [_Row(n + 1, grouping, p, totals[n]) for n, (grouping, p) in enumerate(top)]
    truth = known_truth(posterior)
    if truth is not None and all(row.grouping != truth for row in rows):
        rank, above = posterior.standing(truth)
        probability = posterior.probability(truth)
        rows.insert(0, _Row(rank, truth, probability, above + probability if rank else 0))
    return rows


def _numbered(grouping: Partition | None) -> list[list[int]] | None:
    """A grouping's clusters, with each alias as its place in their natural order."""
    if grouping is None:
        return None
    place = {alias: k for k, alias in enumerate(sorted(grouping.labels, key=natural_key))}
    return [[place[alias] for alias in cluster] for cluster in grouping.clusters]


def _texts(x: float, below: float, texts: list[str], position: str) -> Trace:
    return plane.dots(
        (np.array([x, row + below]) for row in range(len(texts))),
        mode="text",
        text=texts,
        textposition=position,
        textfont={"size": 13, "color": style.INK},
    )


def _names(
    rows: list[_Row],
    leading: Partition,
    truth: Partition | None,
    colours: list[dict[str, str]],
    distinct: set[str],
    characters: int,
) -> list[str]:
    """Each row's `_name`. One that would read as an earlier row's says how it differs from that."""
    names, last_called = [], dict[str, _Row]()
    for row, shades in zip(rows, colours, strict=True):
        if row.grouping == truth:
            name = _name(row.grouping, leading, shades, distinct, characters - 9)
            names.append(f'{name}  <span style="color:{style.TRUTH}"><b>✓ truth</b></span>')
            continue
        name = _name(row.grouping, leading, shades, distinct, characters)
        words = re.sub("<.*?>", "", name)
        if twin := last_called.get(words):
            name = _name(row.grouping, twin.grouping, shades, distinct, characters, twin.rank)
        last_called[words] = row
        names.append(name)
    return names


def _name(
    grouping: Partition,
    other: Partition,
    colours: dict[str, str],
    distinct: set[str],
    characters: int,
    rank: int | None = None,
) -> str:
    """The clusters of two or more, each after a dot of its colour.

    If they are too many, or `other` has its `rank` given, only the clusters that `other` lacks.
    """

    def worded(clusters: list[tuple[str, ...]]) -> list[tuple[str, str]]:
        return [(colours[c[0]], ", ".join(a for a in c if a in distinct)) for c in clusters]

    words = worded([c for c in grouping.clusters if len(distinct.intersection(c)) > 1])
    if not (words or rank):
        return "every alias alone"
    lead = ""
    if rank or sum(len(text) + 4 for _, text in words) > characters:
        if grouping == other:
            return f"{len(grouping):,} entities, as outlined"
        usual = set(other.clusters)
        words = worded(sorted((c for c in grouping.clusters if c not in usual), key=len)[::-1])
        if len(words) > MOST_NAMED:
            whence = f"from {rank} " if rank else ""
            return f"differs {whence}in {len(words):,} of {len(grouping):,} entities"
        lead = f"as {rank}, with " if rank else "but with "
        characters -= len(lead)
    parts: list[str] = []
    for colour, text in words:
        rest = f" and {len(words) - len(parts)} more"
        kept = len(rest) * (len(parts) + 1 < len(words))
        if parts and len(text) + 4 + kept > characters:
            return lead + "  ".join(parts) + rest
        shown = style.literal(text, max(characters - 4 - kept, 8))
        parts.append(f'<span style="color:{colour}">●</span> {shown}')
        characters -= len(text) + 4
    return lead + "  ".join(parts)


def _pictures(posterior: Posterior, rows: list[_Row], colours: list[dict[str, str]]) -> list[Trace]:
    """For each row the aliases as dots, those of one cluster joined by a thick line."""
    where = _thumbnail(posterior, rows)
    paths = defaultdict(list)
    for number, row in enumerate(rows):
        members = defaultdict(list)
        for alias, point in where.items():
            members[colours[number][alias], row.grouping.labels[alias]].append(
                point + np.array([0, number])
            )
        for (colour, _), points in members.items():
            if len(points) > 1:
                paths[colour].append(np.array(sorted(points, key=tuple)))
    return [
        *(
            plane.strokes(lines, line={"color": style.translucent(colour, 0.5), "width": 5})
            for colour, lines in paths.items()
        ),
        plane.dots(
            (
                point + np.array([0, number])
                for number in range(len(rows))
                for point in where.values()
            ),
            marker={
                "size": 6 if len(where) <= 20 else 4,
                "color": [shades[alias] for shades in colours for alias in where],
            },
        ),
    ]


def _thumbnail(posterior: Posterior, rows: list[_Row]) -> dict[str, np.ndarray]:
    """Places in the first row's picture. Of many aliases, those on which the rows differ."""
    aliases = list(posterior.distinct)
    if len(aliases) > MOST_PICTURED:
        agreed = set.intersection(*(set(row.grouping.clusters) for row in rows))
        settled = {alias for cluster in agreed for alias in cluster}
        aliases = [alias for alias in aliases if alias not in settled][:MOST_PICTURED]
    if not aliases:
        return {}
    if posterior.scenario.mentions is None:
        points = np.array(list(plane.places(posterior.scenario, aliases, ()).values()))
    else:  # a ring, on which the spellings of one entity are neighbours
        aliases.sort(key=rows[0].grouping.labels.__getitem__)
        turn = np.linspace(0, 2 * np.pi, len(aliases), endpoint=False)
        points = np.column_stack([np.sin(turn), np.cos(turn)])
    spread = np.ptp(points, axis=0)
    unit = np.where(
        spread > 0, (points - points.min(axis=0)) / np.where(spread > 0, spread, 1), 0.5
    )
    start, length = np.transpose(PICTURE)
    return dict(zip(aliases, start + unit * length, strict=True))
