"""Lesson 1: a world to step through, and how often nearness points to the right alias."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from erviz.data import Scenario
from erviz.experiments.setting import Setting

SETTING = Setting(objects=7, edge_probability=0.3, rate=2.5)  # the paper's
SEED = 10082  # a world with a silent edge, an unseen object, and room for every label
WORLDS = 300


def world(sigma: float) -> Scenario:
    """The lesson's world. Only the aliases' distances from their objects depend on `sigma`."""
    return replace(SETTING, sigma=sigma).draw(SEED)


def nearest(scenario: Scenario) -> tuple[np.ndarray, np.ndarray]:
    """For each alias, the index of the nearest other one, and whether the two are one object."""
    assert scenario.world is not None
    owners = np.array(scenario.world.owners)
    neighbours = KDTree(scenario.positions).query(scenario.positions, k=2)[1][:, 1]
    return neighbours, owners[neighbours] == owners


def nearest_share(sigma: float) -> float:
    """The share of aliases, over many worlds, whose nearest neighbour is their own object's."""
    setting = replace(SETTING, sigma=sigma)
    return float(np.concatenate([nearest(setting.draw(seed))[1] for seed in range(WORLDS)]).mean())
