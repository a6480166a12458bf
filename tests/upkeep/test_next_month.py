"""Ids and decisions follow the people, whatever a newer export does to their rows."""

import io

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.data.pick import Pick
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.upkeep.answers import read_answers
from tests.households import CUSTOMERS, FEBRUARY, JANUARY, scenario_of
from tests.upkeep.exports import CHANGES, two_months


def read(table, **options):
    return erviz.read_scenario(table.reset_index(drop=True), notify=str, **options)


def reopened(posterior):
    return erviz.read_scenario(io.BytesIO(scenario_bytes(posterior.session())))


@pytest.mark.parametrize("seed", range(4))
def test_ids_and_decisions_follow_the_people_through_any_changes(seed):
    random = np.random.default_rng(seed)
    # Each change comes twice in the four seeds, beside other ones each time.
    changes = [x for k, x in enumerate(CHANGES) if seed in (k % 4, (k + 1 + k // 4) % 4)]
    before, now = two_months(400, seed, changes)
    old, new = read(before), read(now)
    gone = np.flatnonzero(~before.index.isin(now.index))
    places = np.append(
        random.choice(np.delete(np.arange(len(before)), gone), 57, replace=False), gone[:3]
    )
    records = old.mentions.record_ids[places]
    pairs = zip(places.reshape(2, -1).T, records.reshape(2, -1).T, strict=True)
    assumed = [
        erviz.Assumption("different", *ends)
        for rows, ends in pairs
        if before["entity"].iloc[rows].is_unique
    ]
    first = erviz.resolve(
        old.replace(assumptions=assumed, picks=[Pick(x, "phone") for x in records])
    )
    sheet = first.review_sheet(20).assign(answer="yes")

    row_of = dict(zip(old.mentions.record_ids, before.index, strict=True))
    present = dict(zip(now.index, new.mentions.record_ids, strict=True))

    def check(was, is_now):
        """A row that is still there is found, and one that has gone is taken for nobody."""
        for record, name in zip(was, is_now, strict=True):
            assert name == present.get(row_of[record]) or (
                row_of[record] not in present and "formerly" in name
            )

    for previous in (first.table(), reopened(first)):
        second = erviz.resolve(new, previous=previous, notify=str)
        had = first.table()["cluster"].set_axis(before.index)
        had, has = had.align(second.table()["cluster"].set_axis(now.index), join="inner")
        assert (had == has).mean() >= 0.995
    carried = second.scenario
    check(records, [pick.record for pick in carried.picks])
    for x, y in zip(assumed, carried.assumptions, strict=True):
        check((x.a, x.b), (y.a, y.b))
        assert y.active == ("formerly" not in y.a + y.b)
    answers = read_answers([sheet], new, str).places
    check(sheet[["a", "b"]].to_numpy().ravel(), [name for x in answers for name in (x.a, x.b)])


def test_a_row_with_several_edits_and_no_id_is_found_by_the_model():
    before, _ = two_months(400, 1, ())
    row = before[before.ne("").all(axis=1)].drop_duplicates("entity", keep=False).index[0]
    now = before.copy()
    now.loc[row, ["surname", "Balance"]] = before["surname"][row] + "e", "1.5"
    old, new, place = read(before), read(now), before.index.get_loc(row)
    first = erviz.resolve(old.replace(picks=[Pick(old.mentions.record_ids[place], "phone")]))
    [pick] = erviz.resolve(new, previous=first.session()).scenario.picks
    assert pick.record == new.mentions.record_ids[place]


def test_an_assumption_stays_on_an_edited_row_when_its_namesake_arrives():
    table = pd.read_csv(io.StringIO(CUSTOMERS), dtype="str").drop(columns="record_id")
    first = erviz.resolve(read(table), same=[("Imre Calloway", "Sunniva Pell")])
    table.loc[9, "phone"] = "555-342-0001"
    table.loc[12] = "Imre Calloway", "1999-01-01", "1 Low Road", "555-000-1212", "2025-01-01"
    clusters = erviz.resolve(read(table), previous=first.session()).table()["cluster"]
    assert clusters[9] == clusters[10] != clusters[12]


def test_choosing_the_record_id_later_keeps_every_assumption():
    table = pd.read_csv(io.StringIO(CUSTOMERS), dtype="str")
    unnamed = read(table.rename(columns={"record_id": "key"}), ignore="key")
    first = erviz.resolve(unnamed, different=[unnamed.mentions.record_ids[:2]])
    [kept] = erviz.resolve(read(table), previous=first.session()).scenario.assumptions
    assert kept == erviz.Assumption("different", "c01", "c02")


def test_answers_renumber_no_entity_that_they_do_not_touch():
    scenario = scenario_of()
    plain = erviz.resolve(scenario)
    one = plain.given(different=[("c04", "c05")])
    two = one.given(same=[("c10", "c11")], different=[("c01", "c03")])
    sheet = pd.DataFrame({"a": ["c10"], "b": ["c11"], "answer": ["yes"]})
    taught = erviz.resolve(scenario, answers=sheet)
    for before, after, untouched in (
        (plain, one, ["c01", "c10", "c11", "c12"]),
        (one, two, ["c04", "c05", "c06", "c12"]),
        (plain, taught, ["c01", "c04", "c12"]),
    ):
        had, has = (x.table().set_index("record_id")["cluster"][untouched] for x in (before, after))
        assert had.equals(has)


def test_the_changes_name_who_is_gone_and_survive_a_save():
    january = erviz.resolve(scenario_of(JANUARY))
    february = erviz.resolve(scenario_of(FEBRUARY), previous=january.table())
    changes = february.id_changes()
    assert changes.set_index("change")["canonical"].to_dict() == {
        "new": "Willa Abbey",
        "gone": "Imre Calloway",
        "grew": "Sunniva Pell",
    }
    assert erviz.resolve(reopened(february)).id_changes().equals(changes)


def test_a_close_call_stays_as_it_was_last_time_and_a_clear_one_does_not():
    first = erviz.resolve(scenario_of())
    table = first.table().set_index("record_id")
    rival = max(
        ("c07", "c09"),
        key=lambda x: first.pair("c08", x) * (table["cluster"][x] != table["cluster"]["c08"]),
    )
    assert 0.05 < first.pair("c08", rival) < 0.95
    table.loc[["c08", "c02", "c11"], "cluster"] = (
        table["cluster"][rival],
        99,
        table["cluster"]["c10"],
    )
    second = erviz.resolve(scenario_of(), previous=table.reset_index())
    ids = second.table().set_index("record_id")["cluster"]
    assert ids["c08"] == ids[rival]
    assert ids["c01"] == ids["c02"] and ids["c10"] != ids["c11"]
    parted = second.given(different=[("c08", rival)]).table().set_index("record_id")["cluster"]
    assert parted["c08"] != parted[rival]


def test_a_corrected_sheet_replaces_its_earlier_answers():
    sheet = pd.DataFrame({"a": ["c07", "c04"], "b": ["c08", "c06"], "answer": ["yes", "no"]})
    first, said = erviz.resolve(scenario_of(), answers=sheet), []
    second = erviz.resolve(first.session(), answers=sheet.assign(answer="no"), notify=said.append)
    assert [x.kind for x in second.scenario.assumptions] == ["different", "different"]
    assert said == ["Earlier answers that the sheet replaces: 1."]
