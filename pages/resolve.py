"""Who is who in my file, and where should I look first?"""

import streamlit as st

from erviz.association.results.review import closest_call
from erviz.examples.mentions import authors
from erviz.ui.core import shell, state
from erviz.ui.resolve import entity_list, header, result, scoring, upload
from erviz.ui.resolve.entity import entity
from erviz.ui.whatif.panel import panel

HEIGHT = 350

space = state.workspace("resolve", start=authors)
st.html(shell.STATIC / "resolve.css")
st.title("Who is who in my file?", anchor=False)
with st.container():
    confirming = upload.opener(space)
if confirming:
    header.file_bar(space, None)
    st.stop()

bar = st.container()
summary = st.container(horizontal=True, vertical_alignment="center", border=True, key="summary")
notices = st.container()
shown = result.latest(space)
posterior = shown.posterior if shown else None

with bar:
    header.file_bar(space, None if shown and shown.outdated else posterior)
with summary:
    with st.container(horizontal=True, gap="medium", key="counts"):
        if shown:
            header.counts(shown.posterior, shown.entities)
    more = header.switches(space, posterior)
with notices:
    header.model_settings(space, more)
    if shown:
        with st.container(key="caveats"):
            header.caveats(space, shown.posterior)

pair = None
with st.container(key="browser"):
    if shown:
        near = entity_list.opened(space, shown.posterior, shown.entities)
        pair = space.pair or closest_call(shown.posterior, near)
        listed, detail = st.columns([1, 2.2], gap="medium")
        with listed:
            entity_list.entity_list(space, shown.posterior, shown.entities, near, HEIGHT + 65)
        with detail:
            entity(space, shown.posterior, near, pair, HEIGHT)

panel(space, posterior, pair)
if shown:
    with st.container(key="truth"):
        scoring.against_the_truth(shown.posterior)
