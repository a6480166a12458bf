import threading

import pytest

import erviz
from erviz.association.answers.posterior import Posterior
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.ui.resolve.columns import SHAPES
from erviz.ui.resolve.entity import TABS as ENTITY_TABS
from erviz.ui.whatif.panel import TABS
from tests.minutes import BRAM, INES, INITIAL, JONAS, JULIA, MINUTES, NAMESAKES, scenario_of
from tests.ui.analyst import Analyst


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


@pytest.fixture
def analyst():
    return Analyst(scenario_of(title="minutes.csv"))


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
    assert "with no name" in analyst.counts["Rows"]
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
    assert (analyst.counts["Rows"], analyst.counts["Entities"]) == ("4", "3")


def test_several_names_in_a_cell_suggests_the_column_that_lists_them(analyst):
    rows = f'Board,"1 Elm Road, Old Town",{JONAS}; {BRAM}\nAudit,"2 Oak Way, New Town",{INES}\n'
    analyst.upload("meetings.csv", f"name,place,present\n{rows}")
    assert analyst.widget("upload-column-name").value == ["name"]
    analyst.set("upload-column-shape", SHAPES[1]).press("confirm-columns")
    assert set(analyst.space.scenario.aliases) == {JONAS, BRAM, INES}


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
    before = analyst.counts
    assert name in analyst.upload(name, data).said("error")
    assert analyst.counts == before


def test_a_column_of_numbers_is_not_silently_taken_for_names(analyst):
    assert "holds no names" in analyst.upload("stock.csv", "sku,left\n1001,4\n1002,7\n").said(
        "warning"
    )


def test_a_drawn_session_is_pointed_to_the_other_pages(analyst):
    assert "positions" in analyst.upload("drawn.json", scenario_bytes(erviz.example())).said("info")


def test_slow_work_leaves_the_last_result_in_place_and_can_be_cancelled(analyst, monkeypatch):
    def endless(posterior, assumptions, progress):
        while not over.wait(0.01):
            progress(0.5, "Sampling")

    before, over = analyst.counts, threading.Event()
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Posterior, "assuming", endless)
    try:
        assert "before your last change" in analyst.press("assume-same").said()
        assert analyst.counts == before
        assert "cancelled" in analyst.press("Cancel").said()
        monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)
        assert "before your last change" not in analyst.press("whatif-undo").said()
    finally:
        over.set()


def test_the_panels_undo_never_closes_the_file(analyst):
    analyst.upload("other.csv", NAMESAKES).press("confirm-columns")
    assert analyst.app.button("whatif-undo").disabled
    assert analyst.press("resolve-undo").space.scenario.title == "minutes.csv"
    assert analyst.app.button("whatif-redo").disabled


def test_a_search_finds_near_spellings_and_ends_with_its_file(analyst):
    assert "Showing 1 of 1 match" in analyst.set("entity-search", "quilfaether").said()
    analyst.upload("other.csv", NAMESAKES).press("confirm-columns")
    assert analyst.widget("entity-search").value == ""
    assert "Showing {0} of {0}.".format(analyst.counts["Entities"]) in analyst.said()


@pytest.mark.parametrize("divider", [";", " / ", "\n", " and "])
def test_listed_names_are_noticed_previewed_and_recognised_in_a_newer_export(analyst, divider):
    papers = f'title,authors\nA,"{JONAS}{divider}{BRAM}"\nB,"{INITIAL}{divider}{BRAM}"\n'
    analyst.upload("papers.csv", papers)
    assert analyst.app.dataframe[0].value["authors"].tolist() == [JONAS, BRAM, INITIAL, BRAM]
    assert "list several names" in analyst.set("upload-column-shape", SHAPES[0]).said("warning")
    analyst.set("upload-column-shape", SHAPES[1]).press("confirm-columns").press("assume-same")
    analyst.upload("newer.csv", papers + f"C,{INES}\n").press("confirm-columns")
    assert analyst.assumed == [("same", {INITIAL, JONAS})]


@pytest.mark.parametrize(("rows", "doubt"), [(30, "compared by their codes"), (3, "only a guess")])
def test_a_column_of_statuses_is_not_silently_taken_for_names(analyst, rows, doubt):
    orders = [f"{k},{('open', 'paid', 'sent')[k % 3]},{k}.50" for k in range(rows)]
    analyst.upload("orders.csv", "\n".join(["order,status,amount", *orders]))
    assert doubt in analyst.said("warning")


def test_a_picture_is_called_a_picture(analyst):
    assert "is a picture" in analyst.upload("scan.png", b"\x89PNG\r\n\x1a\n\0\0").said("error")


def test_an_assumption_follows_a_renumbered_row_and_is_listed_once_that_has_gone():
    analyst = Analyst(namesakes("same"))
    renumbered = NAMESAKES.replace("r1,", "r0,").replace("r5,", "r1,")
    analyst.upload("newer.csv", renumbered).press("confirm-columns")
    assert analyst.assumed == [("same", {"r0", "r3"})]
    analyst.upload("newest.csv", renumbered.replace("r0,g1,Wei Li", "r0,g1,Zed Orr"))
    said = analyst.press("confirm-columns").said("warning")
    assert "'Wei Li (r0)' and 'Wei Li (r3)' are the same" in said
    assert analyst.assumed == []


def test_an_assumption_that_needs_namesakes_comes_back_with_them():
    analyst = Analyst(namesakes("different")).set("setting-namesakes", False)
    assert "be that 'Wei Li (r1)' and 'Wei Li (r3)' are different" in analyst.said("error")
    assert analyst.assumed == []
    assert analyst.set("setting-namesakes", True).assumed == [("different", {"r1", "r3"})]
    assert analyst.set("assumption-active-0", False).assumed == []


def namesakes(kind):
    scenario = scenario_of(NAMESAKES, assumptions=[erviz.Assumption(kind, "r1", "r3")])
    return scenario.replace(parameters=scenario.parameters.updated(namesakes=True))
