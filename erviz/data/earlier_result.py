"""Finding the rows of an earlier result again in a newer export."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.data.cluster_ids import NO_ID, ClusterIds
from erviz.data.errors import InputError
from erviz.data.result_table import PREFIX
from erviz.data.scenario import Scenario

_FILE = "file"
_NOT_CELLS = {_FILE, "entity"}  # a file may be renamed, and a row labelled later


@dataclass(frozen=True, eq=False)
class EarlierResult:
    """The user's rows as they were, and their clusters."""

    name: str  # of its file
    table: pd.DataFrame  # all text, without erviz's columns
    clusters: np.ndarray  # one a row; for named transactions every source, then every target
    highest: int | None  # of all the ids ever given; None for a session of a first result

    @classmethod
    def of(cls, saved: Scenario, ids: ClusterIds) -> "EarlierResult":
        """The result that a saved session stands for."""
        return cls("The saved session", _rows(saved)[0], ids.clusters, ids.highest and ids.last)

    def ids_for(self, scenario: Scenario) -> ClusterIds:
        """The ids that the scenario's rows had. A row is found by its record id, or else its cells.

        Raises
        ------
        InputError
            If the two tables are not of one kind, or share no column.
        """
        table, record = _rows(scenario)
        telling = {*map(_plain, scenario.mentions.columns.evidence if scenario.mentions else ())}
        before, now = _comparable(self.table), _comparable(table)
        shared = [h for h in now if h in before and (h not in _NOT_CELLS or now.shape[1] == 1)]
        earlier = self.clusters.reshape(-1, len(before))
        sides = 1 if scenario.mentions is None else len(scenario.mentions) // len(now)
        if not shared or len(earlier) != sides:
            raise InputError(
                f"{self.name} has other columns than the present table, so its rows cannot be "
                "found again. Give an earlier result of the same table."
            )
        found = _find(
            before, now, shared, _plain(record or ""), [h for h in shared if h in telling]
        )
        clusters = np.where(found >= 0, earlier[:, found], NO_ID).ravel()
        departed = np.setdiff1d(np.delete(earlier, found[found >= 0], axis=1), [NO_ID])
        return ClusterIds(clusters, tuple(departed.tolist()), self.highest)


def _rows(scenario: Scenario) -> tuple[pd.DataFrame, str | None]:
    """A scenario's rows, and the header of their ids."""
    if scenario.mentions is None:
        return pd.DataFrame({"alias": scenario.aliases}, dtype="str"), "alias"
    return scenario.mentions.table, scenario.mentions.columns.record


def _plain(header: str) -> str:
    """Where the user has a column `file`, erviz's own comes later and takes its place."""
    plain = header.strip().lstrip("'").casefold()
    return _FILE if plain.replace(PREFIX, "") == _FILE else plain


def _comparable(table: pd.DataFrame) -> pd.DataFrame:
    """The table less what writing it may change, such as an apostrophe before a formula."""
    return pd.DataFrame(
        {
            _plain(str(header)): cells.str.lstrip("' \t\r\n").str.rstrip().str.replace("\r", "")
            for header, cells in table.items()
        }
    )


def _find(
    before: pd.DataFrame, now: pd.DataFrame, shared: list[str], record: str, telling: list[str]
) -> np.ndarray:
    """For each present row, the earlier row that it is, or −1."""
    found = np.full(len(now), -1)

    def pair_off(old: pd.DataFrame, new: pd.DataFrame, headers: Collection[str]) -> None:
        """Pair the rows still unpaired that agree in these columns. Equal rows go in order."""
        old, new = old[~old.index.isin(found)], new[found[new.index] < 0]
        if not (headers and len(old) and len(new)):
            return
        keys = pd.concat([old, new]).groupby(list(headers), sort=False).ngroup()
        had, has = (
            pd.Index(side * len(keys) + side.groupby(side).cumcount())
            for side in (keys.iloc[: len(old)], keys.iloc[len(old) :])
        )
        places = had.get_indexer(has)
        found[new.index[places >= 0]] = old.index[places[places >= 0]]

    pair_off(before, now, shared)
    if record in shared:
        old, new = before[before[record] != ""], now[now[record] != ""]
        if _reuses_ids(old, record) or _reuses_ids(new, record):
            old_files, new_files = _files(before, now, found)
            old, new = old.assign(**{_FILE: old_files}), new.assign(**{_FILE: new_files})
            pair_off(old, new, [record, _FILE])
        else:
            pair_off(old, new, [record])
        pair_off(before, now, [header for header in shared if header != record])
    elif telling != shared:  # an ignored column, such as the day of the export, may have changed
        pair_off(before, now, telling)
    return found


def _reuses_ids(table: pd.DataFrame, record: str) -> bool:
    """Whether each of the stacked files numbers its own rows."""
    return _FILE in table and not table.drop_duplicates([record, _FILE])[record].is_unique


def _files(
    before: pd.DataFrame, now: pd.DataFrame, found: np.ndarray
) -> tuple[pd.Series, pd.Series]:
    """A number for each row's file. A file is the one that had most of its rows, or its place."""
    old, new = (
        pd.Series(pd.factorize(table[_FILE])[0] if _FILE in table else 0, table.index)
        for table in (before, now)
    )
    again = found >= 0
    was = pd.Series(old.to_numpy()[found[again]]).groupby(new.to_numpy()[again])
    follows = was.agg(lambda files: files.mode().iloc[0])
    by_place = new.mask(new.isin(follows), -1)
    return old, new.map(follows).fillna(by_place).astype(int)
