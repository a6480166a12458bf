import io
import re
import zlib

import pandas as pd
import pytest

import erviz
from erviz.association.answers import decisions
from erviz.association.answers.dealings import dealings
from erviz.io.output import table_bytes
from erviz.plot.entity_map import MOST_DOTS, entity_map
from tests.households import scenario_of
from tests.ui.analyst import Analyst

PEOPLE = erviz.simulate_records(90, seed=4, errors=4, duplicates=0.6).drop(columns="entity")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


def asked(analyst):
    return set(re.findall(r">[AB]<small><bdi>(.*?)<", analyst.tables()))


def test_the_desk_answers_skips_and_takes_both_back_without_weighing_again(monkeypatch):
    analyst = Analyst(erviz.read_scenario(PEOPLE, notify=str)).press("open-desk")
    monkeypatch.setattr(erviz.Posterior, "assuming", None)
    first = asked(analyst)
    second = asked(analyst.press("Different"))
    third = asked(analyst.press("Skip"))
    assert len(first) == 2
    assert first != second != third
    assert analyst.assumed == [("different", first)]
    assert "1 answered · 1 skipped" in analyst.said()
    assert (asked(analyst.press("Undo")), len(analyst.assumed)) == (second, 1)
    assert (asked(analyst.press("Undo")), analyst.assumed) == (first, [])


def test_the_desk_comes_to_an_end_and_no_answer_meets_a_conflict():
    analyst = Analyst(scenario_of()).press("open-desk")
    while asked(analyst):
        assert not analyst.press("Same").app.error
    assert "Nothing is left to ask" in analyst.said()
    assert analyst.press("leave-desk").counts["In doubt"] == "0"


def test_an_audit_begun_at_the_desk_ends_in_a_sheet_and_changes_no_grouping():
    analyst = Analyst(scenario_of())
    before = analyst.counts["Entities"]
    assert "own belief" in analyst.said()
    analyst.press("open-audit").press("Same").press("Same").press("Undo").press("leave-desk")
    sheet = pd.read_csv(io.BytesIO(analyst.download("audit-csv")), keep_default_na=False)
    assert sheet["answer"].tolist()[:2] == ["yes", ""]
    analyst.give("audit-answers", {"kim.csv": table_bytes(sheet.assign(answer="no"), "kim.csv")})
    assert analyst.counts["Precision"].startswith("0")
    assert (analyst.counts["Entities"], analyst.assumed) == (before, [])
    analyst.space.edit(assumptions=[erviz.Assumption("different", "c01", "c02")])
    assert "has changed since the audit" in analyst.run().said()


def test_an_entity_is_accepted_merged_split_and_left_whatever_was_assumed_before():
    posterior = erviz.resolve(scenario_of())

    def decided(how, *rows):
        after = posterior.assuming(how(posterior, posterior.scenario.assumptions, *rows))
        return after, pd.factorize(after.table()["cluster"][:5])[0].tolist()

    posterior, clusters = decided(decisions.grouping, [0, 1, 2, 3, 4])
    assert clusters == [0, 0, 0, 0, 0]
    assert decisions.members(posterior, 2)[:3] == [2, 0, 1]
    posterior, clusters = decided(decisions.grouping, [0, 3], [1, 2, 4])
    assert clusters == [0, 1, 1, 0, 1]
    posterior, clusters = decided(decisions.taking_out, 1, [1, 2, 4])
    assert clusters[1] not in (clusters[2], clusters[4])
    assert decided(decisions.grouping, [0, 1, 2, 3, 4])[1] == [0, 0, 0, 0, 0]


def test_the_map_counts_every_entity_and_draws_the_largest_of_each_box():
    rows = [1] * 5000 + [2] * 3 + [*range(100, 200)]
    entities = pd.DataFrame({"rows": rows, "doubt": 0.0, "canonical": "<b>", "alias": rows})
    figure = entity_map(entities)
    assert [x.text for x in figure.layout.annotations] == ["<b>5,000</b>", "<b>3</b>", "<b>100</b>"]
    assert len(figure.data[0].x) == MOST_DOTS + 3 + 9
    assert [199] in map(list, figure.data[0].customdata)
    assert figure.data[0].hovertext[0].startswith("<b>&lt;b&gt;")


def test_the_busiest_trader_may_have_been_behind_before_resolving():
    ends = [("Acme Ltd", "Brant"), ("ACME LTD", "Corvo"), ("acme ltd", "Dunmore")]
    table = pd.DataFrame(
        [*ends, ("Ekberg", "Fiala"), ("Ekberg", "Gorse")], columns=["source", "target"]
    )
    found = dealings(erviz.resolve(erviz.read_scenario(table, notify=str)))
    top = found.entities.head(2)
    assert top[["dealings", "spellings", "was"]].to_numpy().tolist() == [[3, 3, 2], [2, 1, 1]]
    assert found.links["times"].sum() == 5
    assert dealings(erviz.resolve(scenario_of())) is None


def test_a_suggested_rule_takes_one_click_and_shows_what_it_changed():
    rows = erviz.simulate_records(60, seed=1, errors=0, duplicates=0.6)
    rows["tax id"] = "T90" + rows["entity"].map(lambda text: str(zlib.crc32(text.encode())))
    rows = pd.concat(
        [rows, rows[:1].assign(record_id="odd", **{"tax id": rows["tax id"][0] + "7"})]
    )
    analyst = Analyst(erviz.read_scenario(rows.drop(columns="entity"), notify=str))
    assert "1 entity holds two values of “tax id”" in analyst.said()
    said = analyst.press("Never join two").said()
    assert "The rule that no entity holds two values of “tax id”" in said
    assert "1 entity split" in said
    assert "1 entity holds two" in analyst.press("resolve-undo").said()


def test_what_changed_shows_a_column_that_is_switched_off():
    analyst = Analyst(scenario_of(title="customers.csv")).press("change-columns")
    assert (
        "“born” is switched off"
        in analyst.set("kind-of-born", "Off").press("confirm-columns").said()
    )
