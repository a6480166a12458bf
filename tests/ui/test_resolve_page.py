import threading

import pytest

import erviz
from erviz.association.results.posterior import Posterior
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.ui.resolve.entity import TABS as ENTITY_TABS
from erviz.ui.whatif.panel import TABS
from tests.minutes import BRAM, INES, INITIAL, JONAS, JULIA, MINUTES, scenario_of
from tests.ui.analyst import Analyst


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


@pytest.fixture
def analyst():
    return Analyst(scenario_of(title="minutes.csv"))


def counts(analyst):
    return {metric.label: metric.value for metric in analyst.app.metric}


@pytest.mark.parametrize(
    "text",
    [
        MINUTES,
        "name\nAnn Lee\nAnn Lee\n",
        f"name\n{JONAS}\n{INITIAL}\n{INES}\n",
        f"source,target\n{JONAS},{BRAM}\n{INITIAL},{BRAM}\n{INES},\n",
        f"name,group_id\n{JONAS},1\n{JONAS},1\n{JONAS},2\n{BRAM},2\n",
    ],
    ids=["groups", "one name", "no network", "transactions", "twice in a group"],
)
def test_every_tab_opens_on_any_shape_of_file(text):
    analyst = Analyst(scenario_of(text))
    for entity, whatif in zip(ENTITY_TABS, TABS[1:], strict=True):
        assert not analyst.run(entity=entity, whatif=whatif).app.error


def test_search_narrows_the_list_and_a_choice_opens_that_entity(analyst):
    assert "with no name" in counts(analyst)["Rows"]
    assert "Marsh" in analyst.widget("entity-choice").options[0]  # the doubtful come first
    assert "Showing 1 of 1 match" in analyst.set("entity-search", "veldkamp, b").said()
    cluster = erviz.resolve(scenario_of()).table()["cluster"][1]
    analyst.set("entity-choice", cluster).run(entity="Rows")
    assert f"cluster {cluster} · 3 rows" in analyst.said()
    assert analyst.app.dataframe[0].value["room"].tolist() == ["007", "007", "012"]
    assert "Not used as evidence: “record_id”, “room”, “entity”" in analyst.said()


def test_nothing_is_replaced_until_the_columns_are_confirmed(analyst):
    before = analyst.space.scenario
    analyst.upload("papers.csv", f"title,authors\nA,{JONAS}; {BRAM}\nB,{INES}; {BRAM}\n")
    assert analyst.space.scenario is before
    analyst.press("confirm-columns")
    assert (counts(analyst)["Rows"], counts(analyst)["Entities"]) == ("4", "3")


def test_a_file_does_not_inherit_the_columns_or_work_of_an_unrelated_one():
    analyst = Analyst(scenario_of("name\nAnn Lee\n", notes="About Ann"))
    scenario = analyst.upload("minutes.csv", MINUTES).press("confirm-columns").space.scenario
    assert (scenario.mentions.columns.group, scenario.notes) == ("group_id", "")


def test_a_newer_export_keeps_the_assumptions_after_a_warning_of_unsaved_work(analyst):
    analyst.set("pair-first", INITIAL).set("pair-second", JULIA).press("assume-same")
    analyst.upload("newer.csv", MINUTES + "11,m5,Zed Orr,001,zed\n")
    assert "is not saved" in analyst.said("warning")
    assert analyst.press("confirm-columns").assumed == [("same", {INITIAL, JULIA})]
    assert analyst.space.scenario.title == "newer.csv"


@pytest.mark.parametrize(("name", "data"), [("empty.csv", ""), ("broken.json", '{"format_')])
def test_a_bad_file_gets_a_sentence_and_loses_nothing(analyst, name, data):
    before = counts(analyst)
    assert name in analyst.upload(name, data).said("error")
    assert counts(analyst) == before


def test_a_column_of_numbers_is_not_silently_taken_for_names(analyst):
    assert "hold no names" in analyst.upload("stock.csv", "sku,left\n1001,4\n1002,7\n").said(
        "warning"
    )


def test_a_drawn_session_is_pointed_to_the_other_pages(analyst):
    assert "positions" in analyst.upload("drawn.json", scenario_bytes(erviz.example())).said("info")


def test_slow_work_leaves_the_last_result_in_place_and_can_be_cancelled(analyst, monkeypatch):
    def endless(posterior, assumptions, progress):
        while not over.wait(0.01):
            progress(0.5, "Sampling")

    before, over = counts(analyst), threading.Event()
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Posterior, "assuming", endless)
    try:
        assert "before your last change" in analyst.press("assume-same").said()
        assert counts(analyst) == before
        assert "cancelled" in analyst.press("Cancel").said()
        assert "before your last change" not in analyst.press("whatif-undo").said()
    finally:
        over.set()
