"""What a study found, in sentences that follow from its table and so cannot contradict a chart."""

from collections.abc import Sequence

import pandas as pd
from scipy import stats

from erviz.experiments.calibration import CONFIDENCE, Forecasts
from erviz.experiments.hubs import DEGREES, HubStudy
from erviz.experiments.methods import method_label

ENOUGH_SCENARIOS = 30
*_, BUSIEST = DEGREES


def gap_trend(gaps: pd.DataFrame) -> str:
    """How the mean gap of `approximation_gaps` moves from the lowest rate to the highest."""
    by_rate = {rate: rows["pair_gap"] for rate, rows in gaps.groupby("rate")}
    if len(by_rate) < 2:
        return "These scenarios cover too few rates to show a trend."
    means = {rate: found.mean() for rate, found in by_rate.items()}
    first, *_, last = means
    peak = max(means, key=means.__getitem__)
    at = {rate: f"{100 * mean:.1f} points at λ = {rate:g}" for rate, mean in means.items()}
    said = f"Here the mean gap goes from {at[first]} to {at[last]}"
    said += f", by way of {at[peak]}." if means[peak] > max(means[first], means[last]) else "."
    if not _differ(by_rate[first], by_rate[last]):
        return f"{said} With these scenarios, the ends cannot be told apart."
    return f"{said} So it {'closes' if means[last] < means[first] else 'widens'} as λ grows."


def hub_verdict(study: HubStudy) -> str:
    """How the paper's term and the degree-corrected one fared on the networks with hubs."""
    partners = study.partners.query("graph == 'barabasi-albert' and degree == @BUSIEST")
    if partners.empty:
        return f"No two aliases here share a partner that has {BUSIEST} partners."
    fooled = partners.set_index("method")["fooled"]
    recall = study.scenarios.query("graph == 'barabasi-albert'").pivot_table(
        "recall", "seed", "method"
    )
    change = recall["degree-corrected"] - recall["paper"]
    way = "lower" if change.mean() < 0 else "higher"
    cost = (
        f"is {abs(change.mean()):.2f} {way}" if _is_not_zero(change) else "is not clearly different"
    )
    return (
        f"Here, with hubs, the number of pairs that fool the paper's term is {fooled['paper']:,}, "
        f"against {fooled['degree-corrected']:,} for the degree-corrected one, whose recall {cost}."
    )


def set_verdicts(found: Forecasts, level: float = 0.9) -> str:
    """A line of Markdown for each method: whether its credible sets hold the truth as promised."""
    lines = []
    for row in found.coverage([level]).itertuples():
        verdict = "honest, as far as these scenarios show"
        if not row.least <= level <= row.most:
            verdict = "**overconfident**" if row.coverage < level else "**too cautious**"
        held = f"its {level:.0%} sets hold the truth {row.coverage:.0%} of the time"
        lines.append(f"- {method_label(row.method)} is {verdict}: {held}.")
    return "\n".join(lines)


def pair_verdicts(found: Forecasts, bins: Sequence[float]) -> str:
    """A line of Markdown for each method: its worst claim about pairs, beyond chance."""
    lines = []
    for method, rows in found.reliability(bins).groupby("method", sort=False):
        claimed = rows["predicted"]
        beyond = (claimed - claimed.clip(rows["least"], rows["most"])).abs()
        verdict = "honest, as far as these pairs show"
        if beyond.max() >= 0.005:  # a smaller gap would round to 0%
            said, true = rows[["predicted", "observed"]].iloc[beyond.argmax()]
            way = "too much" if said > true else "too little"
            verdict = f"**claims {way}**: of pairs given {said:.0%}, {true:.0%} are one"
        lines.append(f"- {method_label(method)}: {verdict}.")
    return "\n".join(lines)


def sampling(n_sampled: int) -> str:
    """Whether a study's figures are exact."""
    if not n_sampled:
        return "Every posterior is exact."
    return f"Sampling, which gives estimates, was used for {n_sampled:,} of them."


def scarcity(n_scenarios: int) -> str | None:
    """A warning, if so few scenarios say little."""
    if n_scenarios >= ENOUGH_SCENARIOS:
        return None
    return (
        f"This rests on just {n_scenarios:,} scenario{'s' * (n_scenarios != 1)}, too few to tell "
        "the methods apart from luck. Ask for more, or for smaller worlds."
    )


def _differ(a: pd.Series, b: pd.Series) -> bool:
    """Welch's test."""
    if min(len(a), len(b)) < 2 or not a.std() + b.std():
        return False
    summaries = (value for x in (a, b) for value in (x.mean(), x.std(), len(x)))
    return stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue < 1 - CONFIDENCE


def _is_not_zero(changes: pd.Series) -> bool:
    reach = stats.t.ppf((1 + CONFIDENCE) / 2, len(changes) - 1) * changes.sem()
    return bool(abs(changes.mean()) > reach)
