"""Explanations, questions and sensitivity, against what the posterior itself says."""

from itertools import combinations
from math import log

import pytest
from scipy.stats import entropy

import erviz
from erviz.examples.mentions import authors
from tests.association.scenarios import LABORATORY, resolve_groups


@pytest.fixture(scope="module")
def paper():
    return erviz.resolve(erviz.example())


def log_odds(p):
    return log(p / (1 - p))


@pytest.mark.parametrize("pair", [("6", "8"), ("2", "9"), ("1", "3")])
def test_the_parts_add_up_to_the_pairs_log_odds(paper, pair):
    why = paper.explain(*pair)
    assert list(why.parts) == ["alias prior", "positions", "network"]
    assert sum(why.parts.values()) == pytest.approx(log_odds(paper.pair(*pair)), abs=1e-9)
    assert not why.conditional


def test_a_shared_partner_is_named_and_speaks_for_the_pair():
    posterior = resolve_groups(LABORATORY)
    why = posterior.explain("J. Smith", "Jane Smith")
    assert why.probability == pytest.approx(posterior.pair("J. Smith", "Jane Smith"))
    assert why.parts["network"] > 0
    assert "Omar Haddad" in set(why.partners["partner_a"])


def test_the_partner_that_ties_two_rows_of_one_name_is_named():
    posterior = resolve_groups(["John Smith; Ida Quillon", "John Smith; Ida Quillon; Bo Tarn"])
    assert posterior.explain("r0", "r2").sentence.endswith("appear with Ida Quillon.")


def test_an_impossible_pair_names_what_forbids_it(paper):
    assert paper.explain("1", "6").forbidden_by == "the transaction between '1' and '6'"
    parted = paper.given(different=[("6", "8")])
    assert "assumption that '6' and '8' are different" in parted.explain("6", "8").forbidden_by
    family = resolve_groups(["Hal Moss Jr", "Hal Moss Sr"])
    assert "Jr and Sr" in family.explain("Hal Moss Jr", "Hal Moss Sr").forbidden_by


def test_in_a_large_file_the_odds_are_labelled_as_conditional():
    posterior = erviz.resolve(authors())
    question = posterior.questions(1).iloc[0]
    why = posterior.explain(question.a, question.b)
    assert why.conditional
    assert why.sentence.startswith("Given the other clusters")
    assert why.probability == pytest.approx(question.probability, abs=0.2)


def test_a_contrast_is_the_log_ratio_of_two_groupings(paper):
    (first, p), *_, (second, q) = paper.top(6)
    why = paper.contrast(first, second)
    assert sum(why.parts.values()) == pytest.approx(log(p / q), abs=1e-9)


def test_the_first_question_is_the_one_that_tells_most_about_all_pairs(paper):
    def bits(posterior):
        chances = [posterior.pair(*pair) for pair in combinations(posterior.aliases, 2)]
        return sum(entropy([p, max(1 - p, 0)], base=2) for p in chances)

    def information(a, b):
        p, yes, no = paper.pair(a, b), paper.given(same=[(a, b)]), paper.given(different=[(a, b)])
        return bits(paper) - p * bits(yes) - (1 - p) * bits(no)

    table = paper.pair_table().query("0.05 < probability < 0.95")
    first = paper.questions(1).iloc[0]
    assert first.information == pytest.approx(max(map(information, table.a, table.b)), rel=0.05)


def test_a_question_says_what_each_answer_would_do(paper):
    question = next(row for row in paper.questions().itertuples() if row.if_same)
    a, b, _, after = question.if_same[0]
    answered = paper.given(same=[(question.a, question.b)])
    assert answered.pair(a, b) == pytest.approx(after, abs=0.01)


def test_a_question_that_earlier_answers_settle_is_not_asked(paper):
    asked = paper.given(same=[("6", "7"), ("7", "8")]).questions(50)
    assert not any({a, b} <= {"6", "7", "8"} for a, b in zip(asked.a, asked.b, strict=True))


def test_sensitivity_is_the_probability_under_each_parameter(paper):
    table = paper.sensitivity("6", "8")
    assert set(table["parameter"]) == {"sigma", "concentration", "mean_degree"}
    now = paper.pair("6", "8")
    for row in table[::3].itertuples():
        p = erviz.resolve(paper.scenario, **{row.parameter: row.value}).pair("6", "8")
        assert row.probability == pytest.approx(p, abs=1e-9)
        assert row.flips == ((p > 0.5) != (now > 0.5))


def test_a_neighbourhood_holds_the_rivals_and_their_partners():
    posterior = resolve_groups(LABORATORY)
    near = posterior.neighbourhood("J. Smith")
    assert {"J. Smith", "John Smith", "Jane Smith"} <= set(near.aliases)
    assert "Omar Haddad" in near.partners
    assert set(near.aliases) <= set(erviz.resolve(near.scenario).aliases)
