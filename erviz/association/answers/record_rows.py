"""A table's rows as a person compares them: one cell for each thing said, from whichever file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.answers.membership import distinct_of_mentions, mentions_of
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.user_rows import with_co_mentions
from erviz.columns.kinds import KINDS
from erviz.columns.placeholders import says_nothing
from erviz.data import Mentions
from erviz.data.mentions import earlier_results


class Shown(NamedTuple):
    """One column of a view. Of two linked tables, it holds every header that was paired."""

    label: str
    sides: tuple[tuple[str, ...], ...]  # the headers of each table that has it
    kind: str
    used: bool

    @property
    def headers(self) -> tuple[str, ...]:
        """Its headers in the stacked table."""
        return tuple(dict.fromkeys(header for side in self.sides for header in side))

    def cells(self, table: pd.DataFrame) -> list[str]:
        """Each row's text."""
        rows = table[list(self.headers)].to_numpy(object)
        return [" ".join(filter(None, map(str.strip, row))) for row in rows]

    def meanings(self, cells: Sequence[str]) -> list[str]:
        """The cells as the model reads them: equal across formats, and "" for a placeholder."""
        kind = KINDS[self.kind if len(self.headers) == 1 else "text"]
        read = kind.read([cell[:1000] for cell in cells])
        if len(self.headers) > 1:  # parts and a whole may come in any order
            read = [" ".join(sorted(text.split())) for text in read]
        return ["" if says_nothing(cell) else text for cell, text in zip(cells, read, strict=True)]


@dataclass(frozen=True, eq=False)
class Aligned:
    """An entity's rows, and then its rivals'.

    `rows` is indexed by place in the user's table. It has `id`, `file`, `cluster`, `own` and
    `chance`: an own row's confidence, or a rival's best probability with one of the entity's.
    """

    columns: tuple[Shown, ...]
    rows: pd.DataFrame
    table: pd.DataFrame  # the user's cells of those rows
    left_out: int


def has_columns(posterior: Posterior) -> bool:
    """Whether the result weighs a table's columns, and not names or positions alone."""
    return posterior._by_columns is not None


def row_clusters(posterior: Posterior) -> np.ndarray:
    """The cluster of each row of a table of records."""
    return posterior._clusters


def shown_columns(posterior: Posterior) -> tuple[Shown, ...]:
    """The columns that say something of a row, the evidence first. The truth is not among them."""
    assert posterior.scenario.mentions is not None and posterior._reading is not None
    mentions = posterior.scenario.mentions.one_a_row
    read, roles = {column.header: column for column in posterior._reading.columns}, mentions.columns
    hidden = {roles.record, roles.entity, roles.file, *earlier_results(mentions.table.columns)}
    hidden |= {roles.group} if posterior.scenario.mentions.columns.parties else set()
    found = []
    for label, sides in _gathered(mentions):
        if (header := sides[0][0]) not in hidden:
            used = read[header].used or len(set(sides)) > 1
            found.append(Shown(label, sides, read[header].kind, used))
    return tuple(sorted(found, key=lambda column: not column.used))


def aligned(posterior: Posterior, near: Neighbourhood, most: int) -> Aligned:
    """The rows of a neighbourhood: at most so many of its first entity, and as many of rivals."""
    mentions, clusters = posterior.scenario.mentions, row_clusters(posterior)
    assert mentions is not None
    cluster = clusters[mentions_of(posterior, near.aliases[0])[0]]
    own = np.flatnonzero(clusters == cluster)
    shown = posterior._solution.references.unit_array(near.aliases)
    rivals = np.setdiff1d(np.flatnonzero(np.isin(distinct_of_mentions(posterior), shown)), own)
    total, own = len(own) + len(rivals), own[:most]
    rivals = rivals[np.argsort(clusters[rivals], kind="stable")][:most]
    places, units = np.append(own, rivals), distinct_of_mentions(posterior)
    matrix = posterior._solution.estimate.matrix
    inside = np.unique(units[clusters == cluster])
    closeness = matrix[inside].max(axis=0).toarray()
    confidence = posterior._units["confidence"].to_numpy()
    files = np.array(mentions.columns.files or [""], object)
    rows = {
        "id": mentions.record_ids[places],
        "file": files[mentions.sides[places]],
        "cluster": clusters[places],
        "own": clusters[places] == cluster,
        "chance": np.append(confidence[units[own]], closeness[units[rivals]]),
    }
    table, columns = mentions.one_a_row.table.iloc[places], shown_columns(posterior)
    if mentions.columns.parties:
        table = with_co_mentions(posterior, cells := table, one_a_row=True)
        columns += tuple(Shown(h, ((h,),), "text", True) for h in table if h not in cells)
    return Aligned(columns, pd.DataFrame(rows, places), table, total - len(places))


def _gathered(mentions: Mentions) -> list[tuple[str, tuple[tuple[str, ...], ...]]]:
    link = mentions.columns.link
    if link is None:
        return [(header, ((header,),)) for header in mentions.table]
    stacked, found = (dict(link.left), dict(link.right)), []
    for pair in link.pairs:
        label = " · ".join(dict.fromkeys(" + ".join(headers) for headers in pair))
        found.append((label, tuple(tuple(stacked[k][h] for h in pair[k]) for k in range(2))))
    paired = {header for _, sides in found for side in sides for header in side}
    alone = {in_stack: header for header, in_stack in (*link.left, *link.right)}
    return found + [(label, ((h,),)) for h, label in alone.items() if h not in paired]
