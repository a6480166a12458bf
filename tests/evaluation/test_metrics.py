from itertools import combinations

import numpy as np
import pytest

from erviz.data import InputError, Partition
from erviz.evaluation.metrics import calibration_error, reliability, score


@pytest.mark.parametrize("seed", range(3))
def test_scores_match_their_definitions(seed):
    found, truth = np.random.default_rng(seed).integers(5, size=(2, 30))
    joined, true = (
        {(i, j) for i, j in combinations(range(30), 2) if labels[i] == labels[j]}
        for labels in (found, truth)
    )
    scores = score(found, truth)
    assert scores.pairwise_precision == pytest.approx(len(joined & true) / len(joined))
    assert scores.pairwise_recall == pytest.approx(len(joined & true) / len(true))
    assert (scores.wrong_pairs, scores.missed_pairs) == (len(joined - true), len(true - joined))
    rows = list(zip(found, truth, strict=True))
    precision = np.mean([np.mean(truth[found == c] == e) for c, e in rows])
    recall = np.mean([np.mean(found[truth == e] == c) for c, e in rows])
    assert (scores.b3_precision, scores.b3_recall) == pytest.approx((precision, recall))
    assert scores.b3_f1 == pytest.approx(2 / (1 / precision + 1 / recall))


def test_rows_with_no_true_label_are_not_scored():
    scores = score([1, 1, 1, 1], ["a", "a", "", None])
    assert (scores.labelled_rows, scores.pairwise_f1) == (2, 1)


def test_rows_with_no_cluster_are_not_one_cluster():
    assert score(["", ""], ["a", "a"]).pairwise_recall == 0


@pytest.mark.parametrize(
    ("found", "truth", "message"),
    [
        (Partition(["ab"]), Partition(["ac"]), "'b' is in only one"),
        ([1, 2], [1], "one of each"),
        ([1], [""], "No row has a true label"),
        (Partition(["ab"]), None, "two Partitions"),
    ],
)
def test_mismatched_input_is_refused(found, truth, message):
    with pytest.raises(InputError, match=message):
        score(found, truth)


def test_a_weight_counts_as_that_many_claims():
    weighted = reliability([0.3, 0.95, 0.005], [0.25, 1, 0], [4, 2, 1000])
    repeated = reliability([0.3] * 4 + [0.95] * 2, [1, 0, 0, 0, 1, 1])
    assert weighted.to_numpy() == pytest.approx(repeated.to_numpy())
    assert calibration_error(weighted) == pytest.approx(0.05)


def test_a_bin_includes_its_top():
    assert reliability([0.5, 1], [1, 1])["high"].tolist() == [0.5, 1]


def test_unlabelled_rows_in_a_cluster_with_labelled_ones_are_counted():
    scores = score([1, 1, 1, 1, 2, 2, 3, ""], ["a", "a", "", "", "", "", "b", ""])
    assert (scores.pairwise_precision, scores.joined_unlabelled_rows) == (1, 2)
    assert scores.lowest_pairwise_precision == 1 / 5
