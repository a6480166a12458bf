"""How far the paper's approximation (13) lies from the formula (10) that it stands for."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from erviz.association.answers.resolving import resolve
from erviz.data import Progress, silent
from erviz.experiments.methods import ENUMERATED
from erviz.experiments.setting import Setting, small_scenarios

LARGEST = ENUMERATED["exact"]  # aliases
RATES = (0.5, 1.0, 2.0, 4.0, 8.0)


def approximation_gaps(
    setting: Setting,
    rates: Sequence[float] = RATES,
    *,
    scenarios: int = 50,
    seed: int = 0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Resolve scenarios exactly with both terms, at each rate of transactions.

    A row has a scenario's setting and seed, the largest `pair_gap` between the two posteriors'
    pair probabilities, and whether they have the `same_best` grouping. (10) `diverges` when every
    alias has just one transaction. Scenarios too large to enumerate quickly have no row.
    """
    cells = [replace(setting, rate=rate) for rate in rates]
    drawn = small_scenarios(cells, scenarios, seed, LARGEST)
    rows: list[dict[str, object]] = []
    for cell, scenario in drawn:
        progress(len(rows) / len(drawn), "Resolving scenarios")
        paper, exact = (resolve(scenario, network=n, method="exact") for n in ("paper", "exact"))
        found = {
            "seed": scenario.parameters.seed,
            "aliases": len(scenario.aliases),
            "pair_gap": np.abs(paper.pairs().to_numpy() - exact.pairs().to_numpy()).max(),
            "same_best": paper.best() == exact.best(),
            "diverges": len(scenario.aliases) == 2 * sum(t.times for t in scenario.transactions),
        }
        rows.append(asdict(cell) | found)
    return pd.DataFrame(rows)
