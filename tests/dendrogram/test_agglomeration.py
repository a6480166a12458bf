from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from erviz.data import Columns, InputError, Mentions, Partition, Scenario
from erviz.dendrogram.agglomeration import agglomerate, from_pairs
from erviz.examples.scenarios import example

# Each merge's aliases, and its cost.
PAPER_MERGES = {
    0.1: "89:.1451 67:.18304 45:.17602 289:.25447 26789:.3313 145:.43151",
    0.2: "29:.20083 78:.21516 45:.29721 678:.22559 3678:.37171 145:.33912 12459:.47802",
    0.3: "29:.17573 78:.18826 15:.33225 378:.34414 249:.34663 3678:.45242 12459:.36043",
}


def plain_merges(positions, edges, alpha):
    def gap(i, j):
        return np.linalg.norm(positions[i] - positions[j])

    def deal(a, b):
        return any((i, j) in edges or (j, i) in edges for i in a for j in b)

    def cost(a, b):
        of_a, of_b = ({c for c in clusters if deal(c, x)} for x in (a, b))
        distance = np.mean([gap(i, j) for i in a for j in b]) / largest
        return (1 - alpha) * distance + alpha * (1 - len(of_a & of_b) / max(len(of_a | of_b), 1))

    largest = max(gap(i, j) for i, j in combinations(range(len(positions)), 2))
    clusters = [(i,) for i in range(len(positions))]
    while open_pairs := [pair for pair in combinations(clusters, 2) if not deal(*pair)]:
        a, b = min(open_pairs, key=lambda pair: cost(*pair))
        yield sorted(a + b), cost(a, b)
        clusters = [c for c in clusters if c not in (a, b)] + [a + b]


@pytest.mark.parametrize("alpha", PAPER_MERGES)
def test_the_reconstruction_gives_the_listed_merges(alpha):
    listed = [merge.split(":") for merge in PAPER_MERGES[alpha].split()]
    merges = agglomerate(example(), alpha).merges
    assert ["".join(merge.cluster) for merge in merges] == [cluster for cluster, _ in listed]
    assert [m.cost for m in merges] == pytest.approx([float(c) for _, c in listed], abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_merges_match_a_plain_twin(seed):
    rng = np.random.default_rng(seed)
    positions = rng.normal(size=(13, 2))
    edges = {pair for pair in combinations(range(13), 2) if rng.random() < 0.15}
    scenario = Scenario(tuple(map(str, range(13))), [(str(i), str(j)) for i, j in edges], positions)
    clusters, costs = zip(*plain_merges(positions, edges, 0.4), strict=True)
    merges = agglomerate(scenario, 0.4).merges
    assert tuple([int(alias) for alias in merge.cluster] for merge in merges) == clusters
    assert [merge.cost for merge in merges] == pytest.approx(costs)


def test_the_papers_range_of_heights_gives_the_most_probable_association():
    best = Partition(["1", "29", "3", "45", "678"])
    [cut] = [cut for cut in agglomerate(example(), 0.2).cuts() if cut.partition == best]
    assert (cut.low, cut.high) == pytest.approx((0.2972, 0.3717), abs=1e-4)


def test_every_cluster_is_a_run_of_leaves():
    dendrogram = agglomerate(example(), 0.3)
    assert sorted(dendrogram.leaves) == sorted(dendrogram.aliases)
    for merge in dendrogram.merges:
        assert "".join(merge.left + merge.right) in "".join(dendrogram.leaves)
    assert all(low <= high for low, high in pairwise(dendrogram.heights))


def test_disagreements_are_the_clusters_that_only_one_makes():
    low, high = agglomerate(example(), 0.1), agglomerate(example(), 0.2)
    assert ["".join(m.cluster) for m in low.disagreements(high)] == ["89", "67", "289", "26789"]
    assert low.disagreements(low) == ()


def test_pair_probabilities_are_joined_by_average_linkage():
    condensed = np.random.default_rng(0).random(28)
    pairs = pd.DataFrame(1 - squareform(condensed), list("abcdefgh"), list("abcdefgh"))
    expected = squareform(cophenet(linkage(condensed, "average")))
    assert from_pairs(pairs).join_heights().to_numpy() == pytest.approx(expected)


def test_an_impossible_pair_is_never_joined():
    pairs = pd.DataFrame([[1, 0.6, 0], [0.6, 1, 0.4], [0, 0.4, 1]], list("abc"), list("abc"))
    assert from_pairs(pairs, pairs == 0).cut(1) == Partition(["ab", "c"])


def test_names_merge_by_spelling_but_never_within_a_group():
    table = pd.DataFrame({"name": ["Ann Lee", "LEE, Ann", "Anne Lee"], "paper": ["1", "2", "1"]})
    scenario = Scenario.from_mentions(Mentions(table, Columns(name=("name",), group="paper")))
    assert agglomerate(scenario).cut(1) == Partition([["Ann Lee", "LEE, Ann"], ["Anne Lee"]])


@pytest.mark.parametrize("aliases", [(), ("a",)])
def test_too_few_aliases_give_no_merge(aliases):
    assert agglomerate(Scenario(aliases, positions=[[0.0]])).merges == ()


def test_alpha_outside_its_range_is_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        agglomerate(example(), float("nan"))
