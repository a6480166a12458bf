"""The three experiments of Andrews, Eisner and Dredze, each as a tidy table.

All take a train and a test list with an `entity` column, and no entity in both.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from erviz.data import InputError, NameList, Progress, limits, silent
from erviz.data.progress import part
from erviz.evaluation import string_baselines
from erviz.examples.name_lists import train_and_test
from erviz.io.names import read_names
from erviz.io.source import FileSource, load
from erviz.phylogeny.evaluation import attachment_curve, gold_pairs, learning_curves
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.phylogeny.result import Phylogeny
from erviz.text.transducer.name_model import MODELS

HELD_OUT = 0.2  # the share of the aliases that experiment 3 attaches


def built_in_lists() -> tuple[NameList, NameList]:
    """Train and test lists of 250 people each, from WordNet."""
    return train_and_test("people", 250)


def read_labelled(source: FileSource, **options: Any) -> NameList:
    """`read_names`, for a file that has to say which names are one entity."""
    file = load(source)
    names = read_names(file, **options)
    if not any(names.entities or ()):
        raise InputError(
            f"{file.name} has no labels. Add a column called entity, with one value for all the "
            "names of each entity."
        )
    return names


def shared_names(train: NameList, test: NameList) -> int:
    """How many spellings are in both lists. A fair test has next to none."""
    return len(set(train.names) & set(test.names) - {""})


def likelihood(
    train: NameList,
    test: NameList,
    models: Sequence[str] = MODELS,
    seed: int = 0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Experiment 1. Rows of model, entities, iteration and log_likelihood.

    The transducer starts from so many labelled entities of `train`, and EM goes on without
    labels. The score is the mean of ln p(alias | canonical name) in `test`. The two models read
    different texts, so their scores cannot be compared.
    """
    curves = {
        model: learning_curves(
            train,
            test,
            model=model,
            seed=seed,
            progress=part(progress, k / len(models), (k + 1) / len(models)),
        )
        for k, model in enumerate(models)
    }
    return pd.concat(curves, names=["model"]).reset_index(level=0).reset_index(drop=True)


def ranking(
    train: NameList,
    test: NameList,
    models: Sequence[str] = MODELS,
    seed: int = 0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Experiment 2. Rows of method, baseline (True or False), mrr and mrr_title, best first.

    For `mrr` each alias of `test` ranks all canonical names. For `mrr_title`, as in the slides,
    each canonical name ranks an alias of its own among those of other entities.
    """
    gold = gold_pairs(test)
    owners = pd.factorize(gold["entity"])[0]
    titles, aliases = gold.drop_duplicates("entity")["canonical"].tolist(), gold["alias"].tolist()
    limits.enforce(
        len(titles) * len(aliases), limits.RANKED_PAIRS, "pairs to rank", "Test fewer entities."
    )
    rows = []
    for method, fitted, rest in _fits(test, train, models, seed, progress):
        scores = fitted.similarities(titles, aliases, rest)
        rows.append((method, False, *string_baselines.mean_reciprocal_ranks(scores, owners)))
    for method in string_baselines.BASELINES:
        progress(1.0, f"Ranking by {method}")
        scores = string_baselines.similarities(method, titles, aliases)
        rows.append((method, True, *string_baselines.mean_reciprocal_ranks(scores, owners)))
    table = pd.DataFrame(rows, columns=["method", "baseline", "mrr", "mrr_title"])
    return table.sort_values("mrr", ascending=False, kind="stable", ignore_index=True)


def attachment(
    train: NameList,
    test: NameList,
    models: Sequence[str] = MODELS,
    seed: int = 0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Experiment 3. Rows of method, alpha, attached, precision, recall, f1 and own_alpha.

    A fifth of the aliases of `test` are held out and attached to the trees of the rest. A larger
    α leaves more of them as new entities. `own_alpha` marks the α that the trees were grown with.
    """
    kept, held_out = hold_out(test, seed)
    curves = {}
    for method, fitted, rest in _fits(kept, train, models, seed, progress):
        curve = attachment_curve(fitted, held_out, rest)
        precision, recall = curve["precision"], curve["recall"]
        curves[method] = curve.assign(
            f1=(2 * precision * recall / (precision + recall)).fillna(0.0),
            own_alpha=np.isclose(curve["alpha"].astype(float), fitted.alpha, atol=0),
        )
    return pd.concat(curves, names=["method"]).reset_index(level=0).reset_index(drop=True)


Experiment = Callable[[NameList, NameList, Sequence[str], int, Progress], pd.DataFrame]
EXPERIMENTS: dict[str, Experiment] = {
    "likelihood": likelihood,
    "ranking": ranking,
    "attachment": attachment,
}


def headline(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """An experiment's table in a few rows: before and after EM, or at each method's own α."""
    if name == "likelihood":
        curves = table.groupby(["model", "entities"], sort=False)["log_likelihood"]
        return curves.agg(before_em="first", after_em="last").reset_index()
    if name == "attachment":
        own = table[table["own_alpha"]].drop(columns="own_alpha")
        return own.assign(best_f1=own["method"].map(table.groupby("method")["f1"].max()))
    return table.drop(columns="baseline")


def hold_out(names: NameList, seed: int = 0) -> tuple[NameList, NameList]:
    """The rows to fit, and those of some aliases. A canonical name is never held out."""
    gold = gold_pairs(names)
    aliases = sorted(set(gold["alias"]) - set(gold["canonical"]))
    if not aliases:
        raise InputError("No name can be held out. Give the test entities several spellings each.")
    size = max(1, round(HELD_OUT * len(aliases)))
    chosen = {aliases[k] for k in np.random.default_rng(seed).permutation(len(aliases))[:size]}
    is_held = np.array([name in chosen for name in names.names])
    return _rows(names, np.flatnonzero(~is_held)), _rows(names, np.flatnonzero(is_held))


def _rows(names: NameList, rows: np.ndarray) -> NameList:
    def pick(column: tuple) -> tuple:
        return tuple(column[row] for row in rows)

    return NameList(
        names.table.iloc[rows].reset_index(drop=True),
        pick(names.names),
        pick(names.counts),
        names.entities and pick(names.entities),
        names.canonical and pick(names.canonical),
    )


def _fits(
    names: NameList,
    train: NameList,
    models: Sequence[str],
    seed: int,
    progress: Progress,
) -> Iterator[tuple[str, Phylogeny, Progress]]:
    """Each model with and without labels, and the rest of its share of the progress."""
    methods = list(product(models, (train, None)))  # a faulty train list is then met at once
    for k, (model, labelled) in enumerate(methods):
        share = part(progress, k / len(methods), (k + 1) / len(methods))
        fitted = fit_phylogeny(
            names, model=model, train=labelled, seed=seed, progress=part(share, 0, 0.5)
        )
        yield model if labelled is None else f"{model}, trained", fitted, part(share, 0.5, 1)
