"""A solution as tables: the user's rows, the entities and the pairs."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import triu

from erviz.association.answers.changes import entries
from erviz.association.inference.solver import Solution
from erviz.data import Scenario, limits
from erviz.data.result_table import with_mention_results, with_results

LEAST_LISTED = 0.001


def unit_results(solution: Solution) -> pd.DataFrame:
    """For each unit: `cluster`, `canonical`, `confidence`, and `rival`, its best match outside."""
    estimate, references = solution.estimate, solution.references
    grouping, rows, matrix = estimate.grouping, references.rows, estimate.matrix.tocoo()
    inside = grouping[matrix.row] == grouping[matrix.col]
    mates = np.bincount(matrix.row, inside * matrix.data * rows[matrix.col], len(rows)) - 1
    others = np.bincount(grouping, rows, len(rows))[grouping] - 1
    rival = np.zeros(len(rows))
    np.maximum.at(rival, matrix.row[~inside], matrix.data[~inside])
    best = np.zeros(len(rows), np.int64)
    by_preference = np.argsort(references.preference)
    np.maximum.at(best, grouping[by_preference], np.arange(len(rows)))
    best = by_preference[best[grouping]]
    return pd.DataFrame(
        {
            "cluster": np.cumsum(np.bincount(grouping) > 0)[grouping],
            "canonical": pd.array(references.names, "str").take(best),
            "alias": pd.array(references.leaders, "str").take(best),
            "confidence": np.where(others > 0, mates / others.clip(1), estimate.alone).clip(0, 1),
            "rival": rival,
        }
    )


def cluster_numbers(solution: Solution, units: pd.DataFrame) -> np.ndarray:
    """The cluster of each mention or alias, from 1. A row with no evidence has one of its own."""
    mentions, unit = solution.references.mentions, solution.references.unit_of_mention
    if mentions is None or unit is None:
        return units["cluster"].to_numpy()
    numbers = np.append(units["cluster"], 0)[unit]
    blank = np.flatnonzero(unit < 0)
    if len(blank):
        blank = blank[np.argsort(mentions.id_ranks[blank])]
        numbers[blank] = numbers.max() + 1 + np.arange(len(blank))
    return numbers


def result_table(
    scenario: Scenario,
    solution: Solution,
    units: pd.DataFrame,
    clusters: np.ndarray,
    highest_id: int | None,
    households: np.ndarray | None,
) -> pd.DataFrame:
    """The user's rows with `cluster`, `canonical`, `confidence` and any further ids."""
    mentions, unit = scenario.mentions, solution.references.unit_of_mention
    results = {"cluster": clusters}
    unit = np.arange(len(units)) if unit is None else unit
    for name, lone in (("canonical", ""), ("confidence", 1.0)):
        results[name] = pd.Series(units[name].array.take(unit, allow_fill=True, fill_value=lone))
    if households is not None:
        results["household"] = households
    if highest_id is not None:
        results["highest_id"] = np.full(len(clusters), highest_id)
    if mentions is None:
        return with_results(_alias_table(scenario), results)
    return with_mention_results(mentions, results)


def as_given(scenario: Scenario, table: pd.DataFrame) -> pd.DataFrame:
    """A result table with the types and the index that the user's rows came with."""
    if scenario.mentions is not None:
        return scenario.mentions.originals.restored(table)
    return table if scenario.alias_table is None else scenario.alias_originals.restored(table)


def _alias_table(scenario: Scenario) -> pd.DataFrame:
    if scenario.alias_table is not None:
        return scenario.alias_table
    r = scenario.positions.shape[1]
    axes = list("xyz"[:r]) if r <= 3 else [f"x{k + 1}" for k in range(r)]
    table = pd.DataFrame(scenario.positions, columns=axes)
    table.insert(0, "alias", list(scenario.aliases))
    if scenario.truth is not None:
        table["entity"] = [str(scenario.truth.labels[alias] + 1) for alias in scenario.aliases]
    return table


def entity_table(solution: Solution, units: pd.DataFrame) -> pd.DataFrame:
    """One row for each entity, the most doubtful first."""
    return with_names(solution, units, entity_doubts(solution, units))


def entity_doubts(solution: Solution, units: pd.DataFrame) -> pd.DataFrame:
    """The numbers of `entity_table`, which cost far less than its names."""
    place = units["cluster"].to_numpy() - 1
    rows = np.bincount(place, solution.references.rows.astype(int)).astype(int)
    confidence, rival = np.ones(len(rows)), np.zeros(len(rows))
    np.minimum.at(confidence, place, units["confidence"].to_numpy())
    np.maximum.at(rival, place, units["rival"].to_numpy())
    doubt = np.maximum(1 - confidence, rival)
    order = np.lexsort([-rows, -doubt])
    columns = {"rows": rows, "confidence": confidence, "doubt": doubt}
    return pd.DataFrame({"cluster": order + 1} | {k: v[order] for k, v in columns.items()})


def with_names(solution: Solution, units: pd.DataFrame, doubts: pd.DataFrame) -> pd.DataFrame:
    """Some rows of `entity_doubts`, with `canonical`, `alias` and `spellings`."""
    references, cluster = solution.references, units["cluster"].to_numpy()
    row_of = np.full(cluster.max(initial=0) + 1, -1)
    row_of[doubts["cluster"]] = np.arange(len(doubts))
    member = np.zeros(len(row_of), int)
    member[cluster] = np.arange(len(cluster))
    if references.mentions is not None and references.unit_of_mention is not None:
        names, codes = references.mentions.spellings, references.mentions.name_codes
        unit = references.unit_of_mention
    else:
        names, codes = np.unique(np.array(references.aliases, object), return_inverse=True)
        unit = references.unit_of_alias
    rows = np.append(row_of[cluster], -1)[unit]
    held = np.sort(pd.unique((rows * len(names) + codes)[rows >= 0]))
    rows, codes = np.divmod(held, max(len(names), 1))
    listed, bounds = tuple(names[codes].tolist()), rows.searchsorted(np.arange(len(doubts) + 1))
    table = doubts.copy()
    for place, header in enumerate(("canonical", "alias"), 1):
        table.insert(place, header, units[header].array.take(member[doubts["cluster"]]))
    table.insert(4, "spellings", [listed[a:b] for a, b in pairwise(bounds.tolist())])
    return table


def pair_table(solution: Solution, every_spelling: bool) -> pd.DataFrame:
    """The pairs with probability of at least 0.001, the most probable first."""
    references, matrix = solution.references, solution.estimate.matrix
    aliases, units = references.leaders, np.arange(len(references.leaders))
    if every_spelling:
        aliases, units = np.array(references.aliases, object), references.unit_of_alias
        sizes = np.bincount(units, minlength=matrix.shape[0])
        found = (sizes @ ((matrix > 0).astype(np.int64) @ sizes) - len(units)) / 2
        cure = "Ask for the result table, which has one row for each row of the file."
        limits.enforce(found, limits.LISTED_PAIRS, "pairs to list", cure)
        matrix = matrix[units][:, units]
    upper = triu(matrix, 1, format="coo")
    order = np.lexsort([upper.col, upper.row, -upper.data])
    order = order[upper.data[order] >= LEAST_LISTED]
    a, b = upper.row[order], upper.col[order]
    error = entries(solution.estimate.error_matrix, units[a], units[b])
    return pd.DataFrame(
        {"a": aliases[a], "b": aliases[b], "probability": upper.data[order], "error": error}
    )
