"""Which columns of one table say the same as which of another, by header and by contents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from rapidfuzz.fuzz import token_set_ratio

from erviz.columns.kinds import KINDS
from erviz.columns.kinds.date import AGE, BIRTH
from erviz.columns.recognition import PERSONAL, Column, header_words, sample_of
from erviz.text.vectors import tf_idf, words_and_trigrams

Pair = tuple[tuple[str, ...], tuple[str, ...]]
LEAST_SCORE = 0.55
_VAGUE = ("text", "category", "organisation", "number", "identifier", "list")


@dataclass(frozen=True, eq=False)
class Side:
    """A table's columns of evidence, with their kinds."""

    frame: pd.DataFrame
    columns: Mapping[str, Column]

    def of_kind(self, *kinds: str) -> list[str]:
        """The headers of these kinds, in this order."""
        return [h for kind in kinds for h, c in self.columns.items() if c.kind == kind and c.used]

    def date_parts(self, year: str) -> tuple[str, ...]:
        """A column of years, with its month and day."""
        mates = {c.part: h for h, c in self.columns.items() if c.year == year}
        return (year, *(mates[part] for part in ("month", "day") if part in mates))


def pair_columns(left: Side, right: Side, chosen: Sequence[Pair]) -> list[Pair]:
    """The `chosen` pairs, and the likeliest among the other columns. An empty side unpairs."""
    pairs = list(chosen)
    free = [
        [h for h, c in side.columns.items() if c.used and all(h not in pair[k] for pair in pairs)]
        for k, side in enumerate((left, right))
    ]

    def take(a: Sequence[str], b: Sequence[str]) -> None:
        if a and b and set(a) <= set(free[0]) and set(b) <= set(free[1]):
            pairs.append((tuple(a), tuple(b)))
            for headers, taken in zip(free, (a, b), strict=True):
                headers[:] = [header for header in headers if header not in taken]

    # A whole name on one side stands for its parts on the other.
    parts = [[h for kind in PERSONAL[1:] for h in side.of_kind(kind)[:1]] for side in (left, right)]
    if len(parts[0]) > 1 and not parts[1]:
        take(parts[0], _most_like(left, parts[0], right, free[1]))
    elif len(parts[1]) > 1 and not parts[0]:
        take(_most_like(right, parts[1], left, free[0]), parts[1])

    scores = _scores(left, right, *free)
    for (a, b), score in sorted(scores.items(), key=lambda item: -item[1]):
        if score >= LEAST_SCORE:
            first, second = left.date_parts(a), right.date_parts(b)
            take(*((first, second) if len(first) != len(second) else ([a], [b])))
    pairs = _with_ages((left, right), pairs, len(chosen), free)
    order = list(left.frame.columns)
    return sorted((p for p in pairs if p[0] and p[1]), key=lambda pair: order.index(pair[0][0]))


def _with_ages(
    sides: Sequence[Side], pairs: list[Pair], n_chosen: int, free: Sequence[Sequence[str]]
) -> list[Pair]:
    """An age, and the date on which it was given, stand for the other table's date of birth."""
    for k, (side, other) in enumerate((sides, sides[::-1])):
        born = [h for h in other.of_kind("date") if header_words(h) & BIRTH]
        ages = [h for h in free[k] if header_words(h) & AGE]
        dates = [h for h in side.of_kind("date") if not header_words(h) & BIRTH]
        if born and ages and dates:
            date = max(dates, key=lambda header: len(header_words(header) & header_words(ages[0])))
            found = next((p for p in pairs[n_chosen:] if born[0] in p[1 - k]), None)
            if found is None and born[0] in free[1 - k]:
                parts = other.date_parts(born[0])
                found = (parts, ()) if k else ((), parts)
            if found and len(found[k]) < 2 and date in (*free[k], *found[k]):
                wider = ((*(h for h in found[k] if h != date), date, ages[0]), found[1 - k])
                return [*(p for p in pairs if p != found), (wider[k], wider[1 - k])]
    return pairs


def _most_like(side: Side, parts: Sequence[str], other: Side, free: Sequence[str]) -> list[str]:
    """The other table's column that has most of the words of these."""
    known = set(
        " ".join(
            KINDS["text"].read(pd.unique(side.frame[parts].to_numpy(object).ravel())[:50_000])
        ).split()
    )
    found = {}
    for header in free:
        words = " ".join(KINDS["text"].read(sample_of(other.frame[header]))).split()
        kind = other.columns[header].kind
        if kind in ("name", "organisation", "text"):
            found[header] = sum(w in known for w in words) / max(len(words), 1) + (kind == "name")
    return [header for header in sorted(found, key=found.__getitem__)[-1:] if found[header] > 0.3]


def _scores(
    left: Side, right: Side, ours: Sequence[str], theirs: Sequence[str]
) -> dict[tuple[str, str], float]:
    columns = [
        side.columns[h] for side, headers in ((left, ours), (right, theirs)) for h in headers
    ]
    samples = [sample_of(left.frame[h]) for h in ours] + [sample_of(right.frame[h]) for h in theirs]
    if not (ours and theirs):
        return {}
    texts = [
        " ".join(KINDS["text" if c.part else c.kind].read(cells))
        for c, cells in zip(columns, samples, strict=True)
    ]
    vectors = tf_idf(words_and_trigrams(texts))
    contents = (vectors[: len(ours)] @ vectors[len(ours) :].T).toarray()
    shapes = np.array([_shape(cells) for cells in samples])
    scores = {}
    for i, j in product(range(len(ours)), range(len(theirs))):
        a, b = columns[i], columns[len(ours) + j]
        score = _header_likeness(a.header, b.header) + 1.5 * contents[i, j]
        score += 0.45 * np.exp(-np.abs(shapes[i] - shapes[len(ours) + j]).sum())
        if a.kind == b.kind:
            score += 0.15 if a.kind in _VAGUE else 0.5
        elif a.kind not in _VAGUE and b.kind not in _VAGUE:
            score -= 0.6
        if a.part != b.part and {a.part, b.part} & {"month", "day"}:
            score = 0
        scores[a.header, b.header] = score
    return scores


def _header_likeness(a: str, b: str) -> float:
    ours, theirs = (header_words(header) for header in (a, b))
    if max(ours, key=len) == max(theirs, key=len):
        return 1.0
    likeness = token_set_ratio(*(" ".join(sorted(words)) for words in (ours, theirs))) / 100
    return 0.4 * max(2 * likeness - 1, 0)


def _shape(cells: Sequence[str]) -> list[float]:
    """How long the cells are, how much of them is digits, and how varied they are."""
    text = "".join(cells)
    digits = sum(map(str.isdigit, text)) / max(len(text), 1)
    return [
        0.5 * np.log((len(text) + 1) / (len(cells) + 1)),
        3 * digits,
        2 * len(set(cells)) / (len(cells) + 1),
    ]
