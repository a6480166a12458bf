from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from erviz.association.answers.resolving import resolve
from erviz.data import InputError
from erviz.examples.scenarios import example
from erviz.experiments.approximation import approximation_gaps
from erviz.experiments.calibration import Forecasts, forecast, pair_claims, share_error
from erviz.experiments.hubs import study_hubs
from erviz.experiments.setting import Setting, small_scenarios

DIRICHLET = Setting(objects=4, edge_probability=0.5, rate=2, sigma=0.5)
PITMAN_YOR = replace(DIRICHLET, concentration=0.2, discount=0.7)


@cache
def worlds(setting):
    return [scenario for _, scenario in small_scenarios([setting], 1500, 0, largest=9)]


def errors_off(setting, most=None, **assumed):
    """By how many standard errors the mean probability of the truth misses the mean of Σ P²."""
    posteriors = (resolve(x, network="known", workers=1, **assumed) for x in worlds(setting)[:most])
    gaps = pd.Series([p.probability(p.scenario.truth) - p.collision for p in posteriors])
    assert gaps.sem() < 0.015  # small enough for a miss to show
    return abs(gaps.mean()) / gaps.sem()


@pytest.mark.parametrize("setting", [DIRICHLET, PITMAN_YOR], ids=["dirichlet", "pitman-yor"])
def test_the_known_term_with_true_parameters_is_calibrated(setting):
    assert errors_off(setting) < 3


@pytest.mark.parametrize(
    ("setting", "wrong"),
    [
        (DIRICHLET, {"sigma": 0.25, "most": 600}),
        (PITMAN_YOR, {"sigma": 0.25, "most": 850}),
        (PITMAN_YOR, {"discount": 0.0}),
    ],
    ids=["sigma", "sigma-under-pitman-yor", "discount"],
)
def test_a_wrong_parameter_fails_the_same_check(setting, wrong):
    assert errors_off(setting, **wrong) > 3


def test_credible_sets_and_pair_claims_of_the_known_term_come_true():
    found = forecast(DIRICHLET, scenarios=400, seed=1, largest=9)
    covered, reliable = found.coverage([0.5, 0.9]), found.reliability()
    assert (abs(covered["coverage"] - covered["level"]) < 3 * covered["error"]).all()
    assert (abs(reliable["observed"] - reliable["predicted"]) < 3.5 * reliable["error"]).all()
    [surprise] = found.surprise().itertuples()
    assert abs(surprise.truth_probability - surprise.collision) < 3 * surprise.error
    assert found.left_out == 400 - len(found.scenarios) > 0


def test_the_grouping_on_the_edge_of_a_credible_set_counts_in_part():
    rows = {"method": "known", "mass_above_truth": [0, 0.8, 1], "truth_probability": [0.8, 0.2, 0]}
    found = Forecasts(pd.DataFrame(rows), pd.DataFrame(), 0)
    assert found.coverage([0.9])["coverage"].item() == pytest.approx((1 + 0.5 + 0) / 3)


def test_pairs_of_one_scenario_do_not_pass_for_independent_evidence():
    pairs = pd.DataFrame({"seed": range(4), "same": [True, False, True, False]})
    assert share_error(pd.concat([pairs] * 9)) == pytest.approx(share_error(pairs)) == 0.25


def test_a_pair_is_labelled_with_its_truth_and_its_quietest_shared_partner():
    claims = zip(*np.triu_indices(9, 1), *pair_claims(resolve(example())), strict=True)
    by_pair = {(a + 1, b + 1): rest for a, b, *rest in claims}
    assert by_pair[2, 9] == [pytest.approx(0.733, abs=0.001), False, 3]  # 3 deals with 2, 4, 9
    assert by_pair[6, 7] == [pytest.approx(0.927, abs=0.001), True, 0]


def test_a_setting_with_no_small_scenario_is_refused():
    with pytest.raises(InputError, match="fewer objects"):
        forecast(Setting(objects=30, edge_probability=0.5), scenarios=2)


def test_the_papers_approximation_is_close_when_edges_are_busy():
    table = approximation_gaps(replace(DIRICHLET, objects=3), (1, 10), scenarios=10)
    gaps = table[~table["diverges"]].groupby("rate")["pair_gap"].mean()
    assert gaps[10] < 0.01 < gaps[1]


def test_hubs_fool_the_papers_term_more_than_the_degree_corrected_one():
    partners = study_hubs(scenarios=12).partners.query("graph == 'barabasi-albert'")
    busy = partners[partners["degree"] == "6+"].set_index("method")
    excess = busy["predicted"] - busy["observed"]
    assert excess["paper"] > abs(excess["degree-corrected"])
