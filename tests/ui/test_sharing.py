import json

from streamlit.testing.v1 import AppTest

import erviz
from erviz.data.edits import move_alias
from erviz.io.formats.link import pack
from erviz.ui.core.simulations import without_data


def frame():
    import streamlit as st

    from erviz.ui.core import sharing

    sharing.restore(st.session_state.get("visit", ""))
    sharing.publish()


def follow(**query):
    app = AppTest.from_function(frame, default_timeout=120)
    app.query_params.update(query)
    return app.run()


def space_of(app):
    return app.session_state["tab"].values["workspaces"]["explorer"]


def test_a_simulation_too_large_for_a_link_travels_as_its_arguments():
    arguments = {"objects": 100, "edge_probability": 0.02, "sigma": 0.05, "seed": 1}
    drawn = erviz.simulate(**arguments)
    quick = without_data(drawn.replace(parameters=drawn.parameters.updated(effort=0.01)))
    link = follow(scenario=pack(quick), simulation=json.dumps(arguments)).query_params
    assert "simulation" in link
    reopened = space_of(follow(**link)).scenario
    assert reopened.positions.tolist() == drawn.positions.tolist()
    assert reopened.parameters == quick.parameters


def test_a_damaged_link_says_so_and_opens_the_example():
    app = follow(scenario="eNqrVs", pair="1", grouping="x")
    assert "The link is cut short or damaged" in app.warning[0].value
    assert pack(space_of(app).scenario) == pack(erviz.example())


def test_an_example_too_large_for_a_link_travels_by_name_until_its_data_is_edited():
    app = follow(example="crowd")
    space = space_of(app)
    space.set_parameters(sigma=0.3)
    other = space_of(follow(**app.run().query_params))
    assert other.scenario.parameters.sigma == 0.3
    assert other.scenario.positions.tolist() == space.scenario.positions.tolist()

    space.edit(move_alias(space.scenario, "1", [0, 0]))
    assert not app.run().query_params


def test_an_unknown_example_in_a_link_is_a_warning():
    assert "Choose from" in follow(example="nothing").warning[0].value


def test_back_returns_to_the_work_that_a_link_replaced_and_keeps_it_unsaved():
    app = follow()
    space = space_of(app)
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
