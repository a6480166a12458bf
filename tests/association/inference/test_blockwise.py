import numpy as np
import pytest
from numpy.testing import assert_allclose

import erviz
from erviz.association.build.problem import Outline
from erviz.association.inference import blockwise
from erviz.data import silent
from tests.association.learning.test_records import DOUBTFUL
from tests.association.tables import HEADER, resolved


def by_blocks(posterior):
    solution = posterior._solution
    problem, ties = solution.problem, solution.estimate.ties
    outline = Outline(problem.start, ties, problem.candidates)
    rows, names = solution.references.rows, solution.references.names
    return blockwise.solve_blocks(problem, outline, ties, rows, names, silent)


@pytest.mark.parametrize("assumed", [{}, {"same": [("a", "d")], "different": [("b", "c")]}])
def test_a_small_block_is_exact_and_its_draws_follow_it(assumed):
    exact = resolved(HEADER + DOUBTFUL, method="exact", **assumed)
    found, expected = by_blocks(exact), exact._solution.estimate
    assert_allclose(found.matrix.toarray(), expected.matrix.toarray(), atol=1e-9)
    assert_allclose(found.alone, expected.alone, atol=1e-9)
    drawn = found.drawn(np.arange(7))
    together = (drawn[:, :, None] == drawn[:, None, :]).mean(axis=0)
    assert_allclose(together, expected.matrix.toarray(), atol=0.04)


def test_a_larger_block_is_sampled_to_within_a_hundredth():
    more = "h,Bob,Lee,,,,4 Mill Road,\ni,A,Lea,,,,9 Hill Way,\n"
    exact = resolved(HEADER + DOUBTFUL + more, method="exact")
    found = by_blocks(exact)
    assert found.error.max() > 0
    assert_allclose(found.matrix.toarray(), exact._solution.estimate.matrix.toarray(), atol=0.01)


def test_neither_the_workers_nor_the_batches_change_the_table(monkeypatch):
    people = erviz.simulate_records(1200, seed=4)[["given_name", "surname", "town", "birth_date"]]
    alone = resolved(people, workers=1).table()
    monkeypatch.setattr(blockwise, "BATCH", 25)
    together = resolved(people, workers=2).table()
    assert together["cluster"].equals(alone["cluster"])
    assert_allclose(together["confidence"], alone["confidence"], atol=1e-12)
    assert alone["confidence"].between(0.1, 0.9).sum() > 10


def test_unrelated_pairs_of_names_are_each_weighed_exactly():
    surnames = "Brankweather Quillon Tarnwick Oskerby Dovecombe Halvestock Plombe Marrowick"
    given = "Ottilie Hester Perrin Isolde Rufus Katrin Yevgenia Caspian"
    names = [
        f"{x} {b}" for a, b in zip(given.split(), surnames.split(), strict=True) for x in (a, a[0])
    ]
    posterior = resolved("name\n" + "\n".join(names))
    assert posterior.standard_error == 0
    assert posterior.pair(*names[:2]) == pytest.approx(posterior.explain(*names[:2]).probability)


def test_the_two_answers_to_a_question_average_to_the_posterior_before_it():
    people = erviz.simulate_records(1500, seed=4)[["given_name", "surname", "town"]]
    posterior = resolved(people)
    a, b, before, _ = posterior.pair_table().query("0.3 < probability < 0.7").iloc[0]
    same, different = posterior.given(same=[(a, b)]), posterior.given(different=[(a, b)])
    assert (same.pair(a, b), different.pair(a, b)) == (1, 0)
    near = posterior.neighbourhood(a, b).aliases
    mixed = before * same.pairs(near) + (1 - before) * different.pairs(near)
    assert_allclose(mixed, posterior.pairs(near), atol=0.12)
