"""The switch that shows or hides the truth, on every page of the explorer."""

from dataclasses import replace

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.ui.core import derived, kept
from erviz.ui.core.state import Workspace


def switch(space: Workspace) -> bool:
    """Draw the switch. True if there is a truth, and the visitor has asked for it."""
    known = space.scenario.truth is not None
    widget = kept.widget("truth", False, linked=True)
    return st.toggle("Hidden truth", disabled=not known, **widget) and known


def as_seen(posterior: Posterior) -> Posterior:
    """While the switch is off, the same posterior with no truth for any view to give away."""
    if kept.get("truth") or posterior.scenario.truth is None:
        return posterior
    return derived.remembered(
        posterior,
        ("truth hidden",),
        lambda: replace(posterior, scenario=posterior.scenario.replace(truth=None, world=None)),
    )
