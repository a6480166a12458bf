"""Where the names come from: an example, the clipboard, a file or the generator."""

from functools import cache

import streamlit as st

from erviz.data import NameList, Progress, limits
from erviz.examples.name_lists import NAME_LISTS, name_list
from erviz.phylogeny.generator import generate_names
from erviz.ui.core import error_display, jobs
from erviz.ui.names import reading
from erviz.ui.names.reading import Bag

SOURCES = {"example": "Example", "paste": "Paste", "upload": "Upload", "generate": "Generate"}
_HANDED = "handed"  # the example that another page sent here
_ALPHAS = [0.1, 0.2, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0]


def open_names(names: NameList, title: str = "From the lesson") -> None:
    """Go to the page of name trees, with these names on it."""
    st.session_state["handed-names"] = Bag(title, names)
    st.session_state["names"], st.session_state["list"] = "example", _HANDED
    st.switch_page("pages/phylogeny.py")


def chooser() -> str:
    """The switch between the sources and, for the examples, the choice of one."""
    source = st.segmented_control(
        "Source of the names",
        SOURCES,
        default="example",
        required=True,
        format_func=SOURCES.__getitem__,
        key="names",
        label_visibility="collapsed",
        bind="query-params",
        persist_state="session",
    )
    if source == "example":
        titles = {name: entry.title for name, entry in NAME_LISTS.items()}
        if handed := st.session_state.get("handed-names"):
            titles[_HANDED] = handed.title
        st.selectbox(
            "Example",
            titles,
            format_func=titles.__getitem__,
            key="list",
            label_visibility="collapsed",
            width=260,
            bind="query-params",
            persist_state="session",
        )
    return source


def current(source: str) -> tuple[str, Bag]:
    """Draw the source's controls, and give the names to show, with the source that they are from.

    Until a source has names, and when it is given bad ones, the last good ones stay.
    """
    bags = st.session_state.setdefault("bags", {"example": _example("slides")})
    with error_display.shown():
        if bag := _CONTROLS[source]():
            bags[source] = bag
    if source in bags:
        st.session_state["names-shown"] = source
    shown = st.session_state.get("names-shown", "example")
    return shown, bags[shown]


def _picked() -> Bag:
    name = st.session_state["list"]
    return st.session_state["handed-names"] if name == _HANDED else _example(name)


@cache
def _example(name: str) -> Bag:
    return Bag(NAME_LISTS[name].title, name_list(name), NAME_LISTS[name].description)


def _pasted() -> Bag | None:
    example = "Katherine Johnson\nJohnson, Katherine\nKatharine Jonson"
    return reading.pasted(
        "pasted", "One name a line, or cells from a spreadsheet", "Grow trees", example
    )


def _uploaded() -> Bag | None:
    return reading.uploaded("names-file", "A list of names, or a saved model", models=True)


def _generated() -> Bag | None:
    kept: dict = {"bind": "query-params", "persist_state": "session"}
    with st.container(horizontal=True, vertical_alignment="bottom", border=True, gap="medium"):
        mentions = st.slider(
            "Mentions", 10, limits.GENERATED_MENTIONS, 120, 10, key="mentions", **kept
        )
        alpha = st.select_slider(
            "Weight of a new entity (α)",
            _ALPHAS,
            2.0,
            format_func="{:g}".format,
            key="new",
            help="After k mentions, the next is of a new entity with probability α / (α + k).",
            **kept,
        )
        mu = st.slider(
            "Chance of a mutation (μ)",
            0.0,
            1.0,
            0.15,
            key="mutation",
            help="Any other mention repeats an earlier one, and changes it with this probability.",
            **kept,
        )
        seed = st.number_input("Seed", 0, 2**31, 1, key="draw", width=130, **kept)

    def work(progress: Progress) -> Bag:
        drawn = generate_names(mentions, alpha=alpha, mu=mu, seed=seed, progress=progress)
        entities = drawn.mentions["entity"].nunique()
        story = f"True entities: {entities:,}. The trees are grown without knowing them."
        return Bag("Generated names", drawn.names, story)

    return jobs.run("generate-names", (mentions, alpha, mu, seed), work, label="Generating")


_CONTROLS = {"example": _picked, "paste": _pasted, "upload": _uploaded, "generate": _generated}
