from itertools import combinations

import pandas as pd
import pytest

import erviz
from erviz.evaluation import truth
from erviz.evaluation.metrics import reliability
from tests.minutes import MINUTES, scenario_of


@pytest.fixture(scope="module")
def posterior():
    # One spelling gets two labels, and one row none.
    return erviz.resolve(scenario_of(MINUTES.replace("007,ines", "007,other").replace("soren", "")))


def labelled(posterior):
    return list(posterior.table().query("entity != ''").itertuples())


def test_scores_are_those_of_the_exported_table(posterior):
    assert truth.truth_scores(posterior) == erviz.score(posterior.table())


def test_a_spelling_with_two_labels_is_counted_as_shared(posterior):
    assert truth.shared_spellings(posterior) == 1


def test_pair_reliability_matches_a_loop_over_pairs_of_rows(posterior):
    pairs = list(combinations(labelled(posterior), 2))
    claimed = [posterior.pair(a.name, b.name) for a, b in pairs]
    expected = reliability(claimed, [a.entity == b.entity for a, b in pairs])
    pd.testing.assert_frame_equal(truth.pair_reliability(posterior), expected, check_dtype=False)


def test_confidence_reliability_matches_a_loop_over_rows(posterior):
    rows, outcomes = labelled(posterior), []
    for row in rows:
        others = [other for other in rows if other is not row]
        mates = [other.entity == row.entity for other in others if other.cluster == row.cluster]
        alone = all(other.entity != row.entity for other in others)
        outcomes.append(sum(mates) / len(mates) if mates else alone)
    expected = reliability([row.confidence for row in rows], outcomes, above=None)
    found = truth.confidence_reliability(posterior)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_an_empty_truth_column_gives_no_scores():
    posterior = erviz.resolve(scenario_of("name,entity\nJonas Marsh,\nJ. Marsh,\n"))
    assert (truth.truth_scores(posterior), truth.reliabilities(posterior)) == (None, {})
