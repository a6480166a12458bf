"""Fit a phylogeny to a list of names."""

from erviz.data import Progress, silent
from erviz.phylogeny.blocks import Edges
from erviz.phylogeny.clusters import Linkage
from erviz.phylogeny.em import expectation_maximisation
from erviz.phylogeny.forest import grow_forest
from erviz.phylogeny.name_types import Names, as_name_list, group_types
from erviz.phylogeny.result import Phylogeny
from erviz.phylogeny.supervision import labelled_counts
from erviz.phylogeny.weights import Prior, strengths
from erviz.strings.candidates import candidate_pairs
from erviz.strings.name_model import NameModel, check_kind


def fit_phylogeny(
    names: Names,
    *,
    model: str = "extended",
    train: Names | None = None,
    alpha: float | None = None,
    mu: float = 0.1,
    iterations: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Phylogeny:
    """Arrange names in family trees, one for each entity."""
    check_kind(model)
    rows = as_name_list(names)
    types = group_types(rows, model)
    n = len(types)
    fitted = NameModel.start(types.texts, model)
    if train is not None:
        fitted = fitted.trained(labelled_counts(as_name_list(train), model, seed))
    texts = fitted.pack(types.texts)
    parents, children = candidate_pairs(types.texts, model)
    edges = Edges(parents, children, fitted.log_odds(texts, parents, children, progress))
    paper = model == "paper"
    prior = Prior(alpha or 1.0, mu) if paper else Prior.at_threshold(6, n, mu)
    curve = []
    for fit in expectation_maximisation(
        fitted,
        texts,
        types.counts,
        edges,
        prior,
        (10 if paper else 3) if iterations is None else iterations,
        seed,
        progress,
    ):
        curve.append(fit.log_likelihood)
    fitted = fit.model
    edges = edges.valued(fitted.log_odds(texts, parents, children, progress))
    clusters = None
    if not paper:
        linkage = Linkage(types.texts, strengths(edges, n))
        prior = Prior(alpha, mu) if alpha else Prior.at_threshold(linkage.threshold(), n, mu)
        clusters = linkage.clusters(prior.threshold(n))
    forest = grow_forest(types, prior.log_weights(edges, types.counts), clusters, progress)
    progress(1.0, "Done")
    return Phylogeny(rows, forest, fitted, prior, tuple(curve))
