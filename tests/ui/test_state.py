from streamlit.testing.v1 import AppTest

from erviz.data import edits
from erviz.examples.scenarios import example
from erviz.ui.core.state import Workspace


def test_undo_and_redo_walk_the_history_and_a_new_edit_ends_redo():
    space = Workspace("test", example())
    for sigma in 1, 2:
        space.set_parameters(sigma=sigma)
    space.undo()
    assert space.scenario.parameters.sigma == 1
    space.redo()
    assert space.scenario.parameters.sigma == 2
    space.undo()
    space.set_parameters(sigma=3)
    assert not space.can_redo


def test_work_is_unsaved_until_it_is_saved_or_undone():
    space = Workspace("test", example())
    space.edit(notes="a thought")
    assert space.unsaved
    space.undo()
    assert not space.unsaved
    space.redo()
    space.mark_saved()
    assert not space.unsaved


def test_a_selected_pair_outlives_a_move_but_not_the_removal_of_its_alias():
    space = Workspace("test", example())
    space.select_pair("2", "9")
    space.edit(edits.move_alias(space.scenario, "9", (0, 0)))
    assert space.pair == ("2", "9")
    space.edit(edits.remove_alias(space.scenario, "9"))
    assert space.pair is None


def slow_page():
    import time

    import streamlit as st

    from erviz.ui.core import jobs

    def work(progress):
        while True:
            progress(0.25, "Thinking")
            time.sleep(0.005)

    jobs.run("slot", "key", work, label="Slow work")
    st.session_state["job"] = st.session_state["tab"].caches["jobs"]["slot"]


def test_slow_work_offers_cancel_and_stays_cancelled_until_started_again():
    app = AppTest.from_function(slow_page, default_timeout=120).run()
    first = app.session_state["job"]
    app.button("cancel-slot").click().run()
    assert first.future.exception(120) is not None
    assert app.run().session_state["job"] is first
    app.button("restart-slot").click().run()
    assert app.session_state["job"] is not first
    app.session_state["job"].cancel()
