"""Small changes to a scenario with positions. Each returns a new scenario.

The truth and the hidden world stay only while they still describe the data.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from erviz.data.errors import InputError
from erviz.data.partition import Partition
from erviz.data.scenario import Scenario, Transaction

EDITED = " (edited)"


def add_alias(scenario: Scenario, alias: str, position: Sequence[float]) -> Scenario:
    """Add an alias. Nobody knows whose it is, so the truth goes."""
    positions = [*scenario.positions.tolist(), list(position)]
    aliases = (*scenario.aliases, alias)
    return _edited(scenario, aliases=aliases, positions=positions, truth=None, world=None)


def move_alias(scenario: Scenario, alias: str, position: Sequence[float]) -> Scenario:
    """Put an alias somewhere else."""
    positions = scenario.positions.tolist()
    positions[_index(scenario, alias)] = list(position)
    return _edited(scenario, positions=positions)


def rename_alias(scenario: Scenario, alias: str, name: str) -> Scenario:
    """Rename an alias, also in the transactions, the truth and the assumptions."""
    _index(scenario, alias)
    if name != alias and name in scenario.aliases:
        raise InputError(f"An alias is already called {name!r}. Choose another name.")
    return _relabelled(scenario, {old: name if old == alias else old for old in scenario.aliases})


def remove_alias(scenario: Scenario, alias: str) -> Scenario:
    """Remove an alias, with its transactions and the assumptions about it."""
    _index(scenario, alias)
    return _relabelled(scenario, {old: old for old in scenario.aliases if old != alias})


def add_transaction(scenario: Scenario, a: str, b: str) -> Scenario:
    """Add one transaction between two aliases, to any that they have."""
    return set_transactions(scenario, [*scenario.transactions, Transaction(a, b)])


def set_count(scenario: Scenario, a: str, b: str, times: int) -> Scenario:
    """Set how often two aliases dealt with each other. 0 removes their link."""
    links = {frozenset(link[:2]): link for link in scenario.transactions}
    links[frozenset((a, b))] = Transaction(a, b, times)
    return set_transactions(scenario, [link for link in links.values() if link.times != 0])


def set_transactions(scenario: Scenario, transactions: Sequence[Transaction]) -> Scenario:
    """Replace all the transactions. One within a true cluster disproves the truth."""
    edited = _edited(scenario, transactions=transactions, world=None)
    truth = edited.truth
    if truth is not None and any(truth.together(a, b) for a, b, _ in edited.transactions):
        return edited.replace(truth=None)
    return edited


def _index(scenario: Scenario, alias: str) -> int:
    if alias not in scenario.aliases:
        raise InputError(f"There is no alias {alias!r}. Choose one that the scenario has.")
    return scenario.aliases.index(alias)


def _relabelled(scenario: Scenario, names: Mapping[str, str]) -> Scenario:
    """The aliases in `names`, under their new names."""
    kept = np.array([alias in names for alias in scenario.aliases])
    truth = scenario.truth
    if truth is not None:
        truth = Partition([names[a] for a in cluster if a in names] for cluster in truth.clusters)
    return _edited(
        scenario,
        aliases=tuple(names.values()),
        positions=scenario.positions[kept],
        transactions=[
            (names[a], names[b], times)
            for a, b, times in scenario.transactions
            if a in names and b in names
        ],
        assumptions=[
            replace(assumption, a=names[assumption.a], b=names[assumption.b])
            for assumption in scenario.assumptions
            if assumption.a in names and assumption.b in names
        ],
        truth=truth,
        world=scenario.world if kept.all() else None,
    )


def _edited(scenario: Scenario, **changes: Any) -> Scenario:
    if scenario.mentions is not None:
        raise InputError("This scenario is a table of names. Edit its file and load it again.")
    title = scenario.title and scenario.title.removesuffix(EDITED) + EDITED
    return scenario.replace(title=title, **changes)
