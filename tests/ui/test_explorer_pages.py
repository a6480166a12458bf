"""The explorer's pages on scenarios of every shape, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

import erviz
from erviz.data import limits
from erviz.ui.core.simulations import rerun
from erviz.ui.core.state import Workspace
from erviz.ui.core.tabs import Tab
from tests.browser.driver import ROOT
from tests.plot.test_scenario_figures import SCENARIOS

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
