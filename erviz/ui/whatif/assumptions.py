"""The list of assumptions, each with its switch and its note."""

from dataclasses import replace
from typing import Any

import streamlit as st

from erviz.association.posterior import Posterior
from erviz.data import Assumption
from erviz.plot import wording
from erviz.ui import derived
from erviz.ui.state import Workspace
from erviz.ui.text import literal
from erviz.ui.whatif import conflicts

PAGE = 20
SCROLL_AFTER = 3


def assume(space: Workspace, kind: str, a: str, b: str) -> None:
    """Add an assumption or, if it is in the list already, switch it on."""
    for index, known in enumerate(space.scenario.assumptions):
        if known.kind == kind and {known.a, known.b} == {a, b}:
            if not known.active:
                _change(space, index, active=True)
            return
    conflicts.note_switched_on(space, added := Assumption(kind, a, b))
    space.edit(assumptions=(*space.scenario.assumptions, added))


def assumption_list(space: Workspace, posterior: Posterior | None) -> None:
    """The assumptions, the newest first."""
    conflicts.show_conflicts(space)
    listed = list(enumerate(space.scenario.assumptions))[::-1]
    if not listed:
        st.caption(
            "None yet. If you know that two are the same, or different, say so: "
            "every probability that depends on it moves at once."
        )
        return
    start = 0
    if len(listed) > PAGE:
        start = st.selectbox(
            "Showing",
            range(0, len(listed), PAGE),
            format_func=lambda k: f"{k + 1} to {min(k + PAGE, len(listed))} of {len(listed):,}",
            key=f"{space.name}-assumption-page",
            label_visibility="collapsed",
        )
    height = 300 if len(listed) > SCROLL_AFTER else "content"
    with st.container(height=height, border=False, key="assumptions"):
        for index, assumption in listed[start : start + PAGE]:
            _entry(space, posterior, index, assumption)


def _entry(
    space: Workspace, posterior: Posterior | None, index: int, assumption: Assumption
) -> None:
    matches = posterior is None or derived.knows(posterior, assumption.a, assumption.b)

    def name(alias: str) -> str:
        return f"**{literal(wording.named(posterior, alias) if posterior and matches else alias)}**"

    def binding(field: str) -> dict[str, Any]:
        key = f"assumption-{field}-{index}"
        st.session_state[key] = getattr(assumption, field)
        return {
            "key": key,
            "on_change": lambda: _change(space, index, **{field: st.session_state[key]}),
        }

    with st.container(gap="xxsmall"):
        text = wording.claim(assumption, name) + " :orange-badge[matches no row]" * (not matches)
        st.toggle(text, disabled=not matches, **binding("active"))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.text_input(
                "Note",
                placeholder="How do you know?",
                label_visibility="collapsed",
                **binding("note"),
            )
            st.button(
                "Remove",
                type="tertiary",
                key=f"assumption-remove-{index}",
                on_click=_remove,
                args=(space, index),
            )


def _change(space: Workspace, index: int, **changes: Any) -> None:
    assumptions = list(space.scenario.assumptions)
    if index < len(assumptions):  # a second click can arrive after the first has shortened it
        assumptions[index] = replace(assumptions[index], **changes)
        conflicts.note_switched_on(space, assumptions[index])
        space.edit(assumptions=assumptions)


def _remove(space: Workspace, index: int) -> None:
    space.edit(assumptions=[x for k, x in enumerate(space.scenario.assumptions) if k != index])
