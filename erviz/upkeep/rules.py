"""Rules as a user writes them, and the rules that a result suggests."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.columns.column_values import column_values
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.identifier import Identifier
from erviz.columns.reading import TableReading
from erviz.data import InputError, Mentions, Scenario
from erviz.data.rule import DIFFERENT_IF, PREFER, SAME_IF, Rule
from erviz.io.tables.table import Table

Headers = str | Sequence[str]
Preferences = str | Sequence[str] | Sequence[tuple[str, str]] | Mapping[str, str]

USUALLY = 0.6  # a rule is suggested if this share of the entities already keep it
_BROKEN = {
    DIFFERENT_IF: ("entity holds two values of “{}”", "entities hold two values of “{}”"),
    SAME_IF: ("value of “{}” is in two entities", "values of “{}” are in two entities"),
}


def with_rules(
    scenario: Scenario, same_if: Headers = (), different_if: Headers = (), prefer: Preferences = ()
) -> Scenario:
    """The scenario with these rules switched on. Of two preferences, the earlier counts more."""
    asked = {SAME_IF: same_if, DIFFERENT_IF: different_if}
    new = [
        Rule(kind, _header(scenario, header))
        for kind, headers in asked.items()
        for header in _listed(headers)
    ]
    for text in prefer.items() if isinstance(prefer, Mapping) else _listed(prefer):
        new.append(_preference(scenario, text))
    if not new:
        return scenario
    rules = {rule.claim: rule for rule in new}
    for rule in scenario.rules:
        if rule.claim not in rules or rule.active:
            rules[rule.claim] = rule
    return scenario.replace(rules=rules.values())


def preferred_rows(mentions: Mentions, rules: Iterable[Rule]) -> np.ndarray:
    """For each row, 0 or a rank that is the higher the earlier a rule that prefers it."""
    ranks = np.zeros(len(mentions.table), np.int64)
    for rank, rule in enumerate(reversed([*rules]), 1):
        cells = mentions.table[rule.header].str.strip().str.casefold()
        ranks[(cells == rule.value.strip().casefold()).to_numpy()] = rank
    return ranks


class Suggestion(NamedTuple):
    """A rule that nearly holds, and how many entities or values break it."""

    rule: Rule
    broken: int

    def __str__(self) -> str:
        one, many = _BROKEN[self.rule.kind]
        return f"{self.broken:,} " + (one if self.broken == 1 else many).format(self.rule.header)


def suggestions(
    scenario: Scenario, reading: TableReading, clusters: np.ndarray
) -> list[Suggestion]:
    """The rules about identifiers that would mend the most, less those in force."""
    mentions, found = scenario.mentions, []
    if mentions is None or mentions.columns.ends:
        return []
    roles, listed = mentions.columns, {rule.claim for rule in scenario.rules if rule.active}
    for column in reading.columns:
        is_identifier = isinstance(KINDS[column.kind], Identifier) and not column.part
        if not is_identifier or column.header not in roles.evidence:
            continue
        codes = column_values(mentions, reading, column.header).codes
        rows = pd.DataFrame({"cluster": clusters, "value": codes})[codes >= 0]
        for kind, ends in ((DIFFERENT_IF, ("cluster", "value")), (SAME_IF, ("value", "cluster"))):
            held = rows.groupby(ends[0])[ends[1]].agg(["size", "nunique"]).query("size > 1")
            broken, rule = int((held["nunique"] > 1).sum()), Rule(kind, column.header)
            if 0 < broken <= (1 - USUALLY) * len(held) and rule.claim not in listed:
                found.append(Suggestion(rule, broken))
    return sorted(found, key=lambda suggestion: -suggestion.broken)


def _listed(given: str | Sequence | None) -> Sequence:
    return [given] if isinstance(given, str) else given or ()


def _header(scenario: Scenario, wanted: str) -> str:
    """The header that a user means. Of two linked tables, it may be either one's."""
    mentions = scenario.mentions
    if mentions is None or mentions.columns.ends:
        raise InputError("A rule is about a column of records, and these are transactions.")
    link = mentions.columns.link
    headers = dict((*link.right, *link.left)) if link else {}
    headers |= {header: header for header in mentions.written_headers if header not in headers}
    return headers[
        Table("The table", pd.DataFrame(columns=[*headers]), np.zeros(0)).column(str(wanted))
    ]


def _preference(scenario: Scenario, given: str | tuple[str, str]) -> Rule:
    if isinstance(given, str) and "=" not in given:
        raise InputError(f"The preference {given!r} names no value. Write HEADER=VALUE.")
    header, value = given.split("=", 1) if isinstance(given, str) else given
    rule = Rule(PREFER, _header(scenario, header), str(value))
    assert scenario.mentions is not None
    if not preferred_rows(scenario.mentions, [rule]).any():
        usual = scenario.mentions.table[rule.header].value_counts().index[:5]
        raise InputError(
            f"No row has {rule.value!r} under {rule.header!r}. "
            f"Its commonest values are {', '.join(repr(value[:40]) for value in usual)}."
        )
    return rule
