from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.inference.enumeration import bell
from erviz.data import Assumption
from erviz.dendrogram.agglomeration import likeness
from erviz.examples import town
from erviz.examples.puzzles import PUZZLES, puzzle
from erviz.examples.typed_records import (
    cells_of,
    is_typed,
    linked,
    pasted_records,
    typed_records,
    unlinked,
    with_cells,
)
from erviz.io.formats.link import pack, unpack


def edited(scenario, row, **cells):
    table = cells_of(scenario)
    table.loc[row, list(cells)] = list(cells.values())
    return with_cells(scenario, table)


def chance(scenario, a, b):
    return erviz.resolve(scenario).pair(a, b)


@pytest.mark.parametrize("name", PUZZLES)
def test_a_built_in_table_is_exact_in_doubt_and_the_same_after_a_link(name):
    scenario = puzzle(name)
    posterior = erviz.resolve(scenario)
    assert posterior.exact
    assert scenario.links() or posterior.n_compatible == bell(len(scenario.aliases))
    assert posterior.scenario.learnt == scenario.learnt
    assert posterior.pair_table()["probability"].between(0.1, 0.9).any()
    arrived = unpack(pack(scenario))
    assert is_typed(arrived)
    assert erviz.resolve(arrived).pairs().equals(posterior.pairs())


# A file's column is left out if it is the same in every row, as in the other two tables.
@pytest.mark.parametrize("name", ["move", "typo", "shippers", "products"])
def test_typed_records_and_a_file_of_them_have_the_same_probabilities_under_the_same_rates(name):
    typed = puzzle(name)
    file = erviz.read_scenario(cells_of(typed).reset_index(), notify=lambda _: None)
    one, other = erviz.resolve(typed), erviz.resolve(file.replace(learnt=typed.learnt))
    for a, b in combinations(typed.aliases, 2):
        assert other.pair(a, b) == pytest.approx(one.pair(a, b), abs=1e-4)


def test_a_partner_says_which_of_two_namesakes_a_row_is_and_is_named_as_the_reason():
    shippers = puzzle("shippers")
    posterior, alone = erviz.resolve(shippers), erviz.resolve(unlinked(shippers, "5", "6"))
    assert posterior.pair("3", "5") < 0.25 < 0.75 < posterior.pair("1", "5")
    assert "both deal with Holt Timber" in posterior.explain("1", "5").sentence
    assert alone.pair("1", "5") == pytest.approx(alone.pair("3", "5"), abs=0.01)
    assert chance(edited(shippers, "6", company="Casa Verde Coffee"), "3", "5") > 0.75


def test_a_link_between_two_rows_does_not_move_an_initial_that_has_no_partner():
    twins = puzzle("twins")
    before, after = chance(twins, "1", "5"), chance(linked(twins, "1", "6"), "1", "5")
    assert after == pytest.approx(before, abs=0.01)


def test_a_dozen_rows_have_every_grouping_weighed_and_fit_a_link():
    scenario = typed_records(erviz.simulate_records(12, seed=1))
    assert erviz.resolve(scenario).n_compatible == bell(12)
    assert unpack(pack(scenario)).learnt == scenario.learnt


def test_a_column_that_is_the_same_in_every_row_still_counts():
    scenario = pasted_records("name\tDOB\nJohn Smith\t1980-02-03\nJohn Smith\t1980-02-03")
    assert chance(scenario, "1", "2") > chance(edited(scenario, "2", DOB=""), "1", "2") + 0.05
    rates = {field.kind: field.copies for field in scenario.learnt.fields}
    assert rates["date"] == next(f.copies for f in town.town_rates().fields if f.kind == "date")


def test_a_birth_date_settles_whether_a_row_is_the_father_or_the_son():
    settled = erviz.resolve(edited(puzzle("father"), "5", birth_date="1987-09-25"))
    assert settled.pair("3", "5") > 0.9
    assert settled.pair("1", "5") < 0.1


@pytest.mark.parametrize("people", [100, 700, 10_000])
def test_an_initial_is_shared_between_twins_in_a_town_of_any_size(people):
    twins = puzzle("twins")
    posterior = erviz.resolve(twins.replace(learnt=town.with_people(twins.learnt, people)))
    assert 0.25 < posterior.pair("1", "5") < 0.75
    assert 0.25 < posterior.pair("3", "5") < 0.75


def test_a_typo_in_a_rare_name_says_more_than_one_in_a_common_name():
    posterior = erviz.resolve(puzzle("typo"))
    assert posterior.pair("1", "2") > posterior.pair("3", "4") + 0.2


def test_a_size_tells_the_products_of_one_line_apart_and_a_wording_does_not():
    products = puzzle("products")
    assert chance(products, "1", "3") < 0.1 < 0.8 < chance(products, "1", "2")
    assert chance(edited(products, "5", size="0.75 l"), "3", "5") > 0.8


def test_the_name_of_a_firm_is_as_rare_as_in_a_table_of_the_whole_town():
    firms = pasted_records("company,town\nQuillon Marine,Leeds\nQuillon Marine Supply Ltd,Leeds")
    assert chance(firms, "1", "2") > 0.3


def test_each_rate_moves_a_pair_the_way_that_it_should():
    move, twins, typo = map(puzzle, ("move", "twins", "typo"))

    def gain(scenario, learnt, *pair):
        return chance(scenario.replace(learnt=learnt), *pair) - chance(scenario, *pair)

    assert gain(move, town.with_rates(move.learnt, "street", change=0.5), "1", "3") > 0.02
    assert gain(move, town.with_people(move.learnt, 100_000), "1", "3") < -0.02
    assert gain(typo, town.with_rates(typo.learnt, "surname", slip=0.001), "3", "4") < -0.02
    assert gain(twins, town.with_relatives(twins.learnt, 0), "1", "3") > 0.02


def test_an_emptied_row_takes_its_assumptions_along_and_leaves_numbers_and_rates():
    scenario = puzzle("typo")
    assumed = Assumption("same", "1", "2"), Assumption("different", "3", "4")
    learnt = town.with_rates(scenario.learnt, "surname", change=0.5)
    scenario = scenario.replace(assumptions=assumed, learnt=learnt)
    after = edited(scenario, "2", given_name="", surname=" ", town="n/a")
    assert after.aliases == erviz.resolve(after).aliases == ("1", "3", "4", "5")
    assert (after.assumptions, after.learnt) == (assumed[1:], learnt)


def test_records_from_a_saved_file_stay_out_of_links_after_an_edit():
    with pytest.raises(erviz.InputError, match="never goes into a link"):
        pack(edited(puzzle("typo").replace(uploaded=True), "1", town="Vadvy"))


def test_the_greedy_distance_of_records_reads_their_cells_and_skips_blanks():
    rows = {"surname": ["Ash", "Quill", "Ash"], "town": ["Mallby", "Vadvy", ""]}
    scores = likeness(typed_records(pd.DataFrame(rows))).to_numpy()
    assert scores[0, 2] == 1
    assert np.all(scores[1, [0, 2]] < 0.5)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "pasted table"),
        ("name,town\n", "pasted table"),
        ("name,town\n" + "Ann Lee,Vadvy\n" * 13, "13 typed records"),
        ("record_id,entity\n1,a\n2,b", "nothing to compare"),
        ("name,town\n" + "a" * 501 + ",Vadvy", "characters in a cell"),
    ],
)
def test_a_table_that_cannot_serve_is_refused_in_a_sentence(text, fault):
    with pytest.raises(erviz.InputError, match=fault):
        pasted_records(text)
