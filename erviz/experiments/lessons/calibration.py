"""Lesson 5: claims about pairs, over many worlds, by analysts who are right or wrong about σ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice, repeat

import numpy as np
import pandas as pd

from erviz.association.answers.resolving import resolve
from erviz.data import Progress, Scenario, silent
from erviz.experiments.calibration import pair_claims, share_error
from erviz.experiments.setting import Setting

SETTING = Setting(objects=5, edge_probability=0.4, rate=2, sigma=0.4)
WORLDS = 500
LARGEST = 10  # aliases


@dataclass(frozen=True, eq=False)
class Claims:
    """Pair probabilities under the `known` term and an assumed `sigma`, beside the truth."""

    sigma: float
    pairs: pd.DataFrame  # seed, probability, same

    @cached_property
    def seeds(self) -> np.ndarray:
        return self.pairs["seed"].unique()

    def world(self, number: int) -> Scenario:
        """The world of that number, from 1, with the analyst's parameters."""
        scenario = SETTING.draw(int(self.seeds[:number][-1]))
        believed = scenario.parameters.updated(sigma=self.sigma, network="known")
        return scenario.replace(parameters=believed)

    def tally(self, worlds: int) -> pd.DataFrame:
        """The `claims` of the first worlds and how many were `true`, by the nearest tenth.

        Claims that round to 0 are left out. `error` is that of the share that was true.
        """
        pairs = self.pairs[self.pairs["seed"] <= self.seeds[:worlds][-1]]
        tenths = pairs.groupby((10 * pairs["probability"]).round().astype(int).rename("tenth"))
        tally = tenths.agg(claims=("same", "size"), true=("same", "sum"))
        tally["error"] = [share_error(alike) for _, alike in tenths]
        return tally.drop(index=0, errors="ignore")


def claims(sigmas: Sequence[float], progress: Progress = silent) -> dict[float, Claims]:
    """Resolve the lesson's worlds once for each σ that an analyst might assume."""
    drawn = map(SETTING.draw, count())
    worlds = islice((world for world in drawn if len(world.aliases) <= LARGEST), WORLDS)
    rows: dict[float, list[tuple[int, float, bool]]] = {sigma: [] for sigma in sigmas}
    for k, world in enumerate(worlds):
        progress(k / WORLDS, f"Simulating world {k + 1} of {WORLDS}")
        for sigma in sigmas:
            probability, same, _ = pair_claims(resolve(world, network="known", sigma=sigma))
            rows[sigma] += zip(repeat(world.parameters.seed), probability, same)
    columns = ["seed", "probability", "same"]
    return {sigma: Claims(sigma, pd.DataFrame(rows[sigma], columns=columns)) for sigma in sigmas}
