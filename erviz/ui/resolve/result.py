"""The result on show. While the next is worked out the last one stays, so the page holds still."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.ui.core import derived, error_display, kept, state
from erviz.ui.core.state import Workspace
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.whatif.conflicts import consistent_posterior


class Result(NamedTuple):
    """A posterior with its `entities()`."""

    posterior: Posterior
    entities: pd.DataFrame
    outdated: bool = False


def latest(space: Workspace) -> Result | None:
    """The present scenario's result or, under a job's progress, the last one of the same file."""
    shown = kept.cache(f"{space.name}-shown", dict)
    with st.container(key="status"), error_display.shown(CONTROLS):
        if posterior := consistent_posterior(space):
            entities = derived.worked_out(
                posterior, ("entities",), lambda _: posterior.entities(), label="Listing entities"
            )
            if entities is not None:
                result = shown["result"] = Result(posterior, entities)
                return result
        last = shown.get("result")
        if last and state.same_records(last.posterior.scenario, space.scenario):
            with st.container(key="outdated"):  # resolve.css does the fading
                st.caption("What is faded is from before your last change.")
            return last._replace(outdated=True)
    return None
