"""EM: group the rows under the present rates, and learn the rates from what is then expected."""

from dataclasses import dataclass, replace

import numpy as np

from erviz.association.build.records import Records
from erviz.association.inference.search import Search
from erviz.association.learning import constants as c
from erviz.association.learning.bare_rows import unplaced
from erviz.association.learning.expected import expected
from erviz.association.learning.rates import relearnt
from erviz.association.learning.sample import worth_of_rows
from erviz.association.learning.start import first_model
from erviz.association.learning.weighing import Weights, weigh
from erviz.data import Progress
from erviz.data.learnt import Learnt
from erviz.data.workings import are_places
from erviz.trees.labels import distinct

LEARNING = "Learning how each column varies"


@dataclass(frozen=True, eq=False)
class KnownPairs:
    """Pairs of rows that are known to be one entity, and known not to be."""

    same: np.ndarray
    different: np.ndarray


NO_ANSWERS = KnownPairs(np.zeros((0, 2), np.int32), np.zeros((0, 2), np.int32))


def learn(records: Records, answers: KnownPairs, progress: Progress) -> Learnt:
    """The rates and the prior. Nothing is drawn at random, so they follow from the cells alone.

    After the first round, only a sample of a long table is grouped again.
    """
    progress(0.0, LEARNING)
    learnt = first_model(records)
    pairs, known = records.pairs, records.original[answers.same]
    weights, search = _round(records, learnt, None, pairs, answers)
    labels = search.labels
    worth = worth_of_rows(weights, labels, known) * records.is_original * records.times
    worth *= ~unplaced(records, known)
    pairs = pairs[(weights.odds > c.HOPELESS) | (weights.kin_odds > c.FAINT_KIN)]
    pairs = pairs[(worth[pairs[:, 0]] > 0) & (worth[pairs[:, 1]] > 0)]
    if worth.max() > records.times:  # a sample, so the other rows' choices need not be weighed
        del weights, search
        weights, search = _round(records, learnt, None, pairs, answers)
    rounds = int(np.clip(c.ROW_ROUNDS // worth.sum(), c.FEWEST_ROUNDS, c.MOST_ROUNDS))
    moved = 1.0
    for turn in range(1, rounds + 1):
        earlier, found = learnt, expected(weights, search, worth, known)
        learnt = relearnt(records, weights, found, labels, worth, turn <= c.EARLY_ROUNDS)
        is_settled = turn > c.EARLY_ROUNDS + 1 and max(_shift(earlier, learnt), moved) < c.SETTLED
        if turn == rounds or is_settled:
            break
        progress(turn / rounds, LEARNING)
        weights, search = _round(records, learnt, labels, pairs, answers)
        before, labels = labels, np.where(worth, search.labels, labels)
        moved = _moved(before[worth > 0], labels[worth > 0])
    return replace(learnt, unsettled=moved)


def settle(records: Records, learnt: Learnt, progress: Progress) -> tuple[Weights, Search]:
    """The weights and a good grouping under frozen rates.

    How rare a value is depends on how many entities hold it, so this too takes a few rounds.
    """
    workings, n = records.mentions.workings, len(records)
    given = learnt, records.original, records.marks

    def is_sound(labels: np.ndarray, is_kept: np.ndarray) -> bool:
        return (len(labels), len(is_kept)) == (n, len(records.pairs)) and are_places(labels, n)

    if known := workings.recall("settling", given, is_sound):  # straight to the last round
        pairs = records.pairs[known[1].astype(bool)]
        return _swept(records, learnt, known[0].astype(np.int64), pairs)
    labels, is_kept, turn = None, np.ones(len(records.pairs), bool), 0
    rounds = 2 if len(records) >= c.LONG else 5
    while True:
        progress(turn / rounds, "Grouping the rows")
        weights, search = _swept(records, learnt, labels, records.pairs[is_kept])
        before, labels, turn = labels, search.labels, turn + 1
        if before is not None and (turn == rounds or _moved(before, labels) < c.SETTLED):
            workings.keep("settling", given, before, is_kept)
            return weights, search
        is_kept[is_kept.copy()] = weights.odds > c.HOPELESS - 4
        del weights, search


def _round(
    records: Records,
    learnt: Learnt,
    labels: np.ndarray | None,
    pairs: np.ndarray,
    answers: KnownPairs,
) -> tuple[Weights, Search]:
    apart, tied = np.concatenate([records.apart, answers.different]), records.original[answers.same]
    weights = weigh(records, learnt, labels, pairs, apart)
    search = Search(weights.offers, tied)
    search.merge(passes=2)
    return weights, search


def _swept(
    records: Records, learnt: Learnt, labels: np.ndarray | None, pairs: np.ndarray
) -> tuple[Weights, Search]:
    """A round whose grouping is kept, and so is worth moving single rows for."""
    weights, search = _round(records, learnt, labels, pairs, NO_ANSWERS)
    search.sweep()
    search.merge()
    return weights, search


def _moved(before: np.ndarray, after: np.ndarray) -> float:
    """The share of the rows that would have to move to turn one grouping into the other."""
    shared, a, b = (len(distinct(labels)) for labels in (before << 32 | after, before, after))
    return (2 * shared - a - b) / len(after)


def _shift(before: Learnt, after: Learnt) -> float:
    """The largest change in a rate."""
    rates = zip(before.fields, after.fields, strict=True)
    return float(max(np.abs(np.subtract(old.copies, new.copies)).max() for old, new in rates))
