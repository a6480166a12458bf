"""The list of assumptions, each with its switch and its note."""

from dataclasses import replace
from typing import Any
from zlib import crc32

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.data import Assumption, naming
from erviz.plot import wording
from erviz.ui.core import derived
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal
from erviz.ui.whatif import conflicts
from erviz.ui.whatif.picker import shown_name

PAGE = 20
SCROLL_AFTER = 3
OPPOSITES = {"same": "different", "different": "same", "linked": "unlinked", "unlinked": "linked"}


def assume(space: Workspace, kind: str, a: str, b: str) -> None:
    """Add an assumption, or switch it on if it is listed. Its very opposite is switched off."""
    listed = [
        replace(x, active=x.kind == kind)
        if {x.a, x.b} == {a, b} and x.kind in (kind, OPPOSITES[kind])
        else x
        for x in space.scenario.assumptions
    ]
    known = [x for x in listed if x.kind == kind and {x.a, x.b} == {a, b}]
    if not known:
        listed.append(Assumption(kind, a, b))
    if tuple(listed) != space.scenario.assumptions:
        overruled = [x for x in space.scenario.assumptions if x.active and x not in listed]
        conflicts.note_switched(space, (known or listed)[-1])
        space.edit(assumptions=listed)
        for earlier in overruled:
            claim = naming.claim(space.scenario.mentions, earlier)
            conflicts.tell(space, f"You had assumed that {claim}. That is now switched off.")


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
    scrolls = len(listed) > SCROLL_AFTER
    with st.container(height=300 if scrolls else "content", border=False, key="assumptions"):
        for index, assumption in listed[start : start + PAGE]:
            _entry(space, posterior, index, assumption)


def _entry(
    space: Workspace, posterior: Posterior | None, index: int, assumption: Assumption
) -> None:
    matches = posterior is None or derived.knows(posterior, assumption.a, assumption.b)

    mentions = space.scenario.mentions

    def name(alias: str) -> str:
        shown = shown_name(posterior, alias) if posterior else naming.named(mentions, alias)
        return f"**{literal(shown)}**"

    def binding(field: str) -> dict[str, Any]:
        return bound(
            f"assumption-{field}-{index}",
            getattr(assumption, field),
            lambda value: _change(space, index, **{field: value}),
        )

    with st.container(gap="xxsmall"):
        text = wording.claim(assumption, name) + " :orange-badge[matches no row]" * (not matches)
        if conflicts.waits_for_namesakes(space, assumption):
            text += " :orange-badge[needs Namesakes]"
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
                key=f"assumption-remove-{index}-{crc32(repr(assumption).encode())}",
                on_click=_remove,
                args=(space, assumption),
            )


def _change(space: Workspace, index: int, **changes: Any) -> None:
    assumptions = list(space.scenario.assumptions)
    if index < len(assumptions):  # a second click can arrive after the first has shortened it
        assumptions[index] = replace(assumptions[index], **changes)
        if "active" in changes:
            conflicts.note_switched(space, assumptions[index])
        space.edit(assumptions=assumptions)


def _remove(space: Workspace, assumption: Assumption) -> None:
    """By what it says and not by its place, which another has taken by a second click."""
    if assumption in space.scenario.assumptions:
        space.edit(assumptions=[x for x in space.scenario.assumptions if x != assumption])
