"""What most tools do: join the pairs that score above a threshold, and take what is connected."""

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from erviz.dendrogram.result import Dendrogram, Merge


def thresholded(scores: pd.DataFrame) -> Dendrogram:
    """The connected components at every threshold, for a square table of scores from 0 to 1.

    A cut at height h joins the pairs that score 1 − h or more, and whatever they chain together.

    Examples
    --------
    >>> like = [[1, 0.9, 0], [0.9, 1, 0.8], [0, 0.8, 1]]
    >>> tree = thresholded(pd.DataFrame(like, index=[*"ABC"], columns=[*"ABC"]))
    >>> print(tree.cut(1 - 0.85), "but", tree.cut(1 - 0.75))
    {A, B} {C} but {A, B, C}
    """
    costs = np.clip(1 - scores.loc[:, scores.index].to_numpy(float), 0, 1)
    return single_linkage(tuple(scores.index), costs[np.triu_indices(len(costs), 1)])


def single_linkage(aliases: tuple[str, ...], costs: np.ndarray) -> Dendrogram:
    """A cut joins the aliases that a chain of steps under its height connects.

    `costs` has one for each pair, in the order of `scipy.spatial.distance.pdist`.
    """
    clusters: list[tuple[str, ...]] = [(alias,) for alias in aliases]
    merges = []
    for a, b, height, _ in hierarchy.linkage(costs, "single").tolist() if len(costs) else ():
        merges.append(Merge(clusters[int(a)], clusters[int(b)], height, height))
        clusters.append(clusters[int(a)] + clusters[int(b)])
    return Dendrogram(aliases, tuple(merges))
