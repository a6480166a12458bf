"""Lesson 4: which groupings a greedy dendrogram can give at all."""

import numpy as np

from erviz.data import Partition, Scenario
from erviz.dendrogram.agglomeration import agglomerate

ALPHAS = np.linspace(0, 1, 101).tolist()


def reachable(scenario: Scenario) -> set[Partition]:
    """Every grouping that some cut gives, for some α from 0 to 1 in steps of 0.01."""
    return {cut.partition for alpha in ALPHAS for cut in agglomerate(scenario, alpha).cuts()}
