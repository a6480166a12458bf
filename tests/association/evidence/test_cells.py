"""The one weight of a cluster of records."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import erviz
from erviz.association.evidence.cells import log_weight
from erviz.association.evidence.subsets import subset
from erviz.association.inference.search import Search
from erviz.association.kernel import RULED_OUT
from erviz.association.model.subproblem import focus
from tests.association import plain_records
from tests.association.tables import resolved

CLOSE = 1e-4  # the changing fields' ratios are kept in 32 bits


@pytest.fixture(scope="module")
def posterior():
    people = erviz.simulate_records(130, seed=2, duplicates=0.6).drop(columns="record_id")
    return resolved(pd.concat([people, people[:20], people[:5]], ignore_index=True))


@pytest.fixture(scope="module")
def plain(posterior):
    weights = posterior._fitted.weights
    values, cells = weights.values, weights.cells
    owner = np.arange(len(values.start) - 1).repeat(np.diff(values.start))
    entries = zip(values.level.tolist(), *values.rarity.T.tolist(), strict=True)
    offered = weights.pairs[weights.offered].tolist()
    assert weights.lasts.any() and not weights.lasts.all() and (values.follows >= 0).any()
    return SimpleNamespace(
        cells=values.codes.tolist(),
        related=dict(zip(zip(owner.tolist(), values.relative.tolist()), entries, strict=True)),  # noqa: B905
        rates=values.rates,
        follows=values.follows.tolist(),
        close=values.is_close,
        exclusive=values.is_exclusive,
        stray=values.stray,
        vague=values.vague,
        lasting=np.flatnonzero(weights.lasts).tolist(),
        compared={pair for a, b in offered for pair in ((a, b), (b, a))},
        priors=weights.priors,
        original=cells.original.tolist(),
        rank=cells.rank,
        log_repeat=cells.log_repeat,
        entities=np.exp(cells.log_sizes) / np.arange(len(cells.log_sizes)).clip(1),
    )


def test_the_weight_matches_its_plain_twin(posterior, plain):
    """Runs of neighbours in the order of names mix entities, repeats, kin and strangers."""
    fitted, random = posterior._fitted, np.random.default_rng(1)
    families, start = fitted.records.fields[1].codes, fitted.outline.start
    clusters = [first + np.arange(random.choice([1, 2, 3, 6])) for first in range(0, 140, 3)]
    clusters += [np.flatnonzero(families == code)[:6] for code in range(12)]
    clusters += [np.flatnonzero(start == label) for label in np.unique(start)]
    found = [log_weight(fitted.weights.cells, rows) for rows in clusters]
    assert min(found) < -10 and max(found) > 20
    assert_allclose(found, [plain_records.log_weight(plain, x) for x in clusters], atol=CLOSE)


def test_a_rows_joining_odds_are_the_difference_of_two_weights(posterior, plain):
    weights = posterior._fitted.weights
    pairs, none = weights.pairs[weights.offered], np.zeros((0, 2), np.int32)
    search = Search(weights.offers, none)
    search.merge()
    joining, labels = search.odds().joining, search.labels
    assert np.bincount(labels).max() > 3
    for (row, other), odds in zip(pairs, joining[:, 0], strict=True):
        mates = np.setdiff1d(np.flatnonzero(labels == labels[other]), row)
        for weight, model in ((log_weight, weights.cells), (plain_records.log_weight, plain)):
            gain = weight(model, [*mates, row]) - weight(model, mates) - weight(model, [row])
            assert odds == pytest.approx(gain, abs=CLOSE)


def test_a_pairs_odds_are_those_of_its_two_rows_alone(posterior):
    weights = posterior._fitted.weights
    for pair, odds in zip(weights.pairs[weights.offered], weights.odds[weights.offered]):  # noqa: B905
        apart = sum(log_weight(weights.cells, [row]) for row in pair)
        assert log_weight(weights.cells, pair) - apart == pytest.approx(odds, abs=CLOSE)


def test_a_repeat_joins_its_original_at_the_odds_that_were_learnt(posterior):
    cells = posterior._fitted.weights.cells
    row = np.flatnonzero(cells.original != np.arange(len(cells.original)))[0]
    first = cells.original[row]
    gain = log_weight(cells, [first, row]) - 2 * log_weight(cells, [row])
    assert gain == pytest.approx(cells.log_repeat[first]) and gain > 5


def test_the_sampler_weighs_a_grouping_by_its_clusters_weights(posterior, plain):
    problem, rows = posterior._solution.problem, np.arange(20, 26)
    every = np.arange(len(problem))
    problem = problem.joining_blocks(np.column_stack([rows[:-1], rows[1:]]))
    model = focus(problem, every, np.isin(every, rows))
    expected = sum(plain_records.log_weight(plain, part) for part in (rows[:4], rows[4:]))
    assert model.log_score(np.array([0, 0, 0, 0, 1, 1])) == pytest.approx(expected, abs=CLOSE)


def test_a_subset_weighs_its_rows_as_the_whole_table_does(posterior):
    cells = posterior._solution.problem.cells
    repeats = np.flatnonzero(cells.original != np.arange(len(cells.original)))
    rows = np.array([*repeats[:2], *np.setdiff1d([31, 7, 8, 30, 90, 9], repeats)])
    found = log_weight(subset(cells, rows), np.arange(len(rows)))
    assert found == pytest.approx(log_weight(cells, rows), abs=1e-9)


def test_no_entity_holds_two_marks_of_one_rule(posterior):
    marks = np.full((len(posterior._fitted.records), 1), -1, np.int32)
    marks[:4, 0] = 5, 5, -1, 2
    cells = posterior._fitted.weights.cells._replace(marks=marks)
    assert log_weight(cells, [0, 1, 2]) > RULED_OUT / 2 > log_weight(cells, [0, 2, 3])
