"""Why a pair, or one grouping against another, has the odds that it has."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np
import pandas as pd
import scipy

from erviz.association.answers import columns
from erviz.association.answers.pair_subproblem import around, is_whole
from erviz.association.answers.reasons import network_reason, reasons
from erviz.association.build.references import References
from erviz.association.build.ties import clash, highest_marks
from erviz.association.inference.enumeration import enumerate_model
from erviz.association.inference.solver import Solution
from erviz.association.learning.fitting import Fitted
from erviz.association.model.subproblem import Subproblem, focus
from erviz.data import InputError, Partition
from erviz.data.rule import SAME_IF
from erviz.trees.labels import components, lowest_members

PRIOR, NETWORK = "alias prior", "network"
DEFINITION = (
    "The alias prior's part is the log odds with the evidence and the network left out. Each of "
    "those two then gets the change that it makes, averaged over adding it first and adding it "
    "last, so the three parts add up to the whole. Logarithms are natural."
)
RECORD_DEFINITION = (
    "Each column's part is how much better its cells fit one entity than two, counting the other "
    "rows of both. 'Could be kin' takes back what relatives, branches or "
    "parts of a series would share anyway. Any network's part is what the rows' partners add. "
    "The prior is the rest: how rare a match is among so "
    "many rows, and what other rows compete. The parts add up. Logarithms are natural."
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
        For records they are "prior", each column of evidence, and "could be kin".
        Empty where the answer is certain.
    conditional
        True if these are the odds given the other clusters as reported, as on a large file.
    partners
        A partner of each side, the probability that they are one entity (`shared`), and how many
        aliases they deal with (`reach`). A shared partner says more the shorter its reach.
    forbidden_by
        The transaction, group or assumption that makes the answer impossible, if any does.
    cells
        For records, the two rows side by side, as `Posterior.compare` gives them.
    """

    parts: dict[str, float]
    log_odds: float
    sentence: str
    conditional: bool = False
    partners: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=PARTNER_COLUMNS))
    forbidden_by: str | None = None
    definition: str = DEFINITION
    cells: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=columns.COMPARED))

    @property
    def probability(self) -> float:
        """The log odds as a probability."""
        return float(scipy.special.expit(self.log_odds))


def explain_pair(solution: Solution, a: int, b: int) -> Explanation:
    """Split the log odds that two units are one entity."""
    if certain := _certain(solution, a, b):
        return certain
    same, different = _joined_and_parted(solution, a, b)
    parts = _split(solution, lambda use: _log_total(use(same)) - _log_total(use(different)))
    found = _weighed(solution, a, b, parts, _reasons(parts, "for", "against"))
    if solution.problem.blocks[a] != solution.problem.blocks[b]:
        unlike = " The spellings are too unlike to be weighed in the run itself."
        return replace(found, sentence=found.sentence + unlike)
    return found


def explain_records(solution: Solution, fitted: Fitted, a: int, b: int) -> Explanation:
    """Split the log odds that two rows are one entity, column by column."""
    cells = solution.problem.cells
    rows = cells.item_rows[cells.item_start[[a, b]]]
    compared = columns.compared(fitted, *rows)
    if certain := _certain(solution, a, b):
        return replace(certain, cells=compared)
    same, different = _joined_and_parted(solution, a, b)
    joined, parted = (enumerate_model(model, keep=1) for model in (same, different))
    units = np.flatnonzero(same.node_of >= 0)
    best = joined.labels[0][same.node_of]
    entity = units[best[units] == best[a]]
    piece = parted.labels[0][different.node_of[entity]]
    unit = np.arange(len(best)).repeat(np.diff(cells.item_start))
    pieces = [cells.item_rows[np.isin(unit, entity[piece == k])] for k in np.unique(piece)]
    whole = columns.field_terms(fitted, [np.concatenate(pieces)])
    apart = columns.field_terms(fitted, pieces)
    parts = {name: whole[name] - apart[name] for name in whole}
    log_odds = joined.log_total - parted.log_total
    if not solution.problem.separable:
        one, two = (_log_total(x.using(evidence=True, network=False)) for x in (same, different))
        network = NETWORK if NETWORK not in parts else f"the {NETWORK}"
        parts[network] = log_odds - (one - two)
    prior = "prior" if "prior" not in parts else PRIOR
    parts = {prior: log_odds - sum(parts.values()), **parts}
    kinds = {field.name: field.kind.name for field in fitted.records.fields}
    of_a, of_b = solution.estimate.matrix[[a, b]].toarray()
    lead = np.abs(of_a - of_b)  # large for a row that one of the two could be, and the other not
    lead[entity] = 0
    is_rivalled = log_odds < 1 and 0.25 < lead.max() < 0.75
    why = reasons(parts, compared, columns.rarity(fitted, rows[0]), kinds, log_odds, is_rivalled)
    partners = _common_partners(solution, a, b)
    if not solution.problem.separable:
        why += network_reason(
            parts[network],
            [solution.references.names[solution.references.unit(x)] for x in partners["partner_a"]],
        )
    found = _weighed(solution, a, b, parts, why)
    return replace(found, cells=compared, partners=partners, definition=RECORD_DEFINITION)


def _certain(solution: Solution, a: int, b: int) -> Explanation | None:
    references, ties = solution.references, solution.estimate.ties
    if ties[a] == ties[b]:
        chain = solution.constraints.chain(a, b)
        why = "it is assumed that " + ", and that ".join(map(solution.constraints.claim, chain))
        rules = [f"the rule that {x}" for x in solution.problem.rules if x.kind == SAME_IF]
        if not chain and a != b:
            why = f"of {', or '.join(rules)}"
        elif not chain and np.diff(solution.problem.cells.item_start[a : a + 2]).sum() > 1:
            why = f"they are among {references.rows[a]:,.0f} rows too alike to leave any doubt"
        elif not chain:
            why = "they are one spelling, and nothing tells their rows apart"
            if names := _recurring_partners(solution.references, a):
                why += f". Several of its rows appear with {', '.join(names)}"
        return Explanation({}, inf, f"These are one entity, because {why}.")
    if barrier := forbidding(solution, a, b):
        both = f"{references.label(a)} and {references.label(b)}"
        sentence = f"{both} cannot be one entity, because of {barrier}."
        return Explanation({}, -inf, sentence, forbidden_by=barrier)
    return None


def _recurring_partners(references: References, unit: int) -> list[str]:
    """The names that most often share a group with a unit's rows, if any does so twice."""
    mentions, units = references.mentions, references.unit_of_mention
    if mentions is None or units is None:
        return []
    groups = mentions.groups[(units == unit) & (mentions.groups >= 0)]
    beside = np.isin(mentions.groups, groups) & (units != unit) & (units >= 0)
    counts = pd.Series(references.names[units[beside]]).value_counts()
    return counts.index[counts > 1][:3].tolist()


def _joined_and_parted(solution: Solution, a: int, b: int) -> tuple[Subproblem, Subproblem]:
    problem, labels, free = around(solution, a, b)
    joined = np.where(labels == labels[b], labels[a], labels)
    parted = problem.linking(np.array([[a, b]]), 0.0)
    return focus(problem, joined, free), focus(parted, labels, free)


def _weighed(solution: Solution, a: int, b: int, parts: dict[str, float], why: str) -> Explanation:
    conditional, log_odds = not is_whole(solution, a, b), sum(parts.values())
    given = "Given the other clusters as reported, " if conditional else ""
    both = f"{solution.references.label(a)} and {solution.references.label(b)}"
    chance = _percent(scipy.special.expit(log_odds))
    sentence = f"{given}{both} are one entity with probability {chance}: {why}."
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
    for k in np.flatnonzero(clash(*highest_marks(ties, problem.marks)[ties[[a, b]]]))[:1]:
        return f"the rule that {problem.rules[k]}"
    for unit in (a, b):
        if problem.idle(ties)[unit]:
            return f"{references.label(unit)!r} having no transaction, which the model requires"
    for x, y in np.argwhere(
        np.triu(problem.rivals(tied := np.flatnonzero(np.isin(ties, ties[[a, b]]))), 1)
    )[:1]:
        both = f"{references.label(tied[x])} and {references.label(tied[y])}"
        return f"{both} being in one table, which holds no entity twice"
    if problem.conflicting(np.array([a, b])).any():
        return "their suffixes or titles, such as Jr and Sr or Mr and Mrs"
    return None


def _fault(solution: Solution, labels: np.ndarray | None) -> str | None:
    ties, links = solution.estimate.ties, solution.problem.links
    if labels is None:
        return "the rule that rows with one spelling are one entity"
    for unit in np.flatnonzero(labels != labels[ties])[:1]:
        chain = solution.constraints.chain(unit, ties[unit])
        return f"the assumption that {solution.constraints.claim(chain[0])}" if chain else "a rule"
    marks = solution.problem.marks
    for k in np.nonzero(clash(marks, highest_marks(labels, marks)[labels]))[1][:1]:
        return f"the rule that {solution.problem.rules[k]}"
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
    cells = solution.problem.cells
    kind = "columns" if len(cells.original) and not len(cells.spellings.rows) else kind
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


def _common_partners(solution: Solution, a: int, b: int) -> pd.DataFrame:
    """The entities that one row deals with, and that the other row's entity deals with too."""
    grouping, references = solution.estimate.grouping, solution.references
    links = solution.problem.links[solution.problem.weights > 0]
    row, partner = links.ravel(), grouping[links[:, ::-1].ravel()]
    shared = np.union1d(
        *(
            np.intersect1d(partner[row == x], partner[(grouping[row] == grouping[y]) & (row != x)])
            for x, y in ((a, b), (b, a))
        )
    )
    if grouping[a] == grouping[b]:  # each row would find its own partner again among its mates
        doubt = solution.estimate.alone[[a, b]]
        shared = shared[
            np.isin(shared, partner[np.isin(row, np.array([a, b])[doubt == doubt.max()])])
        ]
    found = []
    for entity in shared:
        units = np.flatnonzero(grouping == entity)
        alias = references.leaders[units[references.preference[units].argmax()]]
        found.append((alias, alias, 1.0, len(np.unique(grouping[row[partner == entity]]))))
    table = pd.DataFrame(found, columns=PARTNER_COLUMNS).sort_values("reach", kind="stable")
    return table.head(MOST_PARTNERS).reset_index(drop=True)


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
