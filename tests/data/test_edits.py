import pytest

from erviz.data import Assumption, InputError, edits
from erviz.examples.scenarios import example


def test_renaming_follows_the_alias_into_transactions_truth_and_assumptions():
    scenario = example().replace(assumptions=[Assumption("same", "6", "7", note="why")])
    renamed = edits.rename_alias(scenario, "6", "Ann")
    assert ("1", "Ann", 1) in renamed.transactions
    assert renamed.truth.together("Ann", "7")
    assert renamed.assumptions == (Assumption("same", "Ann", "7", note="why"),)
    assert renamed.world == scenario.world


def test_removing_an_alias_takes_only_its_own_transactions_and_assumptions():
    assumptions = Assumption("same", "4", "5"), Assumption("different", "2", "9")
    smaller = edits.remove_alias(example().replace(assumptions=assumptions), "4")
    assert [link[:2] for link in smaller.transactions] == [
        ("1", "6"),
        ("2", "3"),
        ("3", "9"),
        ("5", "6"),
    ]
    assert smaller.assumptions == assumptions[1:]
    assert str(smaller.truth) == "{1} {2} {3} {5} {6, 7, 8} {9}"
    assert smaller.positions[3].tolist() == example().positions[4].tolist()


def test_the_truth_goes_once_it_no_longer_describes_the_data():
    assert edits.add_transaction(example(), "1", "2").truth == example().truth
    assert edits.add_transaction(example(), "6", "7").truth is None
    assert edits.add_alias(example(), "new", (0, 0)).truth is None


def test_a_count_is_set_whichever_end_comes_first_and_zero_removes_the_link():
    assert ("3", "4", 9) in edits.set_count(example(), "4", "3", 9).transactions
    assert ("3", "4", 5) in edits.add_transaction(example(), "4", "3").transactions
    assert len(edits.set_count(example(), "4", "3", 0).transactions) == 6


def test_a_title_says_once_that_the_scenario_was_edited():
    twice = edits.move_alias(edits.move_alias(example(), "1", (0, 0)), "1", (1, 1))
    assert twice.title == example().title + " (edited)"


@pytest.mark.parametrize(
    ("edit", "values", "message"),
    [
        (edits.rename_alias, ("1", "2"), "already called '2'"),
        (edits.rename_alias, ("1", " "), "Give each one a name"),
        (edits.move_alias, ("0", (0, 0)), "no alias '0'"),
        (edits.move_alias, ("1", (0, "far")), "as numbers"),
        (edits.set_count, ("1", "1", 1), "deals with itself"),
        (edits.set_count, ("1", "6", "many"), "whole number"),
    ],
)
def test_a_bad_edit_is_refused_with_a_sentence(edit, values, message):
    with pytest.raises(InputError, match=message):
        edit(example(), *values)
