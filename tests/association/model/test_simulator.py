from collections import Counter
from math import exp, prod

import numpy as np
import pytest
from scipy import stats

from erviz.association.model.simulator import simulate
from erviz.data import InputError


def test_the_same_seed_gives_the_same_scenario():
    first, second, other = simulate(seed=4), simulate(seed=4), simulate(seed=5)
    assert first.transactions == second.transactions
    assert (first.positions == second.positions).all()
    assert first.world == second.world != other.world


@pytest.mark.parametrize("graph", ["erdos-renyi", "barabasi-albert"])
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_what_is_observed_adds_up_to_the_hidden_world(graph, dimensions):
    scenario = simulate(12, seed=dimensions, dimensions=dimensions, discount=0.3, graph=graph)
    owner = dict(zip(scenario.aliases, scenario.world.owners, strict=True))
    seen = Counter()
    for a, b, times in scenario.transactions:
        seen[tuple(sorted((owner[a], owner[b])))] += times
    assert seen == {(i, j): times for i, j, times in scenario.world.edges if times}
    assert scenario.positions.shape == (len(owner), dimensions)
    assert all(
        scenario.truth.together(a, b) == (owner[a] == owner[b]) for a in owner for b in owner
    )


@pytest.mark.parametrize("graph", ["erdos-renyi", "barabasi-albert"])
def test_edges_counts_and_noise_follow_their_distributions(graph):
    draws = [simulate(30, 0.1, 1.5, sigma=0.2, seed=seed, graph=graph) for seed in range(100)]
    counts = np.array([times for s in draws for _, _, times in s.world.edges])
    noise = [s.positions - np.array(s.world.positions)[list(s.world.owners)] for s in draws]
    assert len(counts) / 100 == pytest.approx(43.5, rel=0.04)
    assert (counts.mean(), counts.var()) == pytest.approx((1.5, 1.5), rel=0.07)
    assert (counts == 0).mean() == pytest.approx(exp(-1.5), abs=0.02)
    assert np.concatenate(noise).std() == pytest.approx(0.2, rel=0.03)
    assert np.std([s.world.positions for s in draws]) == pytest.approx(1, rel=0.03)


@pytest.mark.parametrize(("theta", "discount"), [(1.5, 0), (0.5, 0.6)])
def test_four_uses_split_among_aliases_as_the_pitman_yor_formula_says(theta, discount):
    shapes = Counter()
    for seed in range(3000):
        scenario = simulate(2, 1, 4, theta, seed=seed, discount=discount)
        if scenario.world.edges[0][2] == 4:
            for cluster in scenario.truth.clusters:
                uses = (sum(t.times for t in scenario.transactions if a in t[:2]) for a in cluster)
                shapes[tuple(sorted(uses))] += 1
    ways = {(4,): 1, (1, 3): 4, (2, 2): 3, (1, 1, 2): 6, (1, 1, 1, 1): 1}
    expected = [
        n
        * prod(theta + k * discount for k in range(1, len(shape)))
        * prod(k - discount for size in shape for k in range(1, size))
        / prod(theta + k for k in range(1, 4))
        * shapes.total()
        for shape, n in ways.items()
    ]
    assert stats.chisquare([shapes[shape] for shape in ways], expected).pvalue > 0.001


def test_neighbouring_numbers_are_no_more_often_one_object_than_distant_ones():
    draws = [simulate(10, seed=seed) for seed in range(300)]
    near = np.mean([np.mean(np.diff(s.world.owners) == 0) for s in draws])
    anywhere = np.mean(
        [
            np.equal.outer(s.world.owners, s.world.owners)[
                np.triu_indices(len(s.aliases), 1)
            ].mean()
            for s in draws
        ]
    )
    assert near == pytest.approx(anywhere, abs=0.015)


def test_barabasi_albert_networks_have_hubs():
    def largest_degree(graph):
        worlds = [simulate(100, 0.04, seed=seed, graph=graph).world for seed in range(10)]
        return np.mean([np.bincount(np.array(w.edges)[:, :2].ravel()).max() for w in worlds])

    assert largest_degree("barabasi-albert") > 1.8 * largest_degree("erdos-renyi")


@pytest.mark.parametrize("graph", ["erdos-renyi", "barabasi-albert"])
def test_a_draw_with_no_transaction_is_drawn_again(graph):
    assert all(simulate(2, 0.05, 0.05, seed=seed, graph=graph).transactions for seed in range(20))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"objects": 1}, "objects"),
        ({"objects": None}, "objects"),
        ({"objects": 10**6}, "limit of 500"),
        ({"objects": 400, "edge_probability": 1}, "expected transactions"),
        ({"objects": 300, "concentration": 1000, "edge_probability": 0.1}, "simulated aliases"),
        ({"edge_probability": 0}, "edge probability"),
        ({"edge_probability": 1e-6, "rate": 1e-4}, "has a transaction"),
        ({"sigma": float("nan")}, "noise"),
        ({"discount": 1}, "discount"),
        ({"dimensions": 4}, "1, 2 or 3"),
        ({"graph": "ring"}, "barabasi-albert"),
        ({"seed": -1}, "seed"),
    ],
)
def test_unusable_parameters_are_refused_by_name(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(**arguments)
