"""Which yes-or-no question would tell the most."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from erviz.association.inference.solver import Solution

SETTLED = 0.005  # a pair this near to 0 or 1 is not worth asking about
SHORTLIST = 60
A_BLOCK = 24  # the most that one block adds to the shortlist
MOST_PAIRS = 2000  # of a block, the weightiest, against which a question is measured
MOST_DRAWS = 2000
SHOWN_MOVES = 4
COLUMNS = ["a", "b", "probability", "information", "if_same", "if_different"]


class Shift(NamedTuple):
    """What an answer would do to another pair."""

    a: str
    b: str
    before: float
    after: float


def _bits(p: np.ndarray) -> np.ndarray:
    p = p.clip(0, 1)
    return (scipy.special.entr(p) + scipy.special.entr(1 - p)) / np.log(2)


def questions(solution: Solution, k: int) -> pd.DataFrame:
    """The k pairs whose answers tell the most bits about all pairs of rows, added up."""
    estimate, rows = solution.estimate, solution.references.rows
    open_ = np.abs(estimate.probability - 0.5) < 0.5 - SETTLED
    pairs, probability = estimate.pairs[open_], estimate.probability[open_]
    rows = np.bincount(estimate.ties, rows, len(rows))
    at_stake = _bits(probability) * rows[pairs].prod(axis=1)

    # A first guess at what rides on each answer: the rows that would come along on either side.
    following = (estimate.matrix**4) @ solution.references.rows
    promise = (
        _bits(probability)
        * following[pairs].prod(axis=1)
        / (1 + probability**4 * following[pairs].min(axis=1))
    )
    blocks = solution.problem.blocks[pairs[:, 0]]
    order = np.argsort(-(promise + at_stake), kind="stable")
    order = order[pd.Series(blocks[order]).groupby(blocks[order]).cumcount() < A_BLOCK]
    shortlist = order[: max(SHORTLIST, 3 * k) * 4]

    found = []
    for block in pd.unique(blocks[shortlist])[: max(SHORTLIST, k)]:
        asked = shortlist[blocks[shortlist] == block]
        others = np.flatnonzero(blocks == block)
        others = others[np.argsort(-at_stake[others], kind="stable")[:MOST_PAIRS]]
        found += _measured(solution, pairs, probability, rows, asked, np.union1d(others, asked))
    table = pd.DataFrame(found, columns=COLUMNS)
    return table.sort_values("information", ascending=False, kind="stable", ignore_index=True)[:k]


def _measured(
    solution: Solution,
    pairs: np.ndarray,
    probability: np.ndarray,
    rows: np.ndarray,
    asked: np.ndarray,
    others: np.ndarray,
) -> list[tuple]:
    """Measure one block's questions on the draws, and drop those that a better one settles."""
    estimate, leaders = solution.estimate, solution.references.leaders
    taken = slice(None, None, max(1, len(estimate.weights) // MOST_DRAWS))
    units, ends = np.unique(pairs[others], return_inverse=True)
    drawn, weights = estimate.drawn(units, taken), estimate.weights[taken]
    joined = (drawn[:, ends[:, 0]] == drawn[:, ends[:, 1]]).astype(np.float32)
    weights = (weights / weights.sum()).astype(np.float32)
    own, before = np.searchsorted(others, asked), weights @ joined
    yes = before[own, None].clip(1e-6, 1 - 1e-6)
    both = (joined[:, own].T * weights) @ joined
    if_same, if_different = (both / yes).clip(0, 1), ((before - both) / (1 - yes)).clip(0, 1)
    learnt = (_bits(before) - yes * _bits(if_same) - (1 - yes) * _bits(if_different)).clip(0)
    information = learnt @ rows[pairs[others]].prod(axis=1)

    def moves(q: int, after: np.ndarray) -> tuple[Shift, ...]:
        shift = np.where(others == asked[q], 0, np.abs(after[q] - before))
        return tuple(
            Shift(a, b, float(probability[others[j]]), float(after[q, j]))
            for j in np.argsort(-shift, kind="stable")[:SHOWN_MOVES]
            for a, b in [leaders[pairs[others[j]]]]
            if shift[j] >= 0.05
        )

    kept: list[int] = []
    for q in np.argsort(-information, kind="stable"):
        if (learnt[kept, own[q]] < 0.9 * _bits(yes[q])).all():
            kept.append(q)
    return [
        (
            *leaders[pairs[asked[q]]],
            float(probability[asked[q]]),
            float(information[q]),
            moves(q, if_same),
            moves(q, if_different),
        )
        for q in kept
    ]
