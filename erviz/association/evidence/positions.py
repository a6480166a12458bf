"""Positions: each alias lies near its object, by Eqs. (14) and (15)."""

from math import log

import numpy as np

from erviz.association.kernel import inner


@inner
def log_position_evidence(
    positions: np.ndarray, items: np.ndarray, sigma: float, gaussian: bool
) -> float:
    """ln of (14) or (15), less a constant for each alias.

    The mean in (14) is |α|·z̄ / (|α| + σ²); the paper's "+ σ²" in the numerator is a misprint.
    """
    k, variance, total = len(items), sigma * sigma, 0.0
    for axis in range(positions.shape[1]):
        mean = 0.0
        for item in items:
            mean += positions[item, axis] / k
        for item in items:
            total -= (positions[item, axis] - mean) ** 2 / (2 * variance)
        if gaussian:
            total += (log(variance / (k + variance)) - k * mean * mean / (k + variance)) / 2
        else:
            total += log(variance / (2 * k)) / 2
    return total
