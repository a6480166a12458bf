"""What the slides' three experiments measure. Each takes names with their entities."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from erviz.data import InputError, NameList, Progress, silent
from erviz.phylogeny.attachment import possible_parents
from erviz.phylogeny.name_types import group_types
from erviz.phylogeny.result import Phylogeny
from erviz.text.candidates import candidate_pairs
from erviz.text.normalise import clean
from erviz.text.transducer.name_model import NameModel, check_kind, log_new, modelled_text
from erviz.trees.blocks import Edges
from erviz.trees.em import expectation_maximisation, learning_prior

_SUPERVISED_ITERATIONS = 3


def gold_pairs(names: NameList) -> pd.DataFrame:
    """Rows of entity, canonical and alias. An entity with no canonical name takes its first."""
    rows = _labelled(names).sort_values("canonical", ascending=False, kind="stable")
    is_first = ~rows["entity"].duplicated()
    aliases = rows[~is_first].sort_index().rename(columns={"name": "alias"})
    if aliases.empty:
        raise InputError("No entity has two names. Give a list with variants of each name.")
    aliases["canonical"] = aliases["entity"].map(rows[is_first].set_index("entity")["name"])
    return aliases[["entity", "canonical", "alias"]].reset_index(drop=True)


def learning_curves(
    train: NameList,
    test: NameList,
    supervision: Sequence[int] = (0, 5, 25, 100, 250),
    *,
    model: str = "extended",
    iterations: int = 10,
    seed: int = 0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Experiment 1. Rows of entities, iteration and log_likelihood.

    The transducer starts from the canonical-to-alias pairs of so many entities of `train`, and EM
    then runs on all its names without their labels. The log-likelihood is the mean of
    ln p(alias | canonical) over the pairs of `test` whose types differ.
    """
    check_kind(model)
    types = group_types(train, model)
    start = NameModel.start(types.texts, model)
    texts = start.pack(types.texts)
    parents, children = candidate_pairs(types.texts, model)
    gold = gold_pairs(train)
    gold = gold[gold["canonical"].map(types.type_of) != gold["alias"].map(types.type_of)]
    entities = np.random.default_rng(seed).permutation(sorted(set(gold["entity"])))

    held_out = gold_pairs(test)[["canonical", "alias"]].map(modelled_text, kind=model)
    held_out = held_out[held_out["canonical"] != held_out["alias"]]
    if held_out.empty:
        raise InputError("The test names differ only in case or punctuation. Add real variants.")
    test_texts = start.pack(held_out.to_numpy().ravel().tolist())
    canonical, alias = np.arange(2 * len(held_out)).reshape(-1, 2).T

    rows = []
    sizes = sorted({min(size, len(entities)) for size in supervision})
    for size in sizes:
        pairs = gold[gold["entity"].isin(entities[:size])]
        ends = [pairs[end].map(types.type_of).to_numpy(dtype=int) for end in ("canonical", "alias")]
        fitted = start
        for _ in range(_SUPERVISED_ITERATIONS if size else 0):
            fitted = fitted.trained(
                fitted.transducer.expected_counts(texts, ends[0], ends[1], np.ones(len(pairs)))
            )
        edges = Edges(parents, children, fitted.log_odds(texts, parents, children))
        prior = learning_prior(model, len(types))
        rounds = expectation_maximisation(
            fitted, texts, types.counts, edges, prior, iterations, seed
        )
        for iteration, fit in enumerate(rounds):
            log_p = fit.model.log_odds(test_texts, canonical, alias) + log_new(test_texts)[alias]
            rows.append((size, iteration, float(log_p.mean())))
            progress(len(rows) / (len(sizes) * (iterations + 1)), "Learning from labelled names")
    return pd.DataFrame(rows, columns=["entities", "iteration", "log_likelihood"])


def attachment_curve(
    phylogeny: Phylogeny, held_out: NameList, progress: Progress = silent
) -> pd.DataFrame:
    """Experiment 3. Rows of alpha, attached (a share), precision and recall, as α grows.

    `phylogeny` was fitted to labelled rows. Each held-out name takes the parent with the largest δ,
    or ◇. Precision is the share of that parent's tree that is the name's entity, averaged over the
    names attached. Recall is the share of the entity that is in the tree, averaged over all names
    whose entity was in the fitted list.
    """
    fitted, new = _labelled(phylogeny.rows), _labelled(held_out)
    cluster_of = phylogeny.names().set_index("name")["cluster"]
    fitted["cluster"] = fitted["name"].map(cluster_of)
    types = group_types(held_out, phylogeny.model)
    found = possible_parents(phylogeny._forest, phylogeny._model, phylogeny._prior, types, progress)
    best = found.drop_duplicates("type").set_index("type").reindex(new["name"].map(types.type_of))
    clusters = best["parent"].map(cluster_of).fillna(0).astype(int).to_numpy()
    shared = (
        fitted.value_counts(["cluster", "entity"])
        .reindex(zip(clusters, new["entity"], strict=True), fill_value=0)
        .to_numpy()
    )
    in_tree = fitted["cluster"].value_counts().reindex(clusters, fill_value=1).to_numpy()
    in_entity = fitted["entity"].value_counts().reindex(new["entity"], fill_value=0).to_numpy()

    rows = []
    for shift in np.arange(-12.0, 25.0):
        attached = best["log_weight"].to_numpy() > shift
        if attached.any():
            precision = (shared / in_tree)[attached].mean()
            recall = (shared / np.maximum(in_entity, 1))[attached].sum() / max(
                (in_entity > 0).sum(), 1
            )
            rows.append((phylogeny.alpha * np.exp(shift), attached.mean(), precision, recall))
    return pd.DataFrame(rows, columns=["alpha", "attached", "precision", "recall"])


def _labelled(names: NameList) -> pd.DataFrame:
    if not any(names.entities or ()):
        raise InputError("The names have no labels. Give them a column called entity.")
    rows = pd.DataFrame(
        {"name": names.names, "entity": names.entities, "canonical": names.canonical or False}
    )
    return rows[(rows["entity"] != "") & (rows["name"].map(clean) != "")]
