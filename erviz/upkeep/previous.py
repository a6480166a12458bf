"""Taking last month's result, or its saved session, to this month's rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from erviz.data import InputError, Scenario
from erviz.data.cluster_ids import NO_ID, ClusterIds, LastTime
from erviz.data.earlier_result import EarlierResult
from erviz.io.results import read_earlier_result
from erviz.io.source import Notify
from erviz.io.tables.reader import TableSource, in_memory
from erviz.upkeep.carry_over import Carried, carry_over
from erviz.upkeep.finding import Found, Judge, find_rows, rows_of, shared_headers

Previous: TypeAlias = TableSource | Scenario
# The last way of finding a row: by the model.
Judging: TypeAlias = Callable[[Scenario], Judge | None]
MOST_GROWTH = 1.5  # a table that has grown or shrunk by more than this has its rates learnt again


def opened(previous: Previous) -> Previous:
    """A session as its scenario, and a table as it is."""
    if isinstance(previous, Scenario):
        return previous
    if isinstance(previous := in_memory(previous), pd.DataFrame) or not previous.is_json:
        return previous
    from erviz.io.formats.scenario_file import read_scenario_file

    return read_scenario_file(previous)


def following(scenario: Scenario, previous: Previous, judging: Judging, notify: Notify) -> Scenario:
    """The scenario with the ids of an earlier result table, or a session's ids and work."""
    if isinstance(previous, Scenario):
        earlier = _result_of(previous)
        _check_is_alike(earlier, scenario)
        scenario = with_rates(scenario, previous)
    else:
        link = scenario.mentions.columns.link if scenario.mentions else None
        earlier = read_earlier_result(previous, link)
        _check_is_alike(earlier, scenario)
    found = find_rows(earlier.table, *rows_of(scenario), judging(scenario))
    if isinstance(previous, Scenario):
        scenario = announced(carry_over(previous, scenario, found), notify)
    kept, total = np.count_nonzero(found.rows >= 0), len(found.rows)
    if not kept:
        notify(f"{earlier.name}: none of its rows was found again, so every cluster is new.")
    elif 2 * kept < min(total, len(rows_of(scenario)[0])):
        notify(
            f"{earlier.name}: only {kept:,} of its {total:,} rows were found again, so most "
            "clusters are new. Check that it is a result of the same table."
        )
    return scenario.replace(ids=_ids(earlier, scenario, found))


def continuing(scenario: Scenario, saved: Scenario, judging: Judging) -> Carried:
    """The scenario with a session's decisions and parameters, and its rates and ids if it can."""
    scenario, (now, roles) = with_rates(scenario, saved), rows_of(scenario)
    before = rows_of(saved)[0]
    found = find_rows(before, now, roles, judging(scenario))
    scenario, lost = carry_over(saved, scenario, found)
    # The session may be about other data, to which only its settings are being applied.
    if saved.ids and _sides(saved) == _sides(scenario) and (found.rows >= 0).any():
        is_same = before is now or before.equals(now)
        ids = saved.ids if is_same else _ids(_result_of(saved), scenario, found)
        scenario = scenario.replace(ids=ids)
    return Carried(scenario, lost)


def announced(carried: Carried, notify: Notify) -> Scenario:
    """The scenario, after a sentence for each decision that was switched off."""
    for words in carried.lost.values():
        notify(f"No longer matches a row, so switched off: {words}.")
    return carried.scenario


def with_rates(scenario: Scenario, saved: Scenario) -> Scenario:
    """The scenario with what a session learnt, unless the table is of quite another size."""
    sizes = sorted(len(x.mentions or ()) for x in (saved, scenario))
    is_kept = scenario.learnt is None and sizes[1] <= MOST_GROWTH * sizes[0]
    return scenario.replace(learnt=saved.learnt) if is_kept else scenario


def _result_of(saved: Scenario) -> EarlierResult:
    assert saved.ids is not None
    return EarlierResult("The saved session", rows_of(saved)[0], saved.ids.clusters, saved.ids.last)


def _sides(scenario: Scenario) -> int:
    """How many names a row holds."""
    return len(scenario.mentions) // len(scenario.mentions.table) if scenario.mentions else 1


def _check_is_alike(earlier: EarlierResult, scenario: Scenario) -> None:
    has_sides = len(earlier.clusters) == _sides(scenario) * len(earlier.table)
    if not (has_sides and shared_headers(earlier.table, rows_of(scenario)[0])):
        raise InputError(
            f"{earlier.name} has other columns than the present table, so its rows cannot be "
            "found again. Give an earlier result of the same table."
        )


def _ids(earlier: EarlierResult, scenario: Scenario, found: Found) -> ClusterIds:
    had, is_found = earlier.clusters.reshape(_sides(scenario), -1), found.rows >= 0
    clusters = np.full((len(had), len(rows_of(scenario)[0])), NO_ID)
    clusters[:, found.rows[is_found]] = had[:, is_found]
    departed = _departed(earlier, scenario, np.tile(~is_found, len(had)))
    return ClusterIds(clusters.ravel(), earlier.highest, LastTime(clusters.ravel(), departed))


def _departed(
    earlier: EarlierResult, scenario: Scenario, has_gone: np.ndarray
) -> tuple[tuple[int, str], ...]:
    """Each id that lost rows, with the commonest of their names, or the longest of those."""
    if not has_gone.any():
        return ()
    now, roles = rows_of(scenario)
    headers = shared_headers(earlier.table, now)
    rows = earlier.table[has_gone[: len(earlier.table)]]
    table = pd.DataFrame(
        {h: rows[headers[h]] if h in headers else "" for h in now}, rows.index, dtype="str"
    )
    if scenario.mentions is None:
        names = table[roles.names[0]].to_numpy()
    else:
        names = replace(scenario.mentions, table=table.reset_index(drop=True)).names
    held = pd.DataFrame({"id": earlier.clusters[has_gone], "name": names}).value_counts()
    ranked = sorted(
        held.items(), key=lambda x: (x[0][0], bool(x[0][1]), x[1], len(x[0][1]), x[0][1])
    )
    return tuple({int(id_): name for (id_, name), _ in ranked if id_ != NO_ID}.items())
