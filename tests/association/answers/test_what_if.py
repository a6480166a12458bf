"""Assumptions: their order, their conflicts, and what they move in a large file."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import erviz
from erviz.association.model.constraints import Conflict
from erviz.examples.mentions import authors
from tests.association.scenarios import LABORATORY, resolve_groups, table_of

Assumption = erviz.Assumption


@pytest.fixture(scope="module")
def paper():
    return erviz.resolve(erviz.example())


@pytest.fixture(scope="module")
def large():
    return erviz.resolve(authors(), namesakes=False, effort=0.5)


@pytest.fixture(scope="module")
def doubts(large):
    return [(row.a, row.b) for row in large.questions(4).itertuples()]


def test_a_transaction_that_an_assumption_contradicts_is_named(paper):
    with pytest.raises(erviz.InputError, match="transaction between '1' and '6'"):
        paper.given(same=[("1", "6")])


def test_a_conflict_lists_the_assumptions_in_it_and_no_others(paper):
    chain = [Assumption("same", "6", "7"), Assumption("same", "7", "8")]
    parting, innocent = Assumption("different", "6", "8"), Assumption("same", "2", "9")
    with pytest.raises(Conflict) as raised:
        paper.assuming([innocent, *chain, parting])
    assert set(raised.value.assumptions) == {*chain, parting}


def test_a_group_that_an_assumption_contradicts_is_named():
    with pytest.raises(erviz.InputError, match="group 'g0'"):
        resolve_groups(LABORATORY, same=[("John Smith", "Anna Keller")])


def test_an_unknown_alias_is_refused(paper):
    with pytest.raises(erviz.InputError, match="Unknown alias 'x'"):
        paper.given(different=[("1", "x")])


def test_an_assumption_that_is_switched_off_changes_nothing(paper):
    idle = paper.assuming([Assumption("same", "6", "8", active=False)])
    pd.testing.assert_frame_equal(idle.pairs(), paper.pairs())


def test_an_assumed_transaction_acts_like_one_in_the_data(paper):
    scenario = paper.scenario
    added = scenario.replace(transactions=(*scenario.transactions, ("7", "8", 1)))
    found = paper.assuming([Assumption("linked", "7", "8")])
    assert_allclose(found.pairs(), erviz.resolve(added).pairs(), atol=1e-12)


def test_an_assumed_absence_acts_like_a_transaction_removed(paper):
    gone, *kept = paper.scenario.transactions
    found = paper.assuming([Assumption("unlinked", gone.source, gone.target)])
    expected = erviz.resolve(paper.scenario.replace(transactions=kept))
    assert_allclose(found.pairs(), expected.pairs(), atol=1e-12)


def test_unlike_spellings_can_be_assumed_the_same():
    found = resolve_groups(LABORATORY, same=[("Anna Kellner", "O. Haddad")])
    assert found.pair("Anna Kellner", "O. Haddad") == 1
    assert (
        found.table().set_index("name").loc[["Anna Kellner", "O. Haddad"], "cluster"].nunique() == 1
    )


def test_rows_of_one_spelling_part_only_under_namesakes():
    groups = ["Ann Oake; Bo Tarn", "Ann Oake; Bo Tarn"]
    with pytest.raises(erviz.InputError, match="namesakes"):
        resolve_groups(groups, namesakes=False, different=[("r0", "r2")])
    found = resolve_groups(groups, namesakes=True, different=[("r0", "r2")]).table()
    assert found["cluster"][0] != found["cluster"][2]
    assert found["cluster"][1] == found["cluster"][3]


def test_the_order_of_edits_changes_no_number(large, doubts):
    facts = [
        Assumption(kind, *pair)
        for kind, pair in zip(["same", "different"] * 2, doubts, strict=True)
    ]
    one_by_one = large
    for k in range(len(facts)):
        one_by_one = one_by_one.assuming(facts[: k + 1])
    fresh = erviz.resolve(large.scenario.replace(assumptions=facts[::-1]))
    pd.testing.assert_frame_equal(one_by_one.pair_table(), fresh.pair_table())
    pd.testing.assert_frame_equal(one_by_one.table(), fresh.table())


def test_an_assumption_in_a_large_file_agrees_with_a_whole_new_run(large, doubts, monkeypatch):
    local = large.given(same=doubts[:1])
    monkeypatch.setattr("erviz.association.inference.solver.LARGE", 10**6)
    whole = large.given(same=doubts[:1])
    near = large.neighbourhood(*doubts[0]).aliases
    assert len(near) > 2
    assert_allclose(local.pairs(near), whole.pairs(near), atol=0.05)


def test_an_assumption_leaves_far_pairs_exactly_as_they_were(large, doubts):
    before, after = large.pairs(), large.given(different=doubts[:1]).pairs()
    assert after.loc[doubts[0]] == 0
    assert 0 < (before != after).any().mean() < 0.2


def test_changes_list_what_moved_and_what_merged(paper):
    changes = paper.given(same=[("1", "3")]).changes(paper)
    first = changes.pairs.iloc[0]
    assert (first.a, first.b, first.after) == ("1", "3", 1)
    assert first.before == pytest.approx(paper.pair("1", "3"))
    assert (("1",), ("3",)) in changes.merged
    assert paper.changes(paper).pairs.empty


def test_changes_compare_two_exports_over_the_spellings_that_both_have():
    before = erviz.resolve(erviz.read_scenario(table_of(["J. Smith", "John Smith"])))
    after = resolve_groups(["J. Smith; John Smith", "Ann Oake"])
    assert after.changes(before).split == ((("J. Smith",), ("John Smith",)),)
