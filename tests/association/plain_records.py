"""The weight of a cluster of records, written plainly. It imports nothing from erviz."""

from collections import Counter
from itertools import combinations
from math import inf, log

import networkx as nx


def log_field(cells, factor, new, power, vague):
    """`cells` lists a value for each occurrence, and `factor(u, v)` is the Bayes factor of two."""
    copies = Counter(cells)
    ordered = sorted(cells, key=lambda value: (vague[value], -copies[value], value))
    return sum(
        log(sum(max(factor(cell, before), new) ** power for before in ordered[:k]) / k) / power
        for k, cell in enumerate(ordered)
        if k
    )


def log_kin(rows, cost):
    """`cost(a, b)` is None for two rows that are plainly one, and infinite for two kept apart."""
    costs = {pair: cost(*pair) for pair in combinations(rows, 2)}
    if inf in costs.values():
        return -inf
    graph = nx.Graph()
    graph.add_weighted_edges_from((a, b, 1e9 if c is None else c) for (a, b), c in costs.items())
    forest = nx.maximum_spanning_tree(graph).edges(data="weight")
    return -sum(weight for *_, weight in forest if weight < 1e9)
