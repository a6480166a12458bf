import numpy as np
import pytest

from erviz.association.answers.resolving import resolve
from erviz.data import Partition
from erviz.examples.scenarios import example
from erviz.experiments.lessons import calibration, counting, drift, friends, greedy, origins
from erviz.experiments.lessons.audit import audited


def test_noise_moves_the_first_lessons_aliases_and_nothing_else():
    quiet, noisy = origins.world(0.1), origins.world(0.5)
    assert (quiet.world, quiet.transactions) == (noisy.world, noisy.transactions)
    objects = np.array(quiet.world.positions)[list(quiet.world.owners)]
    assert noisy.positions - objects == pytest.approx(5 * (quiet.positions - objects))


def test_the_first_lessons_world_has_a_silent_edge_and_an_unseen_object():
    scenario = origins.world(0.5)
    assert 0 in [times for *_, times in scenario.world.edges]
    assert len(scenario.truth) < len(scenario.world.positions)


def test_the_nearest_alias_matches_a_plain_search():
    scenario = origins.world(0.5)
    gaps = np.linalg.norm(scenario.positions[:, None] - scenario.positions, axis=2)
    expected = np.argsort(gaps, axis=1)[:, 1]
    entities = np.array([scenario.truth.labels[alias] for alias in scenario.aliases])
    neighbours, right = origins.nearest(scenario)
    assert neighbours.tolist() == expected.tolist()
    assert right.tolist() == (entities[expected] == entities).tolist()


def test_a_hub_changes_neither_the_positions_nor_the_number_of_links():
    alone, busy = friends.neighbourhood(True, 0), friends.neighbourhood(True, 6)
    assert (alone.positions == busy.positions).all()
    assert len(alone.transactions) == len(busy.transactions)
    assert sum("P" in link[:2] for link in busy.transactions) == 2 + 6


def test_a_shared_partner_persuades_both_terms_and_a_hub_only_the_papers():
    chance = friends.hub_curves().set_index(["network", "shared", "others"])["probability"]
    for term in friends.TERMS:
        assert chance[term, False, 0] < 0.5 < chance[term, True, 0]
    assert chance["paper", True, 6] >= chance["paper", True, 0]
    odds = [p / (1 - p) for p in (chance["degree-corrected", True, n] for n in range(7))]
    assert odds == sorted(odds, reverse=True)
    assert odds[0] / odds[6] == pytest.approx(7, rel=0.15)  # g − 1, as the lesson's formula says


def test_no_dendrogram_gives_the_truth_though_one_gives_the_best_grouping():
    scenario = example()
    found = greedy.reachable(scenario)
    assert scenario.truth not in found
    assert {resolve(scenario).best(), Partition([a] for a in scenario.aliases)} <= found


def test_claims_come_true_with_the_right_noise_and_not_with_too_little(monkeypatch):
    monkeypatch.setattr(calibration, "WORLDS", 150)
    sigma = calibration.SETTING.sigma
    found = calibration.claims([sigma, sigma / 3])
    right, wrong = (found[s].tally(150).eval("share = `true` / claims") for s in found)
    assert (abs(right["share"] - right.index / 10) < 3 * right["error"] + 0.025).all()
    assert wrong["share"][1] > 0.1 + 3 * wrong["error"][1]

    first = resolve(found[sigma].world(1)).pairs().to_numpy()
    assert found[sigma].tally(1)["claims"].sum() == (np.triu(first, 1) > 0.05).sum()


def test_em_raises_the_likelihood_and_finds_most_parents():
    grown = drift.drift()
    likelihoods = [guess.log_likelihood for guess in grown.guesses]
    assert likelihoods == sorted(likelihoods)
    assert grown.guesses[-1].parents.keys() == grown.parents().keys()
    found = grown.found(drift.ROUNDS)
    assert found > max(grown.found(0), len(grown.parents()) / 2)
    assert 0 < grown.near_misses(drift.ROUNDS) <= len(grown.parents()) - found


def test_33_aliases_are_the_first_to_outlast_the_universe():
    row = [1]
    bells = [1]
    for _ in range(33):  # Bell's triangle
        row = np.cumsum([row[-1], *row], dtype=object).tolist()
        bells.append(row[0])
    assert counting.hopeless_aliases() == 33
    assert bells[32] / 1e9 < counting.UNIVERSE_AGE < bells[33] / 1e9
    assert counting.listing_seconds(33) == pytest.approx(bells[33] / 1e9)


def test_the_walk_comes_to_agree_with_enumeration():
    walk = counting.walk(example())
    assert walk.visits(counting.STEPS).total() == counting.STEPS
    assert walk.worst_pair_error(counting.STEPS) < 0.03 < walk.worst_pair_error(10)
    [(best, probability)] = walk.exact.top(1)
    share = walk.visits(counting.STEPS)[best] / counting.STEPS
    assert share == pytest.approx(probability, abs=0.03)


def test_an_audits_interval_narrows_around_the_true_precision():
    found = audited([10, 100, 400])
    intervals = [found.after(n, "precision") for n in (10, 100, 400)]
    widths = [x["high"] - x["low"] for x in intervals]
    assert widths[0] > 2 * widths[1] > 2 * widths[2] > 0
    assert abs(intervals[-1]["estimate"] - found.truth["precision"]) < widths[-1]
