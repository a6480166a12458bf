"""Questions that can be answered one after another, without weighing the groupings in between.

An answer can change what should be asked about the entities that it touches. So their other
questions wait for the next round, and the rest are as good as they were.
"""

from collections.abc import Collection, Iterable

import numpy as np

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.question_batch import question_batch
from erviz.association.answers.review import DOUBTFUL
from erviz.data import Assumption

QUESTIONS = 200

Pair = tuple[str, str]


class Round:
    """One result's best questions, less those that were `skipped` before it."""

    def __init__(self, posterior: Posterior, skipped: int = 0) -> None:
        self.posterior = posterior
        mentions, solution = posterior.scenario.mentions, posterior._solution
        assert mentions is not None
        batch = question_batch(solution, posterior._by_columns, QUESTIONS + skipped)
        self._questions: list[Pair] = list(zip(batch["a"], batch["b"], strict=True))
        names = [name for pair in self._questions for name in pair]
        estimate, units = solution.estimate, solution.references.known_units(names)
        self._clusters = dict(zip(names, estimate.grouping[units].tolist(), strict=True))
        is_doubtful = np.abs(estimate.probability - 0.5) <= 0.5 - DOUBTFUL
        self._doubts = estimate.grouping[estimate.pairs[is_doubtful]]

    def questions(
        self, since: Iterable[Assumption], skipped: Collection[frozenset[str]]
    ) -> list[Pair]:
        """Those still worth asking, the best first, after the assumptions made `since`."""
        touched = {self._cluster(name) for x in since for name in (x.a, x.b)}
        return [
            pair
            for pair in self._questions
            if touched.isdisjoint(map(self._cluster, pair)) and frozenset(pair) not in skipped
        ]

    def doubtful_pairs(self, since: Iterable[Assumption]) -> int:
        """About how many pairs are left between 5% and 95%.

        An answer is taken to settle all the pairs between the two entities that it is about.
        """
        settled = [sorted((self._cluster(x.a), self._cluster(x.b))) for x in since]
        keys = np.array([1 << 32, 1])
        known = np.array(settled, np.int64).reshape(-1, 2) @ keys
        return int(np.isin(np.sort(self._doubts) @ keys, known, invert=True).sum())

    def _cluster(self, name: str) -> int:
        if name not in self._clusters:
            solution = self.posterior._solution
            self._clusters[name] = int(solution.estimate.grouping[solution.references.unit(name)])
        return self._clusters[name]
