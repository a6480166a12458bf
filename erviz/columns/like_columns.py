"""Columns that hold one sort of value, such as a phone and a mobile, as one field."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from erviz.columns.field import Field, NewCells
from erviz.columns.kinds.category import PLACE, TOWN
from erviz.columns.kinds.date import BIRTH
from erviz.columns.kinds.kind import words
from erviz.columns.kinds.several import BETWEEN, Several
from erviz.columns.recognition import header_words

# Kinds of which an entity may have several, in any of the columns.
LIKE_KINDS = ("phone", "email", "website", "postcode", "barcode", "doi", "iban")
# Words in a header that say that the value is somebody else's.
_OTHERS = words(
    "spouse partner mother father parent guardian emergency kin manager owner assistant agent rep "
    "doctor gp referee ehepartner notfall betreuer"
)
SHARED = 0.3  # of a column's values are in another column too, if the two are alike


def with_like_columns_as_one(fields: Sequence[Field]) -> list[Field]:
    """The fields, with one in place of each set of like ones."""
    sets: dict[object, list[Field]] = defaultdict(list)
    for field in fields:
        alike = (key for key, (first, *_) in sets.items() if _share_values(first, field))
        sets[sort_of(field.name, field.kind.name) or next(alike, field)].append(field)
    return [pooled(members) for members in sets.values()]


def sort_of(header: str, kind: str) -> str:
    """A word that like columns have in common, or "" if their headers and kinds do not show it."""
    said = header_words(header)
    if said & (_OTHERS | BIRTH):
        return ""
    if kind == "category":
        return "town" if said & TOWN else min(said & PLACE - {"place"}, default="")
    return kind if kind in LIKE_KINDS else ""


def pooled(fields: Sequence[Field], name: str = "") -> Field:
    """One field whose value is the set of a row's values in these."""
    if len(fields) == 1:
        return replace(fields[0], name=name or fields[0].name)
    headers = list(dict.fromkeys(header for field in fields for header in field.headers))
    rows = np.zeros(len(fields[0].codes), np.int64)
    for field in fields:
        keys = rows * (len(field.values) + 1) + field.codes + 1
        _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
    sets = [{*row} - {""} for row in zip(*(f.rows(first).cells for f in fields), strict=True)]
    kind = Several(fields[0].kind) if max(map(len, sets)) > 1 else fields[0].kind
    values = np.array([BETWEEN.join(sorted(members)) for members in sets], object)

    def again(new: NewCells) -> np.ndarray:
        held = (sorted({*row} - {""}) for row in zip(*(f.of_new(new) for f in fields), strict=True))
        most = None if isinstance(kind, Several) else 1
        return np.array([BETWEEN.join(members[:most]) for members in held], object)

    return Field.of(name or ", ".join(headers), headers, kind, values, rows).read_by(again)


def _share_values(a: Field, b: Field) -> bool:
    """Whether two columns of identifiers hold the same ones, and not by counting from 1."""
    if a.kind.name != b.kind.name or a.kind.name not in ("identifier", "registration"):
        return False
    if (header_words(a.name) | header_words(b.name)) & _OTHERS:
        return False
    stems = ({word for word in header_words(f.name) if len(word) > 3} for f in (a, b))
    shared = sum(len(value) > 5 for value in {*a.values} & {*b.values})
    return bool(set.intersection(*stems)) and shared > SHARED * min(len(a.values), len(b.values))
