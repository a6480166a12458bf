"""Questions for a review sheet, which are all asked before any is answered.

Each asks whether two sets of rows are one entity: two reported clusters, or two halves of one. Its
worth is the number of pairs of rows that the answer is expected to put right. The questions form a
forest, so no answer follows from a chain of the others.

A review is also the only check on the model, which is at its surest about large sets. So the chance
of a mistake is never taken to be less than the two likest rows suggest, at half their log odds.
A pair that is certain is still asked about only if a large merge hangs on it.
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd
import scipy
from scipy.sparse import coo_array

from erviz.association.answers.changes import entries
from erviz.association.build.ties import clash, highest_marks
from erviz.association.inference.solver import Solution
from erviz.association.learning.fitting import Fitted
from erviz.data import InputError
from erviz.trees.labels import components

CERTAIN = 0.001  # a smaller chance of a mistake is not worth a question
LARGE = 20  # unless so many pairs of rows hang on the answer
SHORTLIST = 20  # candidates that are weighed for each question
MOST_ODDS = 1e3


@dataclass(frozen=True, eq=False)
class _Graph:
    """The records, or with names the sets of them that cannot be parted, and how alike they are."""

    ids: np.ndarray
    units: np.ndarray
    sizes: np.ndarray
    sides: np.ndarray
    pairs: np.ndarray
    odds: np.ndarray  # ln, of each pair being one entity if there were no other rows
    speaks_for: np.ndarray  # the one that is shown when each one's whole cluster is asked about


def question_batch(solution: Solution, fitted: Fitted | None, k: int) -> pd.DataFrame:
    """The record ids `a` and `b` of up to k questions, the best first, and their `probability`."""
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"The number of questions is {k!r}. Make it a whole number, 1 or more.")
    graph, estimate = _graph(solution, fitted), solution.estimate
    found = pd.concat(
        [_joins(graph, solution, SHORTLIST * k), _cuts(graph, solution, SHORTLIST * k)],
        ignore_index=True,
    )
    a, b = (graph.units[found[end]] for end in "ab")
    found["probability"] = entries(estimate.matrix, a, b)
    joined = estimate.grouping[a] == estimate.grouping[b]
    suggested = scipy.special.expit(np.where(joined, -found["odds"], found["odds"]) / 2 - 1)
    chance = np.maximum(np.abs(joined - found["probability"]), suggested)
    found["worth"] = found["weight"] * chance
    is_open = np.abs(joined - found["probability"]) >= CERTAIN
    found = found[is_open | ((found["weight"] >= LARGE) & (chance >= CERTAIN))]
    found = found.sort_values("worth", ascending=False, kind="stable")

    asked, linked = (
        [],
        scipy.cluster.hierarchy.DisjointSet(np.union1d(estimate.grouping[a], estimate.grouping[b])),
    )
    for row in found.index:
        if joined[row] or linked.merge(estimate.grouping[a[row]], estimate.grouping[b[row]]):
            asked.append(row)
    found = found.loc[asked[:k]]
    ends = found[["a", "b"]].to_numpy()
    ends = np.take_along_axis(ends, np.argsort(graph.sides[ends], axis=1, kind="stable"), axis=1)
    return pd.DataFrame(graph.ids[ends], columns=["a", "b"], dtype="str").assign(
        probability=found["probability"].to_numpy()
    )


def look_alikes(solution: Solution, fitted: Fitted | None) -> np.ndarray:
    """Every pair of units that was weighed, the likeliest first. A pair may come again."""
    graph, estimate = _graph(solution, fitted), solution.estimate
    order = np.argsort(-estimate.probability, kind="stable")
    likely = estimate.pairs[order[estimate.probability[order] >= CERTAIN]]
    alike = graph.units[graph.pairs[np.argsort(-graph.odds, kind="stable")]]
    return np.concatenate([likely, alike, solution.problem.candidates])


def _graph(solution: Solution, fitted: Fitted | None) -> _Graph:
    references, estimate = solution.references, solution.estimate
    mentions, unit = references.mentions, references.unit_of_mention
    if fitted and mentions and unit is not None:
        order, side = fitted.records.order, fitted.records.side
        pairs, odds = fitted.weights.pairs, fitted.weights.odds
        kept = (side[pairs[:, 0]] != side[pairs[:, 1]]) | (mentions.columns.link is None)
        ids = mentions.record_ids[order]
        shown = _typical(estimate.grouping[unit[order]] * 2 + side, pairs, odds)
        return _Graph(ids, unit[order], np.ones(len(ids)), side, pairs[kept], odds[kept], shown)
    ids, n = references.leaders, len(references.leaders)
    if mentions and unit is not None:
        order = np.argsort(mentions.content_ids, kind="stable")
        order = order[unit[order] >= 0]
        ids = mentions.record_ids[order[np.unique(unit[order], return_index=True)[1]]]
    sizes = np.bincount(estimate.ties, references.rows, n)
    every, odds = np.arange(n), scipy.special.logit(estimate.probability)
    return _Graph(ids, every, sizes, np.zeros(n), estimate.pairs, odds, every)


def _typical(sets: np.ndarray, pairs: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """For each row, the one of its set most like the others. An odd row may be misplaced."""
    inside = np.equal(*sets[pairs.T])
    likeness = np.bincount(
        pairs[inside].ravel(), scipy.special.expit(odds[inside] / 8).repeat(2), len(sets)
    )
    order = np.lexsort([likeness, sets])
    last = order[np.diff(sets[order], append=-1) != 0]
    return last[np.searchsorted(sets[last], sets)]


def _joins(graph: _Graph, solution: Solution, most: int) -> pd.DataFrame:
    """Each two clusters that have rows alike, and that nothing keeps apart."""
    grouping = solution.estimate.grouping
    clusters = grouping[graph.units]
    ends = clusters[graph.pairs]
    open_ = (ends[:, 0] != ends[:, 1]) & ~np.isin(
        _keys(ends), _keys(grouping[solution.problem.links])
    )
    marks = highest_marks(grouping, solution.problem.marks)
    places = np.flatnonzero(open_ & ~clash(*marks[ends.T]).any(axis=1))
    places = places[np.argsort(-graph.odds[places], kind="stable")]
    places = places[np.unique(_keys(ends[places]), return_index=True)[1]]
    weight = np.bincount(clusters, graph.sizes)[ends[places]].prod(axis=1)
    best = np.argsort(-weight * scipy.special.expit(graph.odds[places] / 2), kind="stable")[:most]
    a, b = graph.speaks_for[graph.pairs[places[best]]].T
    return pd.DataFrame({"a": a, "b": b, "odds": graph.odds[places[best]], "weight": weight[best]})


def _cuts(graph: _Graph, solution: Solution, most: int) -> pd.DataFrame:
    """The weakest links that hold clusters together, each with the pairs of rows that it joins."""
    estimate, n = solution.estimate, len(graph.ids)
    clusters, ties = estimate.grouping[graph.units], estimate.ties[graph.units]
    inside = clusters[graph.pairs[:, 0]] == clusters[graph.pairs[:, 1]]
    length = 2 * MOST_ODDS - graph.odds[inside].clip(-MOST_ODDS, MOST_ODDS)
    # Rows that an answer or the model has tied are one node.
    node = np.unique(ties, return_inverse=True)[1]
    pairs, order = graph.pairs[inside], np.argsort(length, kind="stable")
    order = order[node[pairs[order, 0]] != node[pairs[order, 1]]]
    order = order[np.sort(np.unique(_keys(node[pairs[order]]), return_index=True)[1])]
    ends = node[pairs[order]].T.astype(np.int32)  # scipy before 1.17.1 takes no other
    ranks = coo_array((np.arange(1.0, len(order) + 1), tuple(ends)), (n, n))
    tree = order[
        np.sort(scipy.sparse.csgraph.minimum_spanning_tree(ranks).data).astype(np.int64) - 1
    ]
    strong, weak = tree[:-most], tree[-most:]
    piece = components(n, node[pairs[strong]])[node]
    sizes, pieces = (
        np.bincount(piece, graph.sizes),
        scipy.cluster.hierarchy.DisjointSet(piece[pairs[weak]].ravel()),
    )
    weight = np.zeros(len(weak))
    for k, ends in enumerate(piece[pairs[weak]]):
        one, other = (sizes[pieces[end]] for end in ends)
        pieces.merge(*ends)
        weight[k], sizes[pieces[ends[0]]] = one * other, one + other
    a, b = pairs[weak].T
    return pd.DataFrame({"a": a, "b": b, "odds": graph.odds[inside][weak], "weight": weight})


def _keys(pairs: np.ndarray) -> np.ndarray:
    return pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1)
