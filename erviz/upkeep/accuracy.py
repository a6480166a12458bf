"""Pairwise precision and recall from an audit's answers, with 90% intervals."""

import numpy as np

from erviz.data.audit import Audit

TAIL = 0.04  # of a 90% interval; under 5% to be safe, as the bounds are approximate
DRAWS = 20_000

Figures = dict[str, dict[str, float]]


def accuracy(audit: Audit) -> Figures:
    """The `estimate`, `low` and `high` of `precision` and of `recall`.

    Each answer stands for its share of its stratum. The bounds are Clopper and Pearson's, taken to
    several strata by simulation: each supposes one more answer that goes against it. So a sample
    with no mistake still leaves room for some, unless every pair has been answered.

    Examples
    --------
    >>> from erviz.data.audit import AuditedPair, Stratum
    >>> pairs = tuple(AuditedPair(f"a{k}", f"b{k}", 0, k > 4) for k in range(100))
    >>> found = accuracy(Audit("", (Stratum(True, 10**6),), pairs))["precision"]
    >>> {name: round(value, 2) for name, value in found.items()}
    {'estimate': 0.95, 'low': 0.89, 'high': 0.98}
    """
    joined = np.array([stratum.joined for stratum in audit.strata], bool)
    sizes = np.array([stratum.size for stratum in audit.strata], np.int64)
    yes, no = (
        np.bincount([x.stratum for x in audit.pairs if x.same is same], minlength=len(sizes))
        for same in (True, False)
    )
    asked, rng = yes + no, np.random.default_rng(0)
    unasked = sizes - asked

    def side_total(values: np.ndarray) -> np.ndarray:
        return np.where(joined, values[joined].sum(), values[~joined].sum())

    # The bounds suppose one more answer. A stratum's share of it grows with its unasked pairs.
    stands_for = unasked / asked.clip(1)
    extra = stands_for / side_total(stands_for).clip(1e-9)

    def simulated(towards_same: np.ndarray) -> np.ndarray:
        a, b = yes + extra * towards_same, no + extra * ~towards_same
        share = rng.beta(a.clip(1e-9), b.clip(1e-9), (DRAWS, len(sizes)))
        return yes + rng.binomial(unasked, share)

    def figures(true_pairs: np.ndarray) -> dict[str, np.ndarray]:
        found = true_pairs[..., joined].sum(axis=-1)
        totals = {"precision": sizes[joined].sum(), "recall": true_pairs.sum(axis=-1)}
        return {k: np.where(n > 0, found / np.maximum(n, 1e-9), 1.0) for k, n in totals.items()}

    pooled = (side_total(yes) + 1e-9) / (side_total(asked) + 2e-9)  # for a stratum with no answer
    estimate = figures(sizes * np.where(asked > 0, yes / asked.clip(1), pooled))
    worst, best = figures(simulated(~joined)), figures(simulated(joined))
    return {
        name: {
            "estimate": float(value),
            "low": float(min(np.quantile(worst[name], TAIL), value)),
            "high": float(max(np.quantile(best[name], 1 - TAIL), value)),
        }
        for name, value in estimate.items()
    }
