"""The exact posterior against values computed independently at 40 digits."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import erviz

HERE = Path(__file__).parent
CASES = json.loads((HERE / "reference_cases.json").read_text())["cases"]
PAPER = json.loads((HERE / "ferry_example.json").read_text())
TERMS = {"paper": "approx_13", "exact": "exact_10", "known": "known"}


def resolve_case(case, network, **options):
    scenario = erviz.Scenario(
        [str(k) for k in range(len(case["z"]))],
        [(str(a), str(b), times) for a, b, times in case["transactions"]],
        case["z"],
    )
    known = case["known"]
    return erviz.resolve(
        scenario,
        network=network,
        sigma=case["sigma"],
        concentration=case["theta"],
        mean_degree=case["delta"],
        prior=case["prior"],
        objects=known["n"],
        edge_probability=known["p"],
        rate=known["lambda"],
        **options,
    )


@pytest.mark.parametrize("network", TERMS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_enumeration_matches_the_reference(case, network):
    posterior, expected = resolve_case(case, network), case["expected"][TERMS[network]]
    assert posterior.n_compatible == case["expected"]["n_compatible"]
    assert_allclose(posterior.pairs(), expected["pair_probability"], rtol=0, atol=1e-9)
    assert posterior.entropy_bits == pytest.approx(expected["entropy_bits"], abs=1e-9)
    for (_, found), listed in zip(posterior.top(5), expected["top"], strict=True):
        assert found == pytest.approx(listed["probability"], abs=1e-9)
        partition = erviz.Partition(listed["partition"])
        assert posterior.probability(partition) == pytest.approx(found, abs=1e-9)
    assert any("diverges" in warning for warning in posterior.warnings) == expected["improper"]


@pytest.mark.parametrize("network", TERMS)
@pytest.mark.parametrize("case", CASES[2::3], ids=lambda case: case["name"])
def test_sampling_comes_within_a_hundredth_of_the_reference(case, network):
    posterior = resolve_case(case, network, method="sampled")
    assert not posterior.exact
    assert posterior.standard_error < 0.002
    assert_allclose(
        posterior.pairs(), case["expected"][TERMS[network]]["pair_probability"], atol=0.01
    )


def test_the_reconstruction_gives_the_papers_tables():
    scenario = erviz.example()
    posterior = erviz.resolve(scenario)
    assert posterior.n_compatible == 5017
    for (partition, p), row in zip(posterior.top(10), PAPER["table_1"], strict=True):
        assert partition == erviz.Partition(row["partition"])
        assert p == pytest.approx(row["paper"], abs=0.001)
    for pair, row in zip(posterior.pair_table().itertuples(), PAPER["table_2"], strict=False):
        assert [int(pair.a), int(pair.b)] == row["pair"]
        assert pair.probability == pytest.approx(row["paper"], abs=0.001)
    assert posterior.standing(scenario.truth)[0] == 6
