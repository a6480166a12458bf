"""Which columns of one table say the same as which of another, by header and by contents."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from erviz.columns.addresses import can_be_divided, holds_towns, towns_of
from erviz.columns.inner_parts import is_inside
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.address_line import divided
from erviz.columns.kinds.date import AGE, BIRTH
from erviz.columns.like_columns import LIKE_KINDS
from erviz.columns.likeness import WORDED, likenesses
from erviz.columns.recognition import PERSONAL, header_words
from erviz.columns.side import Side
from erviz.columns.signed_amounts import signs

Pair = tuple[tuple[str, ...], tuple[str, ...]]


def pair_columns(left: Side, right: Side, chosen: Sequence[Pair]) -> list[Pair]:
    """The `chosen` pairs, and the likeliest among the other columns. An empty side unpairs."""
    pairs, sides = list(chosen), (left, right)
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

    take(*_address(sides, free))
    for kind in LIKE_KINDS:
        alike = [[h for h in free[k] if side.sort_of(h) == kind] for k, side in enumerate(sides)]
        if sum(map(len, alike)) > 2:
            take(*alike)
    for k, (side, other) in enumerate((sides, sides[::-1])):
        for two in combinations([h for h in side.of_kind("number") if h in free[k]], 2):
            for amount in other.of_kind("number"):
                if signs([side.frame[h] for h in two], other.frame[amount]):
                    take(*((two, [amount]), ([amount], two))[k])

    for a, b in likenesses(left, right, *free):
        first, second = left.date_parts(a), right.date_parts(b)
        take(*((first, second) if len(first) != len(second) else ([a], [b])))
    pairs = _with_ages(sides, pairs, len(chosen), free)
    for at in range(len(chosen), len(pairs)):
        pairs[at] = _with_inner_parts(sides, pairs[at], free)
    order = list(left.frame.columns)
    return sorted((p for p in pairs if p[0] and p[1]), key=lambda pair: order.index(pair[0][0]))


def _address(sides: Sequence[Side], free: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each side's address lines, and its town and postcode if the other has them in its lines."""
    lines = [[h for h in side.of_kind("address") if h in free[k]] for k, side in enumerate(sides)]
    cells = [side.frame[h] for side, own in zip(sides, lines, strict=True) for h in own]
    if not (all(lines) and can_be_divided(cells)):
        return [[], []]
    found = [list(own) for own in lines]
    for k, (side, other) in enumerate((sides, sides[::-1])):
        theirs = [divided(cell) for header in lines[1 - k] for cell in other.sample(header)]
        towns = [town for town in towns_of(theirs, ()) if town]
        inside = {"town": len(towns), "postcode": sum(bool(line.postcode) for line in theirs)}
        for header in free[k]:
            kind, sort = side.columns[header].kind, side.sort_of(header)
            if not sort and holds_towns(kind, side.values(header), towns):
                sort = "town"
            has_own = any(other.sort_of(h) == sort for h in free[1 - k])
            if inside.get(sort, 0) > 0.1 * len(theirs) and not has_own:
                found[k].append(header)
    return found


def _with_inner_parts(sides: Sequence[Side], pair: Pair, free: Sequence[list[str]]) -> Pair:
    """A pair of texts, with the free columns of one table that the other's text holds too."""
    if len(pair[0]) != 1 or len(pair[1]) != 1:
        return pair
    for k, (side, other) in enumerate((sides, sides[::-1])):
        [own], [whole] = pair[k], pair[1 - k]
        if {side.columns[own].kind, other.columns[whole].kind} <= {*WORDED} - {"address", "list"}:
            parts = [h for h in free[k] if is_inside(side, h, own, other.sample(whole))]
            if parts:
                free[k][:] = [header for header in free[k] if header not in parts]
                return ((own, *parts), (whole,)) if k == 0 else ((whole,), (own, *parts))
    return pair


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
        words = " ".join(KINDS["text"].read(other.sample(header))).split()
        kind = other.columns[header].kind
        if kind in ("name", "organisation", "text"):
            found[header] = sum(w in known for w in words) / max(len(words), 1) + (kind == "name")
    return [header for header in sorted(found, key=found.__getitem__)[-1:] if found[header] > 0.3]
