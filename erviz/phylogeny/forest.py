"""From scored pairs of types to one forest of spellings, with the probability of each edge."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.data import Progress, silent
from erviz.phylogeny.name_types import Types
from erviz.trees.best_tree import NEW, best_parents
from erviz.trees.blocks import Edges, join_blocks
from erviz.trees.matrix_tree import marginals

LEAST_RIVAL = 0.001  # the probability under which a possible parent is not kept
_NEGLIGIBLE = -7.0  # ln(δ(y | x) / δ(y | ◇))
_LEAST_LOG_WEIGHT = -1e4
_SECOND_ROOT = -1e7  # so that a cluster has one root whenever its edges allow it


@dataclass(frozen=True, eq=False)
class Forest:
    """The best tree and its rivals. A parent of "" is ◇."""

    nodes: pd.DataFrame  # name, count, cluster, parent, parent_probability; one row a spelling
    rivals: pd.DataFrame  # name, parent, probability; for each type's commonest spelling
    approximated: int = 0  # types with an edge that the cap on a block's size cut
    issued: int = 0  # the highest cluster number in earlier tables, whose blank rows have no tree

    @property
    def highest(self) -> int:
        """The highest cluster number that is taken."""
        return max(self.issued, int(self.nodes["cluster"].max()))


def grow_forest(
    types: Types, log_weights: Edges, clusters: np.ndarray | None, progress: Progress = silent
) -> Forest:
    """One tree for each of `clusters` or, if there are none, the best tree over all types."""
    n = len(types)
    edges = log_weights.valued(np.maximum(log_weights.values, _LEAST_LOG_WEIGHT))
    if clusters is None:
        edges = edges.where(edges.values > _NEGLIGIBLE)
        blocks = join_blocks(n, edges)
        parents = best_parents(blocks, edges)
    else:
        parents = best_parents(clusters, edges, _SECOND_ROOT)
        in_tree = parents[edges.children] == edges.parents
        wanted = in_tree | (edges.values > _NEGLIGIBLE)
        blocks = join_blocks(n, edges.valued(np.where(in_tree, np.inf, edges.values)).where(wanted))
        edges = edges.where(wanted)
    posterior = marginals(blocks, edges, progress)
    cut = edges.children[blocks[edges.parents] != blocks[edges.children]]

    everyone = np.arange(n)
    rivals = Edges(
        np.append(edges.parents, np.full(n, NEW)),
        np.append(edges.children, everyone),
        np.append(posterior.edges, posterior.roots),
    )
    chosen = parents[rivals.children] == rivals.parents
    probabilities = np.bincount(rivals.children[chosen], rivals.values[chosen], minlength=n)
    rivals = rivals.where(chosen | (rivals.values >= LEAST_RIVAL))
    heads = np.array([*types.heads, ""], dtype=object)  # NEW picks the last
    nodes = spelling_nodes(types, roots_of(parents), heads[parents], probabilities)
    nodes["cluster"] = number_clusters(nodes)
    table = {
        "name": heads[rivals.children],
        "parent": heads[rivals.parents],
        "probability": rivals.values,
    }
    return Forest(nodes, pd.DataFrame(table), len(np.unique(cut)))


def spelling_nodes(
    types: Types, clusters: np.ndarray, parents: np.ndarray, probabilities: np.ndarray
) -> pd.DataFrame:
    """A row for each spelling, from a value for each type. Others hang under the commonest."""
    names = np.array(sorted(types.type_of), dtype=object)
    of = np.array([types.type_of[name] for name in names])
    heads = np.array(types.heads, dtype=object)[of]
    return pd.DataFrame(
        {
            "name": names,
            "count": [types.spelling_counts[name] for name in names],
            "cluster": clusters[of],
            "parent": np.where(names == heads, parents[of], heads),
            "parent_probability": np.where(names == heads, probabilities[of], 1.0),
        }
    )


def number_clusters(nodes: pd.DataFrame) -> np.ndarray:
    """Clusters from 1, those with the most spellings first."""
    codes = pd.factorize(nodes["cluster"])[0]
    return np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes] + 1


def roots_of(parents: np.ndarray) -> np.ndarray:
    """The top of each name's tree."""
    roots = np.where(parents == NEW, np.arange(len(parents)), parents)
    for _ in range(len(parents).bit_length()):
        roots = roots[roots]
    return roots
