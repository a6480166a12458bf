"""Cut the graph of candidate edges into blocks small enough for dense algorithms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from erviz.kernels.compiler import cached, compiled

MOST_NAMES = 300


@dataclass(frozen=True, eq=False)
class Edges:
    """Directed edges between numbered names."""

    parents: np.ndarray
    children: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.values)

    def where(self, keep: np.ndarray) -> "Edges":
        return Edges(self.parents[keep], self.children[keep], self.values[keep])

    def valued(self, values: np.ndarray) -> "Edges":
        return Edges(self.parents, self.children, values)


def join_blocks(n_names: int, edges: Edges, most: int = MOST_NAMES) -> np.ndarray:
    """Label each name's block: join along edges, strongest first, but never past `most` names."""
    order = np.argsort(-edges.values, kind="stable")
    sizes = np.ones(n_names, np.int64)
    return join_in_order(sizes, edges.parents[order], edges.children[order], most)


def dense_blocks(
    labels: np.ndarray, edges: Edges
) -> Iterator[tuple[np.ndarray, np.ndarray, tuple[np.ndarray, np.ndarray]]]:
    """For each block with an edge: its names, its edges' numbers, their (child, parent) cells."""
    names = np.argsort(labels, kind="stable")
    sizes = np.bincount(labels)
    firsts = np.cumsum(sizes) - sizes
    local = np.empty_like(names)
    local[names] = np.arange(len(names)) - firsts[labels[names]]
    inside = np.flatnonzero(labels[edges.parents] == labels[edges.children])
    inside = inside[np.argsort(labels[edges.parents[inside]], kind="stable")]
    rows, columns = local[edges.children[inside]], local[edges.parents[inside]]
    blocks, lows = np.unique(labels[edges.parents[inside]], return_index=True)
    for block, low, high in zip(blocks, lows, [*lows[1:], len(inside)], strict=False):
        members = names[firsts[block] : firsts[block] + sizes[block]]
        yield members, inside[low:high], (rows[low:high], columns[low:high])


@cached()
def join_in_order(
    size: np.ndarray, ends: np.ndarray, other_ends: np.ndarray, most: int
) -> np.ndarray:
    """As `join_blocks`, for edges that are taken as they come. It overwrites each name's `size`."""
    leader = np.arange(len(size))
    for edge in range(len(ends)):
        a, b = find_leader(leader, ends[edge]), find_leader(leader, other_ends[edge])
        if a != b and size[a] + size[b] <= most:
            leader[max(a, b)] = min(a, b)
            size[min(a, b)] = size[a] + size[b]
    for name in range(len(size)):
        leader[name] = find_leader(leader, name)
    return leader


@compiled()
def find_leader(leader: np.ndarray, name: int) -> int:
    """The name that stands for its block."""
    while leader[name] != name:
        leader[name] = leader[leader[name]]
        name = leader[name]
    return name
