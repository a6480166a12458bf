"""The methods that experiments compare, and what is measured of each."""

import re
from functools import partial
from math import nan
from typing import Any

from erviz.association.answers.entropy import estimate_entropy
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.association.inference.sampler import effort_for
from erviz.data import InputError, Partition, Scenario
from erviz.evaluation.metrics import score
from erviz.experiments.baselines import baseline_grouping
from erviz.experiments.setting import Setting

_NAMES = {
    "known": "Known n, p, λ (9)",
    "paper": "The paper's (13)",
    "exact": "Exact sum (10)",
    "degree-corrected": "Degree-corrected",
    "none": "Positions alone",
}
OF_RECORDS = {"posterior": "Posterior", "pairs": "Thresholded pairs"}
NETWORK_TERMS = tuple(_NAMES)
COMPARED = (*NETWORK_TERMS, "greedy-0.1", "greedy-0.2", "greedy-0.3", "threshold")
MEASURES = (
    "entropy_bits",
    "truth_probability",
    "collision",
    "mass_above_truth",
    "precision",
    "recall",
    "f1",
)
_GREEDY = re.compile(r"greedy-(0(\.[0-9]+)?|1(\.0+)?)")

# Past this many aliases a short sampled run is quicker. The last two terms cannot be tabulated.
ENUMERATED = {"known": 12, "paper": 12, "exact": 12, "degree-corrected": 10, "none": 10}
SWEEPS = 60  # of each chain, in that run
RETRY = 30  # times as many, for chains that have not yet found room for every alias


def check_method(method: str) -> None:
    """Refuse a name that is no method's."""
    if method not in COMPARED and not _GREEDY.fullmatch(method):
        raise InputError(
            f"Unknown method {method!r}. Choose from {', '.join(NETWORK_TERMS)}, threshold, and "
            "greedy-ALPHA with an α from 0 to 1, such as greedy-0.2."
        )


def method_label(method: str) -> str:
    """A method's name for readers. Numbers in brackets are the paper's equations."""
    if greedy := _GREEDY.fullmatch(method):
        return f"Greedy, α = {greedy[1]}"
    return (_NAMES | OF_RECORDS).get(method, "Distance threshold")


def alpha_of(method: str) -> float | None:
    """The α of a greedy method."""
    greedy = _GREEDY.fullmatch(method)
    return float(greedy[1]) if greedy else None


def judge(scenario: Scenario, method: str, setting: Setting) -> dict[str, Any]:
    """Every measure of one method on a scenario of `setting`. Only posteriors have all of them."""
    if method in NETWORK_TERMS:
        posterior = resolve_quickly(scenario, method)
        return {"entropy_bits": estimate_entropy(posterior)} | measures(posterior)
    grouping = baseline_grouping(scenario, alpha_of(method), setting)
    return dict.fromkeys(MEASURES, nan) | {"sampled": False} | _agreement(grouping, scenario)


def resolve_quickly(scenario: Scenario, network: str, **assumed: Any) -> Posterior:
    """Enumerate a small scenario, and sample a larger one briefly: errors average out."""
    aliases = len(scenario.aliases)
    method = "exact" if aliases <= ENUMERATED[network] else "sampled"
    # The cores are shared out among the scenarios.
    run = partial(resolve, scenario, network=network, method=method, workers=1, **assumed)
    try:
        return run(effort=effort_for(SWEEPS, aliases))
    except InputError:  # under "known", a short chain may still have more clusters than objects
        return run(effort=effort_for(RETRY * SWEEPS, aliases))


def measures(posterior: Posterior) -> dict[str, Any]:
    """How the posterior of a simulated scenario, and its reported grouping, treat the truth."""
    truth = posterior.scenario.truth
    assert truth is not None
    return {
        "sampled": not posterior.exact,
        "truth_probability": posterior.probability(truth),
        "collision": posterior.collision,
        "mass_above_truth": posterior.standing(truth)[1],
    } | _agreement(posterior.grouping(), posterior.scenario)


def _agreement(grouping: Partition, scenario: Scenario) -> dict[str, float]:
    scores = score(grouping, scenario.truth)
    return {
        "precision": scores.pairwise_precision,
        "recall": scores.pairwise_recall,
        "f1": scores.pairwise_f1,
    }
