import gzip
import io

import pandas as pd
import pytest

import erviz
from erviz.examples.shipments import shipments
from erviz.io.output import table_bytes
from erviz.ui.resolve.entity import RECORD_TABS
from erviz.ui.whatif.panel import TABS
from tests.households import CUSTOMERS, DONORS, FEBRUARY, JANUARY, scenario_of, without
from tests.ui.analyst import Analyst


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


@pytest.fixture
def analyst():
    return Analyst(scenario_of(title="customers.csv"))


def exported(analyst, button="export-rows-csv"):
    return pd.read_csv(io.BytesIO(analyst.download(button)), dtype=str, keep_default_na=False)


def ids(analyst):
    return exported(analyst).set_index("record_id")["cluster"]


def open_entity(analyst, record):
    analyst.space.view["open"] = record
    return analyst.run()


def test_two_parties_are_found_shown_explained_and_exported(analyst):
    rows = shipments(24, 6).drop(columns=["entity_shipper", "entity_consignee"])
    analyst.upload("shipments.csv", rows.to_csv(index=False))
    assert analyst.widget("upload-column-party-0").value == "shipper"
    analyst.set("upload-column-party-1", "buyer").press("confirm-columns")
    assert "appears with" in analyst.tables()
    for tab in RECORD_TABS:
        analyst.run(entity=tab)
    analyst.space.pair = ("S001:shipper", "S002:buyer")
    for tab in TABS[:-1]:
        analyst.run(whatif=tab)
    assert {"shipper_cluster", "buyer_cluster"} <= {*exported(analyst)}
    assert "address" in exported(analyst, "export-merged-csv")
    assert b"shipper_name" in analyst.download("export-report")


def test_packed_citations_are_read_and_go_back_as_ris_and_apostrophes_are_announced(analyst):
    text = "TY  - JOUR\nTI  - {}\nAU  - Pell, Sunniva\nPY  - 2021\nDO  - 10.5555/{}\nER  - \n"
    titles = ["Lichen growth on slate roofs"] * 2 + ["-omics of moss"]
    analyst.upload(
        "search.ris.gz", gzip.compress("".join(map(text.format, titles, "aab")).encode())
    )
    assert not analyst.app.warning
    analyst.press("confirm-columns")
    assert "doi" in analyst.space.scenario.mentions.columns.evidence
    assert analyst.download("export-merged-ris").count(b"TY  - JOUR") == 2
    assert any("omics of moss” gets an apostrophe" in x.value for x in analyst.app.caption)


def test_every_tab_opens_on_records(analyst):
    for entity, whatif in zip(RECORD_TABS, TABS[1:], strict=False):
        assert not analyst.run(entity=entity, whatif=whatif).app.error
    assert "Namesakes" not in [toggle.label for toggle in analyst.app.toggle]


@pytest.mark.parametrize("page", ["home", "associations", "dendrograms"])
@pytest.mark.parametrize("around", [None, "c08", "c10"])
def test_the_explorer_shows_a_table_of_records_or_a_part_of_it(page, around):
    scenario = scenario_of()
    if around:
        scenario = erviz.resolve(scenario).neighbourhood(around).scenario
    assert not Analyst(scenario, page=page).app.error


def test_the_preview_gives_each_kind_and_takes_another_or_none(analyst):
    said = analyst.upload("again.csv", CUSTOMERS).said("markdown")
    assert ":blue-badge[date]" in said
    assert "not used] :small[it says how a row was recorded" in said
    analyst.set("kind-of-phone", "Off").set("kind-of-street", "text").press("confirm-columns")
    read = erviz.resolve(analyst.space.scenario).columns().set_index("header")
    assert (read["used"]["phone"], read["kind"]["street"]) == (False, "text")


def test_the_columns_of_an_open_table_change_in_one_step_that_keeps_the_work(analyst):
    before = analyst.press("assume-same").counts
    analyst.press("change-columns").set("upload-column-only", True).press("confirm-columns")
    assert analyst.space.scenario.mentions.columns.evidence == ()
    assert (len(analyst.assumed), analyst.space.scenario.title) == (1, "customers.csv")
    assert "Spellings" in analyst.counts.keys() - before.keys()
    assert analyst.press("resolve-undo").counts == before


def test_files_given_together_or_added_later_are_stacked(analyst):
    header, *rows = CUSTOMERS.splitlines(True)
    parts = [header + "".join(rows[k::3]) for k in range(3)]
    analyst.give("resolve-upload", {"a.csv": parts[0], "b.csv": parts[1]})
    analyst.give("more-files", {"c.csv": parts[2]}).press("confirm-columns")
    table = exported(analyst).set_index("record_id").loc[["c01", "c02", "c03"]]
    assert table["file"].tolist() == ["a.csv", "b.csv", "c.csv"]
    assert table["cluster"].nunique() == 1


def test_learning_again_changes_the_rates_which_a_session_then_holds(analyst):
    analyst.space.edit(assumptions=[erviz.Assumption("same", "c04", "c06")])
    before = erviz.read_scenario(io.BytesIO(analyst.run().download("resolve-save"))).learnt
    assert "learnt again with 1 answer" in analyst.press("learn-again").said("success")
    saved = erviz.read_scenario(io.BytesIO(analyst.download("resolve-save")))
    assert saved.learnt == erviz.resolve(analyst.space.scenario, relearn=True).scenario.learnt
    assert None is not before != saved.learnt


def test_a_picked_value_and_the_latest_row_are_exported_saved_and_undone(analyst):
    def street():
        return exported(analyst, "export-merged-csv").set_index("name")["street"]["Odile Varnholt"]

    assert "rows disagree" in open_entity(analyst, "c01").tables()
    assert street() == "12 Elm Road"
    analyst.set("merge-latest", "updated")
    assert street() == "90 Quay Street"
    assert "c01 · <em>your pick" in analyst.set("picked-value", "c01").tables()
    assert street() == "12 Elm Road"
    saved = erviz.read_scenario(io.BytesIO(analyst.download("resolve-save")))
    assert saved.latest == "updated"
    assert "12 Elm Road" in set(erviz.resolve(saved).merged()["street"])
    analyst.press("resolve-undo")
    assert street() == "90 Quay Street"


@pytest.mark.parametrize("way", ["newer export", "result", "session"])
def test_next_month_keeps_the_ids_and_says_what_changed(way):
    analyst = Analyst(scenario_of(JANUARY))
    before = ids(analyst)
    button = {"session": "resolve-save"}.get(way, "export-rows-csv")
    earlier = analyst.download(button)
    if way == "newer export":
        analyst.upload("february.csv", FEBRUARY).press("confirm-columns")
    else:
        analyst = Analyst(scenario_of(FEBRUARY))
        assert not ids(analyst)[:"c09"].equals(before[:"c09"])
        analyst.give("previous", {"january": earlier})
    assert ids(analyst).drop(["c13", "c14"]).equals(before.drop("c10"))
    assert [analyst.counts[change] for change in ("New", "Gone", "Grew", "Split")] == [*"1110"]
    assert exported(analyst, "export-changes-csv")["change"].tolist() == ["new", "gone", "grew"]


def test_an_assumption_stays_with_its_row_when_a_namesake_arrives():
    assumed = [erviz.Assumption("different", "Imre Calloway", "Sunniva Pell")]
    analyst = Analyst(scenario_of(assumptions=assumed))
    namesake = "c00,Imre Calloway,1999-01-01,1 Low Road,555-000-1212,2025-01-01\n"
    analyst.upload("newer.csv", CUSTOMERS + namesake).press("confirm-columns")
    assert analyst.assumed == [("different", {"c10", "Sunniva Pell"})]


def test_a_review_sheet_goes_out_and_its_answers_come_back(analyst):
    sheet = exported(analyst, "CSV sheet")
    blank = table_bytes(sheet, "blank.csv")
    assert "no new answer" in analyst.give("answers", {"blank.csv": blank}).said("error")
    sheet.loc[0, "answer"] = "No"
    analyst.give("answers", {"kim.xlsx": table_bytes(sheet, "kim.xlsx")})
    assert analyst.assumed == [("different", {sheet["a"][0], sheet["b"][0]})]
    assert analyst.space.scenario.learnt is not None


def test_answers_that_contradict_are_named_by_line_and_change_nothing(analyst):
    before = analyst.space.scenario
    sheet = "a,b,answer\nc07,c08,yes\nc08,c09,yes\nc07,c09,no\n"
    said = analyst.give("answers", {"kim.csv": sheet}).said("error")
    assert all(f"kim.csv, line {line}" in said for line in (2, 3, 4))
    assert analyst.space.scenario is before


def test_an_earlier_result_of_something_else_gets_a_sentence(analyst):
    before = analyst.counts
    said = analyst.give("previous", {"other.csv": without(CUSTOMERS, "c01")}).said("error")
    assert "no column 'cluster'" in said
    assert analyst.counts == before


def test_a_typed_or_dropped_record_gets_its_candidates_with_their_reasons(analyst):
    analyst.set("match-on", True).set("match-cell-name", "Odile Varnhold")
    said = analyst.set("match-cell-born", "1971-03-14").said()
    assert "Odile Varnholt · cluster" in said and "the same born" in said
    analyst.give("match-upload", {"donors.csv": DONORS})
    assert exported(analyst, "matched-csv")["canonical"][[0, 3]].tolist() == ["Odile Varnholt", ""]
