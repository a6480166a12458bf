"""A posterior that survives assumptions which cannot hold together."""

from dataclasses import replace

import streamlit as st

from erviz.association.model.constraints import Conflict
from erviz.association.results.posterior import Posterior
from erviz.data import Assumption
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal


def consistent_posterior(space: Workspace) -> Posterior | None:
    """`space.posterior()`, after switching off the newest assumption in each conflict."""
    reasons = []
    while True:
        try:
            return space.posterior()
        except Conflict as conflict:
            assumptions = space.scenario.assumptions
            at_odds = {x for x in assumptions if x.active and _among(x, conflict.assumptions)}
            if not at_odds:
                raise
            newest = st.session_state.get(f"{space.name}-switched-on")
            if newest not in at_odds:
                newest = max(at_odds, key=assumptions.index)
            kept = [replace(x, active=False) if x == newest else x for x in assumptions]
            space.edit(assumptions=kept, amend=True)
            reasons.append(
                f"{str(conflict).removesuffix(' Switch off one of these assumptions.')} "
                f"So the assumption that {newest} is switched off. The rest stay."
            )
            st.session_state[f"{space.name}-conflicts"] = space.revision, reasons


def note_switched_on(space: Workspace, assumption: Assumption) -> None:
    """Make this the newest assumption, wherever it stands in the list."""
    st.session_state[f"{space.name}-switched-on"] = assumption


def show_conflicts(space: Workspace) -> None:
    """Say what the last change ran into, until the next change."""
    revision, reasons = st.session_state.get(f"{space.name}-conflicts", (None, ()))
    for reason in reasons if revision == space.revision else ():
        st.error(literal(reason), icon=":material/block:")


def _among(assumption: Assumption, others: tuple[Assumption, ...]) -> bool:
    return any(replace(other, note=assumption.note) == assumption for other in others)
