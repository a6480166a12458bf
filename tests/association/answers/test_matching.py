import io

import numpy as np
import pandas as pd
import pytest

import erviz
from benchmarks.matching import share_right
from erviz.association.answers.matching import as_table
from erviz.association.evidence.cells import log_weight
from erviz.data.rule import DIFFERENT_IF, SAME_IF, Rule
from tests import minutes
from tests.households import DONORS, MEMBERS, scenario_of

PEOPLE = erviz.simulate_records(500, seed=4, duplicates=0.5)
SAVED, NEW = PEOPLE[50:], PEOPLE[:50]
ADDED = ["cluster", "canonical", "probability", "runner_up", "runner_up_probability"]
ODILE = {"name": "Odile Varnholdt", "born": "14 March 1971", "phone": 5552013344}


@pytest.fixture(scope="module")
def people():
    kinds = {"street": "text", "postcode": "number", "email": "list"}  # whose rarity needs a table
    return erviz.resolve(erviz.read_scenario(SAVED, column=kinds, notify=str))


@pytest.fixture(scope="module")
def members():
    return erviz.resolve(scenario_of(MEMBERS))


def cluster(posterior, record):
    return posterior.table().set_index("record_id")["cluster"][record]


def test_new_rows_come_back_in_order_with_their_entities_or_none(people):
    before, found = people.table(), people.match(NEW[::-1])
    assert list(found) == [*NEW, *ADDED]
    assert found[list(NEW)].equals(NEW[::-1])
    assert share_right(before, NEW[::-1], found) >= 0.94
    named = before.drop_duplicates("cluster").set_index("cluster")["canonical"]
    assert found["canonical"].tolist() == found["cluster"].map(named).fillna("").tolist()
    assert (found["probability"] >= found["runner_up_probability"]).all()
    assert (found["probability"] + found["runner_up_probability"] < 1 + 1e-9).all()
    assert people.table().equals(before)


def test_a_list_that_holds_nobody_twice_still_knows_its_people():
    once = PEOPLE.drop_duplicates("entity")
    clean, again = erviz.resolve(erviz.read_scenario(once, notify=str)), PEOPLE.drop(once.index)
    assert share_right(clean.table(), again, clean.match(again)) >= 0.9


def test_each_row_is_judged_by_itself(people):
    together = people.match(pd.concat([NEW, NEW]))[ADDED][:12]
    alone = pd.concat([people.match(row) for row in NEW[:12].to_dict("records")])[ADDED]
    pd.testing.assert_frame_equal(alone.set_axis(together.index), together, rtol=1e-5, atol=0)


def test_the_odds_are_those_of_the_cluster_weight_had_the_row_been_in_the_table(people):
    """A saved row that comes again is a faithful copy, so it is weighed as the second of a pair."""
    matcher, weights = people._matcher, people._fitted.weights
    records, saved = matcher._saved.records, matcher._saved
    alone = np.bincount(saved.labels)[saved.labels] == 1
    a, b = weights.pairs[alone[weights.pairs].all(axis=1) & (weights.odds > -9)].T
    assert len(a) > 2
    for first, second in zip(a, b, strict=True):
        row = as_table(records.mentions.table.iloc[[records.order[second]]])
        found = saved.candidates(matcher._reader.values(matcher._reader.cells(row)))
        parts = (
            log_weight(weights.cells, np.array(x)) for x in ([first, second], [first], [second])
        )
        expected = next(parts) - sum(parts)
        assert found.log_odds[found.row == first] == pytest.approx([expected], abs=1.5)


def test_headers_are_paired_as_in_link_and_rivals_share_the_chance(members):
    found = members.match(io.StringIO(DONORS))
    ids = [cluster(members, record) for record in ("c01", "c04")]
    assert found["cluster"][:2].tolist() == ids
    assert pd.isna(found["cluster"][3]) and found["probability"][3] > 0.9
    either = members.match({"name": "M. Ostrander", "street": "44 Birch Close"}).iloc[0]
    assert either["runner_up"] in {cluster(members, x) for x in ("c07", "c09")}
    assert 0.01 < either["runner_up_probability"] < 0.5
    renamed = members.match({"x": ODILE["born"], "name": ODILE["name"]}, pair={"born": "x"})
    assert renamed["cluster"][0] == ids[0]


def test_rules_and_assumptions_hold_for_new_rows(members):
    def matched(row, *rules):
        return erviz.resolve(members.scenario.replace(rules=rules)).match(row)["cluster"][0]

    assert matched(ODILE) == cluster(members, "c01")
    assert pd.isna(matched(ODILE | {"phone": "555-999-1234"}, Rule(DIFFERENT_IF, "phone")))
    stranger = {"name": "Zed Orr", "born": "1950-01-02", "phone": "555 201 3344"}
    assert pd.isna(matched(stranger))
    assert matched(stranger, Rule(SAME_IF, "phone")) == cluster(members, "c01")
    joined = members.given(same=[("c01", "c10")])
    assert joined.match(ODILE)["cluster"][0] == cluster(joined, "c10")


def test_names_alone_and_two_linked_tables_can_be_matched_against():
    names = erviz.resolve(minutes.scenario_of())
    found = names.match(
        pd.DataFrame({"name": ["BRAM VELDKAMP", "Ines Quillfether", "Zed Orr", ""]})
    )
    assert found["cluster"].fillna(0).tolist() == [cluster(names, "02"), cluster(names, "04"), 0, 0]
    ruled = erviz.resolve(minutes.scenario_of(), different_if="room")
    assert ruled.match({"name": "Jonas Marsh", "room": "007"})["cluster"][0] == cluster(ruled, "01")
    linked = erviz.link(io.StringIO(MEMBERS), io.StringIO(DONORS), one_to_one=True)
    assert linked.match(ODILE)["cluster"][0] == cluster(linked, "c01")


@pytest.mark.parametrize(
    ("rows", "said"),
    [({"sku": "7"}, "No column of"), ({}, "one row"), ({"name": ["Ann", "Bo"]}, "one row")],
)
def test_rows_that_cannot_be_matched_are_refused(members, rows, said):
    with pytest.raises(erviz.InputError, match=said):
        members.match(rows)


def test_positions_cannot_be_matched_against():
    with pytest.raises(erviz.InputError, match="positions"):
        erviz.resolve(erviz.example()).match(ODILE)
