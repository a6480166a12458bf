"""Every line of the names factor, against its plain twin."""

from itertools import combinations
from math import lgamma, log

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.evidence.cells import log_weight
from erviz.association.model.subproblem import focus
from erviz.text.names.parts import SLOTS
from erviz.text.names.word_variants import organisation_chance, personal_chance
from tests.association import plain_names as plain
from tests.association.scenarios import table_of

PARTNERS = [f"Partner {k} Ltd" for k in range(3)]
CASES = {
    "middle names": [
        *("Ivo Tamlow", "Ivo A. Tamlow", "Ivo Aldous Tamlow", "Ivo Rex Tamlow", "I. R. Tamlow"),
        *("Ivo Aldous Rex Tamlow", "Ivo Aldous Tamlowe", "Ivo Aldous Quill", "Tamlow"),
    ],
    "marks": [
        *("Mr Ivo Tamlow", "Mrs Ivo Tamlow", "Ivo Tamlow Jr", "Ivo Tamlow Sr", "Tamlow Ivo"),
        *("Tamlow, Ivo, 1902-1988", "Ivo Tamlow (b. 1950)", "Ivo Tamlow (#7)", "Ivo Tamlow (#8)"),
    ],
    "organisations": [
        *("Tarnwick Tooling Ltd", "Tarnwick Tooling GmbH", "Tarnwik Tooling Ltd", "Tarnwick Inc"),
        *("Tarnwick Tooling Holdings Ltd", "Oxmarrow Tooling Ltd", "Mr Ivo Tarnwick"),
    ],
    "rows with no partner": [*["Ivo Tamlow"] * 5, *["Ivo Tamlov"] * 2, "I. Tamlow"],
    "a repeated spelling": ["Ivo Tamlow; Ivo Tamlow", "Ivo Tamlow; Ann Oake", "I. Tamlow"],
    "aliases": [
        *("Zakhar Kniazev Tarvelov", "Zachar Kniazev Tarvelow", "Sakhar Knyazev Tarvelov"),
        *("Tarvelov Kniazev Zakhar Ogly", "Zakhar Tarvelov Kniazev Bek", "Zakhar Tarvelov"),
        *("Zakhar Tarvelov, CPA", "Kniazev Tarvelov", "Haji Zakhar Kniazev Tarvelov Agha"),
        *("Zakhar Kniazev Tarvelov Senior Ogly", "Abu Zakhar Kniazev"),
    ],
    "namesakes": [f"Wei Wang; {partner}" for partner in PARTNERS * 2] + ["W. Wang"],
}


def plain_model(fitted):
    """Each spelling as a dict, and functions for a word's share, its variants and any aliases."""
    numbered, name = fitted.weights.cells.spellings, fitted.records.fields[0]
    spellings = [
        {**parts._asdict(), "rows": np.sum(name.codes == k), "number": k}
        | {"log_same": numbered.log_same[k]}
        for k, parts in enumerate(name.kind.parts)
    ]
    shares = {
        (slot, spelling[slot]): numbered.share[word]
        for spelling, words in zip(spellings, numbered.words, strict=True)
        for slot, word in zip(SLOTS, words, strict=True)
    }

    def variant(slot, shown, hidden):
        if slot == "organisation":
            return organisation_chance(shown, hidden)
        is_word = min(len(shown), len(hidden)) > 1
        kind = {"is_surname": slot == "surname", "is_piece": (shown, hidden) in name.kind.pieces}
        return is_word and personal_chance(shown, hidden, **kind)

    aliases, log_sizes = numbered.aliases, fitted.weights.cells.log_sizes
    lower = np.repeat(np.arange(len(aliases.starts) - 1), np.diff(aliases.starts))
    table = dict(zip(zip(lower, aliases.partners, strict=True), aliases.weights, strict=True))

    def freely(group):
        n, types = len(group), sorted(aliases.type_of[s["number"]] for s in group)
        pairs = list(combinations(range(n), 2))
        weights = [
            5.0 if types[a] == types[b] else table.get((types[a], types[b]), -0.5) for a, b in pairs
        ]
        alike = nx.empty_graph(n)
        alike.add_edges_from(pair for pair, x in zip(pairs, weights, strict=True) if x > -0.5)
        stray = log_sizes[2] - 2 * log_sizes[1] + log(plain.STRAY)
        odds = sum(weights) + (nx.number_connected_components(alike) - 1) * stray
        return odds + (n - 1) * aliases.log_share - (log_sizes[n] + lgamma(n) - n * log_sizes[1])

    return spellings, lambda *word: shares[word], variant, freely if len(table) else None


@pytest.mark.parametrize("case", CASES)
def test_the_factor_of_every_small_cluster_matches_its_twin(case, monkeypatch):
    if case == "aliases":  # a list that can be enumerated is too short to show what it is
        monkeypatch.setattr("erviz.association.evidence.aliases.FEWEST_WITNESSES", 1)
    posterior = erviz.resolve(table_of(CASES[case]), newcomers=700, effort=0.01)
    problem, rows = posterior._solver.problem, posterior._solver.references.rows
    prominence = np.where(problem.degrees, problem.degrees.clip(1), rows)
    cells, (spellings, *model) = problem.cells, plain_model(posterior._fitted)
    assert (model[-1] is not None) == (case == "aliases")
    originals = cells.original[cells.item_rows]
    assert (len(set(originals)) < len(problem)) == (case in ("namesakes", "a repeated spelling"))

    def expected(cluster):
        own = originals[list(cluster)].tolist()
        total = log(700 / 1000) + cells.log_sizes[len(set(own))] + lgamma(len(set(own)))
        total += log(len(set(own)) / prominence[list(cluster)].sum())
        for row in set(own):
            again = own.count(row) - 1
            total += again * (cells.log_sizes[1] + cells.log_repeat[row]) + lgamma(again + 1)
        return total + plain.log_names([spellings[cells.spelling[x]] for x in set(own)], *model)

    everyone = np.arange(len(problem))
    whole = problem.joining_blocks(np.column_stack([everyone, everyone * 0]))
    found = focus(whole, everyone, everyone >= 0).using(evidence=True, network=False)
    linked, apart = set(map(tuple, problem.links.tolist())), found.log_score(everyone)
    for size in (2, 3, 7):
        for cluster in combinations(everyone.tolist(), size):
            if linked.isdisjoint(combinations(cluster, 2)):
                labels = np.where(np.isin(everyone, cluster), cluster[0], everyone)
                gain = expected(cluster) - sum(expected([k]) for k in cluster)
                assert found.log_score(labels) - apart == pytest.approx(gain, abs=1e-5), cluster


def test_beside_another_column_the_weight_is_the_product_of_both_terms():
    names = ["Ivo Tamlow"] * 3 + ["Ann Tamlow", "I. Tamlow"] * 2
    table = pd.DataFrame({"name": names, "town": ["Ash", "Elm", "Oak", "Ash", "Ash", "Elm", "Yew"]})
    fitted = erviz.resolve(table)._fitted
    cells, (spellings, *model) = fitted.weights.cells, plain_model(fitted)
    assert [field.name for field in fitted.records.fields] == ["name", "town"]
    nameless = cells._replace(spelling=np.full_like(cells.spelling, -1))
    for size in (2, 3, 7):
        for rows in map(np.array, combinations(range(7), size)):
            own = [spellings[k] for k in cells.spelling[rows]]
            gain = log_weight(cells, rows) - log_weight(nameless, rows)
            assert gain == pytest.approx(plain.log_names(own, *model), abs=1e-6)
