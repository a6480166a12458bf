"""A text that holds what other columns say too, as a title holds the artist or a note an ISBN."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from erviz.columns.expectations import is_a_variant
from erviz.columns.field import Field, NewCells, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.kind import share
from erviz.columns.kinds.standard import Standard
from erviz.columns.recognition import sample_of

SAMPLED_ROWS = 1000
FEWEST_ROWS = 10
LONGEST_PART = 6  # words
OFTEN = 0.15  # of the rows have a part in the whole, if its words move between the two
FAR_MORE = 3.5  # at twice as often, a genre that a few titles mention can pass for a part
NEARLY_ALWAYS = 0.8
FILLED = 0.97
_WORDED = ("text", "category", "organisation", "name", "quantity")


def with_parts_once(
    fields: Sequence[Field], cells: Mapping[str, pd.Series], name: Sequence[str]
) -> list[Field]:
    """The fields, such that a part counts once, whichever column a row has it in.

    A part whose words move between its own column and the text that names the row, or are always in
    both, becomes a part of that text. Any other is dropped from the whole.
    """
    fields = list(fields)
    rows = slice(None, None, len(fields[0].codes) // SAMPLED_ROWS + 1) if fields else slice(0)
    samples = [_words(field, cells, rows) for field in fields]
    joined: set[int] = set()
    for w, p in permutations(range(len(fields)), 2):
        whole, part = fields[w], fields[p]
        if whole.kind.name not in ("text", "address") or {w, p} & joined or part.name in name:
            continue
        both = [{*y} < {*x} for x, y in zip(samples[w], samples[p], strict=True) if x and y]
        held = np.mean(both) if len(both) >= FEWEST_ROWS else 0
        is_short = (
            share(lambda words: words.count(" ") < LONGEST_PART, part.values[:1000].tolist()) > 0.5
        )
        may_move = whole.name in name and whole.kind.name == "text" and part.kind.name in _WORDED
        may_move &= is_short and len(part.headers) == 1
        # A column of a few values that is always filled says more by itself, unless every name
        # has it: then another brand makes another name.
        is_filled = part.kind.name != "text" and np.mean(part.codes >= 0) >= FILLED
        stands_alone = is_filled and held <= NEARLY_ALWAYS
        if may_move and not stands_alone and (held > OFTEN or _fills_in(samples[w], samples[p])):
            fields[w] = replace(
                _changed(whole, part, cells, _with), headers=whole.headers + part.headers
            )
            joined.add(p)
        elif may_move and is_a_variant(part):  # the name of a line becomes that of one product
            fields[w] = _changed(whole, part, cells, _with)
        elif held > NEARLY_ALWAYS or (may_move and held > OFTEN):
            fields[w] = _changed(whole, part, cells, _without)
    return [field for k, field in enumerate(fields) if k not in joined and len(field.values)]


def identifiers_inside(fields: Sequence[Field], cells: Mapping[str, pd.Series]) -> Iterator[Field]:
    """The barcodes, DOIs, IBANs and VAT numbers in the table's free text."""
    for text in (field for field in fields if field.kind.name == "text" and field.name in cells):
        sample = sample_of(cells[text.name])
        for kind in KINDS.values():
            if isinstance(kind, Standard) and sum(map(bool, kind.found_in(sample))) > 1:
                find = partial(_found_in, text.name, kind)
                yield Field.of(
                    f"{text.name} ({kind.name})", text.headers, kind, find(cells)
                ).read_by(find)


def _found_in(header: str, kind: Standard, cells: Mapping[str, Any]) -> np.ndarray:
    return read_distinct(read_distinct(cells[header], kind.found_in), kind.read)


def runs(words: Sequence[str], known: Collection[str]) -> list[str]:
    """The runs of these words that are `known`."""
    spans = ((i, j) for i in range(len(words)) for j in range(i, min(i + LONGEST_PART, len(words))))
    return [run for i, j in spans if (run := " ".join(words[i : j + 1])) in known]


def _words(field: Field, cells: Mapping[str, pd.Series], rows: slice) -> list[list[str]]:
    """Each row's words, read as a text would have them."""
    if _is_read_anew(field):
        read = read_distinct(cells[field.name].iloc[rows], KINDS["text"].read)
        return [text.split() for text in np.where(field.codes[rows] < 0, "", read)]
    return [text.split() for text in field.rows(rows).cells]


def _is_read_anew(field: Field) -> bool:
    return field.kind.name in _WORDED[1:] and field.headers == (field.name,)


def _fills_in(wholes: Sequence[list[str]], parts: Sequence[list[str]]) -> bool:
    """Whether the whole has one of the part's values far more often where the part is blank."""
    known = {text for part in parts if len(text := " ".join(part)) > 3}
    rows = list(zip(wholes, parts, strict=True))
    blank = [" ".join(whole[:40]) for whole, part in rows if not part]
    others = [_without(whole[:40], part) for whole, part in rows if part]
    found, usual = (share(lambda text: runs(text.split(), known), x) for x in (blank, others))
    return len(blank) >= FEWEST_ROWS and found - usual > OFTEN / 2 and found > FAR_MORE * usual


def _changed(
    whole: Field,
    part: Field,
    cells: Mapping[str, pd.Series],
    change: Callable[[Sequence[str], Sequence[str]], str],
) -> Field:
    """The whole, after a `change` that takes each row's words in it and in the part."""

    def changed(wholes: np.ndarray, parts: Sequence[list[str]]) -> np.ndarray:
        return np.array([change(x.split(), y) for x, y in zip(wholes, parts, strict=True)], object)

    def again(new: NewCells) -> np.ndarray:
        texts = part.of_new(new)
        if _is_read_anew(part):
            texts = np.where(texts == "", "", read_distinct(new[part.name], KINDS["text"].read))
        return changed(whole.of_new(new), [text.split() for text in texts])

    return whole.holding(changed(whole.cells, _words(part, cells, slice(None)))).read_by(again)


def _with(words: Sequence[str], part: Sequence[str]) -> str:
    return " ".join([*words, *(word for word in part if word not in words)])


def _without(words: Sequence[str], part: Sequence[str]) -> str:
    return " ".join(word for word in words if word not in part)
