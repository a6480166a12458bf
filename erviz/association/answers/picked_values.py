"""One entity's merged record, with the cells that a person has picked."""

from typing import NamedTuple

from erviz.association.answers.posterior import Posterior
from erviz.data import Progress, Scenario, silent
from erviz.upkeep.merging import Merged


class MergedRecord(NamedTuple):
    """One entity's merged record."""

    cells: dict[str, str]
    sources: dict[str, str]  # the record id behind each header's cell; "" for a blank
    conflicts: frozenset[str]
    picked: frozenset[str]  # the headers whose value a person chose


def with_picks(posterior: Posterior, choices: Scenario, progress: Progress = silent) -> Merged:
    """The merged records under the `picks` and `latest` of a scenario that has this posterior."""
    return posterior._chosen(choices, None, progress)


def merged_record(merged: Merged, cluster: int) -> MergedRecord:
    """One cluster's line of the merged records."""
    table, ids = merged.mentions.table, merged.mentions.record_ids
    places, conflicts = merged.sources.loc[cluster], merged.conflicts.loc[cluster]
    return MergedRecord(
        {header: table[header].iloc[at] if at >= 0 else "" for header, at in places.items()},
        {header: ids[at] if at >= 0 else "" for header, at in places.items()},
        frozenset(conflicts.index[conflicts.to_numpy(bool)]),
        frozenset(header for number, header in merged.picked if number == cluster),
    )
