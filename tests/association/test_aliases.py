"""Lists whose names vary freely, and what blocking leaves out."""

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.evidence import vocabulary
from erviz.association.evidence.aliases import learn_aliases, missed_share
from erviz.columns.whole_names import whole_names
from erviz.examples.mentions import authors
from erviz.examples.name_lists import train_and_test
from erviz.text.names import blocking


def learnt(scenario):
    return erviz.resolve(scenario, effort=0.02)._fitted.weights.cells.spellings.aliases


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
    monkeypatch.setattr("erviz.association.evidence.aliases.MISSED", (2, 3))
    assert with_aliases > f1() + 0.05


def test_relatives_and_placeholders_stay_apart_in_a_list_of_aliases(people):
    added = ["John Tarvelov", "Jane Tarvelov", "Hal Oake Jr", "Hal Oake Sr", "Unknown", "Unknown"]
    scenario = erviz.read_scenario(pd.DataFrame({"name": [*added, *people["name"]]}))
    posterior = erviz.resolve(scenario, effort=0.02)
    assert len(posterior._fitted.weights.cells.spellings.aliases.type_of)
    assert posterior.table()["cluster"][: len(added)].is_unique


def test_a_neighbour_is_no_alias_if_slots_join_it_or_it_conflicts():
    texts = ["ann b thistlewood ", "b ann thistlewood ", "john brankweather ", "jane brankweather "]
    assert missed_share(texts, np.arange(4)) == 0.5
    assert missed_share(texts, np.array([0, 0, 2, 3])) == 0


def test_blocking_leaves_out_little_probability(monkeypatch):
    name, _ = whole_names(authors().mentions)
    rows, n = np.bincount(name.codes), len(name.values)
    assert n > blocking.ALL_PAIRS

    def pair_probabilities():
        _, pairs, log_ratios = vocabulary.number_spellings(name.kind.parts, rows, name.kind.pieces)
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


def test_in_a_list_of_aliases_the_pairs_are_those_of_the_draws(people):
    posterior = erviz.resolve(people[["name"]], effort=0.2)
    estimate = posterior._solution.estimate
    a, b = (estimate.drawn(units) for units in estimate.pairs.T)
    assert estimate.probability.max() > 0.999
    assert np.abs(estimate.weights @ (a == b) - estimate.probability).max() < 0.06


def test_the_mutation_model_weighs_less_the_tidier_the_list(people):
    tidy = erviz.read_scenario(people[["name"]]).mentions.spellings.tolist()
    padding = [f"{a}{b}ton {b}{a}worth" for a in ("Qu", "Zo", "Xy") for b in map(str, range(120))]
    shares = [
        learnt(erviz.read_scenario(pd.DataFrame({"name": tidy + padding[:n]}))).log_share
        for n in (0, 360)
    ]
    assert shares[1] < shares[0] <= 0


def test_initials_that_chain_a_crowd_together_are_not_counted_as_variants(people):
    names, rows = people["name"].tolist(), np.ones(len(people))
    chain = np.column_stack([np.arange(len(names) - 1), np.arange(1, len(names))])
    assert not len(learn_aliases(names, rows, chain).pairs)
    assert len(learn_aliases(names, rows, chain[::3]).pairs)


def test_a_column_beside_a_list_of_aliases_only_helps(people):
    countries = np.array(["Chile", "Kenya", "Nepal", "Latvia", "Peru", "Ghana", "Oman"])
    placed = people.assign(country=countries[pd.factorize(people["entity"])[0] % 7])
    plain, beside = (erviz.score(erviz.resolve(x, effort=0.02).table()) for x in (people, placed))
    assert beside.pairwise_f1 > plain.pairwise_f1 - 0.01


def test_two_lists_of_aliases_are_linked_by_their_whole_names(people):
    turn = people.groupby("entity").cumcount()
    left, right = (people[turn == k] for k in (0, 1))
    posterior = erviz.link(left[["name"]], right[["name"]], one_to_one=True)
    links, entity = posterior.links(), people.set_index("name")["entity"]
    is_right = links["left_name"].map(entity) == links["right_name"].map(entity)
    assert is_right.sum() > 0.75 * len(right)
    assert list(posterior.compare(*posterior.distinct[:2])["column"]) == ["name"]
    assert posterior.match({"name": left["name"].iloc[0]})["probability"][0] > 0.5


def test_an_alias_list_gives_two_unlike_names_no_odds(people):
    posterior = erviz.resolve(people[["name"]], effort=0.02)
    assert posterior.explain("Thomas Jefferson", "Otto Jespersen").probability < 1e-4
