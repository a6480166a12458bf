"""Fit a phylogeny to a list of names."""

from numbers import Integral, Real

from erviz.data import InputError, Progress, silent
from erviz.data.progress import part
from erviz.parallel.threads import on_threads
from erviz.phylogeny.forest import grow_forest
from erviz.phylogeny.name_types import Names, as_name_list, group_types
from erviz.phylogeny.result import Phylogeny
from erviz.phylogeny.supervision import labelled_counts, with_pairs_within
from erviz.text.candidates import candidate_pairs
from erviz.text.transducer.name_model import NameModel, check_kind
from erviz.trees.em import learning_prior
from erviz.trees.linkage import Linkage
from erviz.trees.mutations import ITERATIONS, learn_mutations
from erviz.trees.weights import Prior, strengths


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
    """Arrange names in family trees, one for each entity.

    Follows "Name Phylogeny" by Andrews, Eisner and Dredze: EM learns how the names mutate, the
    Matrix-Tree theorem gives the probability of each edge, and the result holds the best tree.

    Parameters
    ----------
    names
        A list of strings, or what `read_names` returns. Its `entity` column is never read.
    model
        "paper" is the slides' model: character edits on the text as written. "extended" adds
        moves on whole words, folds case, accents and script, and cuts the trees by linkage.
    train
        Names with an `entity` column. Their edits are learnt, and under "extended" those that
        are also in `names` keep their grouping.
    alpha
        α, the weight of a new entity. Larger means more and smaller trees. By default it is 1
        under "paper", and chosen from the list under "extended".
    mu
        μ, the probability that a mention mutates. Only α / μ changes the result.
    iterations
        Of EM: by default 10 under "paper" and 2 under "extended". 0 keeps the start values.
    seed
        Picks the part of a long list that EM learns from.

    Raises
    ------
    InputError
        If there is no name, a limit is passed, or a parameter is out of range.

    Examples
    --------
    >>> names = ["John Smith", "Jon Smith", "John Brown", "Smith, John"]
    >>> fit_phylogeny(names).table()["cluster"].tolist()
    [1, 1, 2, 1]
    """
    check_kind(model)
    iterations = ITERATIONS[model] if iterations is None else iterations
    _check("The weight of a new entity (α)", 1 if alpha is None else alpha, Real, 1e-9, 1e9)
    _check("The probability of a mutation (μ)", mu, Real, 1e-6, 1)
    _check("The number of iterations", iterations, Integral, 0, 100)
    _check("The seed", seed, Integral, 0, 2**63 - 1)
    rows = as_name_list(names)
    types = group_types(rows, model, part(progress, 0, 0.03))
    n = len(types)
    pairs = candidate_pairs(types.texts, model, progress=part(progress, 0.03, 0.1))
    parents, children = types.named_pairs(*pairs)
    fitted, entities = NameModel.start(types.texts, model), None
    if train is not None:
        labelled = as_name_list(train)
        fitted = fitted.trained(labelled_counts(labelled, model, seed, part(progress, 0.1, 0.15)))
        entities = types.entities(labelled, model)
        parents, children = with_pairs_within(entities, parents, children)

    prior = Prior(float(alpha or 1), float(mu))
    with on_threads(None):
        learnt = learn_mutations(
            fitted,
            types.texts,
            types.counts,
            (parents, children),
            prior=prior if model == "paper" else learning_prior(model, n),
            iterations=iterations,
            threshold=prior.threshold(n) if alpha else 0.0,
            seed=seed,
            progress=part(progress, 0.15, 0.8),
        )
    edges = learnt.log_odds

    clusters = None
    if model == "extended":
        linkage = Linkage(types.texts, strengths(edges, n), entities, part(progress, 0.8, 0.9))
        if alpha is None:
            prior = Prior.at_threshold(linkage.threshold(part(progress, 0.9, 0.93)), n, prior.mu)
        clusters = linkage.clusters(prior.threshold(n))
        edges = edges.valued(edges.values - linkage.penalties)
    weights = prior.log_weights(edges, types.counts)
    forest = grow_forest(types, weights, clusters, part(progress, 0.93, 1))
    progress(1.0, "Done")
    return Phylogeny(rows, forest, learnt.model, prior, learnt.curve)


def _check(what: str, value: float, kind: type, low: float, high: float) -> None:
    if not (isinstance(value, kind) and low <= value <= high):
        number = "a whole number" if kind is Integral else "a number"
        raise InputError(f"{what} is {value!r}. Make it {number} from {low:g} to {high:g}.")
