from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import logsumexp

from erviz.trees.best_tree import best_tree
from erviz.trees.blocks import Edges, join_blocks
from erviz.trees.linkage import average_linkage
from erviz.trees.matrix_tree import tree_marginals


def reaches_root(parents):
    nodes = list(range(len(parents)))
    for _ in parents:
        nodes = [parents[node] for node in nodes]
    return not any(nodes)


TREES = np.array([(0, *rest) for rest in product(range(6), repeat=5) if reaches_root((0, *rest))])


def random_log_weights(rng, size, root):
    logs = rng.normal(0, 3, (size, size))
    logs[rng.random(logs.shape) < 0.3] = -np.inf
    logs[:, 0] = rng.normal(root, 3, size)
    np.fill_diagonal(logs, -np.inf)
    logs[0, 0] = 0
    return logs


@pytest.mark.parametrize("root", [0, -20, -40, -500])
@pytest.mark.parametrize("seed", range(10))
def test_marginals_and_best_tree_match_all_1296_trees_on_five_names(root, seed):
    logs = random_log_weights(np.random.default_rng(seed), 6, root)
    of_trees = logs[np.arange(6), TREES].sum(axis=1)
    expected = np.zeros((6, 6))
    for tree, probability in zip(TREES, np.exp(of_trees - logsumexp(of_trees)), strict=True):
        expected[np.arange(1, 6), tree[1:]] += probability

    marginals, log_z = tree_marginals(logs)
    assert len(TREES) == 1296
    assert log_z == pytest.approx(logsumexp(of_trees), abs=1e-11)
    assert np.abs(marginals - expected).max() < 1e-12
    assert best_tree(logs).tolist() == TREES[of_trees.argmax()].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_best_tree_on_thirty_names_is_networkxs(seed):
    logs = random_log_weights(np.random.default_rng(seed), 31, -10)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (x, y, logs[y, x]) for y, x in np.argwhere(np.isfinite(logs)) if y
    )
    expected = {child: parent for parent, child in nx.maximum_spanning_arborescence(graph).edges}
    assert best_tree(logs)[1:].tolist() == [expected[child] for child in range(1, 31)]


def test_edge_marginals_into_each_name_sum_to_one_in_a_full_block():
    marginals, _ = tree_marginals(random_log_weights(np.random.default_rng(0), 301, -60))
    assert np.allclose(marginals[1:].sum(axis=1), 1, atol=1e-10)


@pytest.mark.parametrize("seed", range(5))
def test_average_linkage_is_scipys(seed):
    distances = np.random.default_rng(seed).random(40 * 39 // 2)
    expected = fcluster(linkage(distances, "average"), 0.4, "distance")
    found = average_linkage(1 - squareform(distances), 0.6)
    assert (np.equal.outer(found, found) == np.equal.outer(expected, expected)).all()


def test_a_full_block_is_cut_at_its_weakest_edge():
    chain = Edges(np.array([0, 1, 2]), np.array([1, 2, 3]), np.array([5.0, 1.0, 4.0]))
    assert join_blocks(4, chain, most=3).tolist() == [0, 0, 2, 2]
