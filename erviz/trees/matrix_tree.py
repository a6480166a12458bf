"""Sum over all phylogenies: the Matrix-Tree theorem, by an elimination that never subtracts.

Inverting the Laplacian fails here, because a name is often e^40 times more probable as a
mutation than as new, and the matrix is then singular in doubles.
"""

from dataclasses import dataclass

import numpy as np

from erviz.data import Progress, silent
from erviz.kernels.compiler import cached
from erviz.trees.blocks import Edges, dense_blocks

_LARGEST_LOG_WEIGHT = 600.0


@dataclass(frozen=True, eq=False)
class Marginals:
    edges: np.ndarray  # (n_edges,), 0 for an edge between blocks
    roots: np.ndarray  # (n_names,), the probability of hanging from ◇
    log_total: float  # ln Z, less ln of the weight of the tree in which every name is new


def marginals(blocks: np.ndarray, edges: Edges, progress: Progress = silent) -> Marginals:
    """Edge probabilities, given ln(δ(y | x) / δ(y | ◇)) for each edge and each name's block."""
    on_edges, on_roots, log_total = np.zeros(len(edges)), np.ones(len(blocks)), 0.0
    done = 0
    for names, numbers, (rows, columns) in dense_blocks(blocks, edges):
        logs = np.full((len(names) + 1, len(names) + 1), -np.inf)
        logs[:, 0] = 0
        logs[rows + 1, columns + 1] = np.minimum(edges.values[numbers], _LARGEST_LOG_WEIGHT)
        probabilities, log_z = tree_marginals(logs)
        on_edges[numbers] = probabilities[rows + 1, columns + 1]
        on_roots[names] = probabilities[1:, 0]
        log_total += log_z
        done += len(numbers)
        progress(done / len(edges), "Summing over trees")
    return Marginals(on_edges, on_roots, log_total)


def tree_marginals(log_weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Marginals and ln Z of the trees rooted at node 0, given log_weights[child, parent]."""
    shifts = log_weights.max(axis=1, keepdims=True)
    shifts[0] = 0
    weights = np.exp(log_weights - shifts)
    gradient, log_z = _eliminate(weights.copy())
    return (gradient * weights).clip(0, 1), log_z + float(shifts.sum())


@cached()
def _eliminate(weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Remove the nodes one by one, then go back through them for ∂ ln Z / ∂ weights."""
    size = len(weights)
    totals = np.ones(size)
    for k in range(size - 1, 0, -1):
        row = weights[k, :k]
        totals[k] = row.sum()
        for parent in range(k):
            row[parent] /= totals[k]
        for child in range(1, k):
            through, into = weights[child, k], weights[child, :k]
            if through > 0:
                for parent in range(k):
                    into[parent] += through * row[parent]
    gradient = np.zeros((size, size))
    for k in range(1, size):
        row, own = weights[k, :k], gradient[k, :k]
        for child in range(1, k):
            through, of_child = weights[child, k], gradient[child, :k]
            if through > 0:  # otherwise nothing depends on this entry
                mean = 0.0
                for parent in range(k):
                    mean += of_child[parent] * row[parent]
                gradient[child, k] = mean
                for parent in range(k):
                    own[parent] += through * (of_child[parent] - mean)
        for parent in range(k):
            own[parent] = (1 + own[parent]) / totals[k]
    return gradient, np.log(totals).sum()
