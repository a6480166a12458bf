"""The switch that shows or hides the truth, on every page of the explorer."""

from dataclasses import replace

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.ui.core import derived, kept
from erviz.ui.core.state import Workspace, workspace


def switch(space: Workspace) -> bool:
    """Draw the switch. True if there is a truth, and the visitor has asked for it."""
    known = space.scenario.truth is not None
    widget = kept.widget("truth", False, linked=True)
    return st.toggle("Hidden truth", disabled=not known, **widget) and known


def is_hidden(space: Workspace) -> bool:
    """Whether this is the explorer's workspace, with the switch off."""
    return space is workspace() and not kept.get("truth")


def as_seen(space: Workspace, posterior: Posterior) -> Posterior:
    """While the truth is hidden, the same posterior with none for any view to give away."""
    if not is_hidden(space) or posterior.scenario.truth is None:
        return posterior
    return derived.remembered(posterior, ("truth hidden",), lambda: without_truth(posterior))


def without_truth(posterior: Posterior) -> Posterior:
    """The posterior of the same scenario, had its truth never been known."""
    return replace(posterior, scenario=posterior.scenario.replace(truth=None, world=None))
