import networkx as nx
import numpy as np
import pandas as pd
import pytest

from erviz.association.answers.resolving import resolve
from erviz.data import InputError, Partition
from erviz.evaluation.metrics import score
from erviz.experiments.baselines import baseline_grouping, tuned_height
from erviz.experiments.journal import Journal
from erviz.experiments.methods import COMPARED, ENUMERATED, NETWORK_TERMS
from erviz.experiments.setting import TUNING_SEEDS, Setting
from erviz.experiments.summaries import rank_methods, scenario_of, summarise, typical_row
from erviz.experiments.sweep import Sweep, run_sweep

SMALL = Setting(objects=3, edge_probability=0.6)
SWEEP = Sweep({"sigma": [0.05, 1], "rate": [1, 2]}, SMALL, scenarios=12)


@pytest.fixture(scope="module")
def table():
    return run_sweep(SWEEP)


def test_the_table_has_one_row_for_each_scenario_of_each_cell(table):
    assert table.groupby(["sigma", "rate"])["seed"].nunique().tolist() == [12] * 4
    assert len(table) == 48
    assert table.notna().all(axis=None)


def test_a_row_leads_back_to_its_scenario(table):
    row = typical_row(table[table["sigma"] == 1], "entropy_bits")
    posterior = resolve(scenario_of(row))
    assert posterior.network == "known"
    assert posterior.entropy_bits == pytest.approx(row["entropy_bits"])
    assert posterior.probability(posterior.scenario.truth) == pytest.approx(
        row["truth_probability"]
    )


def test_noise_makes_entities_harder_to_resolve(table):
    quiet, noisy = summarise(table, ["sigma"], "entropy_bits").itertuples()
    assert noisy.mean - quiet.mean > 2 * (noisy.error + quiet.error)


def test_large_scenarios_are_sampled_and_never_dropped():
    rows = run_sweep(Sweep({"objects": [9]}, scenarios=4))
    assert len(rows) == 4
    assert rows["sampled"].any()
    assert rows["sampled"].equals(rows["aliases"] > ENUMERATED["known"])
    assert rows.notna().all(axis=None)


def test_another_seed_gives_other_scenarios(table):
    other = Sweep(SWEEP.axes, SMALL, scenarios=12, seed=1)
    assert not {seed for batch in other.batches() for seed in batch.seeds} & set(table["seed"])


def test_an_interrupted_sweep_goes_on_without_repeating_a_batch(table, tmp_path):
    def interrupt(done, stage):
        if done >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_sweep(SWEEP, saved=Journal(tmp_path / "progress"), progress=interrupt)
    shares = []
    resumed = run_sweep(
        SWEEP, saved=Journal(tmp_path / "progress"), progress=lambda done, _: shares.append(done)
    )
    assert shares[0] == 0.5
    pd.testing.assert_frame_equal(resumed, table, check_exact=True)


def test_a_journal_never_answers_for_another_setting(tmp_path):
    journal = Journal(tmp_path / "progress")
    first, second = (Sweep({"sigma": [1]}, Setting(3, rate=rate), 2) for rate in (1, 2))
    run_sweep(first, saved=journal)
    assert journal.get(first.batches()[0])
    assert journal.get(second.batches()[0]) is None


def test_a_damaged_journal_is_named_with_its_cure(tmp_path):
    (tmp_path / "progress").write_text("not a database, but long enough to be read as one")
    with pytest.raises(InputError, match="delete this file"):
        Journal(tmp_path / "progress")


def test_all_methods_meet_the_same_scenarios_and_only_posteriors_have_probabilities():
    rows = run_sweep(Sweep({"sigma": [0.3]}, SMALL, scenarios=4, methods=COMPARED))
    assert (rows.groupby("seed")["aliases"].nunique() == 1).all()
    assert rows["truth_probability"].notna().equals(rows["method"].isin(NETWORK_TERMS))
    ranked = rank_methods(rows)
    assert set(ranked["method"]) == set(COMPARED)
    assert ranked["behind"].tolist() == pytest.approx(ranked["f1"].max() - ranked["f1"])


def test_the_threshold_is_the_best_for_its_tuning_scenarios():

    def joined_within(scenario, distance):
        gaps = np.linalg.norm(scenario.positions[:, None] - scenario.positions, axis=2)
        parts = nx.connected_components(nx.from_numpy_array(gaps <= distance + 1e-12))
        return Partition([scenario.aliases[k] for k in part] for part in parts)

    def mean_f1(distance):
        return np.mean([score(joined_within(s, distance), s.truth).pairwise_f1 for s in scenarios])

    scenarios, tuned = [SMALL.draw(seed) for seed in TUNING_SEEDS], tuned_height(SMALL, None)
    assert all(baseline_grouping(s, None, SMALL) == joined_within(s, tuned) for s in scenarios)
    assert mean_f1(tuned) >= max(map(mean_f1, np.linspace(0, 2, 9))) - 1e-12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"axes": {}}, "one or two"),
        ({"axes": {"colour": [1]}}, "Cannot vary"),
        ({"axes": {"sigma": []}}, "at least one"),
        ({"axes": {"sigma": [1, -1]}}, "noise"),
        ({"axes": {"objects": [400]}}, "limit of 100"),
        ({"axes": {"sigma": [1, 2]}, "scenarios": 10**6}, "limit of 1,000,000"),
        ({"axes": {"sigma": [1]}, "scenarios": 0}, "1 or more"),
        ({"axes": {"sigma": [1]}, "methods": ["greedy-2"]}, "Unknown method"),
        ({"axes": {"sigma": [1]}, "seed": -1}, "seed"),
    ],
)
def test_a_bad_sweep_is_refused_before_it_runs(arguments, message):
    with pytest.raises(InputError, match=message):
        Sweep(**arguments)
