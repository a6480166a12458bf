"""Merged records in which a person has overruled some cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import row_clusters
from erviz.data import Progress, silent
from erviz.upkeep.merging import Merged


class Pick(NamedTuple):
    """A row whose cell is to be its entity's. It follows the row if the entities change."""

    record: str
    header: str


class MergedRecord(NamedTuple):
    """One entity's merged record."""

    cells: dict[str, str]
    sources: dict[str, str]  # the record id behind each header's cell; "" for a blank
    conflicts: frozenset[str]
    picked: frozenset[str]  # the headers whose value a person chose


def with_picks(
    posterior: Posterior, latest: str | None, picks: Sequence[Pick], progress: Progress = silent
) -> tuple[Merged, dict[tuple[int, str], Pick]]:
    """The merged records, and the pick in force for each cluster and header.

    Of two picks for one cell the later counts. One whose row or column has gone is passed over.
    """
    merged = posterior._merge(latest, progress)
    if not picks:
        return merged, {}
    places = pd.Index(merged.mentions.record_ids).get_indexer([pick.record for pick in picks])
    sources, clusters, in_force = merged.sources.copy(), row_clusters(posterior), {}
    for pick, place in zip(picks, places, strict=True):
        if place >= 0 and pick.header in sources:
            sources.loc[clusters[place], pick.header] = place
            in_force[int(clusters[place]), pick.header] = pick
    return replace(merged, sources=sources), in_force


def merged_record(
    merged: Merged, in_force: dict[tuple[int, str], Pick], cluster: int
) -> MergedRecord:
    """One cluster's line of what `with_picks` gave."""
    table, ids = merged.mentions.table, merged.mentions.record_ids
    places, conflicts = merged.sources.loc[cluster], merged.conflicts.loc[cluster]
    return MergedRecord(
        {header: table[header].iloc[at] if at >= 0 else "" for header, at in places.items()},
        {header: ids[at] if at >= 0 else "" for header, at in places.items()},
        frozenset(conflicts.index[conflicts.to_numpy(bool)]),
        frozenset(header for number, header in in_force if number == cluster),
    )
