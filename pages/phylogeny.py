"""Which name came from which, and by what edits?"""

import streamlit as st

from erviz.ui.core.shell import STATIC
from erviz.ui.names import browsing, edges, panels, sources, tree_fitting
from erviz.ui.names.experiments import experiments

VIEWS = ["Trees", "Any two strings", "What was learnt", "Add names", "Experiments"]

st.html(STATIC / "names.css")
st.title("Which name came from which?", anchor=False)

toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
with toolbar:
    source = sources.chooser()
    st.space("stretch")
    settings = tree_fitting.settings()

# One container, so that the tabs keep their place as controls and progress come and go.
with st.container():
    source, bag = sources.current(source)
    viewed = tree_fitting.viewed(source, bag, settings)
    if viewed is None:
        st.stop()
    tree_fitting.summary(viewed)
with toolbar:
    panels.downloads(viewed)

trees, any_two, learnt, adding, slides = st.tabs(
    VIEWS, key="view", on_change="rerun", bind="query-params"
)
if trees.open:
    lists, picture, edge = trees.columns([1, 1.35, 1.65])
    with lists:
        browsing.navigator(viewed)
        browsing.legend()
    with picture:
        browsing.picture(viewed)
    with edge, st.container(key="edge", gap="xsmall"):
        edges.edge(viewed)
elif any_two.open:
    with any_two:
        edges.any_two(viewed)
elif learnt.open:
    with learnt:
        panels.learnt(viewed)
elif adding.open:
    with adding:
        panels.adding(viewed)
else:
    with slides:
        experiments()
