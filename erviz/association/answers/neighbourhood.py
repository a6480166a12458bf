"""One entity of a large result, with its rivals and the partners they appear with."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.association.inference.solver import Solution
from erviz.data import Mentions, Partition, Scenario

MOST_ALIASES = 14
MOST_PARTNERS = 20
LEAST_RIVAL = 0.005
MOST_ASSOCIATIONS = 10


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """A part of a result that is small enough to draw.

    Attributes
    ----------
    aliases
        The entity's own aliases, then those that may belong to it.
    partners
        Aliases that appear with them; those that several share come first.
    links
        `a`, `b`: who appears with whom.
    grouping
        The reported grouping of the aliases and the partners.
    associations
        The most probable groupings of `aliases`, with their probabilities in the whole result.
    rows
        The positions in the user's table of the rows of the entity and of `aliases`.
    scenario
        These aliases and partners on their own, to be explored like any other scenario.
    aliases_left_out, partners_left_out
        How many more there are.
    """

    aliases: tuple[str, ...]
    partners: tuple[str, ...]
    links: pd.DataFrame
    grouping: Partition
    associations: list[tuple[Partition, float]]
    rows: np.ndarray
    scenario: Scenario
    aliases_left_out: int
    partners_left_out: int


def neighbourhood(scenario: Scenario, solution: Solution, units: np.ndarray) -> Neighbourhood:
    """The neighbourhood of the entities that hold `units`, which are always part of it."""
    estimate, references, problem = solution.estimate, solution.references, solution.problem
    own = np.isin(estimate.grouping, estimate.grouping[units])
    closeness = estimate.matrix[np.flatnonzero(own)].max(axis=0).toarray()
    every = np.flatnonzero(closeness >= LEAST_RIVAL)
    # Keep room for rivals beside an entity of many components.
    by_size = every[np.lexsort([-references.rows[every], -closeness[every], ~own[every]])]
    mine, rivals = by_size[own[by_size]], by_size[~own[by_size]]
    mine = mine[: MOST_ALIASES - min(len(rivals), MOST_ALIASES // 3)]
    core = pd.unique(np.concatenate([units, mine, rivals]))[: max(MOST_ALIASES, len(units))]

    links = problem.links[problem.weights > 0]
    in_core = np.isin(links, core)
    entity = estimate.grouping[links[:, ::-1][in_core & ~in_core[:, ::-1]]]
    outside, first = np.unique(links[:, ::-1][in_core & ~in_core[:, ::-1]], return_index=True)
    sharing = np.bincount(entity, minlength=len(own))[entity[first]]
    partners = outside[
        np.lexsort([problem.degrees[outside], entity[first] * (sharing > 1), -sharing])
    ]
    partners, shown = partners[:MOST_PARTNERS], np.append(core, partners[:MOST_PARTNERS])
    links = links[in_core.any(axis=1) & np.isin(links, shown).all(axis=1)]

    leaders, mentions = references.leaders, references.mentions
    rows = np.union1d(np.flatnonzero(own), core)
    if mentions is not None and references.unit_of_mention is not None:
        rows = np.unique(mentions.rows[np.isin(references.unit_of_mention, rows)])
    return Neighbourhood(
        tuple(leaders[core]),
        tuple(leaders[partners]),
        pd.DataFrame(leaders[links], columns=["a", "b"]),
        Partition.from_labels(leaders[shown], estimate.grouping[shown]),
        _associations(solution, core),
        rows,
        _excerpt(scenario, solution, core, shown),
        len(every) - len(core),
        len(outside) - len(partners),
    )


def _associations(solution: Solution, units: np.ndarray) -> list[tuple[Partition, float]]:
    drawn = solution.estimate.drawn(units)
    canonical = (drawn[:, :, None] == drawn[:, None, :]).argmax(axis=2)
    found, inverse = np.unique(canonical, axis=0, return_inverse=True)
    mass = np.bincount(inverse, solution.estimate.weights)
    aliases = solution.references.leaders[units]
    return [
        (Partition.from_labels(aliases, found[k]), min(float(mass[k]), 1.0))
        for k in np.argsort(-mass, kind="stable")[:MOST_ASSOCIATIONS]
        if mass[k] > 0
    ]


def _excerpt(
    scenario: Scenario, solution: Solution, core: np.ndarray, shown: np.ndarray
) -> Scenario:
    references, mentions = solution.references, scenario.mentions
    rest = {
        "parameters": scenario.parameters.updated(
            population=solution.problem.parameters.population
        ),
        "title": f"Around {references.names[core[0]]}",
        "uploaded": scenario.uploaded,
    }
    if mentions is None or references.unit_of_mention is None:
        aliases = references.leaders[shown].tolist()
        transactions = [t for t in scenario.transactions if {t.source, t.target} <= set(aliases)]
        excerpt = Scenario(tuple(aliases), tuple(transactions), scenario.positions[shown])
        return excerpt.replace(**rest)
    central = np.isin(references.unit_of_mention, core)
    with_core = np.isin(mentions.groups, mentions.groups[central]) & (mentions.groups >= 0)
    kept = central | (with_core & np.isin(references.unit_of_mention, shown))
    whole_rows = kept.reshape(-1, len(mentions.table)).all(axis=0)
    table = mentions.table[whole_rows if whole_rows.any() else mentions.rows[central]]
    excerpt = Scenario.from_mentions(Mentions(table.reset_index(drop=True), mentions.columns))
    return excerpt.replace(learnt=scenario.learnt, **rest)
