import numpy as np
import pytest

from erviz.evaluation.string_baselines import BASELINES, mean_reciprocal_ranks, similarities


@pytest.mark.parametrize("baseline", BASELINES)
def test_a_baseline_ranks_a_variant_between_a_copy_and_a_stranger(baseline):
    [[copy, variant, stranger]] = similarities(
        baseline, ["Guy Fawkes"], ["GUY FAWKES", "Guy Faux", "Ho Chi Minh"]
    )
    assert copy == pytest.approx(1)
    assert copy > variant > stranger >= 0


def test_reciprocal_ranks_share_ties_and_skip_an_entitys_other_aliases():
    scores = np.array([[0.9, 0.5, 0.7], [0.1, 0.5, 0.2]])
    by_alias, by_title = mean_reciprocal_ranks(scores, np.array([0, 0, 1]))
    assert by_alias == pytest.approx((1 + 1 / 1.5 + 1 / 2) / 3)
    assert by_title == pytest.approx((1 + 1 / 2 + 1 / 2) / 3)
