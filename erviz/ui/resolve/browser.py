"""The list of entities beside the one that is open."""

from collections.abc import Collection

import streamlit as st

from erviz.association.answers.review import closest_call
from erviz.ui.core.state import Workspace
from erviz.ui.resolve import entity_list
from erviz.ui.resolve.entity import entity
from erviz.ui.resolve.result import Result
from erviz.ui.resolve.scrolling import scroll_if_asked

HEIGHT = 350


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
    scroll_if_asked(space, "entity")
    return pair
