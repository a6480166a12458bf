"""Which name came from which, and by what edits?"""

import streamlit as st

from erviz.ui.names import browsing, edges, growing, panels, sources
from erviz.ui.names.experiments import experiments
from erviz.ui.shell import STATIC

VIEWS = ["Trees", "Any two strings", "What was learnt", "Add names", "Experiments"]

st.html(STATIC / "names.css")
st.title("Which name came from which?", anchor=False)

toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
with toolbar:
    source = sources.chooser()
    st.space("stretch")
    settings = growing.settings()

# One container, so that the tabs keep their place as controls and progress come and go.
with st.container():
    source, bag = sources.current(source)
    grove = growing.grove(source, bag, settings)
    if grove is None:
        st.stop()
    growing.summary(grove)
with toolbar:
    panels.downloads(grove)

trees, any_two, learnt, adding, slides = st.tabs(
    VIEWS, key="view", on_change="rerun", bind="query-params"
)
if trees.open:
    lists, picture, edge = trees.columns([1, 1.35, 1.65])
    with lists:
        browsing.navigator(grove)
        browsing.legend()
    with picture:
        browsing.picture(grove)
    with edge, st.container(key="edge", gap="xsmall"):
        edges.edge(grove)
elif any_two.open:
    with any_two:
        edges.any_two(grove)
elif learnt.open:
    with learnt:
        panels.learnt(grove)
elif adding.open:
    with adding:
        panels.adding(grove)
else:
    with slides:
        experiments()
