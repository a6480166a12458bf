"""A result table read back: its labels for scoring, or its ids for the next result."""

import re
from typing import Any

import numpy as np
import pandas as pd

from erviz.data import InputError
from erviz.data.cluster_ids import LARGEST_ID, NO_ID
from erviz.data.earlier_result import EarlierResult
from erviz.data.mentions import Link
from erviz.io.tables.headers import key
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table

_THOUSANDS = "[.,'’ \xa0\u202f]"
_OF_A_PARTY = re.compile(r"(erviz)*(.*)cluster")


def read_labels(source: TableSource, **reading: Any) -> tuple[pd.Series, pd.Series]:
    """Each row's cluster and true entity. Of several runs' columns, the latest is used."""
    table = read_table(source, **reading, expected=("cluster", "entity"))
    cluster, entity = _latest(table, "cluster"), table.find("entity")
    if cluster is None:
        raise InputError(
            f"{table.name} has no column 'cluster'. {table.listing()} "
            "Score a table that resolve or phylogeny wrote."
        )
    if entity is None or not any(table.cells(entity)):
        raise InputError(
            f"{table.name} has no true labels. Put each row's true label in a column 'entity'."
        )
    return table.frame[cluster].str.strip(), table.frame[entity].str.strip()


def read_earlier_result(source: TableSource, link: Link | None = None) -> EarlierResult:
    """The rows and cluster ids of a table that `resolve` wrote, or one of a `link` like this."""
    table = read_table(source, expected=("cluster", "confidence"))
    found = (_OF_A_PARTY.fullmatch(key(header)) for header in table.frame)
    sides = [*dict.fromkeys(x[2] for x in found if x and x[2] not in ("", "erviz"))]
    sides = [x for x in sides if x in ("source", "target") or _latest(table, x + "confidence")]
    headers = [header for side in sides if (header := _latest(table, side + "cluster"))]
    if len(headers) < 2:
        headers = [header] if (header := _latest(table, "cluster")) else []
    if not headers:
        raise InputError(
            f"{table.name} has no column 'cluster'. {table.listing()} "
            "Give a table that erviz wrote as the earlier result."
        )
    prefix = "erviz" * key(headers[0]).count("erviz")
    if (
        table.find(prefix + "rows")
        and table.find(prefix + "conflicts")
        and not table.find(prefix + "confidence")
    ):
        raise InputError(
            f"{table.name} holds merged records, one for each entity, so the earlier rows cannot "
            "be found in it. Give the export of your own rows with their clusters, or a session."
        )
    clusters = np.concatenate([_ids(table, header) for header in headers])
    highest = int(clusters.max())
    if header := table.find(prefix + "highestid"):
        highest = max(highest, int(_ids(table, header).max()))
    parties = "|".join(map(re.escape, sides))
    result = re.compile(f"(erviz)*({parties})?(cluster|canonical|confidence|highestid)")
    own = [header for header in table.frame if not result.fullmatch(key(header))]
    rows = table.frame[own]
    if link and any(header.startswith("left_") for header in own):
        rows, clusters = _one_above_the_other(rows, clusters, link)
    return EarlierResult(table.name, rows, clusters, max(highest, 0))


def _one_above_the_other(
    pairs: pd.DataFrame, clusters: np.ndarray, link: Link
) -> tuple[pd.DataFrame, np.ndarray]:
    """The left rows of a link's result and then the right, each once, under the stack's headers."""
    halves, ids = [], []
    for name, side in (("left", link.left), ("right", link.right)):
        headers = {f"{name}_{header}": stacked for header, stacked in side}
        own = pairs[[header for header in pairs if header.startswith(f"{name}_")]]
        kept = (own != "").any(axis=1)
        if not link.one_to_one:
            kept &= ~own.assign(cluster=clusters).duplicated()
        halves.append(own[kept].rename(columns=headers).assign(file=name))
        ids.append(clusters[kept])
    return pd.concat(halves, ignore_index=True).fillna(""), np.concatenate(ids)


def _latest(table: Table, name: str) -> str | None:
    runs = max(key(header).count("erviz") for header in table.frame.columns)
    return table.find(*("erviz" * n + name for n in range(runs, -1, -1)))


def _plain_numbers(cells: pd.Series) -> pd.Series:
    """Whole numbers less the zero decimals and the thousands marks that a spreadsheet may add."""
    cells = cells.str.strip().str.replace(r"[.,]0{1,2}$", "", regex=True)
    grouped = cells.str.fullmatch(rf"[1-9][0-9]{{0,2}}({_THOUSANDS}[0-9]{{3}})+")
    return cells.mask(grouped, cells[grouped].str.replace(_THOUSANDS, "", regex=True))


def _ids(table: Table, header: str) -> np.ndarray:
    cells = _plain_numbers(table.frame[header])
    whole = cells.str.fullmatch(f"[0-9]{{0,{len(str(LARGEST_ID))}}}").to_numpy()
    if not whole.all():
        row = int(whole.argmin())
        raise InputError(
            f"{table.place(row)}: {header!r} is {cells.iloc[row][:40]!r}. "
            "Make it the whole number that erviz gave, or leave it blank."
        )
    return cells.mask(cells == "", str(NO_ID)).astype("int64").to_numpy()
