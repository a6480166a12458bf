"""A list of names in small blocks, against the enumeration of the whole list."""

import pandas as pd
import pytest

import erviz
from erviz.association.answers import block_product
from erviz.association.inference import solver

NAMES = [
    *("John Smith", "J. Smith", "Jane Smith", "Jon Smith"),
    *("Anna Keller", "A. Keller", "Anna Kellner", "Omar Haddad", "O. Haddad", "Ida Alone"),
    "Zed Apart",
]


def resolved(names, **options):
    return erviz.resolve(erviz.read_scenario(pd.DataFrame({"name": names})), **options)


@pytest.fixture(
    params=[{}, {"same": [("A. Keller", "O. Haddad")], "different": [("John Smith", "Jon Smith")]}]
)
def both(request, monkeypatch):
    whole = resolved(NAMES, method="exact", **request.param)
    monkeypatch.setattr(solver, "affordable", lambda _: False)
    product = resolved(NAMES, **request.param)
    assert product._solution.in_blocks
    return whole, product


def test_the_product_of_the_blocks_is_the_whole_posterior(both):
    whole, product = both
    assert (product.method, product.n_samples) == ("exact", 0)
    assert product.n_compatible == whole.n_compatible
    assert product.entropy_bits == pytest.approx(whole.entropy_bits)
    assert product.collision == pytest.approx(whole.collision)
    pd.testing.assert_series_equal(product.entity_counts(), whole.entity_counts())
    pd.testing.assert_frame_equal(product.table(), whole.table())
    assert not product.explain("J. Smith", "John Smith").conditional


@pytest.mark.parametrize("k", [0, 1, 7, 1000])
def test_the_best_groupings_and_their_ranks_are_those_of_the_whole(both, k):
    whole, product = both
    listed = product.top(k)
    assert [p for _, p in listed] == pytest.approx([p for _, p in whole.top(k)])
    for partition, p in listed[::9]:
        assert product.probability(partition) == pytest.approx(p)
        assert whole.probability(partition) == pytest.approx(p)
        assert product.standing(partition) == pytest.approx(whole.standing(partition))


def test_a_grouping_across_blocks_has_no_probability(both):
    across = erviz.Partition([NAMES])
    assert (both[1].probability(across), both[1].standing(across)) == (0, (None, 1.0))


def test_a_rank_among_very_many_is_nearly_right(monkeypatch):
    people = "Ann Smith, Bo Lee, Carl Wang, Dora Kim, Emil Jones, Fay Brown, Gus Li, Hal Chen, "
    people += "Ida Davis, Jo Miller, Kay Park, Lou Singh, Max Moore, Ned Hall, Ola King, Pia Wu"
    names = people.split(", ")
    posterior = resolved([*names, *(f"{name[0]}. {name.split()[1]}" for name in names)])
    listed = posterior.top(1500)
    partition, least = listed[-1]
    above = [p for _, p in listed if p > least * (1 + 1e-9)]
    expected = len(above) + 1, sum(above)
    assert len(above) > 1000
    assert posterior.standing(partition) == pytest.approx(expected)
    monkeypatch.setattr(block_product, "MOST_LEVELS", 500)
    assert posterior.standing(partition) == pytest.approx(expected, rel=0.05)


def test_a_long_list_stays_exact_under_an_assumption():
    letters = "bcdfghklmnprstvz"
    surnames = [f"{a}{a}o{b}{b}a{a}{b}{a}".title() for a in letters for b in letters[:4]]
    names = [f"{given} {surname}" for surname in surnames for given in ("Ottilie", "O.")]
    before = resolved(names)
    after = before.given(different=[names[:2]])
    assert before.n_compatible > 2**60
    assert after.exact and after.n_compatible < before.n_compatible
    assert after.pair(*names[:2]) == 0 and after.pair(*names[-2:]) == before.pair(*names[-2:])
