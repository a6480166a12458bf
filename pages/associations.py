"""Which groupings are probable, which pairs, and why? What if I knew more?"""

import streamlit as st

from erviz.plot.entity_counts import entity_counts
from erviz.ui.canvas.live.component import follow
from erviz.ui.core import charts, kept, state
from erviz.ui.explorer import loading, settings, toolbar, views
from erviz.ui.whatif.panel import panel

HEIGHT = 385
MOST_LISTED = 80

space = state.workspace()
st.title("Which groupings are probable, and why?", anchor=False)
toolbar.toolbar(space)
settings.settings(space)

with st.container():
    loading.scale_notice(space)
    posterior = views.posterior_or_hint(space, away=True)
    if posterior is not None:
        views.caveats(space, posterior)

if posterior is not None:
    ranked, picture, heatmap = st.columns([1, 1.15, 1])
    with ranked:
        views.ranking_heading(posterior, "**Groupings**, most probable first")
        k = kept.get("listed", 10)
        with st.container(height=HEIGHT, border=False):
            views.ranked_groupings(space, posterior, k)
            if len(posterior.top(k + 1)) > k and k < MOST_LISTED:
                st.button("List more", on_click=kept.put, args=("listed", 2 * k))
        st.caption(views.unlisted(posterior, k))
    with picture:
        leading = "most probable" if posterior.exact else "reported"
        views.grouping_drawn(space, posterior, f"**The {leading} grouping**")
        views.scenario_picture(space, posterior, HEIGHT)
        st.caption("Click a grouping to draw it here.")
    with heatmap:
        st.markdown("**Chance that two are the same** (%)")
        views.whole_heatmap(space, posterior, HEIGHT)
        st.caption("Click a cell to ask why. × is impossible.")

    follow(space, posterior, settings.stops("sigma", space.scenario.parameters.sigma))
    with st.container(horizontal=True, border=True, key="summary"):
        views.summary(posterior)

panel(space, posterior)

if posterior is not None:
    pairs, counts = st.columns([1.1, 1], gap="medium")
    with pairs:
        st.markdown("**Pairs**, most probable first")
        views.pair_table(space, posterior, 280)
    with counts:
        st.markdown("**How many entities are there?**")
        figure = entity_counts(posterior, height=280)
        charts.show(figure, alt="The probability of each number of entities", key="counts")
