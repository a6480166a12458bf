"""Compiled enumeration beside the tests' plain Python twin, on the same scenario.

    python -m benchmarks.enumeration

Both give the pair probabilities under the `known` network term. The twin caches cluster factors.
"""

import time

import numpy as np

import erviz
from tests.association import plain_posterior as plain

KNOWN = {"objects": 20, "edge_probability": 0.2, "rate": 2.0}


def scenario_of(n: int) -> erviz.Scenario:
    """Aliases in linked twos, which leaves most groupings compatible."""
    aliases = [str(k) for k in range(n)]
    transactions = [(aliases[k], aliases[(k + 1) % n], 2) for k in range(0, n, 2)]
    return erviz.Scenario(aliases, transactions, np.random.default_rng(n).normal(size=(n, 2)))


def compiled(scenario: erviz.Scenario) -> tuple[erviz.Posterior, float]:
    start = time.perf_counter()
    posterior = erviz.resolve(scenario, network="known", method="exact", **KNOWN)
    posterior.pairs()
    return posterior, time.perf_counter() - start


def interpreted(scenario: erviz.Scenario) -> tuple[np.ndarray, float]:
    links = {(a, b): times for a, b, times in scenario.transactions}

    def log_factor(cluster: tuple[str, ...]) -> float:
        prior = plain.log_alias_prior(len(cluster), plain.degree(cluster, links), 1.0)
        return prior + plain.log_positions(scenario.positions[list(map(int, cluster))], 0.5)

    start = time.perf_counter()
    found = plain.posterior(
        scenario.aliases, links, log_factor, plain.known_network(*KNOWN.values())
    )
    return plain.pair_matrix(found, scenario.aliases), time.perf_counter() - start


def main() -> None:
    compiled(scenario_of(4))
    for n in (9, 12, 14):
        posterior, seconds = min((compiled(scenario_of(n)) for _ in range(3)), key=lambda x: x[1])
        line = f"{n} aliases, {posterior.n_compatible:,} groupings: {seconds * 1000:,.1f} ms"
        if n <= 12:  # past that, the twin's list of groupings outgrows the memory
            pairs, slow = interpreted(scenario_of(n))
            gap = np.abs(pairs - posterior.pairs().to_numpy()).max()
            line += f"; plain Python {slow:.1f} s, {slow / seconds:,.0f} times as long"
            line += f"; they differ by {gap:.0e}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
