"""Taking last month's result, or its saved session, to this month's rows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import pandas as pd

from erviz.data import InputError, Scenario
from erviz.data.cluster_ids import NO_ID, ClusterIds
from erviz.data.earlier_result import EarlierResult
from erviz.io.results import read_earlier_result
from erviz.io.source import Notify, load
from erviz.io.tables.reader import TableSource
from erviz.upkeep.carry_over import carry_over

Previous: TypeAlias = TableSource | Scenario
MOST_GROWTH = 1.5  # a table that has grown or shrunk by more than this has its rates learnt again


def opened(previous: Previous) -> Previous:
    """A session as its scenario, and a table as it is."""
    if isinstance(previous, Scenario | pd.DataFrame) or not (previous := load(previous)).is_json:
        return previous
    from erviz.io.formats.scenario_file import read_scenario_file

    return read_scenario_file(previous)


def following(
    scenario: Scenario, previous: Previous, numbered: Callable[[Scenario], Scenario], notify: Notify
) -> Scenario:
    """The scenario with the ids of an earlier result table or session, and a session's work.

    `numbered` gives its ids to a session that was saved without them.
    """
    previous = opened(previous)
    if isinstance(previous, Scenario):
        saved = previous if previous.ids else numbered(previous)
        assert saved.ids is not None
        earlier = replace(EarlierResult.of(saved, saved.ids), highest=saved.ids.last)
        scenario = continuing(scenario, replace(saved, ids=None), notify)
    else:
        link = scenario.mentions.columns.link if scenario.mentions else None
        earlier = read_earlier_result(previous, link)
    ids = earlier.ids_for(scenario)
    if (ids.clusters == NO_ID).all():
        notify(f"{earlier.name}: none of its rows was found again, so every cluster is new.")
    return scenario.replace(ids=ids)


def continuing(scenario: Scenario, saved: Scenario, notify: Notify) -> Scenario:
    """The scenario with a session's assumptions and parameters, and its rates and ids if it can."""
    scenario, unmatched = carry_over(saved, scenario)
    for assumption in unmatched:
        notify(f"No longer matches a row, so switched off: {assumption}.")
    sizes = sorted(len(x.mentions or ()) for x in (saved, scenario))
    if scenario.learnt is None and sizes[1] <= MOST_GROWTH * sizes[0]:
        scenario = scenario.replace(learnt=saved.learnt)
    return scenario.replace(ids=_kept_ids(scenario, saved) or scenario.ids)


def _kept_ids(scenario: Scenario, saved: Scenario) -> ClusterIds | None:
    """None if the session is about other data, to which only its settings are being applied."""
    with suppress(InputError):
        ids = saved.ids and EarlierResult.of(saved, saved.ids).ids_for(scenario)
        if ids and (ids.clusters != NO_ID).any():
            return ids
    return None
