"""Bad input as a sentence on the page, with no traceback."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from erviz.data import InputError
from erviz.ui.core.text import message


def show(error: InputError, controls: Mapping[str, str] | None = None) -> None:
    """Say here what is wrong, and which of the `controls` cures it."""
    st.error(message(error, controls), icon=":material/error:")


@contextmanager
def shown(controls: Mapping[str, str] | None = None) -> Iterator[None]:
    """Show an `InputError` in place of the rest of the block, and go on with the page."""
    try:
        yield
    except InputError as error:
        show(error, controls)


@contextmanager
def kept(place: str) -> Iterator[None]:
    """In a callback, which cannot draw, keep an `InputError` for `show_kept(place)`."""
    try:
        yield
    except InputError as error:
        st.session_state[f"problem:{place}"] = error


def show_kept(place: str) -> None:
    """Show, once, what a callback kept for this place."""
    if error := st.session_state.pop(f"problem:{place}", None):
        show(error)


def show_uncaught(error: Exception) -> bool:
    """The app's last resort: True if `error` was bad input and has been shown."""
    if isinstance(error, InputError):
        show(error)
    return isinstance(error, InputError)
