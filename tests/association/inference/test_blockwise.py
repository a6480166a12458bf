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
    return blockwise.solve_blocks(problem, outline, ties, solution.references, map, silent)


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
