from streamlit.testing.v1 import AppTest

from erviz.data.edits import move_alias


def frame():
    import streamlit as st

    from erviz.ui.core import sharing

    sharing.restore(st.session_state.get("visit", ""))
    sharing.publish()


def follow(**query):
    app = AppTest.from_function(frame, default_timeout=120)
    app.query_params.update(query)
    return app.run()


def test_an_example_too_large_for_a_link_travels_by_name_until_its_data_is_edited():
    app = follow(example="crowd")
    space = app.session_state["tab"].values["workspaces"]["explorer"]
    space.set_parameters(sigma=0.3)
    other = follow(**app.run().query_params).session_state["tab"].values["workspaces"]["explorer"]
    assert other.scenario.parameters.sigma == 0.3
    assert other.scenario.positions.tolist() == space.scenario.positions.tolist()

    space.edit(move_alias(space.scenario, "1", [0, 0]))
    assert not app.run().query_params


def test_an_unknown_example_in_a_link_is_a_warning():
    assert "Choose from" in follow(example="nothing").warning[0].value


def test_back_returns_to_the_work_that_a_link_replaced_and_keeps_it_unsaved():
    app = follow()
    space = app.session_state["tab"].values["workspaces"]["explorer"]
    space.edit(uploaded=True, title="Mine")  # no address holds it
    app.run()

    def arrive(visit, **query):
        app.session_state["visit"] = visit
        app.query_params.clear()
        app.query_params.update(query)
        app.run()
        return space.scenario.title, space.unsaved

    assert arrive("a typed address") == ("Mine", True)
    space.edit(title="Mine, later")
    assert arrive("") == ("Mine, later", True)
    assert arrive("a link", example="shared-partner") == ("A shared partner", False)
    assert arrive("a typed address") == ("Mine, later", True)
    assert arrive("a link") == ("A shared partner", False)
