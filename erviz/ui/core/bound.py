"""Widgets that show a value which is kept elsewhere, and which undo or a click may also change."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import streamlit as st


def bound(
    name: str, value: object, on_change: Callable[[Any], object], *, live: bool = False
) -> dict[str, Any]:
    """A widget's arguments, to show `value` and hand the visitor's change to `on_change`.

    A job's poll sends every widget's value, and may leave the browser before a new one arrives.
    The old value would then count as the visitor's choice. So a value that changed from elsewhere
    gets a new widget, and the old one's is ignored.

    A `live` text box reports while the visitor types on, so it is not sent its own value back.
    """
    keys = st.session_state.setdefault("bound-keys", {})
    key = keys.setdefault(name, name)
    if st.session_state.get(key, value) != value:
        key = keys[name] = f"{name}--{uuid4().hex[:8]}"
    if not live:
        st.session_state[key] = value

    known = st.session_state.setdefault("bound-values", {})
    known[name] = value

    def changed() -> None:
        # Streamlit also calls back for a widget that has left the page, with its last value.
        if keys[name] == key and st.session_state[key] != known[name]:
            known[name] = st.session_state[key]
            on_change(known[name])

    return {"key": key, "on_change": changed} | ({"live": True, "value": value} if live else {})
