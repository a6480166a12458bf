"""Learn the transducer from a list of names by expectation-maximisation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from erviz.data import Progress, silent
from erviz.text.transducer.mutation_model import Counts
from erviz.text.transducer.name_model import NameModel, log_new
from erviz.text.transducer.texts import Texts
from erviz.trees.blocks import Edges, join_blocks
from erviz.trees.matrix_tree import marginals
from erviz.trees.weights import Prior

_CAUTIOUS = 4.0  # t
_WEAKEST = -7.0  # ln(δ(y | x) / δ(y | ◇)) of an edge that takes part
_LEAST_MARGINAL = 0.02  # of a pair worth aligning in the E-step
_MOST_CELLS = 4_000_000  # products of two lengths, over the edges of one iteration
_MOST_NAMES = 100  # in a block


@dataclass(frozen=True, eq=False)
class Round:
    """The model before or after an iteration, with its fit."""

    model: NameModel
    log_likelihood: float  # ln Z, the total weight of all phylogenies


def learning_prior(kind: str, n_types: int) -> Prior:
    """The slides' α and μ, or for `extended` a cautious α: a lower one learns from strangers."""
    return Prior(1.0, 0.1) if kind == "paper" else Prior.at_threshold(_CAUTIOUS, n_types)


def expectation_maximisation(
    model: NameModel,
    texts: Texts,
    counts: np.ndarray,
    log_odds: Edges,
    prior: Prior,
    iterations: int,
    seed: int = 0,
    progress: Progress = silent,
) -> Iterator[Round]:
    """Yield the start and then each iteration. `log_odds` are those of `model`.

    The counts that `model` starts with, from labelled names, are added to every M-step.
    A long list is represented by a random sample of its blocks.
    """
    edges = log_odds.where(prior.log_weights(log_odds, counts).values > _WEAKEST)
    blocks = join_blocks(len(counts), edges, _MOST_NAMES)
    edges = _sample(edges, blocks, np.diff(texts.starts), seed)
    all_new = float((log_new(texts) + np.log(prior.alpha)).sum())
    given = model.transducer.counts
    for iteration in range(iterations + 1):

        def report(done: float, stage: str, iteration: int = iteration) -> None:
            progress(min(iteration / max(iterations, 1), 1), "Learning how names change")

        posterior = marginals(blocks, prior.log_weights(edges, counts), report)
        yield Round(model, all_new + posterior.log_total)
        if iteration < iterations:
            model = model.trained(
                given + _expected(model, texts, edges.valued(posterior.edges), report)
            )
            edges = edges.valued(model.log_odds(texts, edges.parents, edges.children, report))


def _expected(model: NameModel, texts: Texts, probabilities: Edges, progress: Progress) -> Counts:
    pairs = probabilities.where(probabilities.values > _LEAST_MARGINAL)
    return model.transducer.expected_counts(
        texts,
        parents=pairs.parents,
        children=pairs.children,
        weights=pairs.values,
        progress=progress,
    )


def _sample(edges: Edges, blocks: np.ndarray, lengths: np.ndarray, seed: int) -> Edges:
    edges = edges.where(blocks[edges.parents] == blocks[edges.children])
    cells = lengths[edges.parents] * lengths[edges.children]
    work = np.bincount(blocks[edges.parents], cells, minlength=len(blocks))
    order = np.random.default_rng(seed).permutation(len(blocks))
    chosen = order[np.cumsum(work[order]) <= _MOST_CELLS]
    return edges.where(np.isin(blocks[edges.parents], chosen))
