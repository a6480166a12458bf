"""From a table of transactions and a table of aliases to a scenario."""

from unicodedata import normalize

import numpy as np
import pandas as pd

from erviz.data import Advice, InputError, Partition, Scenario, Transaction, limits
from erviz.data.numbers import readings
from erviz.data.scenario import LARGEST_COORDINATE
from erviz.io.columns import find_ends
from erviz.io.tables.headers import AXES
from erviz.io.tables.table import Table


def positioned_scenario(
    transactions: Table, aliases: Table, decimal: str | None = None
) -> Scenario:
    """The scenario of `source,target[,count]` and `alias,x[,y[,z]][,entity]`."""
    ends = find_ends(transactions)
    if not ends:
        raise InputError(
            f"{transactions.name} needs the columns source and target. {transactions.listing()} "
            "Give the transactions first, and the positions as their aliases."
        )
    names = _aliases(aliases)
    truth = None
    if (entity := aliases.find("entity")) and all(labels := aliases.cells(entity)):
        truth = Partition.from_labels(names, labels)
    return Scenario(
        aliases=names,
        positions=_positions(aliases, decimal),
        transactions=_transactions(transactions, ends, names, aliases.name),
        truth=truth,
        uploaded=True,
        alias_table=aliases.frame,
        alias_originals=aliases.originals,
    )


def _aliases(table: Table) -> tuple[str, ...]:
    header = table.find("alias", "aliasid", "name", "id") or table.column("alias")
    cure = "Use part of the data, or names in place of positions."
    what = "aliases with positions"
    limits.enforce(len(table.frame), limits.POSITIONED_ALIASES, what, cure, table.name)
    rows: dict[str, int] = {}
    for row, alias in enumerate(table.cells(header)):
        place = table.place(row)
        limits.enforce(
            len(alias), limits.NAME_CHARACTERS, "characters in a name", "Shorten it.", place
        )
        if not alias:
            raise InputError(f"{place}: the alias is blank. Name it or remove this row.")
        if rows.setdefault(alias, row) != row:
            raise InputError(
                f"{place}: the alias {alias!r} is also on {table.unit} {table.lines[rows[alias]]}. "
                "Give each alias one row."
            )
    return tuple(rows)


def _positions(table: Table, decimal: str | None) -> np.ndarray:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark is {decimal!r}. Make it '.' or ','.")
    axes = [table.find(*keys) for keys in AXES]
    while len(axes) > 1 and (axes[-1] is None or not any(table.cells(axes[-1]))):
        axes.pop()
    columns = [axis or table.column(keys[0]) for axis, keys in zip(axes, AXES, strict=False)]
    cells = [
        (row, header, text, readings(text))
        for header in columns
        for row, text in enumerate(table.cells(header))
    ]
    mark = decimal or _decimal_mark([found for *_, found in cells], table.separator)
    values = []
    for row, header, text, found in cells:
        place = f"{table.place(row)}: {header.strip()} is {text[:40]!r}"
        possible = {found[mark]} if mark in found else set() if decimal else set(found.values())
        if len(possible) > 1:
            raise InputError(
                Advice(
                    f"{place}, which may be {found[',']:g} or {found['.']:g}. "
                    "Write no mark between thousands, or say which mark is decimal.",
                    "decimal",
                )
            )
        if not possible or abs(max(possible)) > LARGEST_COORDINATE:
            raise InputError(f"{place}. Make it a number within ±{LARGEST_COORDINATE:g}.")
        values.append(possible.pop())
    return np.reshape(values, (len(columns), -1)).T


def _decimal_mark(cells: list[dict[str, float]], separator: str) -> str | None:
    """The mark that the table's unambiguous numbers use, if it is safe to read 1,234 by it."""
    shown = {next(iter(found)) for found in cells if len(found) == 1}
    if shown == {","}:
        # A workbook writes its true numbers with a point, whatever its text cells have.
        return "," if separator else None
    if shown:
        return "." if shown == {"."} else None
    commas = any(abs(found[","]) < abs(found["."]) for found in cells if len(found) == 2)
    return None if commas or separator == ";" else "."


def _transactions(
    table: Table, ends: tuple[str, ...], aliases: tuple[str, ...], alias_file: str
) -> tuple[Transaction, ...]:
    texts = [table.frame[end].str.strip() for end in ends]
    # Two programs may write one accent in two ways that look alike.
    rows = {normalize(form, alias): k for form in ("NFC", "NFD") for k, alias in enumerate(aliases)}
    rows |= {alias: k for k, alias in enumerate(aliases)}
    source, target = (text.map(rows).fillna(-1).to_numpy(int) for text in texts)
    for row in np.flatnonzero((source < 0) | (target < 0) | (source == target))[:1]:
        alias = texts[int(source[row] >= 0)].iloc[row]
        if source[row] == target[row] >= 0:
            fault = f"{alias!r} deals with itself. Name two different aliases"
        elif alias:
            fault = f"unknown alias {alias[:60]!r}. Add it to {alias_file}"
        else:
            fault = "an alias is missing. Fill it in"
        raise InputError(f"{table.place(row)}: {fault} or remove this transaction.")
    counts = pd.Series(table.counts(table.find("count")))
    totals = counts.groupby([np.minimum(source, target), np.maximum(source, target)], sort=False)
    return tuple(Transaction(aliases[a], aliases[b], int(n)) for (a, b), n in totals.sum().items())
