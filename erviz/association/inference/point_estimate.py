"""One grouping to report: the one that gets the fewest pairs of rows wrong, in expectation.

Joining a pair gains 2p − 1, so the search adds up p − ½ over the pairs of rows that it joins.
"""

import heapq
from collections import defaultdict

import numpy as np

from erviz.trees.labels import components, lowest_members

Neighbours = dict[int, dict[int, float]]


def least_loss(rows: np.ndarray, pairs: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """Merge by mean pair probability while that is over ½, then move single nodes.

    Two nodes that are not among `pairs` are never joined, which keeps every forbidden pair apart.
    """
    reach = components(len(rows), pairs[probability > 0.5])
    # Where every pair is likely, all are joined, and most of a long table needs no search.
    sizes = np.bincount(reach)
    likely = np.bincount(reach[pairs[probability > 0.5, 0]], minlength=len(sizes))
    is_plain = (2 * likely == sizes * (sizes - 1))[reach]
    near = (reach[pairs[:, 0]] == reach[pairs[:, 1]]) & ~is_plain[pairs[:, 0]]
    chance: Neighbours = defaultdict(dict)
    for (a, b), p in zip(pairs[near].tolist(), probability[near].tolist(), strict=True):
        chance[a][b] = chance[b][a] = p
    weights, labels = rows.tolist(), list(range(len(rows)))
    _merge(chance, weights, labels)
    while _move(chance, weights, labels):
        pass
    return lowest_members(np.where(is_plain, reach, labels))


def _merge(chance: Neighbours, rows: list[float], labels: list[int]) -> None:
    mean = {a: dict(others) for a, others in chance.items()}
    weight, members = {a: rows[a] for a in mean}, {a: [a] for a in mean}
    heap = [
        (-p, a, b) for a, others in mean.items() for b, p in others.items() if a < b and p > 0.5
    ]
    heapq.heapify(heap)
    while heap:
        negative, a, b = heapq.heappop(heap)
        if a not in mean or mean[a].get(b) != -negative:
            continue
        of_a, of_b, total = mean[a], mean.pop(b), weight[a] + weight[b]
        for c in (of_a.keys() | of_b.keys()) - {a, b}:
            mean[c].pop(a, None)
            mean[c].pop(b, None)
        mean[a] = {
            c: (p * weight[a] + of_b[c] * weight[b]) / total for c, p in of_a.items() if c in of_b
        }
        for c, p in mean[a].items():
            mean[c][a] = p
            if p > 0.5:
                heapq.heappush(heap, (-p, min(a, c), max(a, c)))
        weight[a] = total
        members[a] += members.pop(b)
    for a, nodes in members.items():
        for node in nodes:
            labels[node] = a


def _move(chance: Neighbours, rows: list[float], labels: list[int]) -> bool:
    """Give each node its best cluster, or none. Return whether any moved."""
    sizes: dict[int, int] = defaultdict(int)
    for node in chance:
        sizes[labels[node]] += 1
    moved, unused = False, max(labels, default=0) + 1
    for node, others in sorted(chance.items()):
        gains: dict[int, float] = defaultdict(float)
        met: dict[int, int] = defaultdict(int)
        for other, p in others.items():
            gains[labels[other]] += rows[other] * (p - 0.5)
            met[labels[other]] += 1
        options = [(gain, c) for c, gain in gains.items() if met[c] == sizes[c]]
        gain, cluster = max([*options, (0.0, unused)])
        if gain > gains[labels[node]] + 1e-9:
            sizes[labels[node]] -= 1
            sizes[cluster] += 1
            labels[node], moved, unused = cluster, True, unused + 1
    return moved
