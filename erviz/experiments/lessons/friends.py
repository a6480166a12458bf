"""Lesson 3: what a shared partner says about a pair, as that partner grows into a hub."""

import numpy as np
import pandas as pd

from erviz.association.answers.resolving import resolve
from erviz.data import Parameters, Progress, Scenario, Transaction, silent

CROWD = "CDEFGHI"  # the last always deals with Q, so that Q has a transaction
TERMS = ("paper", "degree-corrected")


def neighbourhood(shared: bool, others: int) -> Scenario:
    """A deals with P, and B with P too if `shared`. So do `others` of the crowd around them.

    One of the crowd who turns to P drops another partner, so the numbers of aliases, links and
    transactions never change: only P's popularity does.
    """
    ring = [*CROWD, "Q"]
    turn = np.radians(np.linspace(125, -125, len(ring)))
    positions = {"A": (-1.6, 0.43), "B": (-1.6, -0.43), "P": (0.0, 0.0)}
    positions |= {
        name: (1.9 * np.cos(t), 1.9 * np.sin(t)) for name, t in zip(ring, turn, strict=True)
    }
    links = [("A", "P"), ("B", "P" if shared else "Q")]
    links += [(name, "P" if k < others else ring[k + 1]) for k, name in enumerate(CROWD)]
    return Scenario(
        tuple(positions),
        tuple(Transaction(a, b, 2) for a, b in links),
        np.round(list(positions.values()), 2),
        parameters=Parameters(sigma=0.25),
        title="Friends give you away",
    )


def hub_curves(progress: Progress = silent) -> pd.DataFrame:
    """The probability that A is B, for each `network` term, `shared` and number of `others`."""
    cases = [(shared, others) for shared in (False, True) for others in range(len(CROWD))]
    rows = []
    for k, case in enumerate(cases):
        progress(k / len(cases), "Weighing every grouping")
        scenario = neighbourhood(*case)
        rows += [(term, *case, resolve(scenario, network=term).pair("A", "B")) for term in TERMS]
    return pd.DataFrame(rows, columns=["network", "shared", "others", "probability"])
