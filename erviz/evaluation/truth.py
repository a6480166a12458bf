"""One result against its file's truth column: scores, and how often its claims came true."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from erviz.association.answers.membership import distinct_of_mentions
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.user_rows import mention_results
from erviz.evaluation.metrics import Scores, reliability, score


def truth_scores(posterior: Posterior) -> Scores | None:
    """The reported grouping against the truth, over the labelled rows. None with no truth."""
    scenario, mentions = posterior.scenario, posterior.scenario.mentions
    if mentions is None:
        return None if scenario.truth is None else score(posterior.grouping(), scenario.truth)
    if not (mentions.entities != "").any():
        return None
    return score(mention_results(posterior)["cluster"], mentions.entities)


def shared_spellings(posterior: Posterior) -> int:
    """How many spellings the truth gives to several entities."""
    mentions = posterior.scenario.mentions
    if mentions is None:
        return 0
    known = (mentions.entities != "") & (mentions.names != "")
    labels = pd.Series(mentions.entities[known]).groupby(mentions.names[known], sort=False)
    return int((labels.nunique() > 1).sum())


def pair_reliability(posterior: Posterior) -> pd.DataFrame:
    """The `reliability` table of all pairs of labelled rows that were given more than 0.01."""
    unit, entity = distinct_of_mentions(posterior), _entities(posterior)
    labelled = (unit >= 0) & (entity >= 0)
    shape = len(posterior.distinct), entity.max(initial=0) + 1
    held = coo_array((np.ones(labelled.sum()), (unit[labelled], entity[labelled])), shape).tocsr()
    rows, pairs = held.sum(axis=1), posterior.pair_table()
    a, b = (pd.Index(posterior.distinct).get_indexer(pairs[end]) for end in "ab")
    # The rows of one distinct alias are claimed to be one entity for certain.
    claimed = np.append(pairs["probability"], np.ones(len(rows)))
    weights = np.append(rows[a] * rows[b], rows * (rows - 1) / 2)
    true = np.append((held[a] * held[b]).sum(axis=1), ((held * held).sum(axis=1) - rows) / 2)
    return reliability(claimed, true / weights.clip(1), weights)


def confidence_reliability(posterior: Posterior) -> pd.DataFrame:
    """The `reliability` table of the labelled rows' `confidence`.

    What came true is the share of the cluster's other labelled rows that are the row's entity or,
    for a row alone, whether its entity has no other row.
    """
    rows = mention_results(posterior).assign(entity=_entities(posterior))
    rows["alone"] = ~rows["cluster"].duplicated(keep=False)
    rows = rows[(rows["entity"] >= 0) & (distinct_of_mentions(posterior) >= 0)]
    in_cluster, in_entity, in_both = (
        rows.groupby(keys)["confidence"].transform("size") - 1
        for keys in ("cluster", "entity", ["cluster", "entity"])
    )
    outcome = np.where(rows["alone"], in_entity == 0, in_both / in_cluster.clip(lower=1))
    return reliability(rows["confidence"], outcome, rows["alone"] | (in_cluster > 0), above=None)


def reliabilities(posterior: Posterior) -> dict[str, pd.DataFrame]:
    """Both tables by name, for a file of names. One with nothing in it is left out."""
    if not (_entities(posterior) >= 0).any():
        return {}
    tables = {"Pairs": pair_reliability(posterior), "Confidence": confidence_reliability(posterior)}
    return {name: table for name, table in tables.items() if len(table)}


def _entities(posterior: Posterior) -> np.ndarray:
    """A number for each mention's true entity, and −1 where there is no label."""
    mentions = posterior.scenario.mentions
    labels = np.zeros(0, object) if mentions is None else mentions.entities
    return np.where(labels == "", -1, pd.factorize(labels)[0])
