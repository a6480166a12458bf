import numpy as np
import pytest

from erviz.association.entropy import estimate_entropy
from erviz.association.inference import resolve
from erviz.association.simulator import simulate
from erviz.examples.scenarios import example
from erviz.experiments.methods import EFFORT


def test_an_exact_posterior_keeps_its_exact_entropy():
    posterior = resolve(example())
    assert estimate_entropy(posterior) == posterior.entropy_bits


@pytest.mark.parametrize("network", ["known", "paper"])
@pytest.mark.parametrize("sigma", [0.2, 1.5])  # at 1.5 hardly any draw recurs
def test_a_short_run_estimates_the_entropy_of_enumeration(network, sigma):
    drawn = (simulate(6, sigma=sigma, seed=seed) for seed in range(200))
    scenarios = [scenario for scenario in drawn if len(scenario.aliases) == 12][:12]
    errors = [
        estimate_entropy(resolve(scenario, network=network, method="sampled", effort=EFFORT))
        - resolve(scenario, network=network, method="exact").entropy_bits
        for scenario in scenarios
    ]
    assert abs(np.mean(errors)) < 0.45
    assert np.std(errors) < 0.8
