"""Who is who in my file, and where should I look first?"""

import streamlit as st

from erviz.examples.mentions import authors
from erviz.experiments.review import closest_call
from erviz.ui import derived, problems, state
from erviz.ui.resolve import entity_list, header, hints, scoring, upload
from erviz.ui.resolve.entity import entity
from erviz.ui.whatif.conflicts import consistent_posterior
from erviz.ui.whatif.panel import panel

HEIGHT = 350

space = state.workspace("resolve", start=authors)
st.title("Who is who in my file?", anchor=False)
with st.container():
    confirming = upload.opener(space)
bar = st.container()
summary = st.container(horizontal=True, vertical_alignment="center", border=True, key="summary")
controls, status = st.container(), st.container()

posterior = entities = None
if not confirming:
    with status, problems.shown(), hints.for_page():
        if posterior := consistent_posterior(space):
            entities = derived.worked_out(
                posterior, ("entities",), lambda _: posterior.entities(), label="Listing entities"
            )
            header.caveats(space, posterior)
with bar:
    header.file_bar(space, posterior)
if confirming:
    st.stop()
with summary:
    with st.container(horizontal=True, gap="medium"):
        if posterior is not None and entities is not None:
            header.counts(posterior, entities)
    more = header.switches(space, posterior)
with controls:
    header.model_settings(space, more)

pair = None
with st.container():
    if posterior is not None and entities is not None and not entities.empty:
        near = entity_list.opened(space, posterior, entities)
        pair = space.pair or closest_call(posterior, near)
        listed, detail = st.columns([1, 2.2], gap="medium")
        with listed:
            entity_list.entity_list(space, posterior, entities, HEIGHT + 55)
        with detail:
            entity(space, posterior, near, pair, HEIGHT)

panel(space, posterior, None if space.pair else pair)
if posterior is not None:
    scoring.against_the_truth(posterior)
