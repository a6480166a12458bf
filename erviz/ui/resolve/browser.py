"""The list of entities beside the one that is open."""

from collections.abc import Collection
from uuid import uuid4

import streamlit as st

from erviz.association.answers.review import closest_call
from erviz.ui.core.state import Workspace
from erviz.ui.resolve import entity_list
from erviz.ui.resolve.entity import entity
from erviz.ui.resolve.result import Result

HEIGHT = 350
SCROLL = 'document.querySelector(".st-key-entity").scrollIntoView({block: "center"})'


def browser(
    space: Workspace, shown: Result, only: Collection[int] | None = None
) -> tuple[str, str] | None:
    """List all the clusters, or `only` some. Gives the pair to ask about."""
    posterior, entities = shown.posterior, shown.entities
    near = entity_list.opened(space, posterior, entities)
    pair = space.pair or closest_call(posterior, near)
    listed, detail = st.columns([1, 2.2], gap="medium")
    with listed:
        entity_list.entity_list(space, posterior, entities, near, HEIGHT + 65, only)
    with detail:
        entity(space, posterior, near, pair, HEIGHT)
    if space.view.pop("scroll", False):  # the map that was clicked may fill the window
        with st.container(key="unseen-scroll"):
            st.html(f"<script>{SCROLL} // {uuid4()}</script>", unsafe_allow_javascript=True)
    return pair
