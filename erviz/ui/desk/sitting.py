"""What the review and the audit share: the frame, the keys, and taking an answer back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from erviz.data import Scenario
from erviz.ui.core import shell
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal
from erviz.ui.resolve.scrolling import scroll_if_asked, scroll_to
from erviz.ui.whatif.handover import save_button

Pair = tuple[str, str]


class _Move(NamedTuple):
    pair: Pair
    before: Scenario
    after: Scenario  # the same one, for a skip


@dataclass
class Sitting:
    """A visitor's moves at the desk. The answers themselves are in the scenario."""

    moves: list[_Move] = field(default_factory=list)
    skipped: set[frozenset[str]] = field(default_factory=set)
    taken_back: Pair | None = None  # to be asked again first

    def answer(self, space: Workspace, pair: Pair, **changes: Any) -> None:
        """Change the scenario, as one step to undo. With no changes, skip the pair."""
        before = space.scenario
        if changes:
            space.edit(**changes)
        else:
            self.skipped.add(frozenset(pair))
        self.moves.append(_Move(pair, before, space.scenario))
        self.taken_back = None

    def can_undo(self, space: Workspace) -> bool:
        """Whether the last thing that the visitor did was done here."""
        return bool(self.moves) and self.moves[-1].after is space.scenario

    def undo(self, space: Workspace) -> None:
        """Take back the last answer or skip, and ask its question again."""
        if self.can_undo(space):
            self.taken_back, before, after = self.moves.pop()
            self.skipped.discard(frozenset(self.taken_back))
            if before is not after:
                space.undo()


def sitting(space: Workspace) -> Sitting:
    """The one of the desk that is open."""
    return space.view.setdefault(f"sitting-{space.view['desk']}", Sitting())


def sit_down(space: Workspace, desk: str | None) -> None:
    """Open the "review" or the "audit". None goes back to the result."""
    space.view["desk"] = desk
    if desk is not None:
        sitting(space).taken_back = None
        scroll_to(space, "desk-bar")


def top_bar(space: Workspace, title: str) -> Any:
    """The way back, Undo and Save. Gives the place between them, for the counts."""
    st.html(shell.STATIC / "desk.css")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="desk-bar"):
        back: dict[str, Any] = {
            "icon": ":material/arrow_back:",
            "key": "leave-desk",
            "shortcut": "B",
        }
        st.button("Result", on_click=sit_down, args=(space, None), **back)
        st.markdown(f"**{title}** :gray[· {literal(space.scenario.title)}]", width="stretch")
        counts = st.container(width="content", key="desk-counts")
        moves = sitting(space)
        undo, idle = partial(moves.undo, space), not moves.can_undo(space)
        st.button("Undo", key="desk-undo", shortcut="U", on_click=undo, disabled=idle)
        save_button(space)
        scroll_if_asked(space, "desk-bar")
    return counts


def key_button(
    space: Workspace, label: str, shortcut: str, act: Callable[[], object], **options: Any
) -> None:
    """A button about the question on screen. A second press never reaches the next question."""
    moves = sitting(space)
    turn = len(moves.moves), space.revision

    def once() -> None:
        if turn == (len(moves.moves), space.revision):
            act()

    key = f"desk-{shortcut}--{turn[0]}-{turn[1]}"
    st.button(label, key=key, shortcut=shortcut, on_click=once, **options)


def answer_buttons(space: Workspace, pair: Pair, changes: Callable[[bool], dict[str, Any]]) -> None:
    """Same, Different and Skip. `changes(same)` gives the scenario's fields after an answer."""
    answer = sitting(space).answer
    key_button(space, "Same", "Y", lambda: answer(space, pair, **changes(True)), type="primary")
    key_button(
        space, "Different", "N", lambda: answer(space, pair, **changes(False)), type="primary"
    )
    key_button(space, "Skip", "S", lambda: answer(space, pair))


def offer_skipped(space: Workspace) -> None:
    """A button that brings back the skipped questions, if there are any."""
    if skipped := sitting(space).skipped:
        st.button(f"Ask the {len(skipped):,} skipped again", key="unskip", on_click=skipped.clear)
