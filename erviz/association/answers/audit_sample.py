"""The pairs of rows that an audit asks about.

Precision needs the pairs that the result joins, and recall those that it leaves apart although they
look alike. Each side has three strata, and a doubtful stratum is sampled more densely. The sample
follows from the result alone, so it can be drawn again when its sheet comes back.
"""

import hashlib
from dataclasses import replace
from math import isqrt
from numbers import Integral

import numpy as np
import pandas as pd

from erviz.association.answers.question_batch import look_alikes
from erviz.association.inference.solver import Solution
from erviz.association.learning.fitting import Fitted
from erviz.data import InputError
from erviz.data.audit import MOST_PAIRS, Audit, AuditedPair, Stratum
from erviz.trees.labels import lowest_members

CONFIDENCES = (0.9, 0.99)  # between the strata of joined pairs
# Where the strata of look-alikes end, as multiples of the number of true pairs that is expected.
REACHES = (0.1, 0.5, 2.0)
FEWEST_EXPECTED = 30
# How much the answers are expected to vary in each stratum, for Neyman's allocation.
SPREADS = np.array([0.45, 0.3, 0.2, 0.5, 0.22, 0.1])
IS_JOINED = np.arange(len(SPREADS)) <= len(CONFIDENCES)
FOR_PRECISION = 0.6  # of the questions


def grouping_digest(solution: Solution) -> str:
    """Equal for results that group the same rows alike, in whatever order they stand."""
    clusters = solution.estimate.grouping[_rows(solution)["unit"]]
    return hashlib.blake2s(lowest_members(clusters).astype("<i8").tobytes()).hexdigest()[:16]


def audit_sample(solution: Solution, fitted: Fitted | None, n: int) -> Audit:
    """The first n pairs of this result's sample. Of two linked tables, each has a row of both."""
    if not isinstance(n, Integral) or not 1 <= n <= MOST_PAIRS:
        raise InputError(
            f"The number of questions is {n!r}. Make it a whole number from 1 to {MOST_PAIRS:,}."
        )
    rows, digest = _rows(solution), grouping_digest(solution)
    sets = solution.estimate.grouping[rows["unit"]] * 2 + rows["side"].to_numpy()
    sizes = np.bincount(sets, minlength=2 * len(solution.estimate.grouping))
    ids, starts = rows["id"].to_numpy()[np.argsort(sets, kind="stable")], sizes.cumsum() - sizes
    blocks = _blocks(solution, fitted, sizes)
    totals = np.bincount(blocks["stratum"], blocks["pairs"], len(SPREADS)).astype(np.int64)

    pairs, order = [], _turns(totals)[:n]
    for stratum, own in blocks.groupby("stratum"):
        # A new grouping gets a new sample, since the old one's mistakes may have been mended.
        rng = np.random.default_rng([int(digest, 16), stratum])
        drawn = rng.choice(totals[stratum], min(totals[stratum], MOST_PAIRS), replace=False)
        ends, listed = own["pairs"].cumsum().to_numpy(), own[["one", "other", "pairs"]].to_numpy()
        for turn, number in zip(np.flatnonzero(order == stratum), drawn, strict=False):
            block = ends.searchsorted(number, "right")
            one, other, size = listed[block]
            place = int(number - ends[block] + size)
            i, j = _in_triangle(place) if one == other else divmod(place, sizes[other])
            pair = AuditedPair(ids[starts[one] + i], ids[starts[other] + j], int(stratum))
            pairs.append((turn, pair))
    strata = tuple(map(Stratum, IS_JOINED.tolist(), totals.tolist()))
    return Audit(digest, strata, tuple(pair for _, pair in sorted(pairs)))


def with_answers(sample: Audit, answers: dict[frozenset[str], bool]) -> Audit | None:
    """The sample as far as the last of these answers. None if they are not about its beginning."""
    turns = {frozenset((x.a, x.b)): turn for turn, x in enumerate(sample.pairs)}
    if not answers.keys() <= turns.keys():
        return None
    length = 1 + max(map(turns.__getitem__, answers))
    if length > max(10 * len(answers), 300):  # chosen pairs, which a long sample happens to hold
        return None
    return replace(sample, pairs=sample.pairs[:length]).answering(answers)


def _rows(solution: Solution) -> pd.DataFrame:
    """The `id`, `unit` and `side` of each row that has any evidence, in the order of the ids."""
    references = solution.references
    mentions, unit = references.mentions, references.unit_of_mention
    if mentions is None or unit is None:
        rows = pd.DataFrame({"id": references.aliases, "unit": references.unit_of_alias, "side": 0})
        return rows.sort_values("id")
    order = np.argsort(mentions.id_ranks)
    order = order[unit[order] >= 0]
    side = mentions.sides[order] * (mentions.columns.link is not None)
    ids = pd.Series(mentions.record_ids[order], dtype=object)
    return pd.DataFrame({"id": ids, "unit": unit[order], "side": side})


def _blocks(solution: Solution, fitted: Fitted | None, sizes: np.ndarray) -> pd.DataFrame:
    """Sets of rows `one` and `other`, with the number of `pairs` between them and their `stratum`.

    A set is twice its cluster, plus 1 for the second of two linked tables. No pair is ever listed,
    since one large entity may hold billions.
    """
    estimate, rows, mentions = (
        solution.estimate,
        solution.references.rows,
        solution.references.mentions,
    )
    grouping, is_link = estimate.grouping, bool(mentions and mentions.columns.link)

    def between(ends: np.ndarray) -> pd.DataFrame:
        one, other = 2 * ends[:, 0], 2 * ends[:, 1] + is_link
        across, within = sizes[one] * sizes[other], sizes[one] * (sizes[one] - 1) // 2
        pairs = np.where(one == other, within, across)
        return pd.DataFrame({"one": one, "other": other, "pairs": pairs})[pairs > 0]

    matrix = estimate.matrix.tocoo()
    expected = matrix.data * rows[matrix.row] * rows[matrix.col]
    inside = grouping[matrix.row] == grouping[matrix.col]
    joined = between(np.unique(grouping).repeat(2).reshape(-1, 2))
    size = np.bincount(grouping, rows)[joined["one"] // 2]
    mass = np.bincount(grouping[matrix.row], expected * inside)[joined["one"] // 2]
    joined["stratum"] = np.searchsorted(CONFIDENCES, (mass - size) / (size * (size - 1)))

    ends = np.sort(grouping[look_alikes(solution, fitted)], axis=1)
    ends = pd.DataFrame(ends[ends[:, 0] != ends[:, 1]]).drop_duplicates().to_numpy()
    apart = between(np.hstack([ends, ends[:, ::-1]]).reshape(-1, 2) if is_link else ends)
    scale = max(joined["pairs"].sum() + expected[~inside].sum() / 2, FEWEST_EXPECTED)
    reach = np.searchsorted(REACHES, (apart["pairs"].cumsum() - apart["pairs"]) / scale)
    apart["stratum"] = IS_JOINED.sum() + reach
    return pd.concat([joined, apart[reach < len(REACHES)]])


def _turns(totals: np.ndarray) -> np.ndarray:
    """The stratum of each question in turn. Each comes once, and then by its share."""
    need = totals * SPREADS
    side_need = np.where(IS_JOINED, need[IS_JOINED].sum(), need[~IS_JOINED].sum())
    shares = np.where(IS_JOINED, FOR_PRECISION, 1 - FOR_PRECISION) * need / side_need.clip(1e-9)
    counts = totals.clip(max=MOST_PAIRS)
    strata = np.arange(len(totals)).repeat(counts)
    times = np.concatenate([np.arange(count) for count in counts]) / shares[strata]
    return strata[np.argsort(times, kind="stable")]


def _in_triangle(place: int) -> tuple[int, int]:
    """The pair at this place in (0, 1), (0, 2), (1, 2), (0, 3) and so on."""
    j = (1 + isqrt(1 + 8 * place)) // 2
    return place - j * (j - 1) // 2, j
