"""How much a column of one table is like a column of another."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from rapidfuzz.fuzz import token_set_ratio

from erviz.columns.kinds import KINDS
from erviz.columns.kinds.date import BIRTH
from erviz.columns.kinds.kind import folded, share, words
from erviz.columns.kinds.number import MONEY
from erviz.columns.recognition import PERSONAL, header_words, prefix_words
from erviz.columns.side import Side
from erviz.text.vectors import tf_idf, words_and_trigrams

WORDED = ("text", "category", "organisation", "list", "address", *PERSONAL)
LEAST_SCORE = 0.55
ALIKE = 0.12  # the least cosine of two columns of words that say the same
SHARED = 0.1  # of the smaller column's values are in the other, if their values overlap
_VAGUE = ("text", "category", "organisation", "number", "identifier", "list")
_EMPTY_WORDS = words("id no nr num number nummer code ref date datum name of")


def likenesses(
    left: Side, right: Side, ours: Sequence[str], theirs: Sequence[str]
) -> list[tuple[str, str]]:
    """The pairs of these columns that could say the same, the likeliest first."""
    if not (ours and theirs):
        return []
    listed = [(side, h) for side, headers in ((left, ours), (right, theirs)) for h in headers]
    columns = [side.columns[header] for side, header in listed]
    samples = [side.sample(header) for side, header in listed]
    said = [_own_words(side, header) for side, header in listed]
    texts = [
        " ".join(KINDS["text" if c.part else c.kind].read(cells))
        for c, cells in zip(columns, samples, strict=True)
    ]
    vectors = tf_idf(words_and_trigrams(texts))
    contents = (vectors @ vectors.T).toarray()
    shapes = np.array([_shape(cells) for cells in samples])
    scores = {}
    for i, j in product(range(len(ours)), range(len(ours), len(listed))):
        a, b = columns[i], columns[j]
        headers = _header_likeness(said[i], said[j])
        score = headers + 1.5 * contents[i, j] + 0.45 * np.exp(-np.abs(shapes[i] - shapes[j]).sum())
        if a.kind == b.kind:
            score += 0.15 if a.kind in _VAGUE else 0.5
        elif a.kind not in _VAGUE and b.kind not in _VAGUE:
            score -= 0.6
        if score < LEAST_SCORE or (a.part != b.part and {a.part, b.part} & {"month", "day"}):
            continue
        is_announced = headers == 1 or (a.kind == b.kind and said[i] & said[j] - _EMPTY_WORDS)
        if _counts_rows(left, a.header) and _counts_rows(right, b.header):
            is_alike = _number_the_same_rows(left, a.header, right, b.header)
        elif {a.kind, b.kind} <= {*WORDED}:
            is_personal = a.kind == b.kind and a.kind not in _VAGUE
            is_alike = bool(is_announced or is_personal or contents[i, j] > ALIKE)
        else:
            is_alike = bool(is_announced) or _hold_the_same(left, a.header, right, b.header)
        if is_alike:
            scores[a.header, b.header] = score
    return sorted(scores, key=lambda pair: -scores[pair])


def _hold_the_same(left: Side, a: str, right: Side, b: str) -> bool:
    """Whether two columns of dates, numbers or codes are alike in kind or overlap in value."""
    kind, other, said = left.columns[a].kind, right.columns[b].kind, list(map(header_words, (a, b)))
    if kind == other == "date":
        if left.columns[a].part in ("month", "day") or all(own & BIRTH for own in said):
            return True
        ours, theirs = (
            [x[:4] for x in KINDS[kind].read(cells)] for cells in (left.sample(a), right.sample(b))
        )
        return min(_within(ours, theirs), _within(theirs, ours)) > 0.3
    if kind == other and kind not in (*_VAGUE, "registration", "quantity"):
        return True
    if kind == other == "number" and all(own & MONEY for own in said):
        return True
    kind = other if kind in _VAGUE else kind
    first, second = left.values(a, kind), right.values(b, kind)
    return len(first & second) > SHARED * max(min(len(first), len(second)), 1)


def _within(years: Sequence[str], others: Sequence[str]) -> float:
    given = [year for year in others if year.isdecimal()] or [""]
    first, last = min(given), max(given)
    return share(lambda year: first <= year <= last, years)


def _counts_rows(side: Side, header: str) -> bool:
    """Whether a column is a running number, which overlaps with any other."""
    cells = side.frame[header].str.strip()
    if len(cells) < 5 or not all(cell.isdecimal() for cell in side.sample(header)):
        return False
    if not (cells.str.fullmatch("[0-9]{1,15}").all() and cells.is_unique):
        return False
    return side.columns[header].kind != "date" and np.ptp(cells.astype(int)) < 3 * len(cells)


def _number_the_same_rows(left: Side, a: str, right: Side, b: str) -> bool:
    """Whether rows that have one number share more words than other rows do."""
    frames = [
        s.frame.set_index(s.frame[h].astype(int)).drop(columns=h)
        for s, h in ((left, a), (right, b))
    ]
    shared = frames[0].index.intersection(frames[1].index).sort_values()[:300]
    ours, theirs = (
        [set(folded(" ".join(row)[:1000]).split()) for row in frame.loc[shared].to_numpy(object)]
        for frame in frames
    )
    found, usual = (
        sum(len(x & y) for x, y in zip(ours, theirs[k:] + theirs[:k], strict=True)) for k in (0, 1)
    )
    return found > usual + len(shared) / 2


def _own_words(side: Side, header: str) -> frozenset[str]:
    """A header's words, less a prefix that all of its table's have."""
    prefix = prefix_words(list(side.columns))
    own = " ".join(word for word in folded(header).split() if word not in prefix)
    return header_words(own if prefix and own else header)


def _header_likeness(ours: frozenset[str], theirs: frozenset[str]) -> float:
    if max(ours, key=len) == max(theirs, key=len):
        return 1.0
    likeness = token_set_ratio(*(" ".join(sorted(said)) for said in (ours, theirs))) / 100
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
