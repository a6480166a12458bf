import pytest

import erviz
from erviz.association.answers import review
from tests.minutes import INITIAL, JONAS, JULIA, scenario_of


@pytest.fixture(scope="module")
def paper():
    return erviz.resolve(erviz.example())


def test_the_expected_number_is_the_mean_over_every_listed_grouping(paper):
    mean = sum(len(grouping) * p for grouping, p in paper.top(paper.n_compatible))
    assert review.overview(paper, paper.entities()).expected == round(mean)


def test_a_row_with_no_name_is_counted_but_is_no_entity():
    posterior = erviz.resolve(scenario_of(), same=[(INITIAL, JONAS)], different=[(JONAS, JULIA)])
    counts = review.overview(posterior, posterior.entities())
    assert (counts.rows, counts.blank, counts.aliases, counts.entities) == (10, 1, 7, 5)


def test_doubtful_pairs_start_nearest_to_even_odds(paper):
    leans = [abs(p - 0.5) for p in review.doubtful_pairs(paper)["probability"]]
    every = (paper.pairs() - 0.5).abs().to_numpy().ravel()
    assert leans == pytest.approx(sorted(every[every <= 0.45])[::2])


def test_the_closest_call_of_an_entity_is_its_doubtful_match():
    posterior = erviz.resolve(scenario_of())
    assert INITIAL in review.closest_call(posterior, posterior.neighbourhood(JULIA))


def test_a_name_with_no_rival_and_no_partner_has_no_closest_call():
    posterior = erviz.resolve(scenario_of("name\nJonas Marsh\nInes Quillfeather\n"))
    assert review.closest_call(posterior, posterior.neighbourhood(JONAS)) is None


def test_each_flip_happens_in_a_fresh_run_at_that_value(paper):
    flips = review.flips(paper, [("2", "9"), ("6", "8"), ("1", "6")])
    assert len(flips)
    for a, b, parameter, _, value, probability in flips.to_numpy():
        there = erviz.resolve(erviz.example(), **{parameter: value}).pair(a, b)
        assert there == pytest.approx(probability)
        assert (there > 0.5) != (paper.pair(a, b) > 0.5)
