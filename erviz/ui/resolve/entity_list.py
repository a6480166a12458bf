"""The entities, the doubtful ones first, and which of them is open."""

import pandas as pd
import streamlit as st
from streamlit import column_config

from erviz.association.neighbourhood import Neighbourhood
from erviz.association.posterior import Posterior
from erviz.experiments import records
from erviz.ui import derived
from erviz.ui.state import Workspace
from erviz.ui.text import counted

LISTED = 300
ORDERS = {"Doubtful first": None, "Largest first": "rows", "Most spellings": "variants"}
DOUBT = (
    "How likely its weakest row is to belong elsewhere, or its best match outside to belong in "
    "it, whichever is larger."
)


def open_entity(space: Workspace, alias: str) -> None:
    """Open the entity that holds this alias, on its closest call."""
    st.session_state["open-entity"] = space.scenario.mentions, alias
    space.pair = None


def opened(space: Workspace, posterior: Posterior, entities: pd.DataFrame) -> Neighbourhood:
    """The neighbourhood of the open entity. It follows the selected pair."""
    mentions, alias = st.session_state.get("open-entity", (None, None))
    if mentions is not space.scenario.mentions or not derived.knows(posterior, alias):
        alias = entities["alias"].iloc[0]
    near = derived.neighbourhood(posterior, alias)
    pair = space.pair
    if pair and derived.knows(posterior, *pair) and not set(pair) <= set(near.aliases):
        alias = alias if pair[0] in near.aliases else pair[0]
        near = derived.neighbourhood(posterior, alias, *pair)
    st.session_state["open-entity"] = space.scenario.mentions, alias
    return near


def entity_list(
    space: Workspace, posterior: Posterior, entities: pd.DataFrame, height: int
) -> None:
    """Search, order and choose. A click on any cell opens that row's entity."""
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        query = st.text_input(
            "Search the entities",
            type="search",
            placeholder="Any spelling",
            key="entity-search",
            label_visibility="collapsed",
            live=True,
        )
        order = st.selectbox("Order", ORDERS, label_visibility="collapsed", width=140)
    found = _matching(posterior, entities, query)
    if found.empty:
        st.info("No spelling has those words. Try part of a surname.")
        return
    table = found.assign(variants=found["spellings"].map(len)) if ORDERS[order] else found
    table = table.nlargest(LISTED, ORDERS[order]) if ORDERS[order] else table.head(LISTED)
    key = f"entities-{space.revision}-{order}-{query}"

    def chosen() -> None:
        for row, _ in st.session_state[key].selection.cells:
            open_entity(space, table["alias"].iloc[row])

    with st.container(key="entities"):
        st.dataframe(
            table[["canonical", "doubt", "rows"]].assign(
                doubt=100 * table["doubt"], spellings=table["spellings"].map(" · ".join)
            ),
            column_config={
                "canonical": column_config.TextColumn("Entity", width=140, pinned=True),
                "doubt": column_config.ProgressColumn(
                    "Doubt",
                    width=84,
                    help=DOUBT,
                    format="%.0f%%",
                    min_value=0,
                    max_value=100,
                    color="orange",
                ),
                "rows": column_config.NumberColumn("Rows", width=48),
                "spellings": "Spellings",
            },
            key=key,
            on_select=chosen,
            selection_mode="single-cell",
            hide_index=True,
            row_height=30,
            height=min(height, 30 * len(table) + 48),
            alt="Entities with their doubt, rows and spellings",
        )
    total = counted(len(found), "match", "matches") if query else f"{len(found):,}"
    rest = " Search finds the rest." * (len(table) < len(found))
    st.caption(f"Showing {len(table):,} of {total}.{rest} Click one to open it.")


def _matching(posterior: Posterior, entities: pd.DataFrame, query: str) -> pd.DataFrame:
    if not query.strip():
        return entities
    # The index serves every result of this file, so an assumption does not rebuild it.
    mentions, index = st.session_state.get("spelling-index", (None, None))
    if mentions is not posterior.scenario.mentions:
        index = records.SpellingIndex(posterior.scenario.aliases)
        st.session_state["spelling-index"] = posterior.scenario.mentions, index
    return derived.remembered(posterior, ("search", query), lambda: index.search(entities, query))
