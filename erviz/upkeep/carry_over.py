"""Taking a saved session's decisions to a newer export of its data."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from erviz.data import Assumption, Mentions, Scenario
from erviz.data.naming import claim, named
from erviz.upkeep.finding import NOWHERE, Found, find_rows, rows_of
from erviz.upkeep.meanings import meanings


class Carried(NamedTuple):
    """A scenario that has taken over earlier work."""

    scenario: Scenario
    lost: dict[object, str]  # each decision that was switched off, as it now stands and in words


class Renamed(NamedTuple):
    """What a name in a decision becomes. One that is not found can match no row."""

    name: str
    is_found: bool = True


def carry_over(saved: Scenario, newer: Scenario, found: Found | None = None) -> Carried:
    """`newer` with the parameters, assumptions, rules, picked values and notes of `saved`.

    A decision whose row is not surely found is kept, switched off, under the name that the row had.
    """
    found = found or find_rows(rows_of(saved)[0], *rows_of(newer))
    names = {name for x in saved.assumptions for name in (x.a, x.b)}
    now = renamed(saved, newer, found, names | {pick.record for pick in saved.picks})
    assumptions, picks, lost = [], [], dict[object, str]()
    for x in saved.assumptions:
        assumptions.append(carried_assumption(x, now[x.a], now[x.b]))
        if x.active and not assumptions[-1].active:
            lost[assumptions[-1]] = claim(saved.mentions, x)
    for pick in saved.picks:
        picks.append(replace(pick, record=now[pick.record].name))
        if picks[-1] != pick and not now[pick.record].is_found:
            lost[picks[-1]] = (
                f"{pick.header!r} is taken from {named(saved.mentions, pick.record)!r}"
            )
    rules = []
    for rule in saved.rules:
        has_column = newer.mentions is not None and rule.header in newer.mentions.table
        rules.append(replace(rule, active=rule.active and has_column))
        if rules[-1] != rule:
            lost[rules[-1]] = str(rule)
    latest = newer.latest or saved.latest
    scenario = newer.replace(
        parameters=saved.parameters,
        assumptions=tuple(dict.fromkeys([*newer.assumptions, *assumptions])),
        picks=tuple(dict.fromkeys([*picks, *newer.picks])),
        latest=latest if latest in rows_of(newer)[0] else None,
        rules=tuple(dict.fromkeys([*newer.rules, *rules])),
        households=newer.households or (saved.households and newer.mentions is not None),
        audit=newer.audit
        or (saved.audit if saved.audit and _is_same_table(saved, newer) else None),
        title=newer.title or saved.title,
        notes=newer.notes or saved.notes,
    )
    return Carried(scenario, lost)


def carried_assumption(assumption: Assumption, a: Renamed, b: Renamed) -> Assumption:
    """The assumption under its rows' present names, and switched off unless both were found."""
    is_active = assumption.active and a.is_found and b.is_found
    return replace(assumption, a=a.name, b=b.name, active=is_active)


def formerly(name: str, record: str) -> Renamed:
    """A row that was not found. Its id may be a stranger's by now, so it is not left as it was."""
    return Renamed(f"{name} (formerly {record})".lstrip(), False)


def renamed(saved: Scenario, newer: Scenario, found: Found, names: set[str]) -> dict[str, Renamed]:
    """What each of the spellings, record ids and aliases of `saved` is called in `newer`."""
    old, new = saved.mentions, newer.mentions
    known = meanings(new, names) if new else dict.fromkeys(newer.aliases, np.zeros(0, int))
    result = {name: Renamed(name, name in known) for name in names}
    if old is None or new is None:
        return result
    places = mention_places(found.surely, old, new)
    # With names alone, a decision follows its spelling. Among records, it follows its rows.
    is_entity = len(new.columns.evidence) <= len(new.columns.name)
    for name, rows in meanings(old, names).items():
        is_id, bearers = name in old.record_ids[rows], known.get(name, rows[:0])
        meant = rows if is_entity else _of_the_largest_entity(saved, rows)
        is_as_clear = len(meant) == len(rows) or saved.ids is None or old.table.equals(new.table)
        is_unmoved = is_as_clear and set(bearers) == set(places[rows])
        if len(bearers) and not is_id and (is_entity or is_unmoved):
            continue
        if len(again := places[meant][places[meant] != NOWHERE]):
            result[name] = Renamed(new.record_ids[again[0]])
        elif is_id or not is_entity:
            result[name] = formerly(old.names[rows[0]], _written_id(old, rows[0]))
    return result


def mention_places(rows: np.ndarray, old: Mentions, new: Mentions) -> np.ndarray:
    """From the present row of each earlier row to the present mention of each earlier mention."""
    sides = len(old) // len(old.table)
    if sides != len(new) // len(new.table):
        return np.full(len(old), NOWHERE)
    return np.where(rows < 0, NOWHERE, rows + len(new.table) * np.arange(sides)[:, None]).ravel()


def _of_the_largest_entity(saved: Scenario, rows: np.ndarray) -> np.ndarray:
    """Those of a spelling's rows that it means. None of them, if that cannot be told."""
    if saved.ids is None or len(rows) == 1:
        return rows if len(rows) == 1 else rows[:0]
    clusters = saved.ids.clusters
    sizes = np.array([np.count_nonzero(clusters == k) for k in clusters[rows]])
    meant = rows[sizes == sizes.max()]
    return meant if len(set(clusters[meant])) == 1 else rows[:0]


def _is_same_table(saved: Scenario, newer: Scenario) -> bool:
    old, new = saved.mentions, newer.mentions
    if old is None or new is None or not old.table.equals(new.table):
        return False
    return old.record_ids.tolist() == new.record_ids.tolist()


def _written_id(mentions: Mentions, place: int) -> str:
    row, header = mentions.rows[place], mentions.columns.record
    return (header and mentions.table[header].iloc[row].strip()) or f"row {row + 1}"
