"""Every model that the reference cases leave out, against its plain twin."""

from collections import Counter
from math import lgamma, log

import numpy as np
import pytest
from numpy.testing import assert_allclose

import erviz
from erviz.association.evidence.vocabulary import number_spellings
from erviz.text.names.parts import NameParts
from erviz.text.names.word_variants import personal_chance
from tests.association import plain_posterior as plain
from tests.association.plain_names import log_ratio
from tests.association.scenarios import LABORATORY, resolve_groups

METHODS = [("exact", 1e-9), ("sampled", 0.01)]
ALIASES = list("abcdefg")
LINKS = {("a", "b"): 2, ("c", "d"): 1, ("a", "e"): 1, ("d", "f"): 3, ("b", "g"): 1, ("e", "f"): 1}
POINTS = np.random.default_rng(3).normal(scale=0.6, size=(len(ALIASES), 2))
SCENARIO = erviz.Scenario(ALIASES, [(*pair, times) for pair, times in LINKS.items()], POINTS)


def log_positions(cluster):
    return plain.log_positions(POINTS[[ALIASES.index(alias) for alias in cluster]], 0.5)


def plain_known(discount=0.0):
    def log_factor(cluster):
        d = plain.degree(cluster, LINKS)
        return log_positions(cluster) + plain.log_alias_prior(len(cluster), d, 1.5, discount)

    return plain.posterior(ALIASES, LINKS, log_factor, plain.known_network(8, 0.4, 2.0))


def resolve_known(**options):
    known = {"objects": 8, "edge_probability": 0.4, "rate": 2.0, "concentration": 1.5}
    return erviz.resolve(SCENARIO, network="known", **known, **options)


def plain_names(alpha):
    groups = [[name.strip() for name in group.split(";")] for group in LABORATORY]
    rows = Counter(name for group in groups for name in group)
    names, links = sorted(rows), plain.group_links(groups)
    words = {name: name.lower().replace(".", "").split()[::-1] for name in names}
    parts = sorted(NameParts(*both) for both in words.values())
    numbered, *_ = number_spellings(parts, np.ones(len(parts), np.int64), set())
    shares = {
        (slot, p[column]): numbered.share[numbered.words[k, column]]
        for k, p in enumerate(parts)
        for column, slot in enumerate(("surname", "given"))
    }
    solution = resolve_groups(LABORATORY, newcomers=alpha)._solution
    cells, unit = solution.problem.cells, solution.references.unit

    def own(name):
        spelling = cells.spelling[cells.item_rows[unit(name)]]
        return {"rows": rows[name], "log_same": cells.spellings.log_same[spelling]}

    def variant(slot, a, b):
        return min(len(a), len(b)) > 1 and personal_chance(a, b, is_surname=slot == "surname")

    def log_evidence(cluster):
        if len({solution.problem.blocks[unit(name)] for name in cluster}) > 1:
            return -1e3  # never weighed; test_aliases.py measures what that leaves out
        spellings = [NameParts(*words[x])._asdict() | own(x) for x in cluster]
        # The learnt prior on sizes stands in for 1 / d, which the plain posterior has already.
        prior = cells.log_sizes[len(cluster)] + lgamma(len(cluster)) - log(1000)
        degrees = [plain.degree([x], links) for x in cluster]
        prior += log(sum(d or 1e-3 for d in degrees))
        prior -= log(np.mean([max(d, 1) for d in degrees]))
        return prior + log_ratio(spellings, lambda *word: shares[word], variant)

    return names, plain.corrected_posterior(names, links, log_evidence, alpha, lone=1e-3)


@pytest.mark.parametrize(("method", "tolerance"), METHODS)
@pytest.mark.parametrize("discount", [0.0, 0.4])
def test_pitman_yor_aliases_match_brute_force(discount, method, tolerance):
    found = resolve_known(discount=discount, method=method).pairs()
    assert_allclose(found, plain.pair_matrix(plain_known(discount), ALIASES), atol=tolerance)


@pytest.mark.parametrize(("method", "tolerance"), METHODS)
def test_the_degree_corrected_term_matches_brute_force(method, tolerance):
    expected = plain.corrected_posterior(ALIASES, dict.fromkeys(LINKS, 1), log_positions, 2.0)
    found = erviz.resolve(SCENARIO, network="degree-corrected", newcomers=2, method=method)
    assert_allclose(found.pairs(), plain.pair_matrix(expected, ALIASES), atol=tolerance)


@pytest.mark.parametrize(("method", "tolerance"), METHODS)
def test_names_match_brute_force(method, tolerance):
    names, expected = plain_names(alpha=2000)
    matrix = plain.pair_matrix(expected, names)
    assert np.count_nonzero(abs(matrix - 0.5) < 0.45) >= 4  # there is doubt to get wrong
    found = resolve_groups(LABORATORY, newcomers=2000, method=method).pairs(names)
    assert_allclose(found, matrix, atol=tolerance)


@pytest.mark.parametrize(("method", "tolerance"), METHODS)
def test_assumptions_condition_the_posterior_of_positions(method, tolerance):
    facts = {"same": [("a", "c"), ("f", "g")], "different": [("b", "d")]}
    expected = plain.pair_matrix(plain.conditioned(plain_known(), **facts), ALIASES)
    assert_allclose(resolve_known(method=method).given(**facts).pairs(), expected, atol=tolerance)


@pytest.mark.parametrize(("method", "tolerance"), METHODS)
def test_assumptions_condition_the_posterior_of_names(method, tolerance):
    names, unconditioned = plain_names(alpha=2000)
    facts = {"same": [("J. Smith", "Jane Smyth")], "different": [("Anna Keller", "A. Keller")]}
    expected = plain.pair_matrix(plain.conditioned(unconditioned, **facts), names)
    found = resolve_groups(LABORATORY, newcomers=2000, method=method, **facts)
    assert_allclose(found.pairs(names), expected, atol=tolerance)


def test_summaries_of_whole_groupings_match_brute_force():
    expected, found = plain_known(), resolve_known()
    ranked = sorted(expected.items(), key=lambda item: -item[1])
    assert found.n_compatible == len(expected)
    assert found.collision == pytest.approx(sum(p * p for p in expected.values()))
    for count, p in found.entity_counts().items():
        assert p == pytest.approx(sum(q for k, q in expected.items() if len(k) == count))
    rank, above = found.standing(erviz.Partition(ranked[20][0]))
    assert (rank, above) == (21, pytest.approx(sum(p for _, p in ranked[:20])))


def test_no_grouping_gets_fewer_pairs_wrong_than_the_reported_one():
    found = resolve_known()
    pairs = found.pairs().to_numpy()

    def loss(partition):
        return abs(plain.pair_matrix({partition: 1.0}, ALIASES) - pairs).sum()

    assert loss(found.grouping().clusters) == pytest.approx(min(map(loss, plain_known())))
