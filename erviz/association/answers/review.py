"""What an analyst reviews in a result: its size, its doubts and what they hang on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.association.answers import tables
from erviz.association.answers.membership import distinct_of_mentions
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.data import InputError, Partition, Progress, silent
from erviz.data.progress import part

DOUBTFUL = 0.05  # an entity's doubt, or a pair's distance from certainty, that is worth a look
MOST_RANKS = 10_000


@dataclass(frozen=True)
class Overview:
    """A result in counts."""

    rows: int
    blank: int  # rows with no evidence, which join nothing
    aliases: int
    entities: int  # in the reported grouping
    expected: int  # the mean over all groupings
    doubtful: int  # entities


def overview(posterior: Posterior, entities: pd.DataFrame) -> Overview:
    """Count a result, given its `entities()` or just their `doubt`."""
    scenario, mentions = posterior.scenario, posterior.scenario.mentions
    rows = len(scenario.aliases if mentions is None else mentions.table)
    blank = 0
    if mentions is not None:
        told = np.bincount(mentions.rows, distinct_of_mentions(posterior) >= 0)
        blank = rows - int(np.count_nonzero(told))
    chances = posterior.entity_counts()
    expected = round(float(chances @ chances.index))
    doubtful = int((entities["doubt"] >= DOUBTFUL).sum())
    return Overview(rows, blank, len(scenario.aliases), len(entities), expected, doubtful)


def at_a_glance(posterior: Posterior, most: int) -> tuple[Overview, pd.DataFrame]:
    """The overview, and the first few of `entities()` without the cost of naming them all."""
    solution, units = posterior._solution, posterior._named
    doubts = tables.entity_doubts(solution, units)
    first = tables.with_names(solution, units, doubts.head(most))
    return overview(posterior, doubts), first.drop(columns="cluster")


def doubtful_pairs(posterior: Posterior) -> pd.DataFrame:
    """The rows of `pair_table()` that are in doubt, those nearest to even odds first."""
    pairs = posterior.pair_table()
    lean = (pairs["probability"] - 0.5).abs().sort_values(kind="stable")
    return pairs.loc[lean.index[lean <= 0.5 - DOUBTFUL]].reset_index(drop=True)


def ranked(posterior: Posterior, rank: int) -> tuple[Partition, float]:
    """The grouping of that rank, from 1, with its probability."""
    listed = posterior.top(rank if 1 <= rank <= MOST_RANKS else MOST_RANKS)
    if len(listed) != rank:
        raise InputError(
            f"No grouping is listed at rank {rank:,}. Give a rank from 1 to {len(listed):,}."
        )
    return listed[-1]


def closest_call(posterior: Posterior, near: Neighbourhood) -> tuple[str, str] | None:
    """The pair nearest to even odds that has an alias of the neighbourhood's first entity.

    An entity with one alias and no rival is paired with a partner, if it has one.
    """
    aliases = near.aliases if len(near.aliases) > 1 else (*near.aliases, *near.partners[:1])
    if len(aliases) < 2:
        return None
    lean = np.abs(posterior.pairs(aliases).to_numpy() - 0.5) + np.eye(len(aliases))
    lean[[not near.grouping.together(aliases[0], alias) for alias in aliases]] = np.inf
    a, b = np.unravel_index(lean.argmin(), lean.shape)
    return aliases[a], aliases[b]


def flips(
    posterior: Posterior, pairs: Iterable[tuple[str, str]], progress: Progress = silent
) -> pd.DataFrame:
    """Those of `pairs` whose conclusion a plausible parameter would reverse.

    There is a row for each such pair and parameter: `a`, `b`, `parameter`, its `present` value,
    the nearest `value` that flips the pair, and the pair's `probability` there.
    """
    listed, found = list(pairs), []
    for k, (a, b) in enumerate(listed):
        curves = posterior.sensitivity(a, b, part(progress, k / len(listed), (k + 1) / len(listed)))
        found += [(a, b, *flip) for flip in nearest_flips(curves)]
    return pd.DataFrame(found, columns=["a", "b", "parameter", "present", "value", "probability"])


def nearest_flips(curves: pd.DataFrame) -> list[tuple[str, float, float, float]]:
    """From `sensitivity`: each parameter that flips the pair, its value now, and where it does."""
    found = []
    for parameter, curve in curves.groupby("parameter", sort=False):
        present, flipped = curve["value"][curve["present"]].iloc[0], curve[curve["flips"]]
        if len(flipped):
            nearest = flipped.loc[np.log(flipped["value"] / present).abs().idxmin()]
            found.append((parameter, present, nearest["value"], nearest["probability"]))
    return found
