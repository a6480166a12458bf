"""From the user's columns to the fields that are weighed, and the reason for each one left out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from erviz.association.evidence.field import Field, read_distinct
from erviz.association.evidence.kinds import KINDS
from erviz.association.evidence.kinds.category import PLACE, SEX
from erviz.association.evidence.kinds.codes import Codes
from erviz.association.evidence.kinds.date import BIRTH, from_parts
from erviz.association.evidence.kinds.email import OFFICE
from erviz.association.evidence.kinds.identifier import LIFELONG
from erviz.association.evidence.kinds.kind import Kind, share
from erviz.association.evidence.people import person_fields
from erviz.association.evidence.placeholders import too_common
from erviz.association.evidence.recognition import PERSONAL, Column, header_words, recognise
from erviz.association.evidence.relevance import follows_the_name
from erviz.data import Columns, Mentions
from erviz.data.numbered import is_numbered

CO_MENTIONS = "appears with"
MOST_CO_MENTIONS = 50  # of a larger group, only so many names are listed
# The most often that kin agree: in a birth date as twins do, and in an e-mail address as couples.
TWINS, COUPLES, RARELY = 0.2, 0.3, 0.02
BRANCHES = 0.2  # and in a name, where an address or a second table tells them apart
MOST_VETO = 5.0  # log odds that all the columns of no known meaning may at first take from a match
NAMED_ALIKE = 0.8


@dataclass(frozen=True, eq=False)
class Reading:
    """A table as evidence. With no `fields`, its names and groups are all that it has."""

    columns: tuple[Column, ...]  # one for each header
    fields: tuple[Field, ...] = ()


def read_columns(mentions: Mentions) -> Reading:
    """Recognise the columns, read their cells, and leave out those that say nothing."""
    roles, table = mentions.columns, mentions.table
    if not roles.evidence:
        return Reading(_every_column(mentions, []))
    columns = recognise(
        table[list(roles.evidence)], dict(roles.kinds), roles.name * roles.has_names
    )
    cells = {c.header: table[c.header].str.strip().to_numpy(object) for c in columns if c.used}
    if is_numbered(mentions):
        return _taken_at_their_word(mentions, columns, cells)
    person = _person_columns([c for c in columns if c.used], roles.name, cells)
    others = [c for c in columns if c.used and c not in person]
    if not others and roles.has_names and not roles.link:
        return Reading(_every_column(mentions, columns))

    names = pd.factorize(mentions.names)[0]
    fields = person_fields(person, cells) if person else []
    fields += [
        _without_placeholders(field, names, bool(person)) for field in _plain_fields(others, cells)
    ]
    notes = dict(_idle(fields, mentions, {c.header for c in columns if c.chosen}))
    columns = [_noted(column, fields, notes) for column in columns]
    fields = [field for field in fields if field.name not in notes]

    beside = [f for f in fields if not {*f.headers} & {*roles.name, *(c.header for c in person)}]
    label = [column.kind for column in columns if column.header in roles.name]
    is_named = {*label} <= {*PERSONAL, "organisation"} or (roles.has_names and not beside)
    if (
        is_named
        and not roles.link
        and not any(_tells(field, columns, names, mentions) for field in beside)
    ):
        note = "rows of one name agree in it no more than any others"
        idle = {header for field in beside for header in field.headers}
        return Reading(
            _every_column(mentions, [c.unused(note) if c.header in idle else c for c in columns])
        )
    is_placed = any(field.kind.name == "address" for field in fields)
    fields = [
        _with_start_values(field, bool(person), is_placed, roles)
        for field in _without_repeats(fields)
    ]
    fields = _with_doubt_of_the_unknown(fields)
    made = [*_model_numbers(fields, cells, roles.name), *_co_mentions(mentions)]
    return Reading(_every_column(mentions, columns), (*fields, *made))


def _taken_at_their_word(
    mentions: Mentions, columns: Sequence[Column], cells: Mapping[str, np.ndarray]
) -> Reading:
    """A few rows cannot show that a column is idle, so each one that has a value is a field."""
    used = [column for column in columns if column.used]
    first = {column.kind: column.header for column in reversed(used)}
    name = [first[kind] for kind in ("given", "family") if kind in first]
    name = name or [first[kind] for kind in ("name", "organisation") if kind in first][:1]
    person, roles = _person_columns(used, name, cells), replace(mentions.columns, name=tuple(name))
    fields = person_fields(person, cells) if person else []
    fields += [
        f for f in _plain_fields([c for c in used if c not in person], cells) if f.values.size
    ]
    is_placed = "address" in first
    fields = [_with_start_values(field, bool(person), is_placed, roles) for field in fields]
    return Reading(_every_column(mentions, columns), tuple(fields))


def _person_columns(
    columns: Sequence[Column], name: Sequence[str], cells: Mapping[str, np.ndarray]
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
        pairs = [sorted((first[k].lower(), cells[column.header][k].lower()), key=len) for k in both]
        if 2 * sum(a in b for a, b in pairs) >= len(pairs):  # it repeats the name, or replaces it
            return True
        said = header_words(column.header)
        is_relative = not said.isdisjoint(("spouse", "partner", "mother", "father", "maiden"))
        is_missing = not is_divided or column.kind != "family"
        return column.kind != "name" and is_missing and not is_relative

    return [column for column in personal if column in own or is_own(column)]


def _plain_fields(columns: Sequence[Column], cells: Mapping[str, np.ndarray]) -> Iterator[Field]:
    longitudes = [column.header for column in columns if column.kind == "longitude"]
    for column in columns:
        kind, headers, values = KINDS[column.kind], [column.header], cells[column.header]
        if column.part == "year":
            mates = {c.part: c.header for c in columns if c.note.endswith(repr(column.header))}
            headers += mates.values()
            month, day = (
                cells.get(mates.get(part, ""), [""] * len(values)) for part in ("month", "day")
            )
            values = np.array(
                [from_parts(*parts) for parts in zip(values, month, day, strict=True)], object
            )
        elif column.kind == "latitude" and longitudes:
            headers.append(longitudes.pop(0))
            values = values + " " + cells[headers[1]]
        elif column.part or column.kind == "longitude":
            continue
        yield Field.of(", ".join(headers), headers, kind, read_distinct(values, kind.read))
    for header in longitudes:
        yield Field.of(
            header, [header], KINDS["number"], read_distinct(cells[header], KINDS["number"].read)
        )


def _without_placeholders(field: Field, names: np.ndarray, is_person: bool) -> Field:
    blank = list(too_common(field.codes, names)) if field.kind.placeholders else []
    if is_person and field.kind.name == "email":
        blank += [code for code, value in enumerate(field.values) if OFFICE.match(value)]
    return field.holding(np.where(np.isin(field.codes, blank), "", field.cells)) if blank else field


def _idle(
    fields: Sequence[Field], mentions: Mentions, chosen: set[str]
) -> Iterator[tuple[str, str]]:
    """The fields that cannot say anything, each with the reason."""
    for field in fields:
        filled, said = field.codes >= 0, header_words(field.name)
        is_serial = field.kind.name == "identifier" and len(field.values) == filled.sum()
        is_wanted = bool(chosen & {*field.headers})
        if len(field.values) < 2 and not (
            len(field.values) and field.headers[0] in mentions.columns.name
        ):
            yield field.name, "it is the same in every row that has it"
        elif mentions.columns.link and len(np.unique(mentions.sides[filled])) < 2:
            yield field.name, "only one of the two tables has it"
        elif is_serial and not (is_wanted or said & LIFELONG):
            yield field.name, "no two rows agree in it"
    sharp = [field for field in fields if len(field.values) > 1]
    rows = slice(None, None, len(mentions) // 2000 + 1)
    cells = {field.name: field.cells[rows] for field in sharp}
    for first, second in combinations(sharp, 2):
        if len(first.values) >= len(second.values) > 0.8 * len(first.values) or len(
            second.values
        ) >= len(first.values) > 0.8 * len(second.values):
            a, b = cells[first.name], cells[second.name]
            if (a == b)[b != ""].sum() > 0.85 * (b != "").sum():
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
    if said & (BIRTH | LIFELONG) or len(field.headers) == 3:
        return True
    follows = follows_the_name(field, names)
    describes = field.kind.describes or bool(said & (PLACE | SEX)) or field.kind.name == "list"
    # In a table of groups the same name recurs for certain, so the test can also say no.
    return bool(follows) or (describes and (follows is None or mentions.columns.group is None))


def _without_repeats(fields: list[Field]) -> list[Field]:
    """Where one text repeats another field's words, as an address does its town, drop them."""
    rows = slice(None, None, len(fields[0].codes) // 500 + 1) if fields else slice(0)
    samples = [[set(cell.split()) for cell in field.cells[rows]] for field in fields]
    for whole, part in permutations(range(len(fields)), 2):
        if fields[whole].kind.name in ("text", "address"):
            both = [p < w for w, p in zip(samples[whole], samples[part], strict=True) if w and p]
            if len(both) >= 10 and np.mean(both) > 0.8:
                pairs = zip(fields[whole].cells, fields[part].cells, strict=True)
                rest = [
                    " ".join(x for x in w.split() if f" {x} " not in f" {p} ") for w, p in pairs
                ]
                fields[whole] = fields[whole].holding(np.array(rest, object))
    return [field for field in fields if len(field.values)]


def _with_start_values(field: Field, is_person: bool, is_placed: bool, roles: Columns) -> Field:
    """Say which fields are an entity's own, so that its kin seldom share them."""
    said, kind = header_words(field.name), field.kind.name
    if kind == "date" and (said & BIRTH or (is_person and len(field.headers) == 3)):
        return replace(field, new=0.03, kin_share=TWINS)
    if kind == "identifier" and said & LIFELONG:
        return replace(field, new=0.03, kin_share=RARELY)
    if kind == "email" and is_person:
        return replace(field, kin_share=COUPLES)
    if kind == "category" and said & (SEX | PLACE):
        return replace(field, new=0.02 if said & SEX else 0.2)
    if not is_person and field.headers[0] in roles.name:
        repeats = not (roles.link and roles.link.one_to_one)  # else nothing can drift
        return replace(
            field,
            new=0.04,
            kin_share=BRANCHES if is_placed or roles.link else RARELY,
            least_close=NAMED_ALIKE * repeats,
        )
    return field


def _with_doubt_of_the_unknown(fields: list[Field]) -> list[Field]:
    """Many columns that may be idle would together veto every match, and so never be found out."""
    is_unknown = [field.new >= Kind.new and field.kin_share == 1 for field in fields]
    filled = sum(np.mean(f.codes >= 0) ** 2 for f, x in zip(fields, is_unknown, strict=True) if x)
    new = float(np.exp(-MOST_VETO / max(filled, 1)))
    pairs = zip(fields, is_unknown, strict=True)
    return [replace(field, new=max(field.new, new)) if x else field for field, x in pairs]


def _model_numbers(
    fields: Sequence[Field], cells: Mapping[str, np.ndarray], name: Sequence[str]
) -> Iterator[Field]:
    """The codes in the text that names each row, if many rows have one."""
    for text in (field for field in fields if field.kind.name == "text" and field.name in name):
        sample = np.unique(cells[text.name])
        if share(bool, Codes().read(sample[:: len(sample) // 500 + 1].tolist())) > 0.25:
            codes = read_distinct(cells[text.name], Codes().read)
            field = Field.of(f"{text.name} (codes)", text.headers, Codes(), codes)
            yield replace(field, kin_share=RARELY, least_close=text.least_close)


def _co_mentions(mentions: Mentions) -> list[Field]:
    """The other names of each row's group, as a list."""
    if mentions.columns.group is None:
        return []
    names = read_distinct(mentions.names, KINDS["list"].read)
    cells = np.full(len(names), "", object)
    grouped = np.flatnonzero(mentions.groups >= 0)
    for rows in pd.Series(grouped).groupby(mentions.groups[grouped]).indices.values():
        listed = sorted(set(names[grouped[rows]]) - {""})[:MOST_CO_MENTIONS]
        for row in grouped[rows]:
            cells[row] = " ".join(name for name in listed if name != names[row])
    field = Field.of(CO_MENTIONS, [mentions.columns.group], KINDS["list"], cells)
    return [field] if len(field.values) > 1 else []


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
