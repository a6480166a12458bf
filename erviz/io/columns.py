"""Which columns of a table hold the names, and what goes with them."""

from collections.abc import Sequence
from contextlib import suppress

from erviz.data import Advice, Columns, InputError
from erviz.io.tables import headers
from erviz.io.tables.table import Table

_SAMPLE_ROWS = 1000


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
        return (name,)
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
    name = find_names(table, name_column)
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


def _holds_words(table: Table, header: str) -> bool:
    cells = [cell for cell in table.frame[header].head(_SAMPLE_ROWS) if cell.strip()]
    return 2 * sum(any(map(str.isalpha, cell)) for cell in cells) >= len(cells)


def _wordiness(table: Table, header: str) -> int:
    """How many distinct cells look like names: a few words, with no digit."""
    cells = set(table.frame[header].head(_SAMPLE_ROWS))
    return sum(
        1 + (" " in cell.strip())
        for cell in cells
        if 0 < len(cell) < 60 and not any(map(str.isdigit, cell))
    )
