"""Choosing an alias, from those at hand or by typing any other."""

from collections.abc import Callable, Sequence

import streamlit as st

from erviz.association.results.posterior import Posterior
from erviz.ui.core import error_display
from erviz.ui.core.bound import bound


def alias_picker(
    posterior: Posterior,
    label: str,
    options: Sequence[str],
    value: str | None,
    *,
    key: str,
    on_pick: Callable[[str], object],
) -> None:
    """A select box that shows `value`. A name that the data lacks is refused with a sentence."""
    aliases = {posterior.label(a): a for a in (*options, *([value] if value else []))}

    def picked(text: str | None) -> None:
        if text:
            with error_display.kept("picker"):
                # Of the ways to write an alias, the result's tables use just one.
                on_pick(aliases.get(text) or posterior.neighbourhood(text).aliases[0])

    st.selectbox(
        label,
        aliases,
        index=None,
        placeholder="Choose or type",
        accept_new_options=posterior.scenario.mentions is not None,
        label_visibility="collapsed",
        required=value is not None,
        **bound(key, value and posterior.label(value), picked),
    )
