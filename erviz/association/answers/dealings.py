"""Who deals with whom in a user's file, before resolving and after."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from erviz.association.answers.membership import distinct_of_mentions
from erviz.association.answers.posterior import Posterior

LEADERS = 10  # the largest entities
PARTNERS = 3  # of each
MOST_ALIASES = 6  # of one entity


@dataclass(frozen=True, eq=False)
class Dealings:
    """The largest entities and their main partners. A dealing is a row that has a partner.

    Attributes
    ----------
    aliases
        `cluster`, `spelling` and `dealings` of each alias that is drawn, the busiest first.
    entities
        By cluster, the busiest first: `canonical`, `alias`, `dealings`, `spellings`, and `was`, the
        rank that its busiest spelling has among all the spellings.
    links
        `a` and `b`, which are places in `aliases`, and how many `times` they dealt.
    """

    aliases: pd.DataFrame
    entities: pd.DataFrame
    links: pd.DataFrame
    entities_left_out: int
    aliases_left_out: int


def dealings(posterior: Posterior) -> Dealings | None:
    """The core of the file's network, or None if no row has a partner."""
    mentions, units = posterior.scenario.mentions, distinct_of_mentions(posterior)
    if mentions is None:
        return None
    places = np.flatnonzero((units >= 0) & (mentions.groups >= 0))
    places = places[np.bincount(mentions.groups[places])[mentions.groups[places]] > 1]
    if not len(places):
        return None
    rows = pd.DataFrame(
        {
            "cluster": posterior._clusters[places],
            "spelling": mentions.name_codes[places],
            "group": mentions.groups[places],
            "dealings": mentions.counts[places],
            "unit": units[places],
        }
    )
    by_alias = rows.groupby(["cluster", "spelling"])
    rows["alias"], aliases = by_alias.ngroup(), by_alias["dealings"].sum().reset_index()
    as_written = aliases.groupby("spelling")["dealings"].sum()
    aliases["was"] = aliases["spelling"].map(as_written.rank(method="min", ascending=False))
    aliases = aliases.sort_values("dealings", ascending=False, kind="stable")
    entities = aliases.groupby("cluster").agg(
        dealings=("dealings", "sum"), spellings=("spelling", "size"), was=("was", "first")
    )
    entities = entities.sort_values("dealings", ascending=False, kind="stable")

    shown = entities[entities.index.isin(_core(rows, entities.index))].astype(int)
    named = posterior._units.iloc[rows.groupby("cluster")["unit"].first()[shown.index]]
    shown = shown.assign(canonical=named["canonical"].array, alias=named["alias"].array)
    drawn = aliases[aliases["cluster"].isin(shown.index)].groupby("cluster").head(MOST_ALIASES)
    presence = _presence(rows, drawn.index.get_indexer(rows["alias"]), len(drawn))
    together = triu(presence.T @ presence.sign(), 1, format="coo")
    return Dealings(
        drawn.assign(spelling=mentions.spellings[drawn["spelling"]]).reset_index(drop=True),
        shown,
        pd.DataFrame({"a": together.row, "b": together.col, "times": together.data}),
        len(entities) - len(shown),
        len(aliases) - len(drawn),
    )


def _core(rows: pd.DataFrame, ranked: pd.Index) -> pd.Index:
    presence = _presence(rows, ranked.get_indexer(rows["cluster"]), len(ranked))
    times = (presence[:, :LEADERS].T @ presence.sign()).toarray()
    times[:, :LEADERS] = 0
    best = np.argsort(-times, axis=1, kind="stable")[:, :PARTNERS]
    return ranked[:LEADERS].union(
        ranked[best[np.take_along_axis(times, best, axis=1) > 0]].unique()
    )


def _presence(rows: pd.DataFrame, columns: np.ndarray, n: int) -> csr_array:
    """The dealings of each group by each of n columns. A row whose column is −1 is left out."""
    kept, groups = columns >= 0, rows["group"].to_numpy()
    values = rows["dealings"].to_numpy()[kept]
    return csr_array((values, (groups[kept], columns[kept])), (groups.max() + 1, n))
