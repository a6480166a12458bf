"""Lists whose names vary freely, and what blocking leaves out."""

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.build import from_names
from erviz.association.build.name_cells import read_name_cells
from erviz.association.evidence import vocabulary
from erviz.association.evidence.aliases import alias_share
from erviz.association.evidence.vocabulary import MOST_VARIANTS, count_variants
from erviz.data import silent
from erviz.examples.mentions import authors
from erviz.examples.name_lists import train_and_test
from erviz.text.names import blocking


def learnt(scenario):
    problem, *_ = from_names.name_problem(
        scenario.mentions, scenario.parameters, frozenset(), silent
    )
    return problem.spellings.aliases


@pytest.fixture(scope="module")
def people():
    names = train_and_test("people")[1]
    table = pd.DataFrame({"name": names.names, "entity": names.entities})
    return table[table["entity"].isin(table["entity"].unique()[:250])].drop_duplicates("name")


def test_a_list_of_authors_is_tidy():
    assert not len(learnt(authors()).type_of)


def test_the_mutation_model_finds_aliases_that_slots_miss(people, monkeypatch):
    def f1():
        posterior = erviz.resolve(erviz.read_scenario(people), effort=0.02)
        return erviz.score(posterior.table()).pairwise_f1

    with_aliases = f1()
    monkeypatch.setattr("erviz.association.evidence.aliases.FEWEST_ALIASES", 2.0)
    assert with_aliases > f1() + 0.05


def test_relatives_and_placeholders_stay_apart_in_a_list_of_aliases(people):
    added = ["John Tarvelov", "Jane Tarvelov", "Hal Oake Jr", "Hal Oake Sr", "Unknown", "Unknown"]
    scenario = erviz.read_scenario(pd.DataFrame({"name": [*added, *people["name"]]}))
    assert len(learnt(scenario).type_of)
    assert erviz.resolve(scenario, effort=0.02).table()["cluster"][: len(added)].is_unique


def test_a_neighbour_is_no_alias_if_slots_join_it_or_it_conflicts():
    texts = ["ann b thistlewood ", "b ann thistlewood ", "john brankweather ", "jane brankweather "]
    assert alias_share(texts, np.arange(4)) == 0.5
    assert alias_share(texts, np.array([0, 0, 2, 3])) == 0


def test_blocking_leaves_out_little_probability(monkeypatch):
    cells = read_name_cells(authors().mentions)
    rows, n = np.bincount(cells.spelling), len(cells.spellings)
    assert n > blocking.ALL_PAIRS

    def pair_probabilities():
        _, pairs, log_ratios = vocabulary.number_spellings(cells.spellings, rows, cells.pieces)
        odds = np.exp(log_ratios) / vocabulary.SMALLEST_FILE
        return pd.Series(odds / (1 + odds), pairs[:, 0] * n + pairs[:, 1])

    blocked = pair_probabilities()
    monkeypatch.setattr(blocking, "ALL_PAIRS", n)
    monkeypatch.setattr(vocabulary, "ALL_PAIRS", n)
    every = pair_probabilities()
    assert len(every) > len(blocked)
    missed = every.drop(blocked.index)
    assert missed.max() < 0.02
    assert missed.sum() < 0.01 * every.sum()


def test_in_a_list_of_aliases_no_row_is_surely_alone_and_no_match_is_sure(people):
    scenario = erviz.read_scenario(pd.DataFrame({"name": ["Quill", *people["name"]]}))
    posterior, aliases = erviz.resolve(scenario, effort=0.02), learnt(scenario)
    assert aliases.unfound > 0.1
    assert posterior.table()["confidence"][0] == pytest.approx(1 - aliases.unfound, abs=0.01)
    across = posterior.pairs(posterior.distinct[:60]).to_numpy()[np.triu_indices(60, 1)]
    assert across.max() == pytest.approx(1 - aliases.lookalike, abs=0.01)


def test_initials_that_chain_a_crowd_together_are_not_counted_as_variants():
    crowd = np.zeros(MOST_VARIANTS + 1, int)
    assert count_variants(np.append(crowd, [500, 500, 500, 600])) == 2
    assert count_variants(crowd[1:]) == MOST_VARIANTS - 1
