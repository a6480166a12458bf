import numpy as np
import pytest

from erviz.association.answers.entropy import estimate_entropy
from erviz.association.answers.resolving import resolve
from erviz.association.inference.sampler import effort_for
from erviz.association.model.simulator import simulate
from erviz.examples.scenarios import example


def test_an_exact_posterior_keeps_its_exact_entropy():
    posterior = resolve(example())
    assert estimate_entropy(posterior) == posterior.entropy_bits


@pytest.mark.parametrize("network", ["known", "paper"])
@pytest.mark.parametrize("sigma", [0.2, 1.5])  # at 1.5 hardly any draw recurs
def test_a_short_run_estimates_the_entropy_of_enumeration(network, sigma):
    drawn = (simulate(6, sigma=sigma, seed=seed) for seed in range(200))
    scenarios = [scenario for scenario in drawn if len(scenario.aliases) == 12][:12]
    effort = effort_for(60, 12)
    errors = [
        estimate_entropy(resolve(scenario, network=network, method="sampled", effort=effort))
        - resolve(scenario, network=network, method="exact").entropy_bits
        for scenario in scenarios
    ]
    assert abs(np.mean(errors)) < 0.45
    assert np.std(errors) < 0.8


@pytest.mark.parametrize("objects", [8, 12, 20])
def test_a_short_run_has_about_as_many_draws_at_any_size(objects):
    scenario = simulate(objects, seed=1)
    effort = effort_for(60, len(scenario.aliases))
    assert 40 <= resolve(scenario, method="sampled", effort=effort).n_samples / 4 <= 180
