"""The hidden truth behind a simulated scenario."""

from dataclasses import dataclass


@dataclass(frozen=True)
class World:
    """Objects and their graph G, as in Fig. 2 of Ferry, Lo and Seaquist. Objects count from 0."""

    positions: tuple[tuple[float, ...], ...]  # one for each object, seen or not
    edges: tuple[tuple[int, int, int], ...]  # object, object, transactions; 0 is a silent edge
    owners: tuple[int, ...]  # the object behind each of the scenario's aliases, in order
