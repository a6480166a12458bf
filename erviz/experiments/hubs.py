"""What hubs do to network terms that expect none."""

from dataclasses import dataclass, replace
from math import inf

import pandas as pd

from erviz.association.model.simulator import GRAPHS
from erviz.data import Progress, silent
from erviz.data.progress import part
from erviz.experiments.calibration import forecast, share_error
from erviz.experiments.setting import Setting

# Hubs need room to grow: about 25 aliases, and as many edges as the sparsest such network has.
HUB_SETTING = Setting(objects=20, edge_probability=0.1, rate=2, concentration=0.5, sigma=0.3)
HUB_METHODS = ("paper", "degree-corrected", "none")
DEGREES = {"2": 2, "3": 3, "4–5": 5, "6+": inf}


@dataclass(frozen=True, eq=False)
class HubStudy:
    """The same methods on networks with and without hubs. Both tables have a `graph` column.

    `fooled` counts the pairs that a method gave more than a half, though they are two objects.
    """

    scenarios: pd.DataFrame  # one row a scenario and method, as in a sweep
    partners: pd.DataFrame  # method, degree, pairs, predicted, observed, error, fooled


def study_hubs(
    setting: Setting = HUB_SETTING,
    *,
    scenarios: int = 50,
    seed: int = 0,
    progress: Progress = silent,
) -> HubStudy:
    """Compare claims with the truth for pairs that share a partner, by how busy that partner is."""
    tables, rows = [], []
    for k, graph in enumerate(GRAPHS):
        found = forecast(
            replace(setting, graph=graph),
            HUB_METHODS,
            scenarios=scenarios,
            seed=seed,
            largest=inf,
            progress=part(progress, k / len(GRAPHS), (k + 1) / len(GRAPHS)),
        )
        tables.append(found.scenarios)
        degree = pd.cut(found.pairs["partner_degree"], [1, *DEGREES.values()], labels=list(DEGREES))
        for (method, label), pairs in found.pairs.groupby(["method", degree]):
            claimed, true = pairs["probability"].mean(), pairs["same"].mean()
            fooled = ((pairs["probability"] > 0.5) & ~pairs["same"]).sum()
            error = share_error(pairs)
            rows.append((graph, method, label, len(pairs), claimed, true, error, fooled))
    columns = ["graph", "method", "degree", "pairs", "predicted", "observed", "error", "fooled"]
    return HubStudy(pd.concat(tables, ignore_index=True), pd.DataFrame(rows, columns=columns))
