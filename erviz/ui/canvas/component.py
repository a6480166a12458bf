"""Mounts the canvas, and applies the edits that it reports."""

from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from erviz.examples.typed_records import is_typed
from erviz.plot import style
from erviz.ui.canvas.inbox import Inbox
from erviz.ui.canvas.live.component import weights
from erviz.ui.canvas.sources import source
from erviz.ui.core import kept
from erviz.ui.core.state import Workspace

if TYPE_CHECKING:
    from erviz.association.answers.posterior import Posterior

KEY = "canvas"
SCRIPTS = (
    "svg.js",
    "drawing.js",
    "camera.js",
    "contours.js",
    "painter.js",
    "gestures.js",
    "board.js",
)
MOST_LINKS = 1_500
MOST_MATCHES = 3_000
LEAST_MATCH = 0.05
PREVIEWED_ALIASES = 12  # more take too long to follow a drag that is still under way


def canvas(
    space: Workspace,
    posterior: "Posterior | None",
    height: int = 500,
    anchors: np.ndarray | None = None,
) -> None:
    """Draw the workspace's scenario for editing. Until there is a posterior, old colours stay.

    With `anchors`, a point for each alias, the σ slider scales the aliases' distances from those.
    Typed records have no positions, so they stand in a line and can only be linked.
    """
    scenario, is_records = space.scenario, is_typed(space.scenario)
    aliases = sorted(scenario.aliases, key=int) if is_records else scenario.aliases
    positions = np.arange(len(aliases))[:, None] if is_records else scenario.positions
    every_link = sorted(scenario.links(), key=lambda link: -link.times)
    links, left_out = every_link[:MOST_LINKS], max(len(every_link) - MOST_LINKS, 0)
    pair = space.pair
    sent = weights(posterior) if posterior and not is_records else None
    data = {
        "inbox": _inbox().name,
        "seen": _inbox().seen,
        "refusal": _inbox().refusal(space),
        "revision": space.revision,
        "digest": sent and sent["digest"],
        "anchors": None if anchors is None else anchors.tolist(),
        "leastMatch": LEAST_MATCH,
        "height": height,
        "onlyLinks": is_records,
        "dimensions": positions.shape[1],
        "positions": list(zip(aliases, positions.tolist(), strict=True)),
        "links": links,
        "note": f"{left_out:,} of the lightest links are left out." if left_out else None,
        "sigma": scenario.parameters.sigma,
        "quick": len(scenario.aliases) <= PREVIEWED_ALIASES,
        "canUndo": space.can_undo,
        "canRedo": space.can_redo,
        "pair": pair,
        "chance": style.percent(posterior.pair(*pair)) if posterior and pair else None,
        "verdict": _verdict(space, posterior),
    }
    mount = st.components.v2.component(
        "erviz_canvas", html=source("canvas.html"), css=source("canvas.css"), js=source(*SCRIPTS)
    )
    mount(key=KEY, data=data, on_edits_change=lambda: receive(space))


def is_in_use() -> bool:
    """Whether the visitor has begun to draw, in a browser that can show live charts."""
    return any(edit["hasPlotly"] for edit in _edits())


def receive(space: Workspace) -> None:
    """Apply what was drawn. Call it atop the page too, since Streamlit can cut a callback short."""
    _inbox().receive(space, _edits())


def _edits() -> list[dict[str, Any]]:
    return st.session_state.get(KEY, {}).get("edits") or []


def _verdict(space: Workspace, posterior: "Posterior | None") -> dict[str, Any] | None:
    if space.scenario.mentions is None and not space.scenario.transactions:
        return {"colours": [], "clusters": [], "idle": space.scenario.aliases, "matches": []}
    if posterior is None:
        return None
    leading = style.leading_grouping(posterior)
    grouping = space.grouping or leading
    table = posterior.pair_table().head(MOST_MATCHES)
    matches = zip(table["a"], table["b"], table["probability"], strict=True)
    return {
        "colours": list(style.cluster_colours(grouping, leading).items()),
        "clusters": grouping.clusters,
        "idle": list(posterior.idle),
        "matches": [(a, b, p, style.percent(p)) for a, b, p in matches if p >= LEAST_MATCH],
    }


def _inbox() -> Inbox:
    return kept.value("canvas-inbox", Inbox)
