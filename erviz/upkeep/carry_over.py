"""Taking a saved session's work to a newer export of its data."""

from dataclasses import replace

import pandas as pd

from erviz.data.assumption import Assumption
from erviz.data.mentions import Mentions
from erviz.data.naming import record_place
from erviz.data.scenario import Scenario


def carry_over(saved: Scenario, newer: Scenario) -> tuple[Scenario, tuple[Assumption, ...]]:
    """`newer` with the parameters, assumptions and notes of `saved`, and what no longer matches.

    An assumption is kept, switched off, if it names something which `newer` lacks, or a record id
    which holds another row there.
    """
    saved = _by_row(saved, newer)
    missing = _assumed_names(saved) - set(newer.aliases)
    if missing and newer.mentions is not None:
        spellings = {alias.casefold() for alias in newer.aliases}
        missing = {name for name in missing if name.casefold() not in spellings}
        missing -= set(newer.mentions.record_ids)
        missing -= set(newer.mentions.name_ids) if missing else set()
    missing |= reassigned_ids(saved, newer)
    unmatched = tuple(x for x in saved.assumptions if {x.a, x.b} & missing)
    carried = [replace(x, active=False) if x in unmatched else x for x in saved.assumptions]
    scenario = newer.replace(
        parameters=saved.parameters,
        assumptions=tuple(dict.fromkeys([*newer.assumptions, *carried])),
        picks=(*saved.picks, *newer.picks),
        latest=newer.latest or saved.latest,
        title=newer.title or saved.title,
        notes=newer.notes or saved.notes,
    )
    return scenario, unmatched


def reassigned_ids(saved: Scenario, newer: Scenario) -> set[str]:
    """The record ids in the assumptions of `saved` that hold other rows in `newer`."""
    old, new = saved.mentions, newer.mentions
    if old is None or new is None or old is new:
        return set()
    found = set()
    for name in _assumed_names(saved):
        was, now = record_place(old, name), record_place(new, name)
        if was is None or now is None:
            continue
        if not (_same_group(old, was, new, now) and _same_cells(old, was, new, now)):
            found.add(name)
    return found


def _by_row(saved: Scenario, newer: Scenario) -> Scenario:
    """Among records, a spelling that meant one row goes on meaning it, whoever bears it now."""
    old, new = saved.mentions, newer.mentions
    if old is None or new is None or not (saved.learnt and new.columns.evidence):
        return saved
    ids = {}
    for name in _assumed_names(saved):
        rows = old.record_ids[old.names == name]
        now = new.record_ids[new.names == name].tolist()
        if len(rows) == 1 and now != [rows[0]] and (new.record_ids == rows[0]).any():
            ids[name] = rows[0]
    renamed = [replace(x, a=ids.get(x.a, x.a), b=ids.get(x.b, x.b)) for x in saved.assumptions]
    return saved.replace(assumptions=renamed)


def _assumed_names(scenario: Scenario) -> set[str]:
    return {name for x in scenario.assumptions for name in (x.a, x.b)}


def _same_group(old: Mentions, was: int, new: Mentions, now: int) -> bool:
    """Groups may be renumbered too, so the other names in them count for more than their ids."""
    before, after = _co_mentions(old, was), _co_mentions(new, now)
    if before and after:
        return not before.isdisjoint(after)
    if old.columns.group is None or new.columns.group is None:
        return True
    return _row(old, was)[old.columns.group] == _row(new, now)[new.columns.group]


def _co_mentions(mentions: Mentions, place: int) -> set[str]:
    group = mentions.groups[place]
    names = set(mentions.names[mentions.groups == group]) if group >= 0 else set()
    return names - {"", mentions.names[place]}


def _same_cells(old: Mentions, was: int, new: Mentions, now: int) -> bool:
    """Whether the row is as it was, or was edited: most cells stayed, and it is nowhere else."""
    apart = {old.columns.record, old.columns.group, old.columns.entity, old.columns.file}
    headers = [header for header in old.table if header in new.table and header not in apart]
    before, after = _row(old, was)[headers], _row(new, now)[headers]
    if before.equals(after):
        return bool(headers) or old.names[was] == new.names[now]
    if _holds(new, before) or _holds(old, after):
        return False
    filled = (before != "") & (after != "")
    return bool((before == after)[filled].mean() > 0.5)


def _row(mentions: Mentions, place: int) -> pd.Series:
    return mentions.table.iloc[mentions.rows[place]]


def _holds(mentions: Mentions, cells: pd.Series) -> bool:
    return bool(mentions.table[cells.index].eq(cells).all(axis=1).any())
