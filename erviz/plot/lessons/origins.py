"""Lesson 1: the generative model, one step at a time."""

import numpy as np
import plotly.graph_objects as go

from erviz.data import Scenario
from erviz.experiments.lessons.origins import nearest
from erviz.plot import plane, style
from erviz.plot.lessons.panels import Slot, arrows, compose, equal_scales, labels
from erviz.plot.plane import Trace

OBJECTS, PARTNERS, TRANSACTIONS, ALIASES, OBSERVED = range(5)
SHADES = [colour for colour in style.PALETTE if colour not in (style.BLUE, style.RED)]  # arrows
HEADINGS = (
    "Objects, somewhere in the plane",
    "Some pairs of objects are partners",
    "Partners make transactions, or stay silent",
    "Each transaction is recorded under aliases",
    "All that the analyst sees",
)


def origins(scenario: Scenario, step: int, frame: np.ndarray, neighbours: bool) -> go.Figure:
    """Draw a world as it stands after `step`, within the box around the points of `frame`.

    With `neighbours`, each alias of the last step points at its nearest one.
    """
    assert scenario.world is not None
    objects, owners = np.array(scenario.world.positions), scenario.world.owners
    shades = [SHADES[k % len(SHADES)] for k in range(len(objects))]
    heading = HEADINGS[step]
    traces = []
    if step in (PARTNERS, TRANSACTIONS):
        traces += _edges(objects, scenario.world.edges, counted=step == TRANSACTIONS)
    if step >= ALIASES:
        traces += _transactions(scenario, faint=step == ALIASES or neighbours)
    if step == ALIASES:
        traces += _families(scenario, objects, shades)
    if step < OBSERVED:
        traces.append(_objects(objects, shades, owners if step >= TRANSACTIONS else None, step))
    if step == OBSERVED and neighbours:
        near, right = nearest(scenario)
        heading = (
            f'Nearest alias: <span style="color:{style.BLUE}">same object</span> or '
            f'<span style="color:{style.RED}">another (dotted)</span>'
        )
        at = scenario.positions
        traces.append(arrows(at[right], at[near[right]], style.BLUE))
        traces.append(arrows(at[~right], at[near[~right]], style.RED))
        traces[-1]["line"]["dash"] = "dot"
    if step >= ALIASES:
        known = step == ALIASES or neighbours
        traces.append(_aliases(scenario, [shades[k] if known else style.GREY for k in owners]))
    return compose(Slot(equal_scales(traces, frame, 0.15), heading))


def _edges(
    objects: np.ndarray, edges: tuple[tuple[int, int, int], ...], counted: bool
) -> list[Trace]:
    """A line for each edge or, once `counted`, a strand for each of its transactions."""
    line = {"color": style.GREY, "width": 2}
    if not counted:
        return [plane.strokes((objects[[a, b]] for a, b, _ in edges), line=line)]
    share = np.linspace(0, 1, 15)[:, None]
    strands = []
    for a, b, times in edges:
        along = objects[b] - objects[a]
        bulge = share * (1 - share) * along[::-1] * [1, -1] / np.linalg.norm(along)
        spread = 0.3 * (np.arange(times) - (times - 1) / 2)
        strands += [objects[a] + share * along + offset * bulge for offset in spread]
    silent = [objects[[a, b]] for a, b, times in edges if not times]
    return [
        plane.strokes(strands, line=line),
        plane.strokes(silent, line=line | {"dash": "dot", "width": 1.5}),
        labels([pair.mean(axis=0) for pair in silent], ["silent"] * len(silent), "top left"),
    ]


def _objects(
    objects: np.ndarray, shades: list[str], owners: tuple[int, ...] | None, step: int
) -> Trace:
    seen = [owners is None or k in owners for k in range(len(objects))]
    marker = {
        "symbol": np.where(seen, "square", "square-open").tolist(),
        "color": shades,
        "size": 15 if step == ALIASES else 28,
        "line": {"width": [0 if is_seen else 2 for is_seen in seen]},
    }
    notes = ["" if is_seen else "never seen" for is_seen in seen]
    return labels(objects, notes, "top center") | {"mode": "markers+text", "marker": marker}


def _families(scenario: Scenario, objects: np.ndarray, shades: list[str]) -> list[Trace]:
    """A halo of one σ around each object, and a tie to each of its aliases."""
    assert scenario.world is not None
    owners = np.array(scenario.world.owners)
    traces = []
    for k in np.unique(owners):
        halo = plane.blob(objects[[k]], scenario.parameters.sigma)
        ties = [np.array([objects[k], at]) for at in scenario.positions[owners == k]]
        tint = style.translucent(shades[k], 0.13)
        traces.append(plane.strokes([halo], fill="toself", fillcolor=tint, line={"width": 0}))
        traces.append(plane.strokes(ties, line={"color": shades[k], "width": 2.5}))
    return traces


def _transactions(scenario: Scenario, faint: bool) -> list[Trace]:
    at = dict(zip(scenario.aliases, scenario.positions, strict=True))
    colour = style.translucent(style.GREY, 0.25 if faint else 0.8)
    return [
        plane.strokes(
            (np.array([at[a], at[b]]) for a, b, n in scenario.transactions if n == times),
            line={"color": colour, "width": 0.5 + times},
        )
        for times in sorted({link.times for link in scenario.transactions})
    ]


def _aliases(scenario: Scenario, shades: list[str]) -> Trace:
    numbers = labels(scenario.positions, list(scenario.aliases), color="#fff", size=13, weight=600)
    return numbers | {"mode": "markers+text", "marker": {"color": shades, "size": 24}}
