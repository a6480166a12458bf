"""One row for each entity, with the most probable value of each column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

from erviz.columns.field import read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.reading import TableReading
from erviz.columns.recognition import BOOKKEEPING, header_words
from erviz.data import InputError, Mentions, Progress, Scenario, silent
from erviz.data.learnt import Learnt
from erviz.data.mentions import earlier_results
from erviz.data.pick import Pick
from erviz.data.result_table import result_prefix
from erviz.data.rule import Rule
from erviz.data.workings import are_places
from erviz.io.tables.table import Table
from erviz.parallel.threads import each
from erviz.upkeep.originals import Values, neatness, originals
from erviz.upkeep.rules import preferred_rows

SEPARATOR = "; "


@dataclass(frozen=True, eq=False)
class Merged:
    """Where each entity's cells come from. The frames are indexed by cluster."""

    mentions: Mentions
    rows: pd.Series  # how many each entity has
    sources: pd.DataFrame  # for each header, a place in the user's table, or −1 for a blank
    conflicts: pd.DataFrame  # for each header, whether the rows really disagree
    picked: frozenset[tuple[int, str]] = frozenset()  # the clusters and headers that were overruled
    households: pd.Series | None = None

    def with_picks(self, picks: Sequence[Pick], clusters: np.ndarray) -> "Merged":
        """These records with a person's choices. `clusters` has each row's."""
        if not picks:
            return self
        places = pd.Index(self.mentions.record_ids).get_indexer([pick.record for pick in picks])
        sources, picked = self.sources.copy(), set()
        for pick, place in zip(picks, places, strict=True):
            if place >= 0 and pick.header in sources:
                sources.loc[clusters[place], pick.header] = place
                picked.add((int(clusters[place]), pick.header))
        return replace(self, sources=sources, picked=frozenset(picked))

    def with_name(self, name: "Merged") -> "Merged":
        """These records, with the cells that were chosen for their names alone."""
        return replace(self, sources=self.sources.assign(**name.sources))

    def names(self) -> pd.Series:
        """Each entity's name, with its parts joined as a row's are."""
        written, names = self.mentions.table, pd.Series("", self.rows.index, "str")
        for header in (h for h in self.mentions.columns.name if h in self.sources):
            part = written[header].array.take(
                self.sources[header].to_numpy(), allow_fill=True, fill_value=""
            )
            names = (names + " " + pd.Series(part, names.index).str.strip()).str.strip()
        return names

    def table(self) -> pd.DataFrame:
        """`cluster`, `rows`, the user's columns and `conflicts`."""
        written = self.mentions.table
        cells = {
            h: written[h].array.take(at.to_numpy(), allow_fill=True, fill_value="")
            for h, at in self.sources.items()
        }
        listed = pd.Series("", self.rows.index, "str")
        for header, marked in self.conflicts.items():
            listed = listed.mask(marked, listed + SEPARATOR + header)
        homes = {} if self.households is None else {"household": self.households.array}
        prefix = result_prefix(cells, ["cluster", "rows", "conflicts", *homes])
        columns = {
            prefix + "cluster": self.rows.index,
            prefix + "rows": self.rows.array,
            **{prefix + header: ids for header, ids in homes.items()},
            **cells,
            prefix + "conflicts": listed.str.removeprefix(SEPARATOR).array,
        }
        return self.mentions.originals.typed(pd.DataFrame(columns))

    def record_ids(self) -> pd.DataFrame:
        """`sources` as record ids, and "" for a blank."""
        ids = np.append(self.mentions.record_ids, "")[self.sources.to_numpy()]
        return pd.DataFrame(ids, self.sources.index, self.sources.columns, "str")


def mergeable(scenario: Scenario, latest: str | None) -> Mentions:
    """The scenario's rows, if they are records that can be merged by this column of dates."""
    mentions = scenario.mentions and scenario.mentions.one_a_row
    if mentions is None or mentions.columns.ends:
        raise InputError(
            "Only a table with one record a row can be merged, and this is one of transactions. "
            "Use the result table's `canonical` instead."
        )
    if latest:
        _dated(mentions, latest)
    return mentions


def merge(
    mentions: Mentions,
    clusters: np.ndarray,
    reading: TableReading,
    learnt: Learnt | None,
    latest: str | None = None,
    progress: Progress = silent,
    names_only: bool = False,
    prefer: Sequence[Rule] = (),
) -> Merged:
    """Choose each entity's cells, or far sooner just its name's. See `Posterior.merged`."""
    roles, table = mentions.columns, mentions.table
    numbers, clusters = np.unique(clusters, return_inverse=True)
    dated = _dated(mentions, latest) if latest else None
    days = _days(mentions, dated) if dated else np.zeros(len(table))
    headers = [h for h in mentions.written_headers if h not in earlier_results(table.columns)]
    headers = [h for h in headers if h in roles.name or not names_only]
    of_the_row = [h for h in headers if h in (roles.record, roles.file, roles.group, roles.count)]
    fields = {field.name: field for field in reading.fields}
    rates = {field.name: field.copies for field in learnt.fields} if learnt else {}
    cells = {h: _stripped(table[h]) for h in headers if h not in of_the_row}
    steps, neat = count(), each(neatness, cells.values())

    def report() -> None:  # each column is read, traced to its originals, and chosen from
        progress(next(steps) / (3 * len(cells)), "Merging each entity's rows")

    columns = {}
    for column in (column for column in reading.columns if column.header in cells):
        report()
        h = column.header
        columns[h] = Values.of(column, cells[h], fields.get(h), rates.get(h, ()))
    context = [values for values in columns.values() if values.column.used]
    emails = (c for c in reading.columns if c.kind == "email" and c.header in fields)
    witnesses = [Values.of_field(c, fields[c.header]) for c in emails] if names_only else context
    found = {}
    for header, values in columns.items():
        report()
        found[header] = originals(values, clusters, witnesses)

    # Where the columns leave a choice they all follow one row, so that an address stays whole.
    support = {h: _sharing(clusters, codes, mentions.counts) for h, codes in found.items()}
    typical = sum(support[values.column.header] for values in context) + np.zeros(len(table))
    preferred = preferred_rows(mentions, prefer)
    standing = np.argsort(np.lexsort([-mentions.id_ranks, typical, days, preferred]))
    first = _best(clusters, standing)
    sources, conflicts = dict.fromkeys(of_the_row, first), {}
    of_cells = dict(zip(cells, neat, strict=True))
    for header, original in found.items():
        report()
        merits = support[header], days, preferred, original >= 0
        chosen = original[_best(clusters, standing, *merits)][clusters]
        fit = (original == chosen) & (columns[header].codes == chosen) & (chosen >= 0)
        spelling = pd.factorize(table[header])[0]
        merit = of_cells[header] + np.log(_sharing(clusters, spelling, mentions.counts))
        best = _best(
            clusters,
            standing,
            merit - 0.1 * (table[header] != table[header].str.strip()).to_numpy(),
            fit,
        )
        sources[header] = np.where(fit[best], best, -1)
        is_remarked = header not in (dated, roles.entity) and (
            columns[header].column.used or header_words(header).isdisjoint(BOOKKEEPING)
        )
        other = (original >= 0) & (original != chosen) & is_remarked
        conflicts[header] = np.bincount(clusters, other) > 0
    rows = pd.Series(np.bincount(clusters), pd.Index(numbers, name="cluster"))
    return Merged(
        mentions,
        rows,
        pd.DataFrame(sources, rows.index)[headers],
        pd.DataFrame(conflicts, rows.index),
    )


def merged_names(
    mentions: Mentions,
    clusters: np.ndarray,
    reading: TableReading,
    learnt: Learnt | None,
    latest: str | None,
    prefer: Sequence[Rule],
) -> Merged:
    """`merge` for the names alone, which every result table needs."""
    workings, given = mentions.workings, (clusters, learnt, latest, tuple(prefer))
    rows = pd.Series(clusters).value_counts().sort_index().rename_axis("cluster")
    headers = [h for h in mentions.written_headers if h in mentions.columns.name]

    def is_sound(*sources: np.ndarray) -> bool:
        fit = (len(x) == len(rows) and are_places(x, len(mentions), -1) for x in sources)
        return len(sources) == len(headers) and all(fit)

    if known := workings.recall("naming", given, is_sound):
        sources = pd.DataFrame(dict(zip(headers, known, strict=True)), rows.index)
        return Merged(mentions, rows, sources, pd.DataFrame(index=rows.index))
    found = merge(mentions, clusters, reading, learnt, latest, names_only=True, prefer=prefer)
    workings.keep("naming", given, *found.sources.to_numpy(np.int32).T)
    return found


def named_as(mentions: Mentions, clusters: np.ndarray, canonical: np.ndarray) -> Merged:
    """Each entity's name from a row that is spelt as its `canonical` name, which has one a row."""
    numbers, clusters = np.unique(clusters, return_inverse=True)
    best = _best(clusters, -mentions.id_ranks, mentions.names == canonical)
    rows = pd.Series(np.bincount(clusters), pd.Index(numbers, name="cluster"))
    sources = pd.DataFrame(dict.fromkeys(mentions.columns.name, best), rows.index)
    return Merged(mentions, rows, sources, pd.DataFrame(index=rows.index))


def _dated(mentions: Mentions, header: str) -> str:
    """The header that a user means by `latest`, if it holds dates."""
    table = Table("The table", mentions.table, np.zeros(0))
    header = table.column(header)
    cells = [cell for cell in table.frame[header].drop_duplicates().head(1000).str.strip() if cell]
    if KINDS["date"].fits(cells) < 0.5:
        raise InputError(f"The column {header!r} holds no dates. Name one that dates each row.")
    return header


def _days(mentions: Mentions, header: str) -> np.ndarray:
    """A number that rises with each row's date and time. A row with no date is the oldest."""
    cells = mentions.table[header].str.strip()
    dates = read_distinct(cells.to_numpy(object), KINDS["date"].read)
    days = pd.factorize(pd.Series(dates, dtype="str").str.replace("?", "0"), sort=True)[0]
    clock = cells.str.extract(r"(\d\d?):(\d\d)(?::(\d\d))?[.\d]* ?([AaPp])?")
    hours, minutes, seconds = (clock[k].astype(float).fillna(0) for k in range(3))
    hours = hours.mask(clock[3].notna(), hours % 12 + 12 * clock[3].isin(["p", "P"]))
    return days + ((hours * 60 + minutes) * 60 + seconds).to_numpy() / 1e6


def _stripped(cells: pd.Series) -> np.ndarray:
    """Equal cells are one object, since a million strings take much room."""
    codes, distinct = pd.factorize(cells.str.strip())
    return distinct.to_numpy(object)[codes]


def _sharing(clusters: np.ndarray, codes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """How often each row's cluster has its code. A blank has none."""
    keys = pd.factorize(clusters * (codes.max() + 2) + codes + 1)[0]
    return np.bincount(keys, counts)[keys] * (codes >= 0)


def _best(clusters: np.ndarray, *merits: np.ndarray) -> np.ndarray:
    """The best row of each cluster. The last of the merits counts most."""
    order = np.lexsort([*merits, clusters])
    return order[np.diff(clusters[order], append=-1) != 0]
