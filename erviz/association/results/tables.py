"""A solution as tables: the user's rows, the entities and the pairs."""

import numpy as np
import pandas as pd
from scipy.sparse import triu

from erviz.association.inference.solver import Solution
from erviz.association.results.changes import entries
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
    return pd.DataFrame(
        {
            "cluster": np.unique(grouping, return_inverse=True)[1] + 1,
            "canonical": references.names[by_preference[best[grouping]]],
            "alias": references.leaders[by_preference[best[grouping]]],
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
        blank = blank[np.argsort(mentions.record_ids[blank], kind="stable")]
        numbers[blank] = numbers.max() + 1 + np.arange(len(blank))
    return numbers


def result_table(
    scenario: Scenario,
    solution: Solution,
    units: pd.DataFrame,
    clusters: np.ndarray,
    highest_id: int | None,
) -> pd.DataFrame:
    """The user's rows with `cluster`, `canonical`, `confidence` and any `highest_id`."""
    mentions, unit = scenario.mentions, solution.references.unit_of_mention
    results = {"cluster": clusters}
    for name, lone in (("canonical", ""), ("confidence", 1.0)):
        values = units[name].to_numpy()
        results[name] = values if unit is None else np.append(values, [lone])[unit]
    if highest_id is not None:
        results["highest_id"] = np.full(len(clusters), highest_id)
    if mentions is None:
        return with_results(_alias_table(scenario), results)
    return with_mention_results(mentions, results)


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
    references, cluster = solution.references, units["cluster"].to_numpy()
    table = (
        units.assign(rows=references.rows.astype(int))
        .groupby("cluster")
        .agg(
            canonical=("canonical", "first"),
            alias=("alias", "first"),
            rows=("rows", "sum"),
            confidence=("confidence", "min"),
            rival=("rival", "max"),
        )
    )
    names, unit = np.array(references.aliases, object), references.unit_of_alias
    if references.mentions is not None and references.unit_of_mention is not None:
        named = references.unit_of_mention >= 0
        names, unit = references.mentions.names[named], references.unit_of_mention[named]
    spellings: list[set[str]] = [set() for _ in range(len(table))]
    for number, name in zip(cluster[unit].tolist(), names, strict=True):
        spellings[number - 1].add(name)
    table.insert(3, "spellings", [tuple(sorted(found)) for found in spellings])
    table["doubt"] = np.maximum(1 - table["confidence"], table.pop("rival"))
    return table.reset_index().sort_values(
        ["doubt", "rows"], ascending=False, kind="stable", ignore_index=True
    )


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
