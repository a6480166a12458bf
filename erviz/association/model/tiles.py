"""Cut a subproblem of linked rows into tiles, each small enough to send to a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.evidence.subsets import subset
from erviz.association.model.subproblem import Graph, Subproblem
from erviz.trees.blocks import Edges, join_blocks

TIGHT = 0.5  # ln of the odds that a merge in one block may add to a merge in another
MOST_BLOCKS = 500  # of a knot, so that no tile grows with the file


class Tile(NamedTuple):
    """Some free nodes as a model of their own. All their partners outside it are fixed nodes."""

    model: Subproblem
    nodes: np.ndarray  # for each of its nodes, free or fixed, the whole model's


def knots(model: Subproblem) -> np.ndarray:
    """For each free node, the lowest node of its knot: the blocks that must move together.

    Two blocks are knotted when two nodes of one are linked to two of the other, as when two
    authors write together under two spellings each. Then either merge speaks for the other.
    """
    m, graph = len(model), model.graph
    block = np.unique(model.blocks, return_index=True, return_inverse=True)
    first_node = block[1][block[2]]
    here = np.repeat(np.arange(m), np.diff(graph.link_start))
    least = TIGHT / log(max(2 * model.network.transactions, 2.0))
    strong = (graph.partner < m) & (graph.weight > least)
    links = pd.DataFrame({"a": here, "b": graph.partner, "weight": graph.weight})[strong]
    between = links.groupby(first_node[links["a"]] * m + first_node[links["b"]])
    low, high = between.min(), between.max()
    tight = high[(low["a"] != high["a"]) & (low["b"] != high["b"])]
    ends, other_ends = np.divmod(tight.index.to_numpy(np.int64), m)
    edges = Edges(ends, other_ends, tight["weight"].to_numpy())
    return join_blocks(m, edges, MOST_BLOCKS)[first_node]


def tiles(model: Subproblem, chunks: Sequence[np.ndarray]) -> Iterator[Tile]:
    """A tile for each of some sets of whole blocks, which together hold every free node."""
    graph = model.graph
    chunk, place = np.zeros((2, len(graph.unseen)), np.int64)
    chunk[len(model) :] = -1
    for k, free in enumerate(chunks):
        chunk[free], place[free] = k, np.arange(len(free))
    candidates = model.candidates[np.argsort(chunk[model.candidates[:, 0]], kind="stable")]
    cuts = np.searchsorted(chunk[candidates[:, 0]], np.arange(1, len(chunks)))
    for k, (free, pairs) in enumerate(zip(chunks, np.split(candidates, cuts), strict=True)):
        item_start, items = _runs(graph.item_start, free)
        link_start, links = _runs(graph.link_start, free)
        partner = graph.partner[links]
        is_outside = chunk[partner] != k
        fixed, among_fixed = np.unique(partner[is_outside], return_inverse=True)
        partner = place[partner]
        partner[is_outside] = len(free) + among_fixed
        nodes = np.concatenate([free, fixed])
        own = Graph(
            item_start=item_start,
            items=np.arange(len(items)),
            degree=graph.degree[free],
            link_start=link_start,
            partner=partner,
            weight=graph.weight[links],
            unseen=graph.unseen[nodes],
        )
        part = replace(
            model,
            graph=own,
            factor=model.factor._replace(cells=subset(model.factor.cells, graph.items[items])),
            network=model.network._replace(table=np.zeros((1, 2))),
            node_of=np.repeat(np.arange(len(free)), np.diff(item_start)),
            blocks=model.blocks[free],
            candidates=place[pairs],
            start=np.arange(len(free)),
        )
        yield Tile(part, nodes)


def _runs(starts: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put the chosen runs end to end: where each now begins, and where each entry came from."""
    sizes = starts[chosen + 1] - starts[chosen]
    packed = np.append(0, np.cumsum(sizes))
    return packed, np.arange(packed[-1]) + np.repeat(starts[chosen] - packed[:-1], sizes)
