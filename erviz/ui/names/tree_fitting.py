"""From names to the trees on the page: the model's settings, and the fit."""

from typing import NamedTuple

import streamlit as st

from erviz.data import Progress
from erviz.experiments.slides import read_labelled
from erviz.io.source import File
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.text.transducer.name_model import MODELS
from erviz.ui.core import error_display, jobs, kept, uploads
from erviz.ui.core.bound import bound
from erviz.ui.core.text import counted, literal, message
from erviz.ui.names import adding
from erviz.ui.names.forest_view import ForestView
from erviz.ui.names.reading import CONTROLS, Bag

ALPHAS, MUS = (1e-9, 1e9), (0.01, 1.0)


class Settings(NamedTuple):
    model: str
    alpha: float | None
    mu: float
    train: File | None = None


def settings(bag: Bag) -> Settings:
    """The choice of model, and a popover with the rest. A saved model has settled them all."""
    if saved := bag.saved:
        shown = bound("saved-model", saved.model, lambda _: None)
        st.segmented_control("Model", MODELS, disabled=True, label_visibility="collapsed", **shown)
        st.button("Settings", icon=":material/tune:", disabled=True)
        return Settings(saved.model, saved.alpha, saved.mu)
    model = st.segmented_control(
        "Model",
        MODELS,
        required=True,
        label_visibility="collapsed",
        **kept.widget("names-model", MODELS[0], among=MODELS, linked="model"),
    )
    with st.popover("Settings", icon=":material/tune:"):
        st.caption(
            "**paper** is the slides' model, which edits one character at a time. **extended** "
            "also knows words, initials, nicknames, case, accents and scripts."
        )
        alpha = st.number_input(
            "Weight of a new entity (α)",
            *ALPHAS,
            value=None,
            step=1.0,
            format="%g",
            placeholder="Chosen for you",
            help="Larger gives more and smaller trees.",
            **kept.widget("names-alpha", None, within=ALPHAS, linked="weight"),
        )
        mu = st.slider(
            "Chance of a mutation (μ)",
            *MUS,
            **kept.widget("names-mu", 0.1, within=MUS, linked="mu"),
        )
        train = uploads.uploader("train", "Labelled names to learn from (`name, entity`)")
        error_display.show_kept("train")
        if train:
            uploads.held(train, "Stop using it", lambda: kept.drop("train"), key="drop-train")
    kept.at_stake("train", f"the labelled names of “{train.name}”" if train else None)
    return Settings(str(model), alpha, mu, train)


def viewed(source: str, bag: Bag, chosen: Settings) -> ForestView | None:
    """The trees of `bag`. While they grow, and if they cannot, those that were last on the page."""
    on_page: dict[str, ForestView] = kept.cache("names-on-page", dict)
    with error_display.shown():
        if grown := _grown(source, bag, chosen):
            last, shown = on_page.get("trees"), adding.with_batches(grown) or grown
            is_new_batch = last and shown.added and shown.phylogeny.rows is not last.phylogeny.rows
            identity, selected = kept.get("names-selected", (None, ""))
            if shown is not last and identity == bag.identity and not is_new_batch:
                shown.select(last.selected if last else selected)  # to compare settings on one edge
            on_page["trees"] = shown
    if trees := on_page.get("trees"):
        kept.put("names-selected", (trees.bag.identity, trees.selected))
    return trees


def _grown(source: str, bag: Bag, chosen: Settings) -> ForestView | None:
    def work(progress: Progress) -> ForestView:
        if bag.saved:
            return ForestView(bag, bag.saved)
        options, notes = chosen._asdict(), list[str]()
        if chosen.train:
            options["train"] = read_labelled(chosen.train, notify=notes.append, progress=progress)
            notes.append(f"Also learnt from the labelled names of {chosen.train.name}.")
        return ForestView(bag, fit_phylogeny(bag.names, **options, progress=progress), tuple(notes))

    # Each source has its own job, so that opening an example does not discard a file's trees.
    return jobs.run(f"trees-{source}", (bag, chosen), work, label="Growing the trees")


def summary(shown: ForestView) -> None:
    """What is on the page, in a line, and whatever was assumed or approximated."""
    fitted = shown.phylogeny
    facts = [
        f"**{literal(shown.bag.title)}**",
        f"{counted(len(shown.names), 'name')} in {counted(len(shown.trees), 'tree')}",
        f"{fitted.model} model, α = {float(f'{fitted.alpha:.3g}'):,g}",
    ]
    if shown.added:
        facts.append(f"{counted(len(shown.added.names), 'row')} added")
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
        st.caption(f":material/info: {message(note, CONTROLS)}")
