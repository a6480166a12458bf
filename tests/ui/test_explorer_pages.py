"""The explorer's pages on scenarios of every shape, without a browser."""

import io
import json

import pytest
from streamlit.testing.v1 import AppTest

import erviz
from erviz.data import limits
from erviz.data.edits import move_alias
from erviz.io.formats.scenario_file import scenario_document
from erviz.ui.core.sharing import is_from_a_file
from erviz.ui.core.simulations import rerun
from erviz.ui.core.state import Workspace
from erviz.ui.core.tabs import Tab
from tests.browser.driver import ROOT
from tests.plot.test_scenario_figures import SCENARIOS
from tests.ui.analyst import Analyst

PAGES = ["home", "associations", "dendrograms"]


def visit(page, scenario):
    app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=120)
    app.session_state["tab"] = Tab({"workspaces": {"explorer": Workspace("explorer", scenario)}})
    return app.run()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("name", ["line", "space", "one spot", "names"])
def test_a_page_draws_charts_for_any_kind_of_scenario(page, name):
    app = visit(page, SCENARIOS[name]())
    assert not app.exception
    assert not app.error
    assert len(app.get("plotly_chart")) >= 2


@pytest.mark.parametrize("page", PAGES)
def test_an_empty_scenario_gets_a_hint_and_no_error(page):
    app = visit(page, erviz.Scenario())
    assert not app.exception
    assert not app.error
    assert "Link two aliases" in app.info[0].value


@pytest.mark.parametrize("page", PAGES)
def test_a_page_gives_the_truth_away_only_when_asked(page):
    def mentions_truth(app):
        said = [element.value for element in (*app.markdown, *app.caption)]
        said += [metric.label for metric in app.metric]
        said += [" ".join(table.value.columns) for table in app.dataframe]
        said += [chart.proto.spec for chart in app.get("plotly_chart")]
        return any("truth" in text.lower().replace('"truth":null', "") for text in said)

    app = visit(page, erviz.example())
    assert not mentions_truth(app)
    assert mentions_truth(app.toggle("truth").set_value(True).run())


def test_too_many_aliases_for_a_dendrogram_get_the_limit_and_no_exception(monkeypatch):
    monkeypatch.setattr(limits, "DENDROGRAM_ALIASES", 8)
    app = visit("dendrograms", erviz.example())
    assert not app.exception
    assert "past the limit of 8" in app.error[0].value


@pytest.mark.parametrize("page", ["home", "dendrograms"])
def test_assumptions_are_counted_and_a_conflict_is_named_where_they_are_not_listed(page):
    assumptions = [erviz.Assumption("same", "2", "9"), erviz.Assumption("same", "1", "6")]
    app = visit(page, erviz.example().replace(assumptions=assumptions))
    assert "rest on 1 assumption," in app.info[0].value
    assert "switched off" in app.error[0].value


@pytest.mark.parametrize("written", ["", "[]", '{"objects": "7"}', '{"colour": 1}', '{"seed": -1}'])
def test_a_damaged_simulation_in_a_link_is_bad_input(written):
    with pytest.raises(erviz.InputError):
        rerun(written)


def simulating(scenario):
    analyst = Analyst(scenario, page="home")
    analyst.app.session_state["tab"].values["source"] = "simulate"
    return analyst.run()


@pytest.mark.parametrize(
    "work",
    [
        lambda drawn: drawn.replace(assumptions=[erviz.Assumption("different", "1", "2")]),
        lambda drawn: drawn.replace(notes="Ask about 3."),
        lambda drawn: move_alias(drawn, "1", [0, 0]),
    ],
    ids=["an assumption", "a note", "a moved alias"],
)
def test_the_simulators_sliders_keep_work_until_a_world_is_asked_for(work):
    worked_on = work(erviz.simulate(objects=4, seed=1))
    analyst = simulating(worked_on).set("world-objects", 3).set("world-sigma", 0.7)
    weighed_again = worked_on.replace(parameters=worked_on.parameters.updated(sigma=0.7))
    assert scenario_document(analyst.space.scenario) == scenario_document(weighed_again)
    drawn = analyst.press("Draw a world").space.scenario
    assert (drawn.parameters.objects, drawn.parameters.sigma) == (3, 0.7)
    assert analyst.set("world-objects", 2).space.scenario.parameters.objects == 2


def test_the_report_and_the_ranking_have_the_truth_only_when_asked():
    analyst = Analyst(erviz.example())
    report = analyst.download("Report").decode()
    assert "2713 truth" not in report.replace("✓", "2713")
    assert 'id="truth"' not in report
    report = analyst.set("truth", True).download("Report").decode()
    assert "2713 truth" in report.replace("✓", "2713")
    assert "✓ Truth: 4.8%, rank 6" in analyst.said()


@pytest.mark.parametrize("page", PAGES)
def test_a_page_says_that_a_selected_grouping_is_drawn_and_lets_it_go(page):
    analyst = Analyst(erviz.example(), page=page)
    analyst.space.grouping = erviz.Partition([alias] for alias in erviz.example().aliases)
    assert "The selected grouping is drawn" in analyst.run().said()
    assert "selected grouping" not in analyst.press("Let it go").said()
    assert analyst.space.grouping is None


def test_picking_the_example_again_takes_back_any_change():
    analyst = Analyst(erviz.example(), page="home").set("setting-sigma", 0.7)
    assert analyst.widget("example").value is None
    assert analyst.set("example", "paper").space.scenario.parameters.sigma == 0.5
    assert analyst.widget("example").value == "paper"


@pytest.mark.parametrize(
    ("flag", "private"),
    [({"uploaded": False}, False), ({"uploaded": True}, True), ({}, True)],
    ids=["a drawing", "an upload", "a file that does not say"],
)
def test_of_saved_scenarios_only_a_drawing_can_be_shared_again(flag, private):
    document = scenario_document(move_alias(erviz.example(), "1", [0, 0]))
    del document["uploaded"]
    analyst = Analyst(erviz.example(), page="home").set("source", "load")
    analyst.app.session_state["tab"].values["lost-work"] = {"explorer": "this", "link": "that"}
    analyst.upload("saved.json", json.dumps(document | flag)).press("load")
    assert analyst.space.scenario.positions[0].tolist() == [0, 0]
    assert is_from_a_file(analyst.space.scenario) == private
    assert analyst.app.session_state["tab"].values["lost-work"] == {"link": "that"}


def in_heatmap(analyst, a, b):
    figures = (json.loads(chart.proto.spec) for chart in analyst.app.get("plotly_chart"))
    cells, *_, targets = next(x["data"] for x in figures if x["data"][0]["type"] == "heatmap")
    k = targets["customdata"].index([a, b])
    return cells["z"][targets["y"][k]][targets["x"][k]]


def test_the_controls_change_the_posterior_and_undo_changes_it_back():
    analyst, chosen = Analyst(erviz.example()), {}
    for name, value in ("sigma", 0.6), ("network", "known"):
        chosen[name] = value
        expected = erviz.resolve(erviz.example(), **chosen).pair("2", "9")
        assert in_heatmap(analyst.set(f"setting-{name}", value), "2", "9") == pytest.approx(
            expected
        )
    assert "Objects (n)" in [slider.label for slider in analyst.app.select_slider]
    analyst.press("explorer-undo")
    assert "Expected partners (δ)" in [slider.label for slider in analyst.app.select_slider]
    assert in_heatmap(analyst.press("explorer-undo"), "2", "9") == pytest.approx(0.733, abs=0.001)


@pytest.mark.parametrize("page", PAGES)
def test_a_large_scenario_is_labelled_as_an_estimate_on_every_page(page):
    scenario = erviz.simulate(objects=30, edge_probability=0.08, sigma=0.1, seed=1)
    analyst = Analyst(
        scenario.replace(parameters=scenario.parameters.updated(effort=0.05)), page=page
    )
    assert "standard error is up to" in analyst.said()
    assert page == "dendrograms" or f"Zoom out from 16 of {len(scenario.aliases)} aliases" in [
        toggle.label for toggle in analyst.app.toggle
    ]
    if page == "home":
        [canvas] = (x for x in analyst.app.get("bidi_component") if "leastMatch" in x.proto.json)
        assert len(json.loads(canvas.proto.json)["positions"]) == len(scenario.aliases)


def test_an_ambiguous_number_is_settled_under_options():
    analyst = Analyst(erviz.example(), page="home").set("source", "load")
    analyst.upload("links.csv", "source;target\nann;cy\nbo;cy\n")
    analyst.upload("places.csv", "alias;x\nann;1,234\nbo;1,125\ncy;-1\n", index=1)
    assert "say which mark is decimal (under “Options”)" in analyst.press("load").said("error")
    assert not analyst.set("load-decimal", ",").app.error
    assert in_heatmap(analyst.press("load"), "ann", "bo") > 0.5
    saved = erviz.read_scenario(io.BytesIO(analyst.download("Save")))
    assert saved.positions.ravel().tolist() == [1.234, 1.125, -1]
