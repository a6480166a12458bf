"""What differs between two results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array, triu

from erviz.association.inference.solver import Solution

SMALLEST = 0.005


@dataclass(frozen=True, eq=False)
class Changes:
    """A result against a baseline, over the aliases that both have.

    Attributes
    ----------
    pairs
        `a`, `b`, `before`, `after` and `change`, the largest first. A change is left out if it is
        under 0.005 or within three standard errors.
    merged
        For each entity that joins several of the baseline's, the aliases that came from each.
    split
        For each of the baseline's entities that is now several, the aliases that went to each.
    """

    pairs: pd.DataFrame
    merged: tuple[tuple[tuple[str, ...], ...], ...]
    split: tuple[tuple[tuple[str, ...], ...], ...]


def changes(before: Solution, after: Solution) -> Changes:
    """Compare two solutions, which may be of different scenarios."""
    leaders = after.references.leaders
    new = old = np.arange(len(leaders))
    if before.references is not after.references:
        old = before.references.known_units(leaders)
        new, old = new[old >= 0], old[old >= 0]

    def among(matrix: csr_array, units: np.ndarray) -> csr_array:
        return matrix if before.references is after.references else matrix[units][:, units]

    was, now = among(before.estimate.matrix, old), among(after.estimate.matrix, new)
    moved: coo_array = triu(now - was, 1, format="coo")
    a, b = moved.row, moved.col
    noise = np.hypot(
        entries(before.estimate.error_matrix, old[a], old[b]),
        entries(after.estimate.error_matrix, new[a], new[b]),
    )
    pairs = pd.DataFrame(
        {
            "a": leaders[new[a]],
            "b": leaders[new[b]],
            "before": entries(was, a, b),
            "after": entries(now, a, b),
            "change": moved.data,
        }
    )[np.abs(moved.data) >= np.maximum(SMALLEST, 3 * noise)]
    pairs = pairs.sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)
    earlier, later = before.estimate.grouping[old], after.estimate.grouping[new]
    aliases = leaders[new]
    return Changes(pairs, _gathered(aliases, earlier, later), _gathered(aliases, later, earlier))


def entries(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The matrix's value at each (row, column), of which there may be none."""
    return np.asarray(matrix[rows, columns], float) if len(rows) else np.zeros(0)


def _gathered(
    aliases: np.ndarray, pieces: np.ndarray, wholes: np.ndarray
) -> tuple[tuple[tuple[str, ...], ...], ...]:
    """The clusters of `wholes` that draw on several clusters of `pieces`."""
    _, first = np.unique(wholes << 32 | pieces, return_index=True)
    several = np.bincount(wholes[first], minlength=wholes.max(initial=0) + 1)[wholes] > 1
    found: dict[int, dict[int, list[str]]] = {}
    for alias, piece, whole in zip(aliases[several], pieces[several], wholes[several], strict=True):
        found.setdefault(whole, {}).setdefault(piece, []).append(alias)
    return tuple(tuple(map(tuple, parts.values())) for parts in found.values())
