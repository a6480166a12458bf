from math import exp, inf

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import erviz
from erviz.association.evidence.cells import BARRED, PLAINLY_ONE, terms
from erviz.association.evidence.subsets import subset
from erviz.association.model.subproblem import focus
from tests.association import plain_records
from tests.association.tables import resolved


@pytest.fixture(scope="module")
def posterior():
    people = erviz.simulate_records(140, seed=2, duplicates=0.6)
    random = np.random.default_rng(0)
    counts = random.choice(["1"] * 15 + ["4"] * 4 + ["70"], len(people))
    return resolved(people.assign(count=counts))


def plain_terms(cells, rows):
    excess = csr_array((cells.excess, cells.relative, cells.start)).toarray()
    n = len(cells.codes)
    costs = csr_array((cells.kin_cost, cells.kin, cells.kin_start), shape=(n, n)).toarray()
    found = []
    for field, (log_new, power) in enumerate(zip(cells.log_new, cells.power, strict=True)):
        values = [v for row in rows for v in [cells.codes[row, field]] * cells.times[row] if v >= 0]
        factor = lambda u, v: exp(log_new) * (1 + excess[u, v]) ** (1 / power)  # noqa: B023, E731
        found.append(plain_records.log_field(values, factor, exp(log_new), power, cells.vague))
    special = {PLAINLY_ONE: None, BARRED: inf}
    return [*found, plain_records.log_kin(rows, lambda a, b: special.get(costs[a, b], costs[a, b]))]


def clusters(posterior, n):
    """Runs of neighbours in the order of names, which mix entities, kin and strangers."""
    random = np.random.default_rng(1)
    starts, sizes = random.integers(100, size=n), random.choice([1, 2, 3, 5, 12, 40], n)
    runs = [np.arange(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    families = posterior._fitted.records.fields[1].codes
    return runs + [np.flatnonzero(families == code) for code in range(12)]


def test_the_factor_matches_its_plain_twin(posterior):
    cells = posterior._solution.problem.cells
    found = [(terms(cells, rows), plain_terms(cells, rows)) for rows in clusters(posterior, 30)]
    assert cells.power.max() > 1 and min(ours[-1] for ours, _ in found) < -1
    assert_allclose(*zip(*found, strict=True), atol=1e-9)


def test_the_kernels_weigh_a_grouping_by_the_prior_and_those_terms(posterior):
    problem, rows = posterior._solution.problem, np.arange(20, 26)
    cells, every = problem.cells, np.arange(len(problem))
    problem = problem.joining_blocks(np.column_stack([rows[:-1], rows[1:]]))
    model = focus(problem, every, np.isin(every, rows))
    expected = sum(
        cells.log_sizes[cells.times[part].sum()] + sum(plain_terms(cells, part))
        for part in (rows[:4], rows[4:])
    )
    assert model.log_score(np.array([0, 0, 0, 0, 1, 1])) == pytest.approx(expected, abs=1e-9)


def test_a_subset_weighs_its_rows_as_the_whole_table_does(posterior):
    cells, rows = posterior._solution.problem.cells, np.array([31, 7, 8, 30, 90, 9])
    assert_allclose(terms(subset(cells, rows), np.arange(6)), terms(cells, rows), atol=1e-9)
