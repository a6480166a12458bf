"""Names with groups, solved in rounds, against enumeration."""

import pickle

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.inference import rounds
from erviz.association.inference.estimate import summarise
from erviz.association.inference.sampler import sample
from erviz.association.model import tiles
from erviz.association.model.subproblem import focus
from erviz.data import silent
from erviz.examples.mentions import authors
from tests.association.scenarios import LABORATORY, resolve_groups

WANGS = ["Wei Wang; Ann Lee", "W. Wang; A. Lee", "Wen Wang; A. Lee", "Wei Wang; W. Wang; Amy Lee"]
CASES = {
    "shared partners": (LABORATORY, {}),
    "rivals in one group": (WANGS, {"newcomers": 500}),
    "assumptions": (
        LABORATORY,
        {"same": [("Jane Smith", "Jane Smyth")], "different": [("Anna Keller", "Anna Kellner")]},
    ),
}


def gaps(case, seeds=1, effort=1.0):
    """How far the pair probabilities, those of being alone and the draws are from the exact."""
    groups, options = CASES[case]
    solution = resolve_groups(groups, method="exact", **{"newcomers": 5000} | options)._solution
    model, exact = solution.model, solution.enumeration
    assert np.abs(exact.together - 0.5).min() < 0.4
    together, alone, drawn = np.zeros((len(model),) * 2), 0, 0
    for seed in range(seeds):
        found = rounds.solve_rounds(model, seed, effort)
        together[*found.pairs.T] += found.probability / seeds
        alone += found.alone / seeds
        drawn += (found.labels[:, :, None] == found.labels[:, None]).mean(axis=0) / seeds
    differences = together - np.triu(exact.together, 1), alone - exact.alone, drawn - exact.together
    return [np.abs(difference).max() for difference in differences]


@pytest.mark.parametrize("case", CASES)
def test_a_knot_that_is_enumerated_is_exact(case, monkeypatch):
    monkeypatch.setattr(rounds, "knots", lambda model: np.zeros(len(model), int))
    monkeypatch.setattr(rounds, "FEW_GROUPINGS", 10**5)
    pairs, alone, drawn = gaps(case)
    assert max(pairs, alone) < 1e-9
    assert drawn < 0.04


@pytest.mark.parametrize("case", CASES)
def test_a_knot_that_is_sampled_comes_within_two_hundredths(case, monkeypatch):
    monkeypatch.setattr(rounds, "bell", lambda _: 10**9)
    pairs, alone, drawn = gaps(case, effort=10)
    assert 0 < max(pairs, alone) < 0.02
    assert drawn < 0.05


@pytest.mark.parametrize("case", CASES)
def test_blocks_in_tiles_of_their_own_still_inform_each_other(case, monkeypatch):
    monkeypatch.setattr(tiles, "TIGHT", np.inf)
    monkeypatch.setattr(rounds, "LEAST_TILE", 1)
    monkeypatch.setattr(rounds, "CHAIN_ROUNDS", 25)
    assert max(gaps(case, seeds=2)) < 0.05


def test_blocks_are_knotted_only_by_two_links_with_four_ends():
    groups = [
        *("Ottilie Brank; Hester Quillon", "O. Brank; H. Quillon"),
        *("Ottilie Brank; Rufus Tarnwick", "O. Brank; Rufus Tarnwick", "R. Tarnwick"),
        "Ida Alone; Zed Apart",
    ]
    solution = resolve_groups(groups, method="exact")._solution
    knot, unit = tiles.knots(solution.model)[solution.model.node_of], solution.references.unit
    assert knot[unit("O. Brank")] == knot[unit("H. Quillon")] != knot[unit("R. Tarnwick")]


def test_many_names_give_one_table_whatever_the_workers_or_the_order_of_rows():
    table = authors().mentions.table[["record_id", "name", "paper"]]
    table = table.rename(columns={"paper": "group_id"})
    tables = [
        erviz.resolve(erviz.read_scenario(rows), namesakes=True, effort=0.1, workers=workers)
        .table()
        .sort_values("record_id")
        .to_csv(index=False)
        for rows, workers in ((table, 1), (table, 2), (table[::-1], 3))
    ]
    assert tables[0] == tables[1] == tables[2]


def test_rounds_agree_with_the_whole_sampler_on_the_authors():
    posterior = erviz.resolve(authors(), effort=1)
    problem, every = posterior._solver.problem, np.arange(len(posterior.distinct))
    model = focus(problem, every, problem.movable(every))
    whole = summarise(problem, model, every, np.ones(len(every)), sample(model, [0], 0.1, silent))
    gap = abs(posterior._solution.estimate.matrix - whole.matrix)
    assert 0 < gap.max() < 0.06


def test_a_task_and_the_draws_do_not_grow_with_the_file(monkeypatch):
    monkeypatch.setattr(rounds, "MOST_TILE", 500)
    monkeypatch.setattr(rounds, "MOST_CELLS", 50_000)
    letters = np.random.default_rng(0).choice(list("abcdefghiklmnoprstuvz"), (2000, 9))
    surnames = pd.Series(map("".join, letters)).str.title()
    largest = []
    for n in (250, 2000):
        groups = [f"{x} {name}; Ida Hub" for name in surnames[:n] for x in ("Ottilie", "O.")]
        solution = resolve_groups(groups, effort=0.01)._solution
        problem, ties = solution.problem, solution.estimate.ties
        layout = rounds._Layout(model := focus(problem, ties, ties >= 0))
        graphs = [
            (tile.model.graph, tile.model.factor.cells.spellings.words) for tile in layout.tiles
        ]
        largest.append(np.median([len(pickle.dumps(graph)) for graph in graphs]))
        assert len(rounds.solve_rounds(model, 0, 0.01).labels) == (
            104 if n == 250 else rounds.FEWEST_DRAWS
        )
    assert largest[1] < 1.2 * largest[0]
