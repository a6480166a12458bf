"""Sends the browser what it needs to weigh the groupings itself."""

import zlib
from base64 import b64encode
from typing import Any

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.standing_weights import standing_weights
from erviz.plot import style
from erviz.ui.canvas.sources import source
from erviz.ui.core import derived
from erviz.ui.core.state import Workspace

SCRIPTS = ("svg.js", "live/weigher.js", "live/style.js", "live/covers.js", "live/follower.js")
MOST_GROUPINGS = 40_000  # under a megabyte to send, and a few milliseconds to weigh
MOST_ALIASES = 20  # counting those that stand alone; the heatmap's cells are still apart

_KEEP_WEIGHTS = "export default function ({data}) { window.ervizWeights = data }"


def follow(space: Workspace, posterior: Posterior, sigmas: list[float]) -> None:
    """Make the page's heatmap and ranking follow a drag, or a slider with the stops `sigmas`."""
    if (sent := weights(posterior)) is None:
        return
    scenario = posterior.scenario
    scene = {
        "digest": sent["digest"],
        "revision": space.revision,
        "positions": list(zip(scenario.aliases, scenario.positions.tolist(), strict=True)),
        "sigma": scenario.parameters.sigma,
        "sigmas": sigmas,
        "gaussian": scenario.parameters.prior == "gaussian",
        "style": {
            "palette": style.PALETTE,
            "grey": style.GREY,
            "blue": style.BLUE,
            "faint": style.FAINT,
            "truth": style.TRUTH,
            "selected": style.SELECTED,
        },
    }
    # The weights are sent on their own, so that the browser can reuse them after an alias moves.
    st.components.v2.component("erviz_weights", js=_KEEP_WEIGHTS)(key="unseen-weights", data=sent)
    mount = st.components.v2.component(
        "erviz_follower", js=source(*SCRIPTS), css=source("live/covers.css"), isolate_styles=False
    )
    mount(key="unseen-follower", data=scene)


def weights(posterior: Posterior) -> dict[str, Any] | None:
    """The standing weights as the browser reads them, or None if the scenario is too large."""
    return derived.remembered(posterior, ("standing-weights",), lambda: packed(posterior))


def packed(posterior: Posterior) -> dict[str, Any] | None:
    """`weights`, worked out anew."""
    small = len(posterior.aliases) <= MOST_ALIASES
    found = standing_weights(posterior, MOST_GROUPINGS) if small else None
    if found is None:
        return None
    labels = found.labels.astype("u1").tobytes()
    log_weights = found.log_weights.astype("<f8").tobytes()
    return {
        "digest": zlib.crc32(repr(found.aliases).encode() + labels + log_weights),
        "aliases": found.aliases,
        "labels": b64encode(labels).decode(),
        "logWeights": b64encode(log_weights).decode(),
    }
