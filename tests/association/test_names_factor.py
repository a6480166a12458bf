"""Every line of the names factor, against its plain twin."""

from itertools import combinations

import numpy as np
import pytest

import erviz
from erviz.association.build.from_names import name_problem
from erviz.association.build.name_cells import read_name_cells
from erviz.association.build.problem import REPEATED, SHARED
from erviz.association.model.subproblem import focus
from erviz.data import silent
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


def plain_model(scenario, problem):
    """Each spelling as a dict, and the functions that give a word's share and its variants."""
    numbered, cells = problem.spellings, read_name_cells(scenario.mentions)
    rows = np.bincount(cells.spelling)
    spellings = [{**p._asdict(), "rows": n} for p, n in zip(cells.spellings, rows, strict=True)]
    shares = {
        (slot, spelling[slot]): numbered.share[word]
        for spelling, words in zip(spellings, numbered.words, strict=True)
        for slot, word in zip(SLOTS, words, strict=True)
    }

    def variant(slot, shown, hidden):
        if slot == "organisation":
            return organisation_chance(shown, hidden)
        is_word = min(len(shown), len(hidden)) > 1
        kind = {"is_surname": slot == "surname", "is_piece": (shown, hidden) in cells.pieces}
        return is_word and personal_chance(shown, hidden, **kind)

    for k, spelling in enumerate(spellings):
        spelling["number"] = k
    return spellings, lambda *word: shares[word], variant


def plain_aliases(aliases):
    """α, and the log odds of two spellings, from the table that was learnt."""
    lower = np.repeat(np.arange(len(aliases.starts) - 1), np.diff(aliases.starts))
    table = dict(zip(zip(lower, aliases.partners, strict=True), aliases.weights, strict=True))

    def log_odds(*pair):
        a, b = sorted(aliases.type_of[spelling["number"]] for spelling in pair)
        return 5.0 if a == b else table.get((a, b), -0.4)

    return np.exp(aliases.log_newcomers) / 2, log_odds


@pytest.mark.parametrize("case", CASES)
def test_the_factor_of_every_small_cluster_matches_its_twin(case, monkeypatch):
    if case == "aliases":  # a list that can be enumerated is too short to show what it is
        monkeypatch.setattr("erviz.association.evidence.aliases.FEWEST_WITNESSES", 1)
    scenario = erviz.read_scenario(table_of(CASES[case]))
    given = scenario.parameters.updated(namesakes=case == "namesakes", newcomers=700)
    problem, *_ = name_problem(scenario.mentions, given, frozenset(), silent)
    kind = {"a repeated spelling": REPEATED, "namesakes": SHARED}.get(case)
    assert kind is None or kind in problem.splitting
    spellings, share, variant = plain_model(scenario, problem)
    assert bool(len(problem.spellings.aliases.type_of)) == (case == "aliases")
    aliases = plain_aliases(problem.spellings.aliases) if case == "aliases" else None
    units = [
        {
            "spelling": spelling,
            "uncounted": max(lone - (degree == 0), 0),
            "repeated": problem.splitting[spelling] == REPEATED,
            "namesake_odds": problem.log_namesake_odds[spelling]
            * (problem.splitting[spelling] == SHARED),
        }
        for spelling, lone, degree in zip(
            problem.items, problem.lone_rows, problem.degrees, strict=True
        )
    ]

    def expected(cluster):
        own = [units[k] for k in cluster]
        degree = sum(problem.degrees[k] or 1 for k in cluster)
        distinct = [spellings[k] for k in {unit["spelling"] for unit in own}]
        # With the network switched off, Γ(d) stands for Γ(g).
        prior = plain.log_units(own, degree, 700) + plain.lgamma(degree)
        return prior + plain.log_evidence(distinct, share, variant, aliases)

    everyone = np.arange(len(problem))
    whole = problem.joining_blocks(np.column_stack([everyone, everyone * 0]))
    model = focus(whole, everyone, everyone >= 0).using(evidence=True, network=False)
    linked, apart = set(map(tuple, problem.links.tolist())), model.log_score(everyone)
    for size in (2, 3, 7):
        for cluster in combinations(everyone.tolist(), size):
            if linked.isdisjoint(combinations(cluster, 2)):
                labels = np.where(np.isin(everyone, cluster), cluster[0], everyone)
                gain = expected(cluster) - sum(expected([k]) for k in cluster)
                assert model.log_score(labels) - apart == pytest.approx(gain, abs=1e-6), cluster
