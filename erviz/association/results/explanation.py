"""Why a pair, or one grouping against another, has the odds that it has."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

import numpy as np
import pandas as pd
import scipy

from erviz.association.inference.enumeration import enumerate_model
from erviz.association.inference.solver import Solution
from erviz.association.labels import components, lowest_members
from erviz.association.model.subproblem import Subproblem, focus
from erviz.association.results.pair_subproblem import around, is_whole
from erviz.data import InputError, Partition

PRIOR, NETWORK = "alias prior", "network"
DEFINITION = (
    "The alias prior's part is the log odds with the evidence and the network left out. Each of "
    "those two then gets the change that it makes, averaged over adding it first and adding it "
    "last, so the three parts add up to the whole. Logarithms are natural."
)
MOST_PARTNERS = 12
PARTNER_COLUMNS = ["partner_a", "partner_b", "shared", "reach"]


@dataclass(frozen=True, eq=False)
class Explanation:
    """Log odds, split into what the alias prior, the evidence and the network say.

    Attributes
    ----------
    parts
        "alias prior", "positions" or "spellings", and "network". They add up to `log_odds`.
        Empty where the answer is certain.
    conditional
        True if these are the odds given the other clusters as reported, as on a large file.
    partners
        A partner of each side, the probability that they are one entity (`shared`), and how many
        aliases they deal with (`reach`). A shared partner says more the shorter its reach.
    forbidden_by
        The transaction, group or assumption that makes the answer impossible, if any does.
    """

    parts: dict[str, float]
    log_odds: float
    sentence: str
    conditional: bool = False
    partners: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=PARTNER_COLUMNS))
    forbidden_by: str | None = None
    definition: str = DEFINITION

    @property
    def probability(self) -> float:
        """The log odds as a probability."""
        return float(scipy.special.expit(self.log_odds))


def explain_pair(solution: Solution, a: int, b: int) -> Explanation:
    """Split the log odds that two units are one entity."""
    references, ties = solution.references, solution.estimate.ties
    both = f"{references.label(a)} and {references.label(b)}"
    if ties[a] == ties[b]:
        chain = solution.constraints.chain(a, b)
        why = "it is assumed that " + ", and that ".join(map(str, chain))
        why = why if chain else "they are one spelling, and nothing tells their rows apart"
        return Explanation({}, inf, f"These are one entity, because {why}.")
    if barrier := forbidding(solution, a, b):
        sentence = f"{both} cannot be one entity, because of {barrier}."
        return Explanation({}, -inf, sentence, forbidden_by=barrier)

    problem, labels, free = around(solution, a, b)
    joined = np.where(labels == labels[b], labels[a], labels)
    same = focus(problem, joined, free)
    different = focus(problem.linking(np.array([[a, b]]), 0.0), labels, free)
    parts = _split(solution, lambda use: _log_total(use(same)) - _log_total(use(different)))
    conditional, log_odds = not is_whole(solution, a, b), sum(parts.values())
    given = "Given the other clusters as reported, " if conditional else ""
    verdict = (
        f"{given}{both} are one entity with probability {_percent(scipy.special.expit(log_odds))}"
    )
    sentence = f"{verdict}: {_reasons(parts, 'for', 'against')}."
    if solution.problem.blocks[a] != solution.problem.blocks[b]:
        sentence += " The spellings are too unlike to be weighed in the run itself."
    return Explanation(parts, log_odds, sentence, conditional, _partners(solution, a, b))


def explain_contrast(solution: Solution, first: Partition, second: Partition) -> Explanation:
    """Split the log of how many times more probable one grouping is than another."""
    references, problem, ties = solution.references, solution.problem, solution.estimate.ties
    labels = [
        references.labels(partition, solution.estimate.grouping) for partition in (first, second)
    ]
    faults = [_fault(solution, found) for found in labels]
    if all(faults):
        raise InputError(f"Neither grouping is possible; the first breaks {faults[0]}.")
    if labels[0] is None or labels[1] is None or any(faults):
        which, fault = ("first", faults[0]) if faults[0] else ("second", faults[1])
        sentence = f"The {which} grouping is impossible: it breaks {fault}."
        return Explanation({}, -inf if faults[0] else inf, sentence, forbidden_by=fault)

    one, other = lowest_members(labels[0]), lowest_members(labels[1])
    overlap = components(len(ties), np.column_stack([one, other]))[one]
    free = np.isin(overlap, overlap[one != other])
    problem = problem.joining_blocks(np.column_stack([overlap, np.arange(len(ties))])[free])
    model = focus(problem, np.where(free, ties, one), free)
    leaders = np.unique(ties[free])
    parts = _split(
        solution,
        lambda use: use(model).log_score(one[leaders]) - use(model).log_score(other[leaders]),
    )
    log_odds = sum(parts.values())
    ratio = np.exp(min(abs(log_odds), 700))
    times = f"{ratio:,.1f}" if ratio < 1e6 else "over a million"
    winner, loser = ("first", "second") if log_odds >= 0 else ("second", "first")
    reasons = _reasons(parts, "for the first", "for the second")
    sentence = f"The {winner} grouping is {times} times as probable as the {loser}: {reasons}."
    return Explanation(parts, log_odds, sentence)


def forbidding(solution: Solution, a: int, b: int) -> str | None:
    """What makes it impossible for two units to be one entity, if anything does."""
    problem, ties, references = solution.problem, solution.estimate.ties, solution.references
    first, second = ties[problem.links.T]
    between = ((first == ties[a]) & (second == ties[b])) | (
        (first == ties[b]) & (second == ties[a])
    )
    if between.any():
        x, y = problem.links[between][0]
        x, y = (x, y) if ties[x] == ties[a] else (y, x)
        chain = solution.constraints.chain(a, x) + solution.constraints.chain(b, y)
        claims = map(solution.constraints.claim, chain)
        through = "".join(f", with the assumption that {claim}" for claim in claims)
        return solution.constraints.barrier(x, y) + through
    for unit in (a, b):
        if problem.idle(ties)[unit]:
            return f"{references.label(unit)!r} having no transaction, which the model requires"
    if problem.conflicting(np.array([a, b])).any():
        return "their suffixes or titles, such as Jr and Sr or Mr and Mrs"
    return None


def _fault(solution: Solution, labels: np.ndarray | None) -> str | None:
    ties, links = solution.estimate.ties, solution.problem.links
    if labels is None:
        return "the rule that rows with one spelling are one entity"
    for unit in np.flatnonzero(labels != labels[ties])[:1]:
        first = solution.constraints.chain(unit, ties[unit])[0]
        return f"the assumption that {solution.constraints.claim(first)}"
    for a, b in links[labels[links[:, 0]] == labels[links[:, 1]]][:1]:
        return solution.constraints.barrier(a, b)
    joined = solution.problem.idle(ties) & (np.bincount(labels)[labels] > np.bincount(ties)[ties])
    return "the rule that an alias with no transaction stays alone" if joined.any() else None


def _log_total(model: Subproblem) -> float:
    return enumerate_model(model, keep=1).log_total


def _split(
    solution: Solution, log_odds: Callable[[Callable[[Subproblem], Subproblem]], float]
) -> dict[str, float]:
    def using(evidence: bool, network: bool) -> float:
        return log_odds(lambda model: model.using(evidence=evidence, network=network))

    prior, whole = using(False, False), using(True, True)
    evidence = (using(True, False) - prior + whole - using(False, True)) / 2
    kind = "positions" if solution.references.mentions is None else "spellings"
    return {PRIOR: prior, kind: evidence, NETWORK: whole - prior - evidence}


def _percent(p: float) -> str:
    return "over 99.9%" if p > 0.999 else "under 0.1%" if p < 0.001 else f"{p:.1%}"


def _reasons(parts: dict[str, float], positive: str, negative: str) -> str:
    clauses = []
    for name, value in sorted(parts.items(), key=lambda part: -abs(part[1])):
        s = "" if name.endswith("s") else "s"
        force = "strongly " if abs(value) > 3 else "mildly " if abs(value) < 1 else ""
        side = f"speak{s} {force}{positive if value > 0 else negative}"
        clauses.append(f"the {name} " + (side if abs(value) > 0.1 else f"say{s} nothing"))
    return f"{clauses[0]}, {clauses[1]} and {clauses[2]}"


def _partners(solution: Solution, a: int, b: int) -> pd.DataFrame:
    ties, problem = solution.estimate.ties, solution.problem
    links = problem.links[problem.weights > 0]
    near, far = ties[links.ravel()], ties[links[:, ::-1].ravel()]
    of_a, of_b = np.unique(far[near == ties[a]]), np.unique(far[near == ties[b]])
    shared = solution.estimate.matrix[of_a][:, of_b].tocoo()
    x, y, reach = of_a[shared.row], of_b[shared.col], np.bincount(near, minlength=len(ties))
    leaders = solution.references.leaders
    columns = [leaders[x], leaders[y], shared.data, reach[x] + reach[y] * (x != y)]
    table = pd.DataFrame(dict(zip(PARTNER_COLUMNS, columns, strict=True)))
    order = np.argsort(-table["shared"] / table["reach"], kind="stable")
    return table.iloc[order].query("shared >= 0.05").head(MOST_PARTNERS).reset_index(drop=True)
