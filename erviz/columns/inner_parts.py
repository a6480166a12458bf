"""One table's columns inside the other's text, as a payee line holds a town or an account."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import pandas as pd

from erviz.columns.kinds import KINDS
from erviz.columns.kinds.kind import code, folded, share
from erviz.columns.kinds.standard import Standard
from erviz.columns.likeness import WORDED
from erviz.columns.side import Side
from erviz.columns.wholes import LONGEST_PART, OFTEN, runs

_CODE = re.compile(r"(?<![^\W_])(?:[A-Z]{1,4}-?)?\d[\dA-Z-]{3,}(?![^\W_])")
_DIGITS = re.compile(r"(?<=[A-Za-z])\d{4,}(?![^\W_])")  # right after their label
_CODED = ("identifier", "barcode", "doi", "iban", "registration", "postcode")
KNOWN = 0.25  # of the codes in a text are a column's, if they are of its sort
Split = tuple[str, str]  # a part, and the rest of the text


def is_inside(side: Side, header: str, beside: str, texts: Sequence[str]) -> bool:
    """Whether the other table's `texts` hold a column's values, as the one `beside` it does not."""
    if side.columns[header].kind in _CODED:
        return any(part for part, _ in _codes(side, header, texts))
    if side.columns[header].kind not in (*WORDED, "quantity"):
        return False
    known = {value for value in side.values(header, "text") if len(value) > 2}
    found, usual = (
        share(lambda text: runs(text.split()[:40], known), KINDS["text"].read(cells))
        for cells in (texts, side.sample(beside))
    )
    return found - usual > OFTEN


def taken_out(side: Side, header: str, cells: pd.Series) -> tuple[pd.Series, pd.Series] | None:
    """A column's value in each of the other table's `cells`, and the rest of each.

    Codes are taken out, and words that end the text. Words that stand anywhere else are not.
    """
    rows, distinct = pd.factorize(cells)
    find = _codes if side.columns[header].kind in _CODED else _endings
    splits = find(side, header, distinct.tolist())
    if not any(part for part, _ in splits):
        return None
    parts, rests = (pd.array(own, "str")[rows] for own in zip(*splits, strict=True))
    return pd.Series(parts, cells.index), pd.Series(rests, cells.index)


def _codes(side: Side, header: str, texts: Sequence[str]) -> list[Split]:
    """Codes that are shaped like the column's, also those that it does not have."""
    kind, known = KINDS[side.columns[header].kind], side.values(header)
    shapes = {_shape(cell) for cell in side.sample(header)}
    patterns = [kind.pattern, _CODE] if isinstance(kind, Standard) else [_CODE, _DIGITS]
    found = [
        next((x[0] for p in patterns for x in p.finditer(text) if _shape(x[0]) in shapes), "")
        for text in texts
    ]
    values = {*kind.read(list({*found} - {""}))}
    if len(values & known) < max(2, KNOWN * min(len(values), len(known))):
        return []
    parts = [
        text.partition(x) if x else (text, "", "") for x, text in zip(found, texts, strict=True)
    ]
    labels = _labels([before for before, x, _ in parts if x], [t for t, x, _ in parts if not x])
    return [
        (x, " ".join([*_without_end(before.split(), labels if x else ()), *after.split()]))
        for before, x, after in parts
    ]


def _labels(before_codes: Sequence[str], others: Sequence[str]) -> set[str]:
    """Words such as "account", which come only with a code."""
    coded, plain = (Counter(" ".join(texts).split()) for texts in (before_codes, others))
    least = max(0.05 * len(before_codes), 2)
    is_told = len(others) > len(before_codes) / 2
    return {word for word, n in coded.items() if is_told and n > least and n > 20 * plain[word]}


def _without_end(words: list[str], unwanted: Collection[str]) -> list[str]:
    while words and words[-1] in unwanted:
        words.pop()
    return words


def _endings(side: Side, header: str, texts: Sequence[str]) -> list[Split]:
    known = side.values(header, "category")

    def split(text: str) -> Split:
        words = text.split()
        starts = range(max(len(words) - LONGEST_PART, 1), len(words))
        ends = KINDS["category"].read([" ".join(words[k:]) for k in starts])
        at = next((k for k, end in zip(starts, ends, strict=True) if end in known), len(words))
        return " ".join(words[at:]), " ".join(words[:at])

    splits = [split(text) for text in texts]
    elsewhere = sum(bool(runs(folded(rest).split()[:40], known)) for _, rest in splits)
    return splits if sum(bool(part) for part, _ in splits) > 2 * elsewhere else []


def _shape(cell: str) -> str:
    return re.sub("[a-z]", "a", re.sub(r"\d", "9", code(cell)))
