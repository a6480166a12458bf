"""Stochastic EM: group the rows under the present rates, and learn the rates from the grouping."""

from dataclasses import dataclass, replace

import numpy as np

from erviz.association.build.records import Records
from erviz.association.inference.search import Search
from erviz.association.learning.dependence import with_dependence
from erviz.association.learning.rates import FAINT_KIN, first_model, relearnt
from erviz.association.learning.sample import worth_of_rows
from erviz.association.learning.weighing import Weights, weigh
from erviz.columns.expectations import is_title
from erviz.data import Progress
from erviz.data.learnt import FieldRates, Learnt
from erviz.trees.labels import distinct

MOST_ROUNDS, FEWEST_ROUNDS = 20, 3
ROW_ROUNDS = 300_000  # a long table teaches more in each round, and gets fewer
SETTLED = 0.01  # the most that a rate, or the share of the rows that move, may change in a round
HOPELESS = -16.0  # log odds, under the broad start values, of a pair that is not looked at again
# Titles and products that are drawn together by chance would teach it to draw more of their kind.
NOISE_AMONG_TITLES = 0.5
OFFERED = -12.0  # log odds of a pair that the search tries
LEARNING = "Learning how each column varies"


@dataclass(frozen=True, eq=False)
class KnownPairs:
    """Pairs of rows that are known to be one entity, and known not to be."""

    same: np.ndarray
    different: np.ndarray


NO_ANSWERS = KnownPairs(np.zeros((0, 2), np.int32), np.zeros((0, 2), np.int32))


def learn(records: Records, answers: KnownPairs, progress: Progress) -> Learnt:
    """The rates and the prior. They follow from the cells alone, whatever the seed of a run.

    After the first round, only a sample of a long table is grouped again.
    """
    noise = NOISE_AMONG_TITLES if any(map(is_title, records.fields)) else 1.0
    rounds = int(np.clip(ROW_ROUNDS // len(records), FEWEST_ROUNDS, MOST_ROUNDS))
    progress(0.0, LEARNING)
    learnt, labels, pairs, worth = _first_round(records, answers, noise)
    models = []
    for turn in range(1, rounds):
        progress(turn / rounds, LEARNING)
        weights, search = _round(records, learnt, labels, pairs, answers)
        search.sweep(noise, turn)
        before, labels = labels, np.where(worth, search.labels, labels)
        earlier, learnt = learnt, relearnt(records, weights, labels, worth, turn)
        learnt = replace(learnt, unsettled=_moved(before[worth > 0], labels[worth > 0]))
        learnt = with_dependence(learnt, records.fields, labels, worth, turn)
        models.append(learnt)
        if turn + 1 >= FEWEST_ROUNDS and _shift(earlier, learnt) < SETTLED:
            break
        del weights, search  # or two rounds' would be held at once
    return _averaged(models[len(models) // 2 :])


def settle(records: Records, learnt: Learnt, progress: Progress) -> tuple[Weights, Search]:
    """The weights and a good grouping under frozen rates.

    How rare a value is depends on how many entities hold it, so this too takes a few rounds.
    """
    labels, pairs = records.near_copies, records.pairs
    rounds = 2 if len(records) * MOST_ROUNDS > ROW_ROUNDS else 4
    turn = 0
    while True:
        progress(turn / rounds, "Grouping the rows")
        weights, search = _round(records, learnt, labels, pairs, NO_ANSWERS)
        search.sweep(0.0, 0)
        search.merge()
        before, labels, turn = labels, search.labels, turn + 1
        if turn == rounds or (turn > 1 and _moved(before, labels) < SETTLED):
            return weights, search
        pairs = pairs[weights.odds > HOPELESS - 4]
        del weights, search


def _first_round(
    records: Records, answers: KnownPairs, noise: float
) -> tuple[Learnt, np.ndarray, np.ndarray, np.ndarray]:
    """Rates and a grouping, with the pairs that later rounds look at and each row's worth.

    It learns no dependence, which is what duplicates look like until their rows are merged.
    """
    pairs = records.pairs
    weights, search = _round(records, first_model(records), records.near_copies, pairs, answers)
    search.sweep(noise, 0)
    labels = search.labels
    worth = worth_of_rows(weights, labels, answers.same)
    pairs = pairs[(weights.odds > HOPELESS) | (weights.kin_odds > FAINT_KIN)]
    pairs = pairs[(worth[pairs[:, 0]] > 0) & (worth[pairs[:, 1]] > 0)]
    return relearnt(records, weights, labels, worth, 0), labels, pairs, worth


def _round(
    records: Records, learnt: Learnt, labels: np.ndarray, pairs: np.ndarray, answers: KnownPairs
) -> tuple[Weights, Search]:
    holders = np.where(records.prevailing, labels[records.prevailing.argmax()], labels)
    weights = weigh(
        records, learnt, holders, pairs, np.concatenate([records.apart, answers.different])
    )
    offered = weights.odds > OFFERED
    search = Search(weights.cells, pairs[offered], weights.odds[offered], answers.same)
    search.merge(passes=2)
    return weights, search


def _averaged(models: list[Learnt]) -> Learnt:
    """The last model with the mean rates of all, since each round's are those of one draw."""

    def mean(rounds: tuple[FieldRates, ...]) -> FieldRates:
        copies, kin, agreement, weight = (
            np.mean([getattr(rates, name) for rates in rounds], axis=0).tolist()
            for name in ("copies", "kin", "agreement", "weight")
        )
        strongest = min(rounds, key=lambda rates: rates.weight)  # it names what the field follows
        return replace(
            strongest, copies=tuple(copies), kin=tuple(kin), agreement=agreement, weight=weight
        )

    fields = tuple(map(mean, zip(*(model.fields for model in models), strict=True)))
    kin_pairs = float(np.mean([model.kin_pairs for model in models]))
    return replace(models[-1], fields=fields, kin_pairs=kin_pairs)


def _moved(before: np.ndarray, after: np.ndarray) -> float:
    """The share of the rows that would have to move to turn one grouping into the other."""
    shared, a, b = (len(distinct(labels)) for labels in (before << 32 | after, before, after))
    return (2 * shared - a - b) / len(after)


def _shift(before: Learnt, after: Learnt) -> float:
    """The largest change in a rate, or in the share of the rows that have a mate."""
    rows = sum(size * entities for size, _, entities in after.shapes)
    a, b = rows - before.entities, rows - after.entities
    rates = zip(before.fields, after.fields, strict=True)
    shifts = [np.abs(np.subtract(old.copies, new.copies)).max() for old, new in rates]
    return float(max(*shifts, abs(a - b) / max(a, b, 1)))
