"""Batches of new names, hung on the trees of the list that they were added to."""

import streamlit as st

from erviz.data import Progress
from erviz.io.source import File
from erviz.phylogeny.batches import table_with_batches
from erviz.ui.core import error_display, jobs, kept
from erviz.ui.core.text import counted, literal
from erviz.ui.names import reading
from erviz.ui.names.edges import NEW
from erviz.ui.names.forest_view import Added, ForestView
from erviz.ui.names.reading import Bag
from erviz.ui.names.widgets import chance, picker

WAYS = {"added-text": "Type", "added-file": "Upload"}
SAMPLE = 3  # names that stand for a typed batch


def with_batches(grown: ForestView) -> ForestView | None:
    """The trees with this list's batches, each attached in turn. None if there is none yet."""
    any_added = any(kept.get("names-batches", {}).values())
    kept.at_stake("names-batches", "the names that you added to a list" if any_added else None)
    batches = tuple(_batches(grown.bag).values())
    if not batches:
        return None

    def work(progress: Progress) -> ForestView:
        stages = [grown.phylogeny]
        for batch in batches:
            stages.append(stages[-1].attach(batch.names, progress=progress))
        names = [name for batch in batches for name in batch.names.names]
        added = Added(names, table_with_batches(stages))
        return ForestView(grown.bag, stages[-1], grown.notes, added)

    with error_display.shown():
        return jobs.run("attach", (grown, batches), work, label="Attaching the names")
    return None


def adding(viewed: ForestView) -> None:
    """Attach new names to the trees as they stand."""
    st.markdown(
        "Each new name takes its most probable parent, or starts a tree. Nothing is learnt again "
        "and no edge moves. To add names another day, download the model and upload it then."
    )
    if kept.get("adding-to") != viewed.bag.title:  # what was given was for another list
        kept.put("adding-to", viewed.bag.title)
        for way in WAYS:
            reading.clear(way)
    given, results = st.columns(2, gap="medium")
    with given:
        with error_display.shown(reading.CONTROLS):
            _take_a_batch(viewed.bag)
        _list_batches(viewed.bag)
    if viewed.added:
        with results:
            _added(viewed, viewed.added)


def _batches(bag: Bag) -> dict[File | None, Bag]:
    """A list's batches, by what was typed or uploaded. Reading that another way replaces one.

    They go by the list's title, so that they stay when the list is corrected.
    """
    return kept.get("names-batches", {}).get(bag.title, {})


def _take_a_batch(to: Bag) -> None:
    way = st.segmented_control(
        "Way to add names",
        WAYS,
        required=True,
        format_func=WAYS.__getitem__,
        label_visibility="collapsed",
        **kept.widget("adding-by", "added-text"),
    )
    if way == "added-text":
        batch = reading.pasted(way, "New names, one a line", "Attach", "Barak Obamma\nJoe Biden")
    else:
        batch = reading.uploaded(str(way), "A list of new names")
    if batch and _batches(to).get(batch.file) is not batch:
        by_list: dict = kept.value("names-batches", dict)
        by_list.setdefault(to.title, {})[batch.file] = batch
        st.rerun()


def _list_batches(to: Bag) -> None:
    def remove(file: File | None) -> None:
        _batches(to).pop(file, None)
        for way in WAYS:
            if reading.held(way) == file:
                reading.clear(way)

    for k, (file, batch) in enumerate(_batches(to).items()):
        names = batch.names.names
        title = batch.title
        if title == reading.PASTED:
            title = "; ".join(names[:SAMPLE]) + "…" * (len(names) > SAMPLE)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"{literal(title)} :gray[· {counted(len(names), 'row')}]", width="stretch")
            st.button("Remove", key=f"remove-batch-{k}", on_click=remove, args=(file,))


def _added(viewed: ForestView, added: Added) -> None:
    def show(name: str) -> None:
        viewed.select(name)
        kept.put("names-view", "Trees")

    table = viewed.names[viewed.names.index.isin(added.names)].reset_index()
    columns = {
        "name": st.column_config.TextColumn("Added name"),
        "parent": st.column_config.TextColumn("Parent"),
        "parent_probability": chance("Chance", "The probability of that parent."),
        "cluster": st.column_config.NumberColumn("Tree", width=50),
    }
    table["parent"] = table["parent"].replace("", NEW)
    picker(table, columns, "added", "The added names and their parents", show, about=viewed)
    st.caption("Click a name to see it in its tree.")
