"""What would a greedy algorithm say, and how probable is that?"""

from functools import partial

import streamlit as st

from erviz.examples.typed_records import is_typed
from erviz.experiments.cuts import THRESHOLD
from erviz.plot.dendrogram import MOST_LABELS
from erviz.ui.core import error_display, jobs, state
from erviz.ui.explorer import settings, toolbar, tree_choices, tree_panels, views

ABREAST = 4

space = state.workspace()
st.title("What would a greedy algorithm say?", anchor=False)
toolbar.toolbar(space)

typed = is_typed(space.scenario)
if typed and not space.scenario.links():
    alphas = [0.0]
    st.markdown(
        "These records have no partners, so the greedy tree (α = 0) merges the rows whose cells "
        "are spelt most alike. The other merges by the posterior's pair probabilities."
    )
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "Weight of the network (α)",
            help="Bhattacharya and Getoor merge the cheapest two clusters, again and again. At 0 "
            "the cost is their distance; at 1 it is how few partners they share. The last "
            "dendrogram merges by the posterior's pair probabilities instead, at a cost of "
            "1 − probability.",
        )
        alphas = tree_choices.alphas("Weight of the network (α)")

posterior = views.posterior_or_hint(space, away=True)
if posterior is None:
    st.stop()
work = partial(tree_panels.compare, space.scenario, posterior, alphas)
comparison = None
with error_display.shown():
    comparison = jobs.run("dendrograms", (posterior, *alphas), work, label="Growing dendrograms")
if comparison is None:
    st.stop()

names = [name for name in comparison.trees if name != THRESHOLD]
for first in range(0, len(names), ABREAST):
    columns = st.columns(min(len(names), ABREAST), border=True, gap="xsmall")
    for column, name in zip(columns, names[first:], strict=False):
        with column:
            tree_panels.panel(space, comparison, name)
merit = "is more probable" if comparison.weighed else "is expected to get fewer pairs wrong"
few = len(space.scenario.aliases) <= MOST_LABELS
st.caption(
    f"{settings.in_force(space)} Click a dendrogram to cut it. Merges cost more to the right, "
    f"and a cut with a taller bar {merit}."
    + few
    * " ◆ marks a cluster that the posterior's dendrogram never makes."
)
views.caveats(space, posterior)
views.assumptions_in_force(space)

picture, table = st.columns([1, 1.25], gap="medium")
with picture:
    views.grouping_drawn(space, posterior, "**The posterior's own choice**")
    views.scenario_picture(space, posterior, 340)
with table:
    st.markdown("**Where the dendrograms disagree**")
    tree_panels.disputes(comparison, 340)

st.subheader("And a threshold on pair scores?", anchor=False)
apart = "are plainly two people" if typed else "dealt with each other"
st.markdown(
    "Most tools score each pair alone, join the pairs above a threshold, and take whatever is then "
    f"connected. So A joins C if both resemble B, even if A and C {apart}. Here a "
    "score runs from 1 for equal aliases to 0 for the least alike, and a merge costs 1 − score."
)
tree_panels.against_the_best(space, comparison, 400)
