"""The scenario file: a whole session in versioned JSON."""

import json
import os
from dataclasses import asdict, fields, replace
from typing import Annotated, Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, model_validator

from erviz.data import (
    Assumption,
    Columns,
    InputError,
    Mentions,
    Parameters,
    Partition,
    Scenario,
    Transaction,
    World,
    limits,
)
from erviz.data.audit import Audit, AuditedPair, Stratum
from erviz.data.cluster_ids import LARGEST_ID, NO_ID, ClusterIds, LastTime
from erviz.data.learnt import FieldRates, Learnt
from erviz.data.mentions import Link, Parties
from erviz.data.pick import Pick
from erviz.data.rule import Rule
from erviz.io.formats.cell_types import cell_types, recorded_originals
from erviz.io.formats.json_file import json_bytes, read_json, validated
from erviz.io.formats.workings_text import read_workings, workings_text
from erviz.io.mentions import build_mentions
from erviz.io.output import write_bytes
from erviz.io.source import File, FileSource, load
from erviz.io.tables.table import Table, check_size

FORMAT_VERSION = 3

Item = TypeVar("Item")
Items = Annotated[list[Item], Field(fail_fast=True)]


class _Part(BaseModel):
    # A misspelt key is refused, lest a default silently take its place.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class _Alias(_Part):
    alias: str
    position: Items[float]


class _Transaction(_Part):
    source: str
    target: str
    count: int = 1


class _World(_Part):
    positions: Items[Items[float]]
    edges: Items[tuple[int, int, int]]
    owners: Items[int]


class _Assumption(_Part):
    kind: str
    a: str
    b: str
    note: str = ""
    active: bool = True


class _Pick(_Part):
    record: str
    header: str


class _Rule(_Part):
    kind: str
    header: str
    value: str = ""
    note: str = ""
    active: bool = True


class _Audit(_Part):
    grouping: str
    strata: Annotated[
        Items[tuple[bool, Annotated[int, Field(ge=0, le=10**15)]]], Field(max_length=20)
    ]
    pairs: Items[tuple[str, str, int, bool | None]]


class _Link(_Part):
    left: Items[tuple[str, str]]
    right: Items[tuple[str, str]]
    pairs: Items[tuple[tuple[str, ...], tuple[str, ...]]]
    one_to_one: bool = False


class _Parties(_Part):
    names: Items[str]
    traits: Items[str]
    headers: Items[Items[str]]
    naming: Items[str]


class _Columns(_Part):
    """Version 1 ends at `entity`. It lists no evidence, and so opens with its names alone."""

    name: Items[str] = []
    ends: Items[str] = []
    group: str | None = None
    record: str | None = None
    count: str | None = None
    entity: str | None = None
    evidence: Items[str] = []
    kinds: Items[tuple[str, str]] = []
    has_names: bool = True
    file: str | None = None
    files: Items[str] = []
    link: _Link | None = None
    parties: _Parties | None = None


Chance = Annotated[float, Field(gt=1e-30, le=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Open = Annotated[float, Field(gt=0, lt=1)]
Whole = Annotated[int, Field(ge=0, le=10**9)]


class _FieldRates(_Part):
    name: str
    kind: str
    copies: Items[Chance]
    kin: Items[Chance]
    close_kin: Items[Chance] = []
    agreement: Share = 1.0
    lasts: bool = False
    follows: Items[str] = []
    bound: Annotated[float, Field(ge=0, lt=1)] = 0.0
    new_if: tuple[()] | tuple[Open, Open] = ()
    survival: Items[Share] = []
    word_survival: Items[tuple[str, Share]] = []

    @model_validator(mode="before")
    @classmethod
    def _from_version_2(cls, saved: Any) -> Any:
        """It followed one field, and had a weight where there is now a bound."""
        if isinstance(saved, dict) and isinstance(follows := saved.get("follows"), str):
            saved = saved | {"follows": [follows] * bool(follows)}
            weight = saved.pop("weight", 1.0)
            saved["bound"] = 1 - weight if isinstance(weight, float) else weight
        return saved


class _Learnt(_Part):
    fields: Items[_FieldRates]
    shapes: Items[tuple[Whole, Whole, Annotated[float, Field(ge=0, le=1e9)]]]
    kin_pairs: Annotated[float, Field(ge=0, le=1e15)]
    close_share: Share = 0.0
    unsettled: float = 0.0


Id = Annotated[int, Field(ge=NO_ID, le=2 * LARGEST_ID)]


class _LastTime(_Part):
    clusters: Items[Id]
    departed: Items[tuple[Id, str]] = []


class _Ids(_Part):
    clusters: Items[Id]
    departed: Items[Id] = []  # in version 2, which has no `last_time`
    highest: Id | None = None
    last_time: _LastTime | None = None


class _Column(_Part):
    header: str
    cells: Items[str]


class _Mentions(_Part):
    columns: _Columns
    table: Items[_Column]
    cell_types: str = ""  # which cells came as numbers or dates


class _Document(_Part):
    format_version: int
    title: str = ""
    notes: str = ""
    uploaded: bool = False
    parameters: dict[str, Any] = {}
    assumptions: Items[_Assumption] = []
    picks: Items[_Pick] = []
    latest: str | None = None
    rules: Items[_Rule] = []
    households: bool = False
    audit: _Audit | None = None
    aliases: Items[_Alias] | None = None
    transactions: Items[_Transaction] = []
    alias_table: Items[_Column] | None = None
    mentions: _Mentions | None = None
    learnt: _Learnt | None = None
    ids: _Ids | None = None
    truth: Items[Items[str]] | None = None
    world: _World | None = None
    workings: str = ""


def write_scenario(scenario: Scenario, path: str | os.PathLike[str]) -> None:
    """Save the data, truth, parameters, assumptions and notes, for `read_scenario` to open.

    An existing file is replaced only once the new one is whole.
    """
    write_bytes(scenario_bytes(scenario), path)


def scenario_bytes(scenario: Scenario) -> bytes:
    """The contents of a scenario file, with one alias, transaction or assumption a line."""
    data = json_bytes(scenario_document(scenario), "scenario file")
    workings = workings_text(scenario.mentions) if scenario.mentions else ""
    ending = f',\n  "workings": "{workings}"\n}}\n'.encode()
    if workings and len(data) + len(ending) <= limits.JSON_BYTES:
        return data.removesuffix(b"\n}\n") + ending
    return data


def check_saveable(table: pd.DataFrame | None, path: os.PathLike[str]) -> None:
    """Refuse rows as soon as they are read, if a session of them and their ids is too large."""
    if table is not None:
        characters = sum(cells.astype("str").str.len().sum() for _, cells in table.items())
        size, name = characters + len('"", ') * table.size, f"Cannot write {path}"
        cure = "Save no session of so large a table. Its result keeps the ids for --previous."
        limits.enforce(table.size + len(table), limits.JSON_VALUES, "values or more", cure, name)
        limits.enforce(size, limits.JSON_BYTES, "bytes or more", cure, name)


def scenario_document(scenario: Scenario) -> dict[str, Any]:
    """The scenario as plain JSON values."""
    document: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "title": scenario.title,
        "notes": scenario.notes,
        "uploaded": scenario.uploaded,
        "parameters": asdict(scenario.parameters),
        "assumptions": [asdict(assumption) for assumption in scenario.assumptions],
    }
    if scenario.picks:
        document["picks"] = [asdict(pick) for pick in scenario.picks]
    if scenario.latest:
        document["latest"] = scenario.latest
    if scenario.rules:
        document["rules"] = [asdict(rule) for rule in scenario.rules]
    if scenario.households:
        document["households"] = True
    if scenario.audit:
        document["audit"] = asdict(scenario.audit)
    if scenario.mentions is None:
        positions = zip(scenario.aliases, scenario.positions.tolist(), strict=True)
        document["aliases"] = [{"alias": alias, "position": at} for alias, at in positions]
        document["transactions"] = [
            {"source": a, "target": b, "count": times} for a, b, times in scenario.transactions
        ]
        if scenario.alias_table is not None:
            document["alias_table"] = _columns(scenario.alias_table)
    else:
        document["mentions"] = {
            "columns": asdict(scenario.mentions.columns),
            "table": _columns(scenario.mentions.table),
        }
        if types := cell_types(scenario.mentions.table, scenario.mentions.originals):
            document["mentions"]["cell_types"] = types
    if scenario.learnt is not None:
        document["learnt"] = asdict(scenario.learnt)
    if scenario.ids is not None:
        document["ids"] = _ids(scenario.ids)
    if scenario.truth is not None and not (scenario.mentions and scenario.mentions.columns.entity):
        document["truth"] = scenario.truth.clusters
    if scenario.world is not None:
        document["world"] = asdict(scenario.world)
    return document


def read_scenario_file(source: FileSource, encoding: str | None = None) -> Scenario:
    """Open what `write_scenario` saved."""
    file = load(source)
    values = read_json(file, "scenario file", FORMAT_VERSION, encoding)
    document = validated(_Document, values, file.name)
    try:
        scenario = _with_ids(_scenario(document), document.ids)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    if scenario.mentions and document.workings:
        read_workings(document.workings, scenario.mentions)
    return scenario


def decisions_of(scenario: Scenario) -> dict[str, Any]:
    """Those parts of a table's `scenario_document` that a person decided, and only if they did."""
    document, blank = scenario_document(_without_data(scenario)), scenario_document(Scenario())
    settings = ("title", "uploaded", "parameters")
    return {k: part for k, part in document.items() if k not in settings and part != blank.get(k)}


def decisions_text(scenario: Scenario) -> str:
    """A table's scenario as JSON, less the table and all that was worked out from it."""
    assert scenario.mentions is not None
    document = scenario_document(_without_data(scenario))
    return json.dumps(document | {"columns": asdict(scenario.mentions.columns)})


def read_decisions(text: str, present: Scenario) -> Scenario:
    """What `decisions_text` wrote, with the table that is `present`."""
    assert present.mentions is not None
    file = File("The kept work", text.encode())
    values = read_json(file, "scenario file", FORMAT_VERSION, "utf-8")
    roles = validated(_Columns, values.pop("columns", {}), file.name)
    roles.files = list(present.mentions.columns.files)  # they may have been renamed
    mentions = _with_roles(present.mentions.table, roles)
    is_same, data = mentions.columns == present.mentions.columns, Scenario.from_mentions(mentions)
    return _scenario(validated(_Document, values, file.name)).replace(
        mentions=present.mentions if is_same else mentions,
        aliases=data.aliases,
        truth=data.truth,
        learnt=present.learnt if is_same else None,
    )


def _without_data(scenario: Scenario) -> Scenario:
    return scenario.replace(mentions=None, aliases=(), truth=None)


def _columns(table: pd.DataFrame) -> list[dict[str, Any]]:
    text = table.astype("str").fillna("")
    return [{"header": header, "cells": cells.tolist()} for header, cells in text.items()]


def _ids(ids: ClusterIds) -> dict[str, Any]:
    document: dict[str, Any] = {"clusters": ids.clusters.tolist(), "highest": ids.highest}
    if last := ids.last_time:
        document["last_time"] = {"clusters": last.clusters.tolist(), "departed": last.departed}
    return document


def _scenario(document: _Document) -> Scenario:
    known = [field.name for field in fields(Parameters)]
    for name in document.parameters.keys() - known:
        raise InputError(f"There is no parameter {name[:40]!r}. Choose from {', '.join(known)}.")
    # To JSON, 7.0 and 7 are one number.
    parameters: dict[str, Any] = {
        name: int(value) if type(value) is float and value.is_integer() else value
        for name, value in document.parameters.items()
    }
    session: dict[str, Any] = {
        "parameters": Parameters(**parameters),
        "assumptions": [Assumption(**dict(entry)) for entry in document.assumptions],
        "picks": [Pick(**dict(entry)) for entry in document.picks],
        "latest": document.latest,
        "rules": [Rule(**dict(entry)) for entry in document.rules],
        "households": document.households,
        "audit": document.audit and _audit(document.audit),
        "title": document.title,
        "notes": document.notes,
        "uploaded": document.uploaded,
    }
    truth = None if document.truth is None else Partition(document.truth)
    if document.mentions is not None and document.aliases is None and not document.transactions:
        learnt = None if document.learnt is None else _learnt(document.learnt)
        scenario = Scenario.from_mentions(_mentions(document.mentions), learnt=learnt, **session)
        if truth is not None and set(truth.labels) != set(scenario.aliases):
            raise InputError("The truth lists other names than the table. List each one once.")
        return scenario if truth is None else scenario.replace(truth=truth)
    if document.aliases is None or document.mentions is not None:
        raise InputError("A scenario has either aliases or mentions. Give it one of the two.")
    positions: Any = [entry.position for entry in document.aliases]
    scenario = Scenario(
        aliases=tuple(entry.alias for entry in document.aliases),
        positions=positions,
        transactions=tuple(Transaction(t.source, t.target, t.count) for t in document.transactions),
        truth=truth,
        alias_table=None if document.alias_table is None else _frame(document.alias_table),
        **session,
    )
    if document.world is None:
        return scenario
    return scenario.replace(world=_world(document.world, scenario))


def _with_ids(scenario: Scenario, saved: _Ids | None) -> Scenario:
    if saved is None:
        return scenario
    last = saved.last_time
    if last is None and saved.departed:
        last = _LastTime(clusters=saved.clusters, departed=[(x, "") for x in saved.departed])
    if {len(saved.clusters), len((last or saved).clusters)} != {
        len(scenario.mentions or scenario.aliases)
    }:
        raise InputError("The ids do not match the rows. Remove 'ids' to number the clusters anew.")
    ids = ClusterIds(np.array(saved.clusters, np.int64), saved.highest)
    if last:
        highest = max([ids.last, *last.clusters, *dict(last.departed)])
        last_time = LastTime(np.array(last.clusters, np.int64), tuple(last.departed))
        ids = replace(ids, highest=highest, last_time=last_time)
    return scenario.replace(ids=ids)


def _audit(saved: _Audit) -> Audit:
    strata, pairs = map(Stratum._make, saved.strata), map(AuditedPair._make, saved.pairs)
    return Audit(saved.grouping, tuple(strata), tuple(pairs))


def _frame(columns: list[_Column]) -> pd.DataFrame:
    cells = {column.header: column.cells for column in columns}
    lengths = {len(column) for column in cells.values()}
    if len(cells) < len(columns) or len(lengths) != 1 or lengths == {0}:
        raise InputError("The table is uneven. Give each column its own header and a cell a row.")
    check_size("The table", lengths.pop(), len(cells))
    return pd.DataFrame(cells, dtype="str")


def _mentions(saved: _Mentions) -> Mentions:
    frame = _frame(saved.table)
    return _with_roles(frame, saved.columns, saved.cell_types)


def _with_roles(frame: pd.DataFrame, roles: _Columns, types: str = "") -> Mentions:
    link = None if roles.link is None else Link(**_frozen(roles.link))
    parties = None if roles.parties is None else Parties(**_frozen(roles.parties))
    parties = parties and replace(parties, headers=tuple(map(tuple, parties.headers)))
    columns = replace(Columns(**_frozen(roles)), link=link, parties=parties)
    stacked = {header for _, header in (*link.left, *link.right)} if link else set()
    if (link and len(columns.files) != 2) or not stacked <= set(frame.columns):
        raise InputError("The link does not match the table. Link the two tables again.")
    lines, originals = np.arange(1, len(frame) + 1), recorded_originals(frame, types)
    return build_mentions(Table("The table", frame, lines, "row", originals=originals), columns)


def _learnt(saved: _Learnt) -> Learnt:
    if not any(n for *_, n in saved.shapes) or any(
        right > max(size, 0) or not size for size, right, _ in saved.shapes
    ):
        raise InputError("The learnt sizes are impossible. Remove 'learnt' to learn them again.")
    rates = tuple(FieldRates(**_frozen(field)) for field in saved.fields)
    return replace(Learnt(**_frozen(saved)), fields=rates)


def _frozen(part: _Part) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in part}


def _world(saved: _World, scenario: Scenario) -> World:
    objects = range(len(saved.positions))
    if not (
        len(saved.owners) == len(scenario.aliases)
        and all(owner in objects for owner in saved.owners)
        and all(a in objects and b in objects and times >= 0 for a, b, times in saved.edges)
        and all(len(position) == scenario.positions.shape[1] for position in saved.positions)
    ):
        raise InputError("The world does not match the aliases. Remove it, or simulate again.")
    return World(tuple(map(tuple, saved.positions)), tuple(saved.edges), tuple(saved.owners))
