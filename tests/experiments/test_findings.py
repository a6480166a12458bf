import pandas as pd
import pytest
from scipy.stats import binomtest

from erviz.experiments import findings
from erviz.experiments.calibration import Forecasts, forecast
from erviz.experiments.hubs import HubStudy, study_hubs
from erviz.experiments.setting import LABELS, Setting
from erviz.experiments.summaries import scenario_of


def gaps(*means, spread=0.001):
    rows = [(2**k, mean + step * spread) for k, mean in enumerate(means) for step in (-1, 0, 1)]
    return pd.DataFrame(rows, columns=["rate", "pair_gap"])


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (gaps(0.2, 0.1), "20.0 points at λ = 1 to 10.0 points at λ = 2. So it closes"),
        (gaps(0.1, 0.2), "So it widens"),
        (gaps(0.2, 0.3, 0.1), "by way of 30.0 points at λ = 2"),
        (gaps(0.2, 0.1, spread=0.1), "cannot be told apart"),
        (gaps(0, 0, spread=0), "cannot be told apart"),
        (gaps(0.2), "too few rates"),
    ],
)
def test_the_sentence_on_the_gap_follows_the_line(table, said):
    assert said in findings.gap_trend(table)


@pytest.mark.parametrize(
    ("recalls", "said"),
    [([0.3, 0.31], "0.20 lower"), ([0.7, 0.7], "0.20 higher"), ([0.1, 0.8], "not clearly")],
)
def test_the_sentence_on_hubs_follows_the_table(recalls, said):
    methods, hubs = ["paper", "degree-corrected"], {"graph": "barabasi-albert"}
    scenarios = {"seed": [0, 0, 1, 1], "method": methods * 2}
    scenarios["recall"] = [0.5, recalls[0], 0.5, recalls[1]]
    partners = {"method": methods, "degree": "6+", "fooled": [2, 5]}
    study = HubStudy(pd.DataFrame(hubs | scenarios), pd.DataFrame(hubs | partners))
    assert "is 2, against 5" in findings.hub_verdict(study)
    assert said in findings.hub_verdict(study)


def test_nine_scenarios_that_all_hold_the_truth_leave_room_for_a_calibrated_set():
    rows = pd.DataFrame({"method": "known", "mass_above_truth": [0] * 9, "truth_probability": 0.5})
    [found] = Forecasts(rows, pd.DataFrame(), 0).coverage([0.9]).itertuples()
    assert (found.least, found.most) == pytest.approx(
        binomtest(9, 9).proportion_ci(method="wilson")
    )
    assert found.least < 0.9


@pytest.mark.parametrize(
    ("true", "of_sets", "of_pairs"),
    [(90, "honest", "honest"), (60, "overconfident", "too much"), (100, "cautious", "too little")],
)
def test_a_verdict_on_claims_of_90_percent_follows_how_many_come_true(true, of_sets, of_pairs):
    held = pd.Series(range(100)) < true
    cases = pd.DataFrame({"method": "known", "seed": range(100)})
    scenarios = cases.assign(mass_above_truth=~held * 0.95, truth_probability=0.05)
    found = Forecasts(scenarios, cases.assign(probability=0.9, same=held), 0)
    assert of_sets in findings.set_verdicts(found)
    assert of_pairs in findings.pair_verdicts(found, (0, 0.5, 1))


def test_a_saved_row_has_all_that_draws_and_resolves_its_scenario_again():
    setting = Setting(objects=3, rate=1.5, dimensions=3)
    row = forecast(setting, scenarios=2, sigma=0.25).scenarios.iloc[-1]
    assert (row["sigma"], row["assumed_sigma"]) == (0.5, 0.25)
    assert scenario_of(row).positions.tolist() == setting.draw(1).positions.tolist()
    assert {*LABELS} < {*study_hubs(setting, scenarios=1).scenarios}
