"""Dendrograms judged by the posterior, as in Section III of Ferry, Lo and Seaquist."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from erviz.association.answers.posterior import Posterior
from erviz.data import Progress, Scenario, natural_key, silent
from erviz.dendrogram.agglomeration import agglomerate, from_pairs, likeness
from erviz.dendrogram.result import Dendrogram
from erviz.dendrogram.threshold import thresholded

FROM_POSTERIOR, THRESHOLD = "Posterior", "Threshold"


def rate_cuts(tree: Dendrogram, posterior: Posterior, progress: Progress = silent) -> pd.DataFrame:
    """One row for each grouping that a cut gives, finest first.

    A cut from `low` up to `high` gives `partition`, whose posterior is `probability`, so that
    column adds up to the mass that the dendrogram covers. `wrong_pairs` is how many pairs the
    grouping is expected to join or part wrongly, which still tells cuts apart when each is
    improbable.
    """
    cuts = tree.cuts()
    upper = np.triu_indices(len(tree.aliases), 1)
    same = posterior.pairs(list(tree.aliases)).to_numpy()[upper]
    joined_at = tree.join_heights().to_numpy()[upper]
    order = np.argsort(joined_at)
    # A pair with probability p costs p expected errors while apart, and 1 − p once joined.
    errors = np.cumsum(np.append(same.sum(), 1 - 2 * same[order])).clip(0)
    joined = np.searchsorted(joined_at[order], [low for low, _, _ in cuts], side="right")
    rows: list[tuple] = []
    for (low, high, partition), wrong in zip(cuts, errors[joined], strict=True):
        progress(len(rows) / len(cuts), "Weighing the cuts")
        rows.append((low, high, partition, posterior.probability(partition), wrong))
    return pd.DataFrame(rows, columns=["low", "high", "partition", "probability", "wrong_pairs"])


def best_cut(cuts: pd.DataFrame, exact: bool) -> int:
    """The row of the most probable cut or, when that is only estimated, of the least wrong one."""
    by_probability = exact and cuts["probability"].any()
    return int(cuts["probability"].idxmax() if by_probability else cuts["wrong_pairs"].idxmin())


def grow_trees(
    scenario: Scenario, posterior: Posterior, alphas: list[float], progress: Progress = silent
) -> dict[str, Dendrogram]:
    """A Bhattacharya–Getoor dendrogram for each α, the posterior's, and a threshold's."""
    trees = {f"α = {alpha:g}": agglomerate(scenario, alpha, progress=progress) for alpha in alphas}
    aliases = list(scenario.aliases)
    return trees | {
        FROM_POSTERIOR: from_pairs(posterior.pairs(aliases), posterior.impossible(aliases)),
        THRESHOLD: thresholded(likeness(scenario)),
    }


def disputed_clusters(trees: Mapping[str, Dendrogram], posterior: Posterior) -> pd.DataFrame:
    """The clusters that some dendrograms make and others never do, most probable first.

    Each dendrogram's column has the height at which it makes the cluster. `weakest_pair` is the
    least probability of a pair in the cluster, so the whole cluster's is no greater.
    """
    heights = [{frozenset(m.left + m.right): m.height for m in t.merges} for t in trees.values()]
    disputed = set().union(*heights) - set(heights[0]).intersection(*heights)
    pairs = posterior.pairs(list(next(iter(trees.values())).aliases))
    matrix, index = pairs.to_numpy(), {alias: k for k, alias in enumerate(pairs.index)}
    rows: list[tuple] = []
    for cluster in disputed:
        members = [index[alias] for alias in cluster]
        made = [tree.get(cluster, np.nan) for tree in heights]
        weakest = matrix[np.ix_(members, members)].min()
        rows.append((tuple(sorted(cluster, key=natural_key)), weakest, *made))
    rows.sort(key=lambda row: (-row[1], len(row[0]), row[0]))
    return pd.DataFrame(rows, columns=["cluster", "weakest_pair", *trees])
