"""The slides' edge weights: δ(y | ◇) = α p(y | ◇) and δ(y | x) = μ p(y | x) n_x / (n_y + 1)."""

from dataclasses import dataclass

import numpy as np

from erviz.trees.blocks import Edges


@dataclass(frozen=True)
class Prior:
    """α and μ. Only their ratio matters to a phylogeny."""

    alpha: float
    mu: float

    @classmethod
    def at_threshold(cls, threshold: float, n_types: int, mu: float = 0.1) -> "Prior":
        """The α under which, for names seen once, an edge of strength t ties with being new."""
        return cls(mu * n_types * float(np.exp(threshold)) / 2, mu)

    def threshold(self, n_types: int) -> float:
        """t, the inverse of `at_threshold`."""
        return float(np.log(2 * self.alpha / (self.mu * n_types)))

    def log_weights(self, log_odds: Edges, counts: np.ndarray) -> Edges:
        """ln(δ(y | x) / δ(y | ◇)), from ln(p(y | x) / p(y | ◇))."""
        popularity = counts[log_odds.parents] / (counts[log_odds.children] + 1)
        return log_odds.valued(log_odds.values + np.log(popularity * self.mu / self.alpha))


def strengths(log_odds: Edges, n_types: int) -> Edges:
    """s = ln p(y | x) - ln p(y | ◇) - ln N, which allows for x being the best of N by chance."""
    return log_odds.valued(log_odds.values - np.log(n_types))
