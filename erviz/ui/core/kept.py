"""A visitor's values. They outlast a reload, Back and a change of page; widgets only show them.

    stages = kept.value("stages", dict)                     # anything, changed in place
    kept.put("study", "Noise")                              # from a callback or another page
    st.slider("Steps", 2, 12, **kept.widget("steps", 6))    # a control
    kept.at_stake("sweep", "a finished sweep")              # named if the server loses it

All pages share the names. `st.session_state` is only for what may vanish with a reload.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from erviz.ui.core.bound import bound
from erviz.ui.core.tabs import Tab

Value = TypeVar("Value")

STEPS = ("lesson",)  # linked values that Back goes through, as it goes through pages


def tab() -> Tab:
    """This visitor's tab. A page that runs outside the app gets one of its own."""
    return st.session_state.setdefault("tab", Tab())


def value(name: str, start: Callable[[], Value]) -> Value:
    """The value of this name, which is `start()` at first."""
    values = tab().values
    if name not in values:
        values[name] = start()
    return values[name]


def get(name: str, default: Any = None) -> Any:
    """The value of this name, if it has one."""
    return tab().values.get(name, default)


def put(name: str, new: Value) -> Value:
    """Set a value, and give it back. A widget of that name follows."""
    tab().values[name] = new
    return new


def drop(*names: str) -> None:
    """Forget some values. Their widgets go back to their defaults."""
    for name in names:
        tab().values.pop(name, None)


def drop_all(prefix: str) -> None:
    """Forget every value whose name starts so."""
    drop(*(name for name in tab().values if name.startswith(prefix)))


def cache(name: str, start: Callable[[], Value]) -> Value:
    """As `value`, for results that can be worked out again. They go soon after the tab does."""
    caches = tab().caches
    if name not in caches:
        caches[name] = start()
    return caches[name]


def at_stake(name: str, work: str | None) -> None:
    """Say in plain text what the visitor would miss if the server lost it. None takes that back."""
    if work is None:
        tab().at_stake.pop(name, None)
    else:
        tab().at_stake[name] = work


def widget(
    name: str,
    default: Any,
    *,
    among: Collection | None = None,
    within: tuple[float, float] | None = None,
    linked: bool | str = False,
    on_change: Callable[[Any], object] | None = None,
) -> dict[str, Any]:
    """A widget's `key` and `on_change`, to show and change the value of this name.

    Parameters
    ----------
    default
        Shown until there is a value. Give the widget itself none.
    among, within
        The options, or the least and the most. Any other value shows as the default.
    linked
        Also show the value in the address, under this text or else its name, and take it from a
        link. If `among` maps options to their labels, a link may give either.
    on_change
        Called with the visitor's new value, after it is kept.
    """

    def allowed(candidate: Any) -> bool:
        if within is not None:
            return candidate is not None and within[0] <= candidate <= within[1]
        return among is None or candidate in among

    def change(chosen: Any) -> None:
        put(name, chosen)
        if on_change is not None:
            on_change(chosen)

    parameter = linked if isinstance(linked, str) else name
    if linked:
        kind = type(within[0] if default is None and within else default)
        offered = _from_address(parameter, kind, among)
        if offered is not None and allowed(offered):
            put(name, offered)
    shown = get(name, default)
    shown = shown if allowed(shown) else default
    if linked:
        _to_address(parameter, None if shown == default and parameter not in STEPS else shown)
    return bound(name, shown, change)


def _from_address(name: str, kind: type, among: Collection | None) -> Any:
    """The value in the address, if the browser put it there and not `_to_address`."""
    text = st.query_params.get(name)
    if text is None or text == _written().get(name):
        return None
    if among is not None:
        labels = among if isinstance(among, Mapping) else {}
        return next((x for x in among if text in (_as_text(x), labels.get(x))), None)
    try:
        return TypeAdapter(kind).validate_strings(text)
    except ValidationError:
        return None


def _to_address(name: str, shown: Any) -> None:
    text = _written()[name] = None if shown is None else _as_text(shown)
    if text is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != text:
        st.query_params[name] = text


def _as_text(shown: Any) -> str:
    return str(shown).lower() if isinstance(shown, bool) else str(shown)


def _written() -> dict[str, str | None]:
    return st.session_state.setdefault("written-to-address", {})
