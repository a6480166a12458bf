"""From the user's columns to the fields that are weighed, and the reason for each one left out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from erviz.columns.addresses import can_be_divided, with_addresses
from erviz.columns.expectations import with_expectations
from erviz.columns.field import Field
from erviz.columns.kinds.category import PLACE, SEX
from erviz.columns.kinds.date import BIRTH
from erviz.columns.kinds.identifier import LIFELONG
from erviz.columns.like_columns import with_like_columns_as_one
from erviz.columns.making import (
    co_mentions,
    model_numbers,
    plain_fields,
    without_placeholders,
)
from erviz.columns.party import about_the_order, are_payments
from erviz.columns.people import person_fields
from erviz.columns.recognition import PERSONAL, Column, header_words, recognise
from erviz.columns.relevance import follows_the_name
from erviz.columns.whole_names import whole_names
from erviz.columns.wholes import identifiers_inside, with_parts_once
from erviz.data import Advice, Columns, InputError, Mentions
from erviz.data.numbered import is_numbered
from erviz.parallel.threads import ahead, each

FEW_CELLS = 4  # so few may well agree because they are one entity's, and not a constant
SETTINGS = {"category", "number", "date"}  # kinds that say little of who a row is
# These can teach which words a firm's names gain and lose, but not how people's are misspelt.
PERSONAL_SETTINGS = SETTINGS | {"text", "list", "organisation", "latitude"}
REPEATED = 0.85  # of a field's cells are those of another


@dataclass(frozen=True, eq=False)
class TableReading:
    """A table as evidence."""

    columns: tuple[Column, ...]  # one for each header
    fields: tuple[Field, ...]
    warnings: tuple[str, ...] = ()
    is_link: bool = False

    @property
    def has_columns(self) -> bool:
        """Whether its rows are shown cell by cell. One table with one name a row is not."""
        return self.is_link or not all(field.kind.is_whole for field in self.fields)


def read_columns(mentions: Mentions, whole: bool = True) -> TableReading:
    """Recognise the columns, read their cells, and leave out those that say nothing.

    A `whole` name is read in the light of all the others. Without, a name that has other columns
    beside it is always divided into parts, which can be read from one row at a time.
    """
    roles, table = mentions.columns, mentions.table
    if not roles.evidence:
        return _by_name(mentions, [])
    columns = recognise(table[list(roles.evidence)], dict(roles.kinds), roles.name, roles.has_names)
    used = [column.header for column in columns if column.used]
    cells = dict(zip(used, each(lambda h: h.str.strip(), (table[h] for h in used)), strict=True))
    if is_numbered(mentions):
        return _taken_at_their_word(mentions, columns, cells)
    person = _person_columns([c for c in columns if c.used], roles.name, cells)
    others = [c for c in columns if c.used and c not in person]
    if not others and roles.has_names and (not roles.link or (whole and len(used) == 1)):
        return _by_name(mentions, columns)

    names, chosen = mentions.name_codes, {c.header for c in columns if c.chosen}
    lines = _address_lines(others, cells)
    plain = plain_fields(
        [column for column in others if column.header not in lines], cells, mentions.workings
    )
    ahead(mentions, "name_ranks", "id_ranks")  # reading cells leaves the other cores idle
    fields = person_fields(person, cells) if person else []
    naming = [field for field in fields if field.kind.name in ("given", "family")]
    rest = list(each(partial(without_placeholders, names=names, is_person=bool(person)), plain))
    rest += identifiers_inside(rest, cells)
    if lines:
        rest = with_addresses(
            rest, lines, are_homes=not person and roles.name[0] in lines, workings=mentions.workings
        )
    fields += with_like_columns_as_one(rest)
    notes = dict(_idle(fields, mentions, chosen))
    naming = naming or [f for f in fields if f.name in roles.name and f.kind.name == "organisation"]
    if naming and not roles.link:
        for field in about_the_order(fields, naming):
            if chosen.isdisjoint(field.headers):
                notes[field.name] = f"it changes between the rows of one {' '.join(roles.name)!r}"
    columns = [_noted(column, fields, notes) for column in columns]
    fields = [field for field in fields if field.name not in notes]

    beside = [f for f in fields if not {*f.headers} & {*roles.name, *(c.header for c in person)}]
    label = [column.kind for column in columns if column.header in roles.name]
    is_named = {*label} <= {*PERSONAL, "organisation"} or (roles.has_names and not beside)
    if (
        is_named
        and not roles.link
        and (roles.has_names or not are_payments(fields))
        and not any(_tells(field, columns, names, mentions) for field in beside)
    ):
        note = "rows of one name agree in it no more than any others"
        idle = {header for field in beside for header in field.headers}
        return _by_name(mentions, [c.unused(note) if c.header in idle else c for c in columns])
    if roles.link and not fields:
        raise InputError(
            Advice("No paired column says anything in both tables. Pair others.", "pair")
        )
    if whole and is_named and not roles.link and _is_all_in_the_name(fields, beside, roles, person):
        return _by_name(mentions, columns, with_expectations(beside, bool(person), roles))
    fields = with_expectations(with_parts_once(fields, cells, roles.name), bool(person), roles)
    made = model_numbers(fields, cells, roles.name)
    return TableReading(_every_column(mentions, columns), (*fields, *made))


def _by_name(
    mentions: Mentions, columns: Sequence[Column], beside: Sequence[Field] = ()
) -> TableReading:
    name, warnings = whole_names(mentions, is_alone=not beside)
    return TableReading(
        _every_column(mentions, columns),
        (name, *beside),
        tuple(warnings),
        bool(mentions.columns.link),
    )


def _is_all_in_the_name(
    fields: Sequence[Field], beside: Sequence[Field], roles: Columns, person: Sequence[Column]
) -> bool:
    """Whether one column names each row, and the others only give its setting.

    They could not then teach how names vary, as a birth date or an address would.
    """
    is_one_column = len(roles.name) == 1 and len(person) <= 1 and not are_payments(fields)
    is_setting = {f.kind.name for f in beside} <= (PERSONAL_SETTINGS if person else SETTINGS)
    is_telling = any(field.is_own for field in with_expectations(beside, bool(person), roles))
    return is_one_column and is_setting and not is_telling


def name_fields(mentions: Mentions) -> TableReading:
    """A table's names and co-mentions as fields, where it has no other evidence."""
    table = mentions.table[list(mentions.columns.name)]
    columns = recognise(table, {}, mentions.columns.name)
    cells = {header: table[header].str.strip() for header in table}
    fields = list(_taken_at_their_word(mentions, columns, cells).fields)
    if len(columns) == 1 and columns[0].kind != "text":  # an alias may add or reorder words
        [words] = plain_fields([replace(columns[0], kind="text")], cells)
        fields.append(replace(words, name=f"{words.name} (words)"))
    return TableReading(tuple(columns), (*fields, *co_mentions(mentions)))


def _taken_at_their_word(
    mentions: Mentions, columns: Sequence[Column], cells: Mapping[str, pd.Series]
) -> TableReading:
    """A few rows cannot show that a column is idle, so each one that has a value is a field."""
    used = [column for column in columns if column.used]
    first = {column.kind: column.header for column in reversed(used)}
    name = [first[kind] for kind in ("given", "family") if kind in first]
    name = name or [first[kind] for kind in ("name", "organisation") if kind in first][:1]
    name = name or [column.header for column in used[:1] if column.kind in ("text", "address")]
    person, roles = _person_columns(used, name, cells), replace(mentions.columns, name=tuple(name))
    fields = person_fields(person, cells) if person else []
    lines = _address_lines(used, cells)
    plain = plain_fields([c for c in used if c not in person and c.header not in lines], cells)
    rest = [field for field in plain if field.values.size]
    fields += with_addresses(rest, lines, are_homes=bool(lines.keys() & name)) if lines else rest
    fields = with_expectations(with_parts_once(fields, cells, name), bool(person), roles)
    made = model_numbers(fields, cells, name)
    return TableReading(_every_column(mentions, columns), (*fields, *made))


def _address_lines(
    columns: Sequence[Column], cells: Mapping[str, pd.Series]
) -> dict[str, pd.Series]:
    """The cells of the address columns, if they are to be read as streets, numbers and units."""
    lines = {column.header: cells[column.header] for column in columns if column.kind == "address"}
    return lines if can_be_divided(lines.values()) else {}


def _person_columns(
    columns: Sequence[Column], name: Sequence[str], cells: Mapping[str, pd.Series]
) -> list[Column]:
    """The columns that name the row's own person, and not its director or its spouse."""
    personal = [column for column in columns if column.kind in PERSONAL]
    own = [c for c in personal if c.header in name]
    if not own and {"given", "family"} <= {c.kind for c in personal}:
        own = [next(c for c in personal if c.kind == part) for part in ("given", "family")]
    if not own:
        return []
    is_divided = {"given", "family"} <= {c.kind for c in own}
    first = cells[own[0].header]

    def is_own(column: Column) -> bool:
        both = np.flatnonzero((first != "") & (cells[column.header] != ""))
        both = both[:: len(both) // 500 + 1]
        sides = zip(first.iloc[both], cells[column.header].iloc[both], strict=True)
        pairs = [sorted((a.lower(), b.lower()), key=len) for a, b in sides]
        if 2 * sum(a in b for a, b in pairs) >= len(pairs):  # it repeats the name, or replaces it
            return True
        said = header_words(column.header)
        is_relative = not said.isdisjoint(("spouse", "partner", "mother", "father", "maiden"))
        is_missing = not is_divided or column.kind != "family"
        return column.kind != "name" and is_missing and not is_relative

    return [column for column in personal if column in own or is_own(column)]


def _idle(
    fields: Sequence[Field], mentions: Mentions, chosen: set[str]
) -> Iterator[tuple[str, str]]:
    """The fields that cannot say anything, each with the reason."""
    for field in fields:
        filled, said = field.codes >= 0, header_words(field.name)
        is_serial = field.kind.name == "identifier" and len(field.values) == filled.sum()
        is_wanted = bool(chosen & {*field.headers})
        is_sparse = field.kind.own and 1 < filled.sum() <= FEW_CELLS
        may_be_one = (
            is_sparse
            or field.headers[0] in mentions.columns.name
            or (
                field.kind.placeholders
                and 1 < filled.sum() <= FEW_CELLS
                and (field.kind.describes or said & BIRTH)
            )
        )
        if len(field.values) < (1 if may_be_one else 2):
            yield field.name, "it is the same in every row that has it"
        elif mentions.columns.link and len(np.unique(mentions.sides[filled])) < 2:
            yield field.name, "only one of the two tables has it"
        elif is_serial and not (is_wanted or said & LIFELONG):
            yield field.name, "no two rows agree in it"
    sharp = [field for field in fields if len(field.values) > 1]
    rows = slice(None, None, len(mentions) // 2000 + 1)
    cells = {field.name: field.rows(rows).cells for field in sharp}
    for first, second in combinations(sharp, 2):
        if 0.8 < len(first.values) / len(second.values) < 1.25:
            a, b = cells[first.name], cells[second.name]
            if (a == b)[b != ""].sum() > REPEATED * (b != "").sum():
                yield second.name, f"it repeats {first.name!r}"


def _noted(column: Column, fields: Sequence[Field], notes: Mapping[str, str]) -> Column:
    own = [field.name for field in fields if column.header in field.headers]
    if not column.used or any(name not in notes for name in own):
        return column
    return column.unused(notes[own[0]] if own else "it adds nothing to the other columns")


def _tells(field: Field, columns: Sequence[Column], names: np.ndarray, mentions: Mentions) -> bool:
    """Whether a field is a reason to let rows of one name be several entities."""
    said = header_words(field.name)
    if any(column.chosen for column in columns if column.header in field.headers):
        return True
    describes = field.kind.describes or field.kind.own or field.kind.name == "list"
    describes |= bool(said & (BIRTH | LIFELONG | PLACE | SEX))
    describes |= field.kind.name == "date" and len(field.headers) == 3
    if describes and mentions.columns.group is None:
        return True
    # In a table of groups the same name recurs for certain, so the test can also say no.
    follows = follows_the_name(field, names)
    return describes if follows is None else follows


def _every_column(mentions: Mentions, read: Sequence[Column]) -> tuple[Column, ...]:
    roles, known = mentions.columns, {column.header: column for column in read}
    notes = {
        roles.record: "it identifies the row",
        roles.entity: "it is the truth, used only to score",
        roles.count: "it says how often the row occurred",
        roles.file: "it says where the row came from",
    }

    unused = "it is paired with no other" if roles.link else "it is switched off"

    def column(header: str) -> Column:
        if header in known:
            return known[header]
        if header in (*roles.name, *roles.ends) and not roles.evidence:
            return Column(header, "name")
        if header == roles.group:
            return Column(header, "identifier", note="it says who appeared together")
        kind = recognise(mentions.table[[header]].head(2000), {}, ())[0].kind
        return Column(header, kind).unused(notes.get(header, unused))

    return tuple(map(column, mentions.table.columns))
