"""From names to the trees on the page: the model's settings, the fit, and added names."""

from typing import NamedTuple

import streamlit as st

from erviz.data import NameList, Progress
from erviz.experiments.slides import read_labelled
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.text.transducer.name_model import MODELS
from erviz.ui.core import error_display, jobs
from erviz.ui.core.text import counted, literal, message
from erviz.ui.explorer.loading import TABLES
from erviz.ui.names.forest_view import ForestView
from erviz.ui.names.reading import Bag, as_file


class Settings(NamedTuple):
    model: str
    alpha: float | None
    mu: float


def settings() -> Settings:
    """The choice of model, and a popover with the rest."""
    kept: dict = {"bind": "query-params", "persist_state": "session"}
    model = st.segmented_control(
        "Model",
        MODELS,
        default=MODELS[0],
        required=True,
        key="model",
        label_visibility="collapsed",
        **kept,
    )
    with st.popover("Settings", icon=":material/tune:"):
        st.caption(
            "**paper** is the slides' model, which edits one character at a time. **extended** "
            "also knows words, initials, nicknames, case, accents and scripts."
        )
        alpha = st.number_input(
            "Weight of a new entity (α)",
            min_value=1e-9,
            max_value=1e9,
            value=None,
            step=1.0,
            format="%g",
            placeholder="Chosen for you",
            key="weight",
            help="Larger gives more and smaller trees.",
            **kept,
        )
        mu = st.slider("Chance of a mutation (μ)", 0.01, 1.0, 0.1, key="mu", **kept)
        st.file_uploader("Labelled names to learn from (`name, entity`)", TABLES, key="train")
    return Settings(model, alpha, mu)


def viewed(source: str, bag: Bag, chosen: Settings) -> ForestView | None:
    """The trees of `bag`. While they grow, and if they cannot, those that were last on the page."""
    with error_display.shown():
        if grown := _grown(source, bag, chosen):
            last = st.session_state.get("viewed")
            shown = st.session_state["viewed"] = _with_added_names(grown) or grown
            if last and last.bag is bag and not shown.original:  # to compare settings on one edge
                shown.select(last.selected)
    return st.session_state.get("viewed")


def add_names(to: ForestView, names: NameList | None) -> None:
    """Attach `names` to this list's trees, in place of any that were added before."""
    st.session_state["added-names"] = to.bag, names


def _grown(source: str, bag: Bag, chosen: Settings) -> ForestView | None:
    upload = st.session_state.get("train")

    def work(progress: Progress) -> ForestView:
        if bag.saved:
            return ForestView(bag, bag.saved)
        train, notes = None, list[str]()
        if upload:
            train = read_labelled(as_file(upload), notify=notes.append, progress=progress)
            notes.append(f"Also learnt from the labelled names of {upload.name}.")
        fitted = fit_phylogeny(bag.names, **chosen._asdict(), train=train, progress=progress)
        return ForestView(bag, fitted, tuple(notes))

    key = bag if bag.saved else (bag, chosen, upload and upload.file_id)
    # A slot for each source, so that a look at an example does not cost a large file's trees.
    return jobs.run(f"trees-{source}", key, work, label="Growing the trees")


def _with_added_names(grown: ForestView) -> ForestView | None:
    bag, names = st.session_state.get("added-names", (None, None))
    if bag is not grown.bag or names is None:
        return None

    def work(progress: Progress) -> ForestView:
        return ForestView(bag, grown.phylogeny.attach(names, progress=progress), grown.notes, grown)

    with error_display.shown():
        return jobs.run("attach", (grown, names), work, label="Attaching the names")
    return None


def summary(shown: ForestView) -> None:
    """What is on the page, in a line, and whatever was assumed or approximated."""
    fitted = shown.phylogeny
    facts = [
        f"**{literal(shown.bag.title)}**",
        f"{counted(len(shown.names), 'name')} in {counted(len(shown.trees), 'tree')}",
        f"{fitted.model} model, α = {float(f'{fitted.alpha:.3g}'):,g}",
    ]
    if shown.original:
        facts.append(f"{counted(len(fitted.rows), 'row')} added")
    about = literal(shown.bag.description)
    if scores := shown.scores:
        facts.append(f"F1 {scores.pairwise_f1:.2f} against the labels")
        about += (
            f"\n\nOver {counted(scores.labelled_rows, 'labelled row')}: pairwise precision "
            f"{scores.pairwise_precision:.3f}, recall {scores.pairwise_recall:.3f} and F1 "
            f"{scores.pairwise_f1:.3f}; B³ F1 {scores.b3_f1:.3f}."
        )
    with st.container(key="summary"):
        st.markdown(" · ".join(facts), help=about or None)
    for note in (*shown.bag.notes, *shown.notes, *fitted.warnings):
        st.caption(f":material/info: {message(note)}")
