"""Which columns of a table hold the names, and what goes with them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from erviz.data import Advice, Columns, InputError
from erviz.data.errors import option_of
from erviz.data.mentions import earlier_results
from erviz.io.labels import describes_a_thing, most_telling
from erviz.io.tables import headers
from erviz.io.tables.table import Table

Kinds = Mapping[str, str | None] | Sequence[str] | None
Party = Mapping[str, str | Sequence[str]]
_SAMPLE_ROWS = 1000
_NAME_KINDS = ("name", "given", "middle", "family")
_NO_EVIDENCE = ("recordid", "groupid", "entity", "iscanonical", "count", "file")
_PARTS = (
    r"(^f|first|given|fore|vor)name|name(first|given)",
    r"(^l|last|family|sur|nach|familien)name|name(last|family)",
)


def as_headers(chosen: str | Sequence[str] | None) -> list[str]:
    """An option that takes one header or several, as a list."""
    return [chosen] if isinstance(chosen, str) else list(chosen or ())


def find_ends(table: Table) -> tuple[str, ...]:
    """The source and target columns, if the table has both."""
    for pair in headers.ENDS:
        if all(table.matching([wanted]) for wanted in pair):
            return tuple(header for wanted in pair if (header := table.find(wanted)))
    return ()


def find_names(table: Table, chosen: str | Sequence[str] | None = None) -> tuple[str, ...]:
    """The columns that make up a name: those `chosen`, or those that plainly are."""
    if wanted := as_headers(chosen):
        return tuple(map(table.column, wanted))
    name = table.find("name")
    if name and not (table.headerless and not _holds_words(table, name)):
        given = table.matching(headers.GIVEN_NAMES)
        is_family = len(given) == 1 and not table.matching(headers.FAMILY_NAMES)
        is_family = (
            is_family and table.frame[name].head(_SAMPLE_ROWS).str.contains(" ").mean() < 0.3
        )
        return (*given, name) if is_family else (name,)
    return _other_names(table)


def _other_names(table: Table) -> tuple[str, ...]:
    full, given, middle, family, others = (
        tuple(header for header in table.matching(keys) if _holds_words(table, header))
        for keys in (
            headers.FULL_NAMES,
            headers.GIVEN_NAMES,
            headers.MIDDLE_NAMES,
            headers.FAMILY_NAMES,
            headers.WHOLE_NAMES,
        )
    )
    if len(full) == 1:
        return full
    if len(given) == len(family) == 1:
        return given + middle[:1] + family
    if family and not others and (parts := _name_parts(table)):
        return parts
    if len(only := others or family) == 1:
        return only
    if table.matching(["alias"]) and table.matching(["x"]):
        raise InputError(
            Advice(
                f"{table.name} holds positions, and no names or transactions. Give a table with "
                "the columns source and target first, and this one as its aliases.",
                "aliases",
            )
        )
    if table.headerless:
        raise InputError(f"{table.name} has no name column, only numbers. Give a list of names.")
    raise InputError(
        Advice(
            f"{table.name} has no column called name. {table.listing()} "
            "Call one of them name, or choose it.",
            "name_column",
        )
    )


def find_columns(
    table: Table, name_column: str | Sequence[str] | None = None, group_column: str | None = None
) -> Columns:
    """The columns of a mentions table, a list of names or named transactions."""
    record = table.find("recordid")
    if not (name_column or group_column or table.matching(["name"])) and (ends := find_ends(table)):
        return Columns(ends=ends, record=record, count=table.find("count"))
    return _beside(table, find_names(table, name_column), group_column)


def find_records(
    table: Table,
    name_column: str | Sequence[str] | None = None,
    group_column: str | None = None,
    column: Kinds = None,
    ignore: str | Sequence[str] | None = None,
) -> Columns:
    """The columns of any table. All are evidence that have no other role and are not ignored."""
    kinds = {table.column(header): kind for header, kind in as_kinds(column).items()}
    ignored = {table.column(header) for header in as_headers(ignore)}
    for header in ignored & {*kinds, *map(table.column, as_headers(name_column))}:
        raise InputError(f"{table.name}: {header!r} is both chosen and ignored. Do one of the two.")
    hidden = ignored | {*earlier_results(table.frame.columns)} - {*kinds}
    hidden -= {*map(table.column, as_headers(name_column) + as_headers(group_column))}
    seen = replace(table, frame=table.frame.drop(columns=list(hidden)))
    if seen.frame.shape[1] == 0:
        raise InputError(f"{table.name}: every column is ignored. Keep one to compare the rows by.")
    named = [h for part in _NAME_KINDS for h, kind in kinds.items() if kind == part]
    try:
        found = find_columns(seen, name_column or named[: 3 if len(named) > 1 else 1], group_column)
        is_open = not (found.ends or name_column or named or found.group) and len(found.name) == 1
        is_open = is_open and headers.key(found.name[0]) not in {"name", *headers.FULL_NAMES}
        label = _label(seen, found, kinds) if is_open else ()
        if label and describes_a_thing(seen.frame, found.name[0], label[0]):
            found = replace(found, name=label, has_names=False)
    except InputError as error:
        found = _beside(seen, (), group_column)
        parts = _name_parts(seen)
        label = parts or _label(seen, found, kinds)
        if name_column or not label or option_of(error) == "aliases" or seen.matching(["name"])[1:]:
            raise
        found = replace(found, name=label, has_names=bool(parts))
    if len(found.name) > 1 and not (name_column or named):
        found = replace(found, name=found.name + _stand_ins(seen, found.name))
    if found.ends and not kinds:
        return found
    if found.ends:
        found = _beside(seen, (), group_column)
        found = replace(found, name=_label(seen, found, kinds), has_names=False)
    return with_evidence(seen, found, kinds)


def with_party(table: Table, party: Party, column: Kinds) -> tuple[dict[str, str], list[str]]:
    """The options `column` and `ignore` that make the columns of one party the only evidence."""
    [(name, listed)] = party.items()
    if not (own := [table.column(header) for header in as_headers(listed)]):
        raise InputError(f"The party {name!r} has no columns. List the headers that describe it.")
    kinds = dict.fromkeys(own, "") | {table.column(h): kind for h, kind in as_kinds(column).items()}
    kept = {*kinds, *table.matching(_NO_EVIDENCE)}
    return kinds, [header for header in table.frame.columns if header not in kept]


def with_evidence(table: Table, columns: Columns, kinds: Mapping[str, str]) -> Columns:
    """The columns, with every other one of the table as evidence."""
    roles = {"group": columns.group, "record": columns.record, "count": columns.count}
    roles |= {"entity": columns.entity, "file": columns.file}
    freed: dict[str, Any] = {
        role: None for role, h in roles.items() if h in kinds and role != "file"
    }
    skipped = {
        *roles.values(),
        *table.matching(_NO_EVIDENCE),
        *earlier_results(table.frame.columns),
    }
    evidence = [h for h in table.frame.columns if h not in skipped or h in (*kinds, *columns.name)]
    is_name = all(
        kinds.get(header, "") in ("", *_NAME_KINDS, "organisation") for header in columns.name
    )
    return replace(
        columns,
        evidence=tuple(evidence),
        kinds=tuple(kinds.items()),
        has_names=columns.has_names and is_name,
        **freed,
    )


def as_kinds(column: Kinds) -> dict[str, str]:
    """The option `column` as a kind for each header, with "" where the kind is left open."""
    if isinstance(column, Mapping):
        return {header: (kind or "").strip().lower() for header, kind in column.items()}
    return dict.fromkeys(as_headers(column), "")


def _beside(table: Table, name: tuple[str, ...], group_column: str | None) -> Columns:
    record = table.find("recordid")
    group = table.column(group_column) if group_column else table.find("groupid")
    count = None
    if group is None:
        with suppress(InputError):  # here it may be the user's own column, to pass through
            table.counts(header := table.find("count"))
            count = header
    entity = table.find("entity")
    return Columns(name, (), group, record, count, None if entity in name else entity)


def suggest_group(table: Table, columns: Columns) -> str | None:
    """A column that may say who appeared together, though it is not called group_id."""
    if columns.ends or columns.group:
        return None
    return next(
        (h for h in table.matching(headers.GROUPS) if table.frame[h].duplicated().any()), None
    )


def guess_columns(table: Table) -> Columns:
    """The likeliest columns, for a person to confirm. Unlike `find_columns` it never refuses."""
    try:
        found = find_columns(table)
    except InputError:
        likely = table.matching(headers.WHOLE_NAMES | {"name"}) or list(table.frame.columns)
        name = max(likely, key=lambda header: _wordiness(table, header))
        group, record, entity = (
            next(iter(table.matching([wanted])), None)
            for wanted in ("groupid", "recordid", "entity")
        )
        found = Columns((name,), (), group, record, None, None if entity == name else entity)
    if group := suggest_group(table, found):
        return Columns(found.name, (), group, found.record, None, found.entity)
    return found


def _name_parts(table: Table) -> tuple[str, ...]:
    """A given and a family name under headers that say more, such as "donor_first_name"."""
    found = [
        next((h for h in table.frame.columns if re.search(part, headers.key(h))), "")
        for part in _PARTS
    ]
    return tuple(found) if all(found) and all(_holds_words(table, h) for h in found) else ()


def _stand_ins(table: Table, parts: Sequence[str]) -> tuple[str, ...]:
    """The columns that name the rows in which the `parts` are blank, as a firm's name does."""
    is_named = (table.frame[list(parts)] != "").any(axis=1)
    if is_named.all():
        return ()
    others = (h for h in table.frame.columns if h not in parts and _holds_words(table, h))
    names = [h for h in others if re.search("name|firma|company|organi[sz]ation", headers.key(h))]
    found = []
    for header in sorted(names, key=lambda header: (table.frame[header] == "").sum()):
        is_filled = table.frame[header] != ""
        if 20 * (is_filled & is_named).sum() < is_filled.sum():
            found.append(header)
            is_named |= is_filled
    return tuple(found)


def _label(table: Table, columns: Columns, kinds: Mapping[str, str]) -> tuple[str, ...]:
    """The most telling of the columns that have no role."""
    roles = {columns.group, columns.record, *columns.name, *table.matching(_NO_EVIDENCE)}
    free = [header for header in table.frame.columns if header not in roles or header in kinds]
    return (most_telling(table.frame[free], list(kinds)),) if free else ()


def _holds_words(table: Table, header: str) -> bool:
    cells = [cell for cell in table.frame[header].head(_SAMPLE_ROWS) if cell.strip()]
    worded = (sum(map(str.isalpha, c)) > sum(map(str.isdigit, c)) and "@" not in c for c in cells)
    return 2 * sum(worded) >= len(cells)


def _wordiness(table: Table, header: str) -> int:
    """How many distinct cells look like names: a few words, with no digit."""
    cells = set(table.frame[header].head(_SAMPLE_ROWS))
    return sum(
        1 + (" " in cell.strip())
        for cell in cells
        if 0 < len(cell) < 60 and not any(map(str.isdigit, cell))
    )
