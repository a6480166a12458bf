"""A row's name as one field, for a table in which little else says who the row is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from erviz.columns.field import Field
from erviz.columns.kinds.kind import Kind, Level, folded
from erviz.data import Mentions
from erviz.io.tables.headers import FAMILY_NAMES
from erviz.text.names.nobody import names_nobody, nobody_note
from erviz.text.names.parts import NameParts, read_parts
from erviz.text.normalise import clean


@dataclass(frozen=True, eq=False)
class WholeName(Kind):
    """A name cannot show by itself how it varies, so this kind brings that knowledge with it.

    Its term, `association.evidence.spellings`, weighs all of an entity's spellings at once.
    """

    parts: list[NameParts]  # of each value, sorted
    written: list[str]  # one way in which each is written; "" if it came in several columns
    pieces: set[tuple[str, str]]  # as `read_parts` gives them

    name = "name"
    levels = (Level("the same", 0.8, close=True), Level("forms of one name", 0.2, close=True))
    new = 1e-3
    describes = True
    is_whole = True


def whole_names(mentions: Mentions, is_alone: bool = True) -> tuple[Field, list[str]]:
    """The field, whose values are the distinct spellings, and a note on any placeholders.

    Where the name `is_alone`, each placeholder is a spelling with no word, so that its row counts.
    """
    is_visible = np.array([bool(clean(name)) for name in mentions.spellings], bool)
    is_real = is_visible & ~np.array([names_nobody(name) for name in mentions.spellings], bool)
    real = mentions.spellings[is_real].tolist()
    read, pieces = read_parts(real, _given_in_columns(mentions, real))
    written = dict(zip(reversed(read), reversed(real), strict=True))

    nobodies = np.flatnonzero((is_visible & ~is_real)[mentions.name_codes])
    kept = nobodies[np.argsort(mentions.id_ranks[nobodies])] if is_alone else nobodies[:0]
    parts = [NameParts()] * len(kept) + sorted(written)
    number = {spelling: k for k, spelling in enumerate(parts)}
    codes = np.full(len(is_real), -1, np.int32)
    codes[is_real] = [number[spelling] for spelling in read]
    codes = codes[mentions.name_codes]
    codes[kept] = np.arange(len(kept))

    texts, headers = (
        [written.get(x, "") for x in parts],
        mentions.columns.name or mentions.columns.ends,
    )
    kind = WholeName(parts, [""] * len(parts) if len(mentions.columns.name) > 1 else texts, pieces)
    values = np.array([*map(folded, texts)], object)
    notes = [nobody_note(mentions.names[nobodies])] if len(nobodies) else []
    return Field(", ".join(headers), headers, kind, values, codes, kind.new), notes


def by_preference(field: Field, mentions: Mentions, order: np.ndarray) -> np.ndarray:
    """The rows of a field that has them in `order`, with the best name to call an entity by last.

    It is written out, frequent, in mixed case and in reading order, and has its accents.
    """
    assert isinstance(field.kind, WholeName)
    written, weights = mentions.name_codes[order], mentions.weights[order]
    looks, length = np.array([_looks(x) for x in mentions.spellings], int).reshape(-1, 2)[written].T
    fullness = np.array([*map(_fullness, field.kind.parts), -1])[field.codes]
    uses, rows = (np.bincount(x, weights)[x] for x in (written, field.codes + 1))
    return np.lexsort([-written, length, uses, looks, rows, fullness])


def _looks(name: str) -> tuple[int, int]:
    is_mixed = name != name.upper() and name != name.lower()
    looks = 4 * is_mixed + 2 * (name == clean(name)) + ("," not in name)
    return looks, len(name.encode(errors="replace"))


def _fullness(parts: NameParts) -> int:
    written_out = 4 * (len(parts.given) > 1) + 2 * (len(parts.middle) > 1)
    return 2 * written_out + 2 * bool(parts.middle) + bool(parts.generation or parts.legal_form)


def _given_in_columns(mentions: Mentions, names: Sequence[str]) -> dict[int, tuple[str, str]]:
    """The forenames and the surname of each name that the table holds in several columns.

    The surname is under a header that says so, or else in the last column.
    """
    headers = mentions.columns.name
    if len(headers) < 2:
        return {}
    family = [h for h in headers if "".join(filter(str.isalnum, h.casefold())) in FAMILY_NAMES]
    family = family or list(headers[-1:])

    def joined(columns: list[str]) -> list[str]:
        rows = mentions.table[columns].to_numpy(object)
        return [clean(" ".join(cells)) for cells in rows]

    forenames = joined([header for header in headers if header not in family])
    rows = sorted(set(zip(mentions.names, forenames, joined(family), strict=True)))
    split = {name: (given, surname) for name, given, surname in rows if given and surname}
    return {k: split[name] for k, name in enumerate(names) if name in split}
