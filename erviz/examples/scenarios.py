"""Built-in scenarios with positions, each made to teach one thing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from erviz.association.model.simulator import simulate
from erviz.data import InputError, Parameters, Partition, Scenario, Transaction, World


@dataclass(frozen=True)
class Example:
    """An entry of the catalogue. The scenario is built only when it is asked for."""

    title: str
    description: str
    build: Callable[[], Scenario]


def example(name: str = "paper") -> Scenario:
    """A built-in scenario. The default reconstructs the nine aliases of Ferry, Lo and Seaquist.

    Parameters
    ----------
    name
        One of "paper", "shared-partner", "hub", "chain", "line" and "crowd".

    Examples
    --------
    >>> print(example().truth)
    {1} {2} {3} {4, 5} {6, 7, 8} {9}
    """
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}. Choose from {', '.join(EXAMPLES)}.")
    entry = EXAMPLES[name]
    return entry.build().replace(title=entry.title, notes=entry.description)


def _scenario(positions: dict[str, tuple[float, ...]], links: str, truth: str) -> Scenario:
    """Links read "A-B" or "A-B-count"; each word of the truth is a cluster, such as "A+B"."""
    ends = (link.split("-") for link in links.split())
    return Scenario(
        aliases=tuple(positions),
        positions=np.array(list(positions.values())),
        transactions=tuple(Transaction(a, b, *map(int, times)) for a, b, *times in ends),
        truth=Partition(cluster.split("+") for cluster in truth.split()),
    )


def _paper() -> Scenario:
    positions: dict[str, tuple[float, ...]] = {
        "1": (-3.9432, -1.2106),
        "2": (1.2669, 1.3703),
        "3": (0.5068, -1.3502),
        "4": (-1.4884, -1.115),
        "5": (-0.8409, -1.5847),
        "6": (2.6123, -0.6054),
        "7": (2.5605, -1.2106),
        "8": (1.2992, 0.032),
        "9": (1.1944, -0.2808),
    }
    # The paper says of Fig. 2 that one object of seven has no transaction, that one edge stayed
    # silent, and that the objects behind 2 and 9 lie further apart than their aliases.
    world = World(
        positions=(
            (-3.45, -0.9),
            (1.35, 1.95),
            (0.15, -1.7),
            (-1.2, -1.05),
            (2.1, -0.5),
            (1.05, -0.85),
            (-1.1, 0.95),
        ),
        edges=((0, 4, 1), (1, 2, 2), (2, 3, 4), (2, 5, 1), (3, 4, 3), (3, 6, 0)),
        owners=(0, 1, 2, 3, 3, 4, 4, 4, 5),
    )
    observed = _scenario(positions, "1-6 2-3-2 3-4-4 3-9 4-7 4-8 5-6", "1 2 3 4+5 6+7+8 9")
    parameters = Parameters(objects=7, edge_probability=0.3, rate=2.5)
    return observed.replace(world=world, parameters=parameters)


def _shared_partner() -> Scenario:
    return _scenario(
        {
            "A": (-1.6, 0.7),
            "B": (-1.6, -0.7),
            "C": (1.6, 0.7),
            "D": (1.6, -0.7),
            "P": (0.0, 0.0),
            "Q": (0.3, 2.2),
            "R": (0.3, -2.2),
        },
        links="A-P-2 B-P-2 C-Q-2 D-R-2",
        truth="A+B C D P Q R",
    )


def _hub() -> Scenario:
    return _scenario(
        {
            "A": (-1.9, 0.6),
            "B": (-1.9, -0.6),
            "C": (1.9, 0.6),
            "D": (1.9, -0.6),
            "E": (-0.9, 2.1),
            "F": (1.0, 2.1),
            "G": (-0.8, -2.1),
            "Hub": (0.0, 0.0),
            "P": (1.4, -2.4),
        },
        links="A-Hub B-Hub E-Hub-3 F-Hub-2 G-Hub-3 P-Hub-2 C-P D-P",
        truth="A B C+D E F G Hub P",
    )


def _chain() -> Scenario:
    return _scenario(
        {
            "A1": (-2.2, 0.3),
            "B1": (-0.8, 0.6),
            "C1": (0.8, 0.75),
            "D1": (2.2, 0.6),
            "A2": (-2.3, -0.3),
            "B2": (-0.7, -0.6),
            "C2": (0.7, -0.75),
            "D2": (2.3, -0.6),
        },
        links="A1-B1 B1-C1 C1-D1 A2-B2 B2-C2 C2-D2",
        truth="A1+A2 B1+B2 C1+C2 D1+D2",
    )


def _line() -> Scenario:
    return _scenario(
        {"A": (-1.9,), "B": (-1.3,), "C": (-0.3,), "D": (0.1,), "E": (0.6,), "F": (1.8,)},
        links="A-F-2 B-F C-D-2 A-E",
        truth="A+B C D+E F",
    )


def _crowd() -> Scenario:
    return simulate(objects=120, edge_probability=0.02, rate=2.5, sigma=0.05, seed=1)


EXAMPLES = {
    "paper": Example(
        "The paper's nine aliases (a reconstruction)",
        "Ferry, Lo and Seaquist print no coordinates, so this reconstruction was fitted to their "
        "Tables I and II. Its hidden objects are placed to agree with what they say of Fig. 2.",
        _paper,
    ),
    "shared-partner": Example(
        "A shared partner",
        "A and B are as far apart as C and D, but A and B deal with the same partner. "
        "Compare the two pairs.",
        _shared_partner,
    ),
    "hub": Example(
        "A hub",
        "A and B share a partner that deals with nearly everyone; C and D share a quiet one. "
        "Compare the paper's network term with the degree-corrected one.",
        _hub,
    ),
    "chain": Example(
        "Two chains, or one?",
        "Four objects in a row, each seen twice. Every pair that joins gives the next pair a "
        "shared partner, so the chains close like a zip.",
        _chain,
    ),
    "line": Example(
        "One dimension",
        "Each alias has one coordinate. C and D lie closest, yet they deal with each other, so "
        "they cannot be one object.",
        _line,
    ),
    "crowd": Example(
        "A crowd",
        "A simulated world of 120 objects, with far too many associations to list. "
        "Its probabilities are estimated by sampling.",
        _crowd,
    ),
}
