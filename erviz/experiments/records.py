"""The posterior against thresholded pairs, on simulated tables of people."""

from dataclasses import asdict, dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import t

from erviz.association.answers.pair_scores import pair_scores
from erviz.association.answers.resolving import resolve
from erviz.data import InputError, Progress, silent
from erviz.data.progress import part
from erviz.dendrogram.threshold import thresholded
from erviz.evaluation.metrics import calibration_error, reliability, score
from erviz.examples.people import simulate_records
from erviz.experiments.calibration import Forecasts
from erviz.experiments.methods import OF_RECORDS
from erviz.io.scenarios import read_scenario

POSTERIOR, THRESHOLD = OF_RECORDS
COLUMNS = ("given_name", "surname", "town", "birth_date", "street", "postcode", "phone", "email")
VALUES: dict[str, tuple[float, ...]] = {
    "errors": (0, 1, 2, 3, 5),
    "columns": (3, 4, 5, 6, 8),
    "duplicates": (0.1, 0.2, 0.4, 0.6, 0.8),
}
FIFTHS = (0, 0.2, 0.4, 0.6, 0.8, 1)


@dataclass(frozen=True)
class Tables:
    """The arguments of `simulate_records`, and how many of `COLUMNS` are kept."""

    rows: int = 200
    errors: float = 2
    columns: int = 5
    duplicates: float = 0.4


USUAL = Tables()


def study_records(
    setting: Tables = USUAL,
    *,
    varied: str = "errors",
    tables: int = 5,
    seed: int = 0,
    progress: Progress = silent,
) -> Forecasts:
    """Resolve some tables at each of the `VALUES` of one setting, by both methods.

    Both use the rates that were learnt from the table, without its truth. The threshold joins the
    pairs whose `pair_scores` reach ½, and whatever they connect.
    """
    if varied not in VALUES:
        raise InputError(f"Unknown setting {varied!r}. Choose from {', '.join(VALUES)}.")
    runs = list(product(VALUES[varied], range(seed, seed + tables)))
    rows, claims = [], []
    for k, (value, table_seed) in enumerate(runs):
        drawn = replace(setting, **{varied: value})  # type: ignore[arg-type]
        stage = part(progress, k / len(runs), (k + 1) / len(runs))
        for method, (measures, pairs) in _both_methods(drawn, table_seed, stage).items():
            which = {"seed": table_seed, "method": method}
            rows.append(asdict(drawn) | which | measures)
            claims.append(pairs.assign(**which))
    return Forecasts(pd.DataFrame(rows), pd.concat(claims, ignore_index=True), 0)


def _both_methods(
    setting: Tables, seed: int, progress: Progress
) -> dict[str, tuple[dict[str, float], pd.DataFrame]]:
    people = simulate_records(
        setting.rows, seed=seed, errors=setting.errors, duplicates=setting.duplicates
    )
    kept = list(COLUMNS[: setting.columns])
    scenario = read_scenario(people[["record_id", *kept]], name_column=kept[:2], column=kept[2:])
    posterior = resolve(scenario, workers=1, progress=progress)
    scores = pair_scores(posterior)
    ids = list(scores.index)
    people = people.assign(cluster=posterior.table()["cluster"]).set_index("record_id").loc[ids]
    truth, chained = people["entity"].to_numpy(object), thresholded(scores).cut(0.5).labels
    a, b = np.triu_indices(len(ids), 1)

    def judged(claimed: pd.DataFrame, labels: list) -> tuple[dict[str, float], pd.DataFrame]:
        chance, same = claimed.to_numpy()[a, b].clip(0, 1), truth[a] == truth[b]
        found = score(labels, truth)
        measures = {
            "precision": found.pairwise_precision,
            "recall": found.pairwise_recall,
            "f1": found.pairwise_f1,
            "calibration_error": calibration_error(reliability(chance, same, bins=FIFTHS)),
        }
        return measures, pd.DataFrame({"probability": chance, "same": same})[chance > 0.01]

    return {
        POSTERIOR: judged(posterior.pairs(ids), people["cluster"].tolist()),
        THRESHOLD: judged(scores, [chained[record] for record in ids]),
    }


def lead(table: pd.DataFrame, measure: str) -> tuple[float, float]:
    """The posterior's mean `measure` less the threshold's, and the reach of its 95% interval.

    The tables of one seed hold much the same people, so each seed counts once.
    """
    means = table.pivot_table(measure, "seed", "method")
    gaps = means[POSTERIOR] - means[THRESHOLD]
    return float(gaps.mean()), float(t.ppf(0.975, len(gaps) - 1) * gaps.sem())
