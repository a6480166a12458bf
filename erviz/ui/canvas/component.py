"""Mounts the canvas, and applies the edits that it reports."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from erviz.data import InputError, Scenario, edits
from erviz.plot import style
from erviz.ui.state import Workspace

if TYPE_CHECKING:
    from erviz.association.posterior import Posterior

KEY = "canvas"
SCRIPTS = ("drawing.js", "camera.js", "painter.js", "gestures.js", "board.js")
MOST_LINKS = 1_500
MOST_MATCHES = 3_000
PREVIEWED_ALIASES = 12  # more take too long to follow a drag that is still under way


def canvas(space: Workspace, posterior: "Posterior | None", height: int = 500) -> None:
    """Draw the workspace's scenario for editing. Until there is a posterior, old colours stay."""
    scenario = space.scenario
    links = sorted(scenario.transactions, key=lambda link: -link.times)[:MOST_LINKS]
    left_out = len(scenario.transactions) - len(links)
    pair = space.pair
    data = {
        "seen": st.session_state.get("canvas-seen", 0),
        "refusal": st.session_state.pop("canvas-refusal", None),
        "height": height,
        "dimensions": scenario.positions.shape[1],
        "positions": list(zip(scenario.aliases, scenario.positions.tolist(), strict=True)),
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
    mount = st.components.v2.component("erviz_canvas", **_sources())
    mount(key=KEY, data=data, on_edits_change=lambda: _receive(space))


def is_in_use() -> bool:
    """Whether the visitor has begun to draw, in a browser that can show live charts."""
    return st.session_state.get("canvas-has-plotly", False)


@cache
def _sources() -> dict[str, Any]:
    def read(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    scripts = "\n".join(map(read, SCRIPTS))
    return {"html": read("canvas.html"), "css": read("canvas.css"), "js": scripts}


def _verdict(space: Workspace, posterior: "Posterior | None") -> dict[str, Any] | None:
    if not space.scenario.transactions:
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
        "matches": [(a, b, p, style.percent(p)) for a, b, p in matches if p >= 0.05],
    }


def _receive(space: Workspace) -> None:
    """The browser repeats every edit until it hears back, so skip those already seen."""
    for edit in st.session_state[KEY].edits or ():
        if edit["serial"] > st.session_state.get("canvas-seen", 0):
            st.session_state["canvas-seen"] = edit["serial"]
            st.session_state["canvas-has-plotly"] = edit["hasPlotly"]
            try:
                apply(space, edit["kind"], edit["values"], edit["amend"])
            except InputError as error:
                st.session_state["canvas-refusal"] = str(error)


def apply(space: Workspace, kind: str, values: list[Any], amend: bool = False) -> None:
    """Make one edit that the browser asked for."""
    match kind:
        case "undo":
            space.undo()
        case "redo":
            space.redo()
        case "clear":
            space.open(Scenario())
        case "pair":
            space.select_pair(*values)
        case _:
            space.edit(_EDITS[kind](space.scenario, *values), amend=amend)


_EDITS: dict[str, Any] = {
    "add": edits.add_alias,
    "move": edits.move_alias,
    "rename": edits.rename_alias,
    "remove": edits.remove_alias,
    "count": edits.set_count,
    "transact": edits.add_transaction,
}
