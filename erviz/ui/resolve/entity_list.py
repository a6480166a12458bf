"""The entities, the doubtful ones first, and which of them is open."""

from collections.abc import Collection
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from erviz.association.answers import review, user_rows
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.plot import wording
from erviz.ui.core import derived, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal

LISTED = 30
MOST_LISTED = 480
SPELLINGS = 4  # under each name
ORDERS = {"Doubtful first": None, "Largest first": "rows", "Most spellings": "spellings"}


def open_entity(space: Workspace, alias: str) -> None:
    """Open the entity that holds this alias, on its closest call."""
    space.view["open"] = alias
    space.pair = None


def opened(space: Workspace, posterior: Posterior, entities: pd.DataFrame) -> Neighbourhood:
    """The neighbourhood of the open entity. It follows the selected pair."""
    alias = space.view.get("open")
    if alias is None or not derived.knows(posterior, alias):
        alias = entities["alias"].iloc[0]
    near = derived.neighbourhood(posterior, alias)
    pair = space.pair
    if pair and derived.knows(posterior, *pair) and not set(pair) <= set(near.aliases):
        alias = alias if pair[0] in near.aliases else pair[0]
        near = derived.neighbourhood(posterior, alias, *pair)
    space.view["open"] = alias
    return near


def entity_list(
    space: Workspace,
    posterior: Posterior,
    entities: pd.DataFrame,
    near: Neighbourhood,
    height: int,
    only: Collection[int] | None = None,
) -> None:
    """Search, order and choose. The entity of `near` is marked. A search goes beyond `only`."""
    view = space.view

    def searched(text: str | None) -> None:
        view.update(search=text or "", listed=LISTED)

    with st.container(horizontal=True, gap="xsmall"):
        query = st.text_input(
            "Search the entities",
            type="search",
            placeholder="A spelling or an id",
            label_visibility="collapsed",
            **bound("entity-search", view.get("search", ""), searched, live=True),
        )
        order = st.selectbox(
            "Order",
            ORDERS,
            label_visibility="collapsed",
            width=140,
            **kept.widget("entity-order", next(iter(ORDERS))),
        )
    found = _matching(posterior, entities, query or "")
    if only is not None and not (query or "").strip():
        found = entities[entities["cluster"].isin(only)]
        if found.empty:
            st.info("There is none.")
            return
    if found.empty:
        st.info("No spelling has those words, or any like them. Try part of a surname.")
        return
    most = view.get("listed", LISTED)
    if size := ORDERS[order]:
        found = found.sort_values(size, key=_sizes, ascending=False, kind="stable")
    listed = {entity.cluster: entity for entity in found.head(most).itertuples()}
    cluster = derived.rows_around(posterior, near).cluster

    def chosen(number: int | None) -> None:
        if entity := listed.get(number):
            open_entity(space, entity.alias)

    with st.container(height=height if len(listed) > 5 else "content", border=True, key="entities"):
        st.radio(
            "Entities",
            listed,
            index=None,
            format_func=lambda number: _heading(listed[number]),
            captions=[_spellings(entity) for entity in listed.values()],
            label_visibility="collapsed",
            width="stretch",
            **bound("entity-choice", cluster if cluster in listed else None, chosen),
        )
        if len(listed) < min(len(found), MOST_LISTED):
            st.button("List more", on_click=view.update, kwargs={"listed": 2 * most})
    total = counted(len(found), "match", "matches") if query else f"{len(found):,}"
    rest = " Search finds the rest." * (len(listed) < len(found))
    st.caption(f"Showing {len(listed):,} of {total}.{rest}", help=wording.DOUBT)


def _sizes(column: pd.Series) -> pd.Series:
    return column.map(len) if column.name == "spellings" else column


def _heading(entity: Any) -> str:
    """Streamlit tells options apart by their labels, so namesakes need their cluster's number."""
    doubt = f" :orange-badge[{entity.doubt:.0%} doubt]" * (entity.doubt >= review.DOUBTFUL)
    return f"**{literal(entity.canonical)}** :gray[#{entity.cluster}]{doubt}"


def _spellings(entity: Any) -> str:
    others = [spelling for spelling in entity.spellings if spelling != entity.canonical]
    return literal(" · ".join([counted(entity.rows, "row"), *wording.first(others, SPELLINGS)]))


def _matching(posterior: Posterior, entities: pd.DataFrame, query: str) -> pd.DataFrame:
    if not query.strip():
        return entities
    # The index serves every result of this file, so an assumption does not rebuild it.
    indexes: WeakKeyDictionary = kept.cache("spelling-indexes", WeakKeyDictionary)
    scenario = posterior.scenario
    if scenario.mentions not in indexes:
        indexes[scenario.mentions] = user_rows.SpellingIndex(scenario.aliases)
    index = indexes[scenario.mentions]

    def found() -> pd.DataFrame:
        both = [user_rows.with_record(posterior, entities, query), index.search(entities, query)]
        return pd.concat(both).drop_duplicates("cluster")

    return derived.remembered(posterior, ("search", query), found)
