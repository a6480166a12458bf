"""The search for one good grouping, when a table is cut into shards."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import erviz
from erviz.association.evidence.cells import log_weight
from erviz.association.inference import shards
from erviz.association.inference.search import Search
from erviz.parallel.threads import on_threads
from tests.association.tables import resolved

NONE = np.zeros((0, 2), np.int32)


@pytest.fixture(scope="module")
def weights():
    people = erviz.simulate_records(1200, seed=5, duplicates=0.6)
    return resolved(people[["given_name", "surname", "town", "birth_date"]])._fitted.weights


def searched(weights, tied=NONE):
    found = Search(weights.offers, tied)
    found.merge(passes=2)
    found.sweep()
    return found


def test_shards_give_one_result_on_any_number_of_threads(weights, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ROWS", 150)
    alone = searched(weights)
    with on_threads(3):
        together = searched(weights)
        odds = together.odds()
    assert len(np.unique(alone.clusters.shard)) == 8
    assert np.array_equal(together.labels, alone.labels)
    assert all(map(np.array_equal, odds, alone.odds()))


def test_shards_find_nearly_the_grouping_that_one_search_does(weights, monkeypatch):
    whole = searched(weights).labels
    monkeypatch.setattr(shards, "SHARD_ROWS", 150)
    assert np.mean(searched(weights).labels == whole) > 0.99 > np.mean(whole == range(1200))


def test_rows_that_are_known_to_be_one_entity_are_never_in_two_shards(weights, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ROWS", 150)
    labels = searched(weights, np.array([[0, 1199]])).labels
    assert labels[0] == labels[1199]


def test_a_row_is_offered_the_clusters_of_other_shards_at_their_true_odds(weights, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ROWS", 150)
    found, cells = searched(weights), weights.cells
    is_alone = np.bincount(found.labels, minlength=1200)[found.labels] == 1
    a, b = found.clusters.shard[found.pairs.T]
    across = (a != b) & is_alone[found.pairs].all(axis=1)
    exact = [log_weight(cells, x) - 2 * cells.log_sizes[1] for x in found.pairs[across]]
    assert len(exact) > 3
    assert_allclose(found.odds()[1][across].max(axis=1), exact, atol=1e-9)


def test_a_pair_stands_in_for_its_cluster_only_where_no_choice_turns_on_it(weights):
    found = searched(weights)
    exact, quick = found.odds(), found.odds(clear=7.0)
    assert np.any(quick.own != exact.own) and np.any(quick.joining != exact.joining)
    is_tempting = exact.joining > exact.own.clip(0)[found.pairs] - 4
    is_tempting &= np.not_equal(*found.labels[found.pairs.T])[:, None]
    assert is_tempting.sum() > 20
    assert np.array_equal(quick.joining[is_tempting], exact.joining[is_tempting])
    assert np.array_equal(quick.own[exact.own < 4], exact.own[exact.own < 4])
