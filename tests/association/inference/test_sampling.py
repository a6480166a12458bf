"""When erviz samples, and what it says about the estimates."""

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.evidence.population import USUAL_POPULATION, estimate_population


@pytest.fixture(scope="module")
def hundreds():
    return erviz.simulate(objects=90, edge_probability=0.03, rate=2, sigma=0.05, seed=1)


def test_hundreds_of_aliases_are_sampled_and_repeat_with_the_seed(hundreds):
    first, again, other = (erviz.resolve(hundreds, effort=0.01, seed=s) for s in (1, 1, 2))
    assert len(hundreds.aliases) > 100
    assert (first.method, first.n_compatible, first.entropy_bits) == ("sampled", None, None)
    pd.testing.assert_frame_equal(first.pair_table(), again.pair_table())
    assert not first.pair_table().equals(other.pair_table())
    assert erviz.score(first.grouping(), hundreds.truth).pairwise_f1 > 0.6


def test_a_longer_run_has_smaller_errors(hundreds):
    short, long = (erviz.resolve(hundreds, effort=effort) for effort in (0.005, 0.1))
    assert long.standard_error < short.standard_error
    assert long.pair_table()["error"].mean() < short.pair_table()["error"].mean() / 2
    assert long.disagreement < short.disagreement / 2
    assert any("run longer" in warning for warning in short.warnings)
    assert not any("run longer" in warning for warning in long.warnings)


def test_too_many_aliases_to_enumerate_are_refused_with_the_cure(hundreds):
    with pytest.raises(erviz.InputError, match=r"limit of 14.*'sampled'"):
        erviz.resolve(hundreds, method="exact")


def test_raising_from_the_progress_callback_cancels_the_run(hundreds):
    def cancel(share, stage):
        if share > 0:
            raise KeyboardInterrupt(stage)

    with pytest.raises(KeyboardInterrupt, match="Sampling"):
        erviz.resolve(hundreds, progress=cancel)


def test_sampled_groupings_have_their_exact_probabilities():
    exact, sampled = (erviz.resolve(erviz.example(), method=m) for m in ("exact", "sampled"))
    for partition, p in exact.top(5):
        assert sampled.probability(partition) == pytest.approx(p, abs=0.01)
    assert sampled.best() == exact.best()
    assert (sampled.entity_counts() - exact.entity_counts()).abs().max() < 0.01


def drawn_components(population, n_spellings=400):
    """Rows seated by a Chinese restaurant process, in which each table is a component."""
    rng = np.random.default_rng(0)
    shares, n_rows = 10 ** rng.uniform(-8, -4, n_spellings), np.full(n_spellings, 20)
    theta = 1.5 + population * shares[:, None]
    opened = rng.random((n_spellings, 20)) < theta / (theta + np.arange(20))
    return np.log(shares), opened.sum(axis=1), n_rows


def test_the_population_behind_simulated_components_is_recovered():
    estimate = estimate_population(*drawn_components(3e5))
    assert estimate.size == pytest.approx(3e5, rel=0.25)
    assert estimate.is_evident


def test_components_that_ignore_the_name_are_no_sign_of_namesakes():
    estimate = estimate_population(*drawn_components(0))
    assert estimate.size < 1e4
    assert not estimate.is_evident


def test_a_file_with_few_recurring_names_gets_the_usual_population():
    assert estimate_population(*drawn_components(0, n_spellings=5)).size == USUAL_POPULATION


def test_a_name_with_more_candidates_than_are_always_weighed_keeps_its_probabilities():
    given = ["J.", "John", "Jane", "James", "Julia", "Jacob", "Joseph", "Jennifer", "Jorge", "Judy"]
    scenario = erviz.read_scenario(pd.DataFrame({"name": [f"{x} Quillon" for x in given]}))
    exact = erviz.resolve(scenario, method="exact")
    sampled = erviz.resolve(scenario, method="sampled")
    assert exact.pairs()["J. Quillon"].min() > 0.05
    assert (exact.pairs() - sampled.pairs()).abs().max(axis=None) < 0.01
