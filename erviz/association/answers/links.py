"""Which row of one table is which row of another."""

import numpy as np
import pandas as pd

from erviz.association.answers.changes import entries
from erviz.association.inference.solver import Solution
from erviz.data import InputError, Mentions, limits
from erviz.data.mentions import Link
from erviz.data.originals import Originals

MOST_DRAWS = 400


def link_of(mentions: Mentions | None) -> tuple[Mentions, Link]:
    """The two stacked tables, which must have been read to be linked."""
    if mentions is None or mentions.columns.link is None:
        raise InputError("This is no result of linking two tables. Use erviz.link for that.")
    return mentions, mentions.columns.link


def pairing_table(mentions: Mentions | None) -> pd.DataFrame:
    """The headers of `left` and `right` that were paired, and then those that were not."""
    mentions, link = link_of(mentions)
    roles = mentions.columns
    rows = list(link.pairs)
    for k, side in enumerate((link.left, link.right)):
        skipped = (roles.record, roles.entity, roles.group, roles.count)
        alone = [
            h
            for h, stacked in side
            if stacked not in skipped and all(h not in p[k] for p in link.pairs)
        ]
        rows += [((), (header,)) if k else ((header,), ()) for header in alone]
    return pd.DataFrame(rows, columns=["left", "right"])


def matches(solution: Solution, clusters: np.ndarray) -> pd.DataFrame:
    """`left` and `right` (places in the stacked table, or −1), `cluster` and `probability`."""
    mentions, _ = link_of(solution.references.mentions)
    units = solution.references.unit_of_mention
    assert units is not None
    rows = pd.DataFrame({"row": np.arange(len(mentions)), "cluster": clusters})
    left, right = (rows[mentions.sides == k] for k in range(2))
    n_pairs = left["cluster"].map(right["cluster"].value_counts()).sum()
    limits.enforce(n_pairs, limits.LISTED_PAIRS, "pairs to list", "Resolve the two files together.")
    joined = left.merge(right, on="cluster", how="outer").fillna(-1).astype(np.int64)
    joined = joined.assign(late=joined["row_x"] < 0).sort_values(["late", "row_x", "row_y"])
    a, b = joined["row_x"].to_numpy(), joined["row_y"].to_numpy()
    both, probability = (a >= 0) & (b >= 0), np.zeros(len(a))
    probability[both] = entries(solution.estimate.matrix, units[a[both]], units[b[both]])
    probability[~both] = np.append(_unmatched(solution), 1.0)[units[np.maximum(a, b)[~both]]]
    columns = {"left": a, "right": b, "cluster": joined["cluster"].to_numpy()}
    return pd.DataFrame(columns).assign(probability=probability)


def own_columns(mentions: Mentions | None) -> list[tuple[pd.DataFrame, Originals]]:
    """For each of the two tables, its columns of the stack, under its own headers."""
    mentions, link = link_of(mentions)
    sides = []
    for k, side in enumerate((link.left, link.right)):
        own = {stacked: header for header, stacked in side}
        originals = (mentions.originals.parts or (mentions.originals,) * 2)[k].renamed(own)
        sides.append((mentions.table[list(own)].rename(columns=own), originals))
    return sides


def link_table(solution: Solution, clusters: np.ndarray) -> pd.DataFrame:
    """The two tables side by side. See `Posterior.links`."""
    found, sides = matches(solution, clusters), own_columns(solution.references.mentions)
    halves = []
    for name, (own, originals) in zip(("left", "right"), sides, strict=True):
        rows = own.reindex(found[name], fill_value="").reset_index(drop=True)
        halves.append(originals.typed(rows).add_prefix(f"{name}_"))
    return pd.concat([*halves, found[["cluster", "probability"]]], axis=1)


def _unmatched(solution: Solution) -> np.ndarray:
    """For each unit, the probability that its entity has no row in the other table."""
    estimate, cells = solution.estimate, solution.problem.cells
    n, side = len(estimate.ties), cells.side[cells.item_rows[cells.item_start[:-1]]]
    if cells.one_to_one:
        return estimate.alone
    pairs = estimate.matrix.tocoo()
    across = side[pairs.row] != side[pairs.col]
    best, total = np.zeros(n), np.bincount(pairs.row, pairs.data * across, n)
    np.maximum.at(best, pairs.row, pairs.data * across)
    units = np.flatnonzero(total > 0)
    taken = slice(None, None, len(estimate.weights) // MOST_DRAWS + 1)
    matched, weights = np.zeros(n), estimate.weights[taken]
    for labels, weight in zip(estimate.drawn(units, taken), weights / weights.sum(), strict=True):
        held = np.zeros((2, n), bool)
        held[side[units], labels] = True
        matched[units] += weight * held[1 - side[units], labels]
    return 1 - matched.clip(best, total.clip(max=1))  # the draws are rough, and the pairs are not
