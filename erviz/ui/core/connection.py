"""Joining a session to its browser tab's work, saying what was lost, and forgetting on request."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from erviz.data import limits
from erviz.ui.core import kept
from erviz.ui.core.tabs import Tab, Tabs
from erviz.ui.core.text import literal

TABS = Tabs()

_SCRIPT = (Path(__file__).parent / "static" / "tab.js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Greeting:
    """What a browser tab says of itself on each connection."""

    key: str
    at_stake: dict[str, str]  # as the server last named it
    visit: str  # new for each link that is followed; a reload, Back and Forward return to one


def greeting() -> Greeting | None:
    """Make `kept` serve this browser tab. None until the tab has said who it is."""
    heard = st.session_state.get("greeted")
    asked = {"task": "greet", "steps": kept.STEPS, "heard": heard is not None}
    said = _script("unseen-greeting", asked).get("greeting")
    if heard is None:
        if not said:
            return None
        heard = Greeting(said["key"], said.get("stakes", {}), said.get("visit", ""))
        known = TABS.find(heard.key)
        st.session_state.update(greeted=heard, tab=known or Tab())
        if known is None and heard.at_stake:
            kept.put("lost-work", dict(heard.at_stake))
    st.session_state["narrow"] = bool(said and said.get("narrow"))
    if not st.session_state.get("forgotten"):
        _connection(heard.key)
    return heard


def is_narrow() -> bool:
    """Whether the window is a phone's, for the figures that cannot shrink."""
    return st.session_state.get("narrow", False)


def report(unsaved: bool, moment: str) -> None:
    """Tell the browser what it would lose, and whether to ask before the tab closes."""
    stakes = kept.tab().at_stake
    if restored(*stakes):
        st.rerun()  # the notice has been drawn already
    _script(f"unseen-report-{moment}", {"task": "note", "stakes": stakes, "unsaved": unsaved})


def restored(*names: str) -> bool:
    """Take the work of these names off the notice of what was lost. True if any was on it."""
    lost = kept.get("lost-work", {})
    kept.put("lost-work", {name: work for name, work in lost.items() if name not in names})
    return not lost.keys().isdisjoint(names)


def lost_work_notice() -> None:
    """Until it is dismissed, say what the server no longer has."""
    if lost := kept.get("lost-work"):
        named = "; ".join(map(literal, lost.values()))
        with st.container(horizontal=True, vertical_alignment="center", key="lost-work"):
            st.warning(
                f"**Your work in this tab was lost:** {named}. The server "
                "was restarted, or could keep it no longer. Built-in examples stand in its place. "
                "Open your file or a session to go on. This browser keeps decisions on tables.",
                icon=":material/history:",
            )
            st.button("Dismiss", on_click=kept.drop, args=("lost-work",))


def forget_button(key: str) -> None:
    """The foot of every page. After the button, the browser starts afresh."""

    def forget() -> None:
        TABS.forget(key)
        st.session_state["forgotten"] = True

    if st.session_state.get("forgotten"):
        _script("unseen-farewell", {"task": "leave"})
        st.stop()
    foot = st.container(horizontal=True, horizontal_alignment="right", key="footer")
    with foot.popover(":gray[:small[Forget my work]]", type="tertiary"):
        st.markdown(
            "The server keeps your work in memory, for this tab alone,  \n"
            f"and for at most {limits.KEPT_HOURS} hours after you leave.  \n"
            "This browser keeps your decisions, and not your tables.  \n"
            "This drops every upload, assumption and setting now, for good."
        )
        st.button("Forget it all", type="primary", on_click=forget)


@st.cache_resource(scope="session", on_release=TABS.disconnect, show_spinner=False)
def _connection(key: str) -> str:
    """Streamlit releases this when the connection drops, and makes it anew with the next."""
    TABS.connect(key, kept.tab())
    return key


def _script(key: str, data: dict) -> dict:
    mount = st.components.v2.component("erviz_tab", js=_SCRIPT)
    return mount(key=key, data=data, on_greeting_change=lambda: None)
