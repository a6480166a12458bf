"""Where the names come from: an example, the clipboard, a file or the generator."""

from functools import cache
from typing import Any

import streamlit as st

from erviz.data import NameList, Progress, limits
from erviz.examples.name_lists import NAME_LISTS, name_list
from erviz.phylogeny.generator import generate_names
from erviz.ui.core import error_display, jobs, kept
from erviz.ui.names import reading
from erviz.ui.names.reading import Bag

SOURCES = {"example": "Example", "paste": "Paste", "upload": "Upload", "generate": "Generate"}
_HANDED = "handed"  # the example that another page sent here
_FIRST = "slides"
_ALPHAS = {float(alpha): str(alpha) for alpha in (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)}
_MENTIONS, _SEEDS = (10, limits.GENERATED_MENTIONS), (0, 2**31)


def open_names(names: NameList, title: str = "From the lesson") -> None:
    """Go to the page of name trees, with these names on it."""
    kept.put("names-handed", Bag(title, names))
    kept.put("names-source", "example")
    kept.put("names-example", _HANDED)
    kept.at_stake("names-handed", f"the names of “{title}”")
    st.switch_page("pages/phylogeny.py")


def chooser() -> str:
    """The switch between the sources and, for the examples, the choice of one."""
    source = st.segmented_control(
        "Source of the names",
        SOURCES,
        required=True,
        format_func=SOURCES.__getitem__,
        label_visibility="collapsed",
        **kept.widget("names-source", "example", among=SOURCES, linked="names"),
    )
    if source == "example":
        titles = {name: entry.title for name, entry in NAME_LISTS.items()}
        if handed := kept.get("names-handed"):
            titles[_HANDED] = handed.title
        st.selectbox(
            "Example",
            titles,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            width=260,
            **kept.widget("names-example", _FIRST, among=titles, linked="list"),
        )
    return str(source)


def current(source: str) -> tuple[str, Bag]:
    """Draw the source's controls, and give the names to show, with the source that they are from.

    Until a source has names, and when it is given bad ones, the last good ones stay.
    """
    bags = kept.value("names-lists", lambda: {"example": _example(_FIRST)})
    with error_display.shown(reading.CONTROLS):
        if bag := _CONTROLS[source]():
            bags[source] = bag
            kept.at_stake(f"names-{source}", f"the names of “{bag.title}”" if bag.file else None)
    if source in bags:
        kept.put("names-shown", source)
    shown = kept.get("names-shown", "example")
    return shown, bags[shown]


def _picked() -> Bag:
    name = kept.get("names-example", _FIRST)
    return kept.get("names-handed") if name == _HANDED else _example(name)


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
    def setting(name: str, default: object, **allowed: Any) -> dict[str, Any]:
        return kept.widget(f"names-{name}", default, linked=name, **allowed)

    with st.container(horizontal=True, vertical_alignment="bottom", border=True, gap="medium"):
        mentions = st.slider(
            "Mentions", *_MENTIONS, step=10, **setting("mentions", 120, within=_MENTIONS)
        )
        alpha = st.select_slider(
            "Weight of a new entity (α)",
            list(_ALPHAS),
            format_func=_ALPHAS.__getitem__,
            help="After k mentions, the next is of a new entity with probability α / (α + k).",
            **setting("new", 2.0, among=_ALPHAS),
        )
        mu = st.slider(
            "Chance of a mutation (μ)",
            0.0,
            1.0,
            help="Any other mention repeats an earlier one, and changes it with this probability.",
            **setting("mutation", 0.15, within=(0.0, 1.0)),
        )
        seed = st.number_input("Seed", *_SEEDS, width=130, **setting("draw", 1, within=_SEEDS))

    def work(progress: Progress) -> Bag:
        drawn = generate_names(mentions, alpha=alpha, mu=mu, seed=seed, progress=progress)
        entities = drawn.mentions["entity"].nunique()
        story = f"True entities: {entities:,}. The trees are grown without knowing them."
        return Bag("Generated names", drawn.names, story)

    return jobs.run("generate-names", (mentions, alpha, mu, seed), work, label="Generating")


_CONTROLS = {"example": _picked, "paste": _pasted, "upload": _uploaded, "generate": _generated}
