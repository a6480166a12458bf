"""Choosing an alias, from those at hand or by typing any other."""

from collections.abc import Callable, Sequence

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.plot import wording
from erviz.ui.core import derived, error_display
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
    aliases = {posterior.label(alias): alias for alias in options}
    if value:
        aliases[shown_name(posterior, value)] = value

    def picked(text: str | None) -> None:
        if text:
            with error_display.kept("picker"):
                name = aliases.get(text, text.strip())
                alias = leader(posterior, name)
                is_namesake = posterior.label(alias) != alias
                # A spelling that namesakes share would not show which of them is meant.
                on_pick(alias if is_namesake and shown_name(posterior, name) == name else name)

    st.selectbox(
        label,
        aliases,
        index=None,
        placeholder="Choose or type",
        accept_new_options=posterior.scenario.mentions is not None,
        label_visibility="collapsed",
        required=value is not None,
        **bound(key, value and shown_name(posterior, value), picked),
    )


def leader(posterior: Posterior, name: str) -> str:
    """Of the ways to write an alias, the one that the result's tables use."""
    if posterior.scenario.mentions is None:
        return name
    return derived.neighbourhood(posterior, name).aliases[0]


def shown_name(posterior: Posterior, name: str) -> str:
    """`wording.named`, remembered: it reads every row."""
    return derived.remembered(posterior, ("named", name), lambda: wording.named(posterior, name))
