from itertools import combinations
from math import isnan

import pytest

import erviz
from erviz.experiments.cuts import best_cut, disputed_clusters, grow_trees, rate_cuts


@pytest.fixture(scope="module")
def posterior():
    return erviz.resolve(erviz.example())


def test_the_middle_dendrogram_finds_the_best_association_but_never_the_truth(posterior):
    cuts = rate_cuts(erviz.agglomerate(erviz.example(), 0.2), posterior)
    assert cuts["partition"][best_cut(cuts, exact=True)] == posterior.best()
    assert erviz.example().truth not in set(cuts["partition"])


def test_expected_wrong_pairs_match_a_sum_over_every_association(posterior):
    cut = rate_cuts(erviz.agglomerate(erviz.example(), 0.1), posterior).loc[3]
    pairs = list(combinations(posterior.aliases, 2))
    joined = [cut["partition"].together(*pair) for pair in pairs]
    expected = sum(
        probability * sum(other.together(*pair) != j for pair, j in zip(pairs, joined, strict=True))
        for other, probability in posterior.top(500)
    )
    assert cut["wrong_pairs"] == pytest.approx(expected, abs=0.01)


def test_a_cluster_is_disputed_when_only_some_dendrograms_make_it(posterior):
    trees = grow_trees(erviz.example(), posterior, [0.1, 0.3])
    table = disputed_clusters(trees, posterior)
    made = [{merge.cluster for merge in tree.merges} for tree in trees.values()]
    assert set(table["cluster"]) == set.union(*made) - set.intersection(*made)
    [row] = table[table["cluster"] == ("8", "9")].to_dict("records")
    assert row["weakest_pair"] == pytest.approx(0.211, abs=0.001)
    assert [isnan(row[name]) for name in ("α = 0.1", "α = 0.3")] == [False, True]
