"""How well a grouping, and its probabilities, agree with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from erviz.data import InputError, Partition

# Narrow at the ends, where nearly all the pairs of a real file lie.
BINS = (0, 0.01, 0.1, 0.5, 0.9, 0.99, 1)

Labels: TypeAlias = Sequence[Any] | np.ndarray | pd.Series


@dataclass(frozen=True)
class Scores:
    """Agreement with the truth, from 0 to 1, over the rows that have a true label."""

    pairwise_precision: float
    pairwise_recall: float
    pairwise_f1: float
    b3_precision: float
    b3_recall: float
    b3_f1: float
    labelled_rows: int
    wrong_pairs: int  # joined, though they are two entities
    missed_pairs: int  # one entity, left apart
    joined_unlabelled_rows: int  # not scored, though in a cluster with labelled rows
    lowest_pairwise_precision: float  # if each of their pairs with a labelled row is wrong


def score(
    found: Partition | Labels | pd.DataFrame | str | PathLike[str] | IO[Any],
    truth: Partition | Labels | None = None,
) -> Scores:
    """Pairwise and B³ precision, recall and F1.

    Pairwise precision is the share of joined pairs that are one entity, and recall the share of
    such pairs that are joined; with no pair to count, each is 1. B³ takes, for each row, the share
    of its cluster that is its entity (precision) and of its entity that is in its cluster
    (recall), and averages over rows.

    Parameters
    ----------
    found
        A `Partition`, a label for each row, or a result table (or its file) with the columns
        `entity` and `cluster`. `erviz_cluster` is preferred to `cluster`.
    truth
        A `Partition` of the same aliases, or a label for each row. Rows with a blank true label
        are not scored, but those that share a cluster with labelled rows are counted. Leave it
        out for a result table.

    Raises
    ------
    InputError
        If the two describe different aliases, or no row has a true label.

    Examples
    --------
    >>> scores = score(Partition([["a", "b", "c"]]), Partition([["a", "b"], ["c"]]))
    >>> round(scores.pairwise_precision, 3), scores.pairwise_recall
    (0.333, 1.0)
    """
    if isinstance(found, Partition) and isinstance(truth, Partition):
        if odd := set(found.labels) ^ set(truth.labels):
            raise InputError(
                f"Alias {min(odd)!r} is in only one of the two groupings. "
                "Score groupings of the same aliases."
            )
        return _scores(list(found.labels.values()), [truth.labels[a] for a in found.labels])
    if isinstance(found, Sequence | np.ndarray | pd.Series) and not isinstance(found, str):
        if truth is not None and not isinstance(truth, Partition):
            return _scores(found, truth)
    elif truth is None and not isinstance(found, Partition):
        from erviz.io.results import read_labels

        return _scores(*read_labels(found))
    raise InputError("Give score two Partitions, two lists of labels, or one result table.")


def reliability(
    probability: ArrayLike,
    outcome: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    bins: Sequence[float] = BINS,
    above: float | None = 0.01,
) -> pd.DataFrame:
    """How often claims of each strength came true: low, high, weight, predicted, observed.

    `outcome` is whether each claim was true, or the true share of the `weights` claims that it
    stands for. Only claims `above` that probability count (None counts all), so that the countless
    hopeless pairs do not flatter the result. A bin includes its top; empty bins are left out.
    """
    claimed = np.clip(np.asarray(probability, float), 0, 1)
    weight = np.ones(claimed.shape) if weights is None else np.asarray(weights, float)
    if above is not None:
        weight = weight * (claimed > above)
    edges = np.asarray(bins, float)
    place = np.searchsorted(edges[1:-1], claimed)
    total, predicted, observed = (
        np.bincount(place, weight * values, len(edges) - 1)
        for values in (1, claimed, np.asarray(outcome, float))
    )
    used = total > 0
    return pd.DataFrame(
        {
            "low": edges[:-1][used],
            "high": edges[1:][used],
            "weight": total[used],
            "predicted": predicted[used] / total[used],
            "observed": observed[used] / total[used],
        }
    )


def calibration_error(table: pd.DataFrame) -> float:
    """The expected calibration error of a `reliability` table: its weighted mean gap.

    Examples
    --------
    >>> round(calibration_error(reliability([0.8, 0.8], [True, False])), 3)
    0.3
    """
    if table.empty:
        return float("nan")
    return float(np.average(abs(table["predicted"] - table["observed"]), weights=table["weight"]))


def _scores(found: Labels, truth: Labels) -> Scores:
    cluster, entity = _codes(found), _codes(truth)
    if len(cluster) != len(entity):
        raise InputError(
            f"There are {len(cluster):,} cluster labels and {len(entity):,} true ones. "
            "Give one of each for every row."
        )
    # A row with no cluster joins nothing.
    cluster = np.where(cluster < 0, len(cluster) + np.arange(len(cluster)), cluster)
    labelled = entity >= 0
    labelled_mates = np.bincount(cluster[labelled], minlength=2 * len(cluster))[cluster[~labelled]]
    cluster, entity = cluster[labelled], entity[labelled]
    if not len(entity):
        raise InputError("No row has a true label. Fill in the entity of some rows.")
    both = pd.factorize(cluster * (entity.max() + 1) + entity)[0]
    in_both, in_cluster, in_entity = (np.bincount(c)[c] for c in (both, cluster, entity))
    right, joined, true = (int((n - 1).sum()) // 2 for n in (in_both, in_cluster, in_entity))
    precision, recall = float(np.mean(in_both / in_cluster)), float(np.mean(in_both / in_entity))
    claimed = joined + int(labelled_mates.sum())
    return Scores(
        pairwise_precision=right / joined if joined else 1.0,
        pairwise_recall=right / true if true else 1.0,
        pairwise_f1=2 * right / (joined + true) if joined + true else 1.0,
        b3_precision=precision,
        b3_recall=recall,
        b3_f1=2 * precision * recall / (precision + recall),
        labelled_rows=len(entity),
        wrong_pairs=joined - right,
        missed_pairs=true - right,
        joined_unlabelled_rows=int(np.count_nonzero(labelled_mates)),
        lowest_pairwise_precision=right / claimed if claimed else 1.0,
    )


def _codes(labels: Labels) -> np.ndarray:
    """A number for each distinct label, and -1 for a blank or missing one."""
    codes, distinct = pd.factorize(pd.Series(labels))
    blank = [k for k, label in enumerate(distinct) if isinstance(label, str) and not label.strip()]
    return np.where(np.isin(codes, blank), -1, codes).astype(np.int64)
