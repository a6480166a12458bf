"""Learn how a list's names mutate, and weigh its candidate pairs with what was learnt."""

from dataclasses import dataclass

import numpy as np

from erviz.data import Progress, silent
from erviz.data.progress import part
from erviz.text.transducer.name_model import NameModel
from erviz.trees.blocks import Edges
from erviz.trees.em import expectation_maximisation
from erviz.trees.weights import Prior, strengths

ITERATIONS = {"extended": 2, "paper": 10}
_REACH = 14.0  # in strength, under the threshold


@dataclass(frozen=True, eq=False)
class Mutations:
    """A mutation model fitted to a list."""

    model: NameModel
    log_odds: Edges  # ln p(child | parent) − ln p(child | ◇)
    curve: tuple[float, ...]  # ln Z before each iteration and after the last


def learn_mutations(
    model: NameModel,
    texts: list[str],
    counts: np.ndarray,
    pairs: tuple[np.ndarray, np.ndarray],
    *,
    prior: Prior,
    iterations: int,
    threshold: float = 0.0,
    seed: int = 0,
    progress: Progress = silent,
) -> Mutations:
    """Run EM from `model` under `prior`. The pairs are later to be cut at `threshold`."""
    packed, (parents, children) = model.pack(texts), pairs
    log_odds = model.log_odds(packed, parents, children, part(progress, 0, 0.3))
    edges, curve = Edges(parents, children, log_odds), []
    for fit in expectation_maximisation(
        model, packed, counts, edges, prior, iterations, seed, part(progress, 0.3, 0.7)
    ):
        curve.append(fit.log_likelihood)
        model = fit.model
    if iterations:
        live = _within_reach(edges, counts, threshold, model.kind)
        log_odds[live] = model.log_odds(
            packed, parents[live], children[live], part(progress, 0.7, 1)
        )
    return Mutations(model, edges.valued(log_odds), tuple(curve))


def _within_reach(log_odds: Edges, counts: np.ndarray, threshold: float, kind: str) -> np.ndarray:
    """Which edges EM may have made relevant. Aligning the others again would waste much time."""
    if kind == "paper":  # its start values know little, so EM moves them far
        return np.ones(len(log_odds), dtype=bool)
    popularity = np.log(counts[log_odds.parents] / counts[log_odds.children]).clip(min=0)
    return strengths(log_odds, len(counts)).values + popularity > min(threshold, 0) - _REACH
