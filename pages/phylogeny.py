"""Which name came from which, and by what edits?"""

import streamlit as st

from erviz.ui.core import kept
from erviz.ui.core.shell import STATIC
from erviz.ui.names import adding, browsing, edges, panels, sources, tree_fitting
from erviz.ui.names.experiments import experiments

VIEWS = ["Trees", "Any two strings", "What was learnt", "Add names", "Experiments"]

st.html(STATIC / "names.css")
st.title("Which name came from which?", anchor=False)

toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
with toolbar:
    source = sources.chooser()
    st.space("stretch")

# One container, so that the tabs keep their place as controls and progress come and go.
with st.container():
    source, bag = sources.current(source)
    with toolbar:
        settings = tree_fitting.settings(bag)
    viewed = tree_fitting.viewed(source, bag, settings)
    if viewed is None:
        st.stop()
    tree_fitting.summary(viewed)
with toolbar:
    panels.downloads(viewed)

trees, any_two, learnt, additions, slides = st.tabs(
    VIEWS, **kept.widget("names-view", VIEWS[0], among=VIEWS, linked="view")
)
if trees.open:
    lists, picture, edge = trees.container(key="browsing").columns([1, 1.35, 1.65])
    with lists:
        browsing.navigator(viewed)
        browsing.legend()
    with picture:
        browsing.picture(viewed)
    with edge, st.container(key="edge", gap="xsmall"):
        edges.edge(viewed, *browsing.route(viewed))
elif any_two.open:
    with any_two:
        edges.any_two(viewed)
elif learnt.open:
    with learnt:
        panels.learnt(viewed)
elif additions.open:
    with additions:
        adding.adding(viewed)
else:
    with slides:
        experiments()
