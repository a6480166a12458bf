"""A visitor's decisions, kept in their own browser and offered back when the file is opened again.

The table is never kept there: only a digest of it, by which it is recognised. Each piece of work
has an entry of its own, so that neither a second tab nor a fresh start overwrites an earlier one.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import streamlit as st

from erviz.data import InputError, Mentions, Scenario
from erviz.data.workings import digest
from erviz.io.formats.scenario_file import decisions_of, decisions_text, read_decisions
from erviz.ui.core.state import Workspace, decisions_in_words

WORKSPACES = ("resolve", "link")

_SCRIPT = (Path(__file__).parent / "static" / "decisions.js").read_text(encoding="utf-8")


@dataclass
class _Work:
    """One piece of work on a file, from its opening."""

    file: str
    name: str = field(default_factory=lambda: uuid4().hex)
    earlier: dict[str, Scenario] = field(default_factory=dict)  # by name, the newest first
    settled: list[str] = field(default_factory=list)  # earlier work, restored or discarded
    failed: bool = False  # the browser would not keep it
    written: Scenario | None = None  # the scenario that `text` was made of
    text: str = ""


def keep(space: Workspace) -> None:
    """Hand the present decisions to the browser, and hear what it has kept of earlier work."""
    if (work := _work(space)) is None:
        return
    key, scenario = f"unseen-decisions-{work.name}", space.scenario

    def hear() -> None:
        if not (report := st.session_state[key].get("report")):
            return
        work.failed = report["failed"]
        for entry in (x for x in report["earlier"] if x["work"] not in work.settled):
            with suppress(InputError):  # damaged, or written by a later release
                work.earlier[entry["work"]] = read_decisions(entry["text"], scenario)

    if work.written is not scenario:
        work.written, work.text = (
            scenario,
            decisions_text(scenario) if decisions_of(scenario) else "",
        )
    data = {"file": work.file, "work": work.name, "text": work.text, "settled": work.settled}
    mount = st.components.v2.component("erviz_decisions", js=_SCRIPT)
    mount(key=key, data=data | {"failed": work.failed}, on_report_change=hear)


def offer(space: Workspace) -> None:
    """Ask whether to go on with the newest earlier work that has a decision which this lacks."""
    if (work := _work(space)) is None:
        return
    if work.failed:
        st.warning("This browser cannot keep your decisions. **Save** before you close the tab.")

    def settle(name: str) -> None:
        work.settled.append(name)
        work.earlier.pop(name, None)

    def restore(name: str) -> None:
        if name in work.earlier:
            space.edit(_joined(work.earlier[name], space.scenario))
            settle(name)

    for name, earlier in list(work.earlier.items()):
        if _decided(earlier) <= _decided(space.scenario):
            settle(name)
            continue
        decided = decisions_in_words(earlier) or "notes or choices"
        with st.container(horizontal=True, vertical_alignment="center", key="earlier-work"):
            st.info(
                f"This browser has kept your earlier work on this file: {decided}.",
                icon=":material/history:",
            )
            st.button(
                "Restore it", type="primary", key=f"restore-{name}", on_click=restore, args=(name,)
            )
            st.button("Discard it", key=f"discard-{name}", on_click=settle, args=(name,))
        return


def _work(space: Workspace) -> _Work | None:
    mentions = space.scenario.mentions
    if space.name not in WORKSPACES or mentions is None or not space.scenario.uploaded:
        return None
    table, work = space.view.get("work", (None, None))
    if table is not mentions.table:
        file = _digest(mentions)
        work = work if work and work.file == file else _Work(file)
        space.view["work"] = mentions.table, work
    return work


def _digest(mentions: Mentions) -> str:
    """Of the cells, less the names of stacked files, which may have changed."""
    return digest(
        mentions.table[[h for h in mentions.written_headers if h != mentions.columns.file]]
    )


def _decided(scenario: Scenario) -> set[str]:
    """Each decision as a text, to be compared."""
    parts = decisions_of(scenario).items()
    return {
        json.dumps([key, x])
        for key, part in parts
        for x in (part if isinstance(part, list) else [part])
    }


def _joined(earlier: Scenario, present: Scenario) -> Scenario:
    """The earlier work with its settings, and then whatever has been decided since."""
    from erviz.upkeep.carry_over import carry_over  # slow to load, and every page loads this

    joined = carry_over(present, earlier).scenario
    ids = present.ids if len(earlier.mentions or ()) == len(present.mentions or ()) else None
    return joined.replace(parameters=earlier.parameters, ids=ids, title=present.title)
