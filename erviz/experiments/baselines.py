"""Groupings that use no probabilities, each cut at a level tuned on other scenarios."""

from functools import lru_cache

import numpy as np
from scipy.spatial.distance import pdist

from erviz.data import Partition, Scenario
from erviz.dendrogram.agglomeration import agglomerate
from erviz.dendrogram.result import Dendrogram
from erviz.dendrogram.threshold import single_linkage
from erviz.evaluation.metrics import score
from erviz.experiments.setting import TUNING_SEEDS, Setting


def baseline_grouping(scenario: Scenario, alpha: float | None, setting: Setting) -> Partition:
    """Bhattacharya and Getoor's grouping at `alpha`, or with None that of a distance threshold."""
    return _dendrogram(scenario, alpha).cut(tuned_height(setting, alpha))


@lru_cache(maxsize=4096)
def tuned_height(setting: Setting, alpha: float | None) -> float:
    """The cut with the best mean F1 on scenarios of this setting that no experiment scores."""
    heights, gains = [0.0], [0.0]
    for seed in TUNING_SEEDS:
        scenario = setting.draw(seed)
        cuts = _dendrogram(scenario, alpha).cuts()
        heights += [cut.low for cut in cuts[1:]]
        gains += np.diff([score(c.partition, scenario.truth).pairwise_f1 for c in cuts]).tolist()
    levels, place = np.unique(heights, return_inverse=True)
    return float(levels[np.bincount(place, gains).cumsum().argmax()])


def _dendrogram(scenario: Scenario, alpha: float | None) -> Dendrogram:
    if alpha is not None:
        return agglomerate(scenario, alpha)
    return single_linkage(scenario.aliases, pdist(scenario.positions))
