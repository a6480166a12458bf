"""From a result back to the user's own rows and spellings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from erviz.association.answers.membership import mentions_of
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.association.inference.shards import loose_blocks
from erviz.data.result_table import result_prefix
from erviz.text.normalise import romanise
from erviz.trees.labels import lowest_members

if TYPE_CHECKING:
    from erviz.association.answers.matching import Matcher

MOST_CO_MENTIONS = 8


@dataclass(frozen=True, eq=False)
class Rows:
    """An entity's rows of the result table, and then those of its rivals."""

    cluster: int
    canonical: str
    own: int  # how many are the entity's
    spellings: tuple[str, ...]  # the entity's, then its rivals'
    table: pd.DataFrame


class SpellingIndex:
    """Finds spellings by parts of their words, in any order, case or script."""

    def __init__(self, spellings: Sequence[str]) -> None:
        self._folded = pd.Series(map(romanise, spellings), pd.Index(spellings, object), "str")

    def search(self, entities: pd.DataFrame, query: str) -> pd.DataFrame:
        """The rows of `Posterior.entities()` that have a spelling with every word of the query.

        After them come those where a word is only nearly there.
        """
        exact = near = self._folded
        for word in romanise(query).split():
            exact = exact[exact.str.contains(word, regex=False)]
            near = near[near.str.contains("|".join(map(re.escape, [word, *self._like(word)])))]
        holding = [
            np.array([not hits.isdisjoint(names) for names in entities["spellings"]], bool)
            for hits in (set(exact.index), set(near.index))
        ]
        return pd.concat([entities[holding[0]], entities[holding[1] & ~holding[0]]])

    @cached_property
    def _words(self) -> list[str]:
        return self._folded.str.findall(r"\w{4,}").explode().dropna().unique().tolist()

    def _like(self, word: str) -> list[str]:
        """The words within one slip for every four letters, and within two at most."""
        slips = min(len(word) // 4, 2)
        found = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=slips, limit=50
        )
        return [match for match, *_ in found]


def with_record(posterior: Posterior, entities: pd.DataFrame, query: str) -> pd.DataFrame:
    """The rows of `Posterior.entities()` that have a record with this id, in any letter case."""
    if (mentions := posterior.scenario.mentions) is None:
        return entities[:0]
    ids, wanted = pd.Series(mentions.record_ids, dtype="str").str.lower(), query.strip().lower()
    rows = np.flatnonzero((ids == wanted) | (ids.str.replace(r"^\d+:", "", regex=True) == wanted))
    return entities[entities["cluster"].isin(posterior._clusters[rows])]


def matcher_of(posterior: Posterior) -> "Matcher":
    """What `Posterior.match` looks new rows up in."""
    return posterior._matcher


def mention_results(posterior: Posterior) -> pd.DataFrame:
    """`cluster`, `canonical` and `confidence` of each mention, whatever the table calls them."""
    mentions, table = posterior.scenario.mentions, posterior._text_table()
    assert mentions is not None
    added = table.columns[mentions.table.shape[1] :]
    return pd.DataFrame(
        {
            name: pd.concat([table[h] for h in added if h.endswith(name)], ignore_index=True)
            for name in ("cluster", "canonical", "confidence")
        }
    )


def rival_sets(posterior: Posterior, least: float, most: int) -> np.ndarray:
    """For each mention, one that stands for its entity and for those that may be the same.

    Those have a pair with it of at `least` that probability, and are at `most` so many.
    """
    estimate, units = posterior._solution.estimate, posterior._solution.references.unit_of_mention
    assert units is not None
    rows, mention = np.arange(len(units)), np.zeros(len(estimate.ties), np.int64)
    mention[units[units >= 0]] = rows[units >= 0]
    order = np.argsort(-estimate.probability, kind="stable")
    doubtful = estimate.pairs[order[: np.count_nonzero(estimate.probability >= least)]]
    entities = np.column_stack([rows, lowest_members(posterior._clusters)])
    return loose_blocks(len(rows), entities, mention[doubtful], most)


def rows_around(posterior: Posterior, near: Neighbourhood) -> Rows:
    """The rows of a neighbourhood in a file of names, those of its first entity first."""
    mentions = posterior.scenario.mentions
    assert mentions is not None
    results = mention_results(posterior)
    clusters, names = results["cluster"].to_numpy(), results["canonical"]
    first = mentions_of(posterior, near.aliases[0])[0]
    own = np.flatnonzero(clusters == clusters[first])
    rivals = np.flatnonzero(np.isin(mentions.rows, near.rows))
    rivals = rivals[np.argsort(clusters[rivals], kind="stable")]
    spellings = [*sorted(set(mentions.names[own]))]
    if not mentions.columns.ends:  # a transaction's row also holds its other side
        spellings += mentions.names[rivals].tolist()
    rows = pd.unique(mentions.rows[np.append(own, rivals)])
    return Rows(
        int(clusters[first]),
        names[first],
        len(own),
        tuple(dict.fromkeys(spellings)),
        posterior._text_table().iloc[rows],
    )


def with_co_mentions(
    posterior: Posterior, rows: pd.DataFrame, one_a_row: bool = False
) -> pd.DataFrame:
    """Some of the user's rows, with the other names of each one's group after its own name.

    With `one_a_row`, they are rows of `Mentions.one_a_row`.
    """
    mentions = posterior.scenario.mentions
    mentions = mentions.one_a_row if mentions and one_a_row else mentions
    if mentions is None or mentions.columns.group is None:
        return rows
    groups = mentions.groups[rows.index]
    near = np.flatnonzero(np.isin(mentions.groups, groups[groups >= 0]))
    members = pd.Series(near).groupby(mentions.groups[near]).agg(list)
    company = []
    for row, group in zip(rows.index, groups, strict=True):
        others = [k for k in members.get(group, ()) if k != row and mentions.names[k]]
        more = f"; and {len(others) - MOST_CO_MENTIONS:,} more" * (len(others) > MOST_CO_MENTIONS)
        company.append("; ".join(mentions.names[others[:MOST_CO_MENTIONS]]) + more)
    rows = rows.copy()
    header = result_prefix(rows.columns, ["appears with"]) + "appears with"
    rows.insert(max(map(rows.columns.get_loc, mentions.columns.name)) + 1, header, company)
    return rows
