"""The most probable phylogeny, by the algorithm of Chu, Liu and Edmonds."""

import numpy as np

from erviz.kernels.compiler import cached
from erviz.trees.blocks import Edges, dense_blocks

NEW = -1  # the parent of a name that hangs from ◇


def best_parents(blocks: np.ndarray, edges: Edges, log_root: float = 0.0) -> np.ndarray:
    """Each name's parent, within its block. Every edge from ◇ has the log weight `log_root`."""
    parents = np.full(len(blocks), NEW)
    for names, numbers, (rows, columns) in dense_blocks(blocks, edges):
        logs = np.full((len(names) + 1, len(names) + 1), -np.inf)
        logs[:, 0] = log_root
        logs[rows + 1, columns + 1] = edges.values[numbers]
        parents[names] = np.append(NEW, names)[best_tree(logs)[1:]]
    return parents


@cached()
def best_tree(log_weights: np.ndarray) -> np.ndarray:
    """Parents in the heaviest tree rooted at node 0, given log_weights[child, parent].

    Each node takes its best edge. A cycle becomes a new node, whose edges are worth what they
    gain over the edge of the cycle that they would displace.
    """
    size = len(log_weights)
    gains = np.full((2 * size, size), -np.inf)  # by node or cycle, and by original parent
    enters = np.zeros((2 * size, size), dtype=np.int64)  # the original child of that edge
    for child in range(size):
        for parent in range(size):
            gains[child, parent], enters[child, parent] = log_weights[child, parent], child
    top = np.arange(size)  # the outermost cycle round each original node
    within = np.full(2 * size, -1)  # the cycle just round each node or cycle
    chosen = np.full(2 * size, -1)
    node, n_nodes = 1, size
    while node < n_nodes:
        best = 0
        for parent in range(size):
            if top[parent] != node and gains[node, parent] > gains[node, best]:
                best = parent
        chosen[node] = best
        ancestor = top[best]
        while ancestor != node and chosen[ancestor] >= 0:
            ancestor = top[chosen[ancestor]]
        if ancestor == node:
            member = node
            while within[member] < 0:
                within[member] = n_nodes
                for parent in range(size):
                    gain = gains[member, parent] - gains[member, chosen[member]]
                    if gain > gains[n_nodes, parent]:
                        gains[n_nodes, parent] = gain
                        enters[n_nodes, parent] = enters[member, parent]
                member = top[chosen[member]]
            for original in range(size):
                if within[top[original]] == n_nodes:
                    top[original] = n_nodes
            n_nodes += 1
        node += 1

    parents = np.zeros(size, dtype=np.int64)
    displaced = np.zeros(n_nodes, dtype=np.bool_)
    for node in range(n_nodes - 1, 0, -1):
        if not displaced[node]:
            inner = enters[node, chosen[node]]
            parents[inner] = chosen[node]
            while inner != node:
                displaced[inner] = True
                inner = within[inner]
    return parents
