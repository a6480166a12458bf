"""Whether the posterior's probabilities come true as often as they say."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import norm

from erviz.association.answers.posterior import Posterior
from erviz.data import Progress, silent
from erviz.evaluation.metrics import reliability
from erviz.experiments.methods import ENUMERATED, measures, resolve_quickly
from erviz.experiments.setting import Setting, small_scenarios

EXACT_FOR_ALL = min(ENUMERATED.values())
CONFIDENCE = 0.95
TENTHS = tuple(np.linspace(0, 1, 11))
LEVELS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True, eq=False)
class Forecasts:
    """What some network terms said of simulated scenarios, beside what was true."""

    scenarios: pd.DataFrame  # the columns of a sweep, and `assumed_` for each wrong parameter
    pairs: pd.DataFrame  # seed, method, probability, same, partner_degree
    left_out: int  # scenarios drawn and passed over for their size

    def reliability(self, bins: Sequence[float] = TENTHS) -> pd.DataFrame:
        """For each method and bin: the mean claim, the share that came true, and its `error`.

        `least` and `most` bound that share with 95% confidence.
        """
        tables = []
        for method, pairs in self.pairs.query("probability > 0.01").groupby("method", sort=False):
            table = reliability(pairs["probability"], pairs["same"], bins=bins)
            in_bins = pairs.groupby(np.searchsorted(table["high"], pairs["probability"]))
            errors = [share_error(in_bin) for _, in_bin in in_bins]
            evidence = np.array([_independent(in_bin) for _, in_bin in in_bins])
            bounds = wilson(table["observed"], evidence)
            tables.append(table.assign(method=method, error=errors, **bounds))
        columns = ["method", "low", "high", "weight", "predicted", "observed", "error"]
        columns += ["least", "most"]
        return pd.concat(tables)[columns] if tables else pd.DataFrame(columns=columns)

    def coverage(self, levels: Sequence[float] = LEVELS) -> pd.DataFrame:
        """How often the credible set of each `level` held the truth, for each method.

        A set takes the most probable groupings until it has that much probability. The last one
        counts only by the part that was needed, so a calibrated posterior covers exactly `level`.
        `least` and `most` bound the share with 95% confidence.
        """
        rows = self.scenarios.merge(pd.DataFrame({"level": levels}), how="cross")
        room = rows["level"] - rows["mass_above_truth"]
        rows["held"] = (room / rows["truth_probability"].clip(lower=1e-300)).clip(0, 1)
        held = rows.groupby(["method", "level"], sort=False)["held"]
        table = held.agg(coverage="mean", error="sem")
        return table.assign(**wilson(table["coverage"], held.size())).reset_index()

    def surprise(self) -> pd.DataFrame:
        """The mean probability of the truth beside the mean of Σ P², for each method.

        The truth is a draw from a calibrated posterior, so the two are then equal but for `error`.
        """
        rows = self.scenarios.eval("gap = truth_probability - collision")
        return rows.groupby("method", sort=False).agg(
            truth_probability=("truth_probability", "mean"),
            collision=("collision", "mean"),
            gap=("gap", "mean"),
            error=("gap", "sem"),
        )


def forecast(
    setting: Setting,
    methods: Sequence[str] = ("known",),
    *,
    scenarios: int = 200,
    seed: int = 0,
    largest: float = EXACT_FOR_ALL,
    progress: Progress = silent,
    **assumed: Any,
) -> Forecasts:
    """Resolve simulated scenarios with each network term, and keep every claim.

    Scenarios of more than `largest` aliases are passed over, so that the posteriors are exact. A
    posterior is conditional on the number of aliases, so that leaves a calibrated one calibrated.
    `assumed` gives `resolve` parameters other than the true ones, such as a wrong `sigma`.
    """
    drawn = small_scenarios([setting], scenarios, seed, largest)
    beliefs = {f"assumed_{name}": value for name, value in assumed.items()}
    rows, claims = [], []
    for k, (_, scenario) in enumerate(drawn):
        for method in methods:
            progress(k / len(drawn), "Resolving scenarios")
            posterior = resolve_quickly(scenario, method, **assumed)
            which = {"seed": scenario.parameters.seed, "method": method}
            rows.append(asdict(setting) | which | beliefs | measures(posterior))
            claims.append(pair_claims(posterior))
    table = pd.DataFrame(rows)
    pairs = table.loc[table.index.repeat([len(c[0]) for c in claims]), ["seed", "method"]]
    probability, same, degree = map(np.concatenate, zip(*claims, strict=True))
    pairs = pairs.assign(probability=probability, same=same, partner_degree=degree)
    return Forecasts(table, pairs.reset_index(drop=True), scenarios - len(drawn))


def share_error(pairs: pd.DataFrame) -> float:
    """The standard error of the share of `same` pairs. Those of one scenario go together."""
    excess = (pairs["same"] - pairs["same"].mean()).groupby(pairs["seed"]).sum()
    return float(np.linalg.norm(excess) / len(pairs))


def wilson(share: pd.Series, n: np.ndarray | pd.Series) -> dict[str, pd.Series]:
    """Wilson's interval for shares of `n` cases. Unlike a standard error, it is never 0 wide."""
    pull = norm.ppf((1 + CONFIDENCE) / 2) ** 2 / n
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    return {"least": (centre - reach).clip(0, share), "most": (centre + reach).clip(share, 1)}


def _independent(pairs: pd.DataFrame) -> float:
    """How many independent pairs these are worth. Where their spread cannot say, one a scenario."""
    share, error = pairs["same"].mean(), share_error(pairs)
    return (
        min(share * (1 - share) / error**2, len(pairs))
        if error > 1e-12
        else pairs["seed"].nunique()
    )


def pair_claims(posterior: Posterior) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair of aliases: its probability, the truth, and its quietest shared partner.

    The last is that partner's number of partners, or 0 if the two share none.
    """
    scenario = posterior.scenario
    assert scenario.world is not None
    index = {alias: k for k, alias in enumerate(scenario.aliases)}
    linked = np.zeros((len(index), len(index)), bool)
    for source, target, _ in scenario.transactions:
        linked[index[source], index[target]] = linked[index[target], index[source]] = True
    quietest = np.zeros(linked.shape, int)
    for partners in sorted(map(np.flatnonzero, linked), key=len, reverse=True):
        quietest[np.ix_(partners, partners)] = len(partners)
    owners = np.array(scenario.world.owners)
    a, b = np.triu_indices(len(index), 1)
    return posterior.pairs().to_numpy()[a, b].clip(0, 1), owners[a] == owners[b], quietest[a, b]
