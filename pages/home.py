"""What is my scenario? Draw, simulate, load or pick one, with the heatmap live beside it."""

import streamlit as st

from erviz.examples.town import is_of_people
from erviz.examples.typed_records import is_typed
from erviz.plot import style
from erviz.plot.world import world
from erviz.ui.canvas.component import canvas, is_in_use, receive
from erviz.ui.canvas.live.component import follow
from erviz.ui.core import charts, sharing, state
from erviz.ui.core.text import literal
from erviz.ui.explorer import hidden_truth, loading, records, settings, sources, toolbar, views
from erviz.ui.explorer.rates import rate_sliders
from erviz.ui.explorer.scenario_tables import scenario_tables

HEIGHT, LINKS_HEIGHT = 540, 190
SEEN = "aliases at noisy positions, and who dealt with whom"
TYPED = "records, and who appeared with whom"

space = state.workspace()
receive(space)
typed = is_typed(space.scenario)
things = "records are the same" if typed else "aliases are the same object"
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Which of these {things}?", anchor=False, width="stretch")
    if st.button("Resolve my own file", type="primary", icon=":material/upload_file:"):
        st.switch_page("pages/resolve.py")

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    source = sources.chooser(space)
    if source == "example":
        sources.example_picker(space)
    elif source == "simulate":
        sources.another_world_button(space)
    elif source == "records":
        records.picker(space)
    st.space("stretch")
    reveal = not typed and hidden_truth.switch(space) and space.scenario.world is not None
    toolbar.save_button(space)
    sharing.share_button()

# One container, so that what follows keeps its place and the canvas is not built again.
with st.container():
    if source == "simulate":
        sources.simulator(space)
    elif source == "load":
        loading.loader(space)
    records.open_wanted(space)
    loading.scale_notice(space)
    if typed and space.scenario.notes:  # they say what to try, so they come first
        st.markdown(literal(space.scenario.notes))

scenario = space.scenario
live = is_in_use() and not typed
simulating = source == "simulate"
anchors = sources.anchors(space) if simulating else None
observed, inferred, *hidden = st.columns([1.15, 1, 1] if reveal else [1.45, 1])

with inferred:
    posterior = views.posterior_or_hint(space)
    if posterior is not None:
        st.markdown("**Chance that two are the same** (%)", help=views.HEATMAP_HELP)
        tall = HEIGHT - 255 if posterior.exact else HEIGHT - 200
        views.whole_heatmap(space, posterior, tall, live=live)

with observed:
    seen = TYPED if typed else "aliases and transactions" if reveal else SEEN
    with st.container():  # one element in either case, so that the canvas is not built again
        heading = f"**What is seen:** {seen}"
        if posterior is None or typed:
            st.markdown(heading)
        else:
            views.grouping_drawn(space, posterior, heading)
    if typed:
        records.record_editor(space)
        canvas(space, posterior, LINKS_HEIGHT)
        records.partner_switch(space)
    elif scenario.mentions is None:
        canvas(space, posterior, HEIGHT - 75, anchors)
    else:
        views.scenario_picture(space, posterior, HEIGHT - 115)
        st.caption("Names have no positions to drag. Lines join those that appeared together.")
    if not typed:
        settings.essentials(space, with_sigma=scenario.mentions is None and not simulating)

if posterior is not None:
    with inferred:
        views.ranking_heading(posterior, "**Most probable groupings**")
        views.ranked_groupings(space, posterior, 3, live=live)
    slides = not simulating or sources.has_own_work(space) or anchors is not None
    follow(space, posterior, settings.stops("sigma", scenario.parameters.sigma) if slides else [])
    views.caveats(space, posterior)
    views.assumptions_in_force(space)

if typed:
    learnt = scenario.learnt and is_of_people(scenario.learnt)
    st.markdown(
        f"**The rates** start as {'those of a simulated town' if learnt else 'the usual ones'}"
    )
    rate_sliders(space)

if reveal:
    with hidden[0]:
        st.markdown("**What really happened**")
        leading = posterior and style.leading_grouping(posterior)
        figure = world(scenario, reference=leading, height=HEIGHT - 70)
        charts.show(figure, alt="The hidden objects, their aliases and their edges", key="world")
        st.caption(
            "Squares are objects, each tied to its aliases. "
            "A dotted edge stayed silent, and a hollow object was never seen."
        )

with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
    st.caption("" if typed else literal(scenario.notes), width="stretch")
    if posterior and st.button(
        "Ask why, and what if", icon=":material/arrow_forward:", icon_position="right"
    ):
        st.switch_page("pages/associations.py")

if not typed:
    tables = st.expander(
        "Type it in tables", icon=":material/table:", key="tables", on_change="rerun"
    )
    if tables.open:
        with tables:
            scenario_tables(space)
