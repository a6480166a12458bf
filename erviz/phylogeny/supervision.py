"""Learn from names whose entities are known."""

import numpy as np
import pandas as pd

from erviz.data import InputError, NameList, Progress, silent
from erviz.phylogeny.name_types import group_types
from erviz.text.transducer.mutation_model import Counts
from erviz.text.transducer.name_model import NameModel
from erviz.trees.blocks import Edges
from erviz.trees.em import expectation_maximisation
from erviz.trees.weights import Prior

_ITERATIONS = 3
_MOST_PARTNERS = 20  # of one name, within its entity


def labelled_counts(
    train: NameList, kind: str, seed: int = 0, progress: Progress = silent
) -> Counts:
    """The edits of the phylogenies that stay within each labelled entity, by EM."""
    if not any(train.entities or ()):
        raise InputError("The training names have no labels. Give them a column called entity.")
    types = group_types(train, kind)
    model = NameModel.start(types.texts, kind)
    texts = model.pack(types.texts)
    parents, children = pairs_within(types.entities(train, kind))
    log_odds = Edges(parents, children, model.log_odds(texts, parents, children))
    prior = Prior.at_threshold(0, len(types))
    for fit in expectation_maximisation(
        model, texts, types.counts, log_odds, prior, _ITERATIONS, seed, progress
    ):
        model = fit.model
    return model.transducer.counts


def pairs_within(entities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ordered pairs of types of one entity: all of them, or near ones in a very large entity."""
    order = (
        pd.Series(entities)
        .loc[lambda known: known >= 0]
        .sort_values(kind="stable")
        .index.to_numpy()
    )
    a = np.concatenate([order[:-gap] for gap in range(1, _MOST_PARTNERS + 1)])
    b = np.concatenate([order[gap:] for gap in range(1, _MOST_PARTNERS + 1)])
    same = entities[a] == entities[b]
    return np.append(a[same], b[same]), np.append(b[same], a[same])


def with_pairs_within(
    entities: np.ndarray, parents: np.ndarray, children: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The given pairs, and those of `pairs_within`."""
    a, b = pairs_within(entities)
    n = len(entities)
    return np.divmod(np.union1d(parents * n + children, a * n + b), n)
