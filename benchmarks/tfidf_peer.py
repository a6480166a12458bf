"""A peer that needs no configuration: each row as one text, joined to its nearest by trigrams."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.scoring import Table
from erviz.trees.labels import components, first_of_each

NEAREST = 11  # a row is its own nearest
LONGEST = 600  # characters


def best_f1(table: Table) -> float:
    """At the threshold that the truth favours, and for two files the better way to choose."""
    rows = pd.concat(table.blind()).sort_index().drop(columns="record_id").fillna("")
    vectorise = TfidfVectorizer(
        analyzer="char_wb",
        ngram_range=(3, 3),
        sublinear_tf=True,
        max_df=min(2000 / len(rows), 1.0),
        dtype=np.float32,
    )
    vectors = vectorise.fit_transform(rows.agg(" ".join, axis=1).str[:LONGEST])
    known, asked = np.flatnonzero(table.sides[0]), np.flatnonzero(table.sides[-1])
    back, pairs, scores = vectors[known].T.tocsr(), [], []
    for part in np.array_split(asked, len(asked) // 500 + 1):
        cosines = (vectors[part] @ back).toarray()
        nearest = np.argpartition(-cosines, NEAREST)[:, :NEAREST]
        pairs.append(np.column_stack([part.repeat(NEAREST), known[nearest].ravel()]))
        scores.append(np.take_along_axis(cosines, nearest, 1).ravel())
    order = np.argsort(-np.concatenate(scores), kind="stable")
    pair, score = np.concatenate(pairs)[order], np.concatenate(scores)[order]
    choices = [first_of_each(pair[:, 0]), _once_each(pair)] if table.is_link else [slice(None)]
    return max(
        table.accuracy(components(len(rows), pair[taken][score[taken] >= least]))["f1"]
        for taken in choices
        for least in np.arange(0.1, 1, 0.04)
    )


def _once_each(pairs: np.ndarray) -> np.ndarray:
    used, taken = set(), []
    for k, pair in enumerate(pairs.tolist()):
        if used.isdisjoint(pair):
            used.update(pair)
            taken.append(k)
    return np.array(taken)
