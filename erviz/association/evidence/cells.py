"""The weight of some rows as one entity. Learning, the search, the sampler and Why all call it.

The rows come in a fixed order, and each copies one of those before it, as a name does in a
phylogeny. Its changing cells come from that one parent, and its lasting cells from the values that
most of the earlier rows have. The row's factor is the chance of that, against its chance as a row
of another entity: a stranger's, or one that is kin to this. A whole name adds a term of its own.
"""

from math import lgamma, log
from typing import NamedTuple

import numpy as np

from erviz.association.evidence.spellings import Spellings, log_names, no_spellings
from erviz.association.evidence.values import (
    ALONE,
    BLANK,
    CLOSE_KIN,
    LOOSE_KIN,
    SAME,
    STRANGERS,
    UNRELATED,
    Values,
    entry,
    no_values,
    ratio,
)
from erviz.association.kernel import RULED_OUT, by_reference, inlined, inner, kernel

MOST_MIXED = 3  # rows from one of two linked tables, past which the prior does not count them
MOST_KEPT = 256  # values of one lasting field that an entity is remembered to have had
MOST_TRIED = 6  # of those, besides the commonest, that a new value may be a form of


class Cells(NamedTuple):
    """A table's rows, and all that was learnt about them. An item is a set of rows."""

    item_start: np.ndarray  # (n_items + 1,) where each item's rows begin in `item_rows`
    item_rows: np.ndarray
    original: np.ndarray  # (n_rows,) the first row with the very same cells, which stands for it
    log_repeat: np.ndarray  # (n_rows,) log odds that a second such row is this one over again
    bundled: np.ndarray  # (n_rows,) how many rows or partners it stands for; or empty
    rank: np.ndarray  # (n_rows,) its place in the order
    side: np.ndarray  # (n_rows,) 1 for the second of two linked tables, and otherwise 0
    marks: np.ndarray  # (n_rows, n_rules) no entity has two marks in a column; −1 for none
    bar_start: np.ndarray  # (n_rows + 1,) where the rows begin that it may not join,
    barred: np.ndarray
    spelling: np.ndarray  # (n_rows,) that of its whole name, or −1
    spellings: Spellings
    lasting: Values
    near_start: np.ndarray  # (n_rows + 1,) and those that it was compared with
    near: np.ndarray
    rivals: np.ndarray  # (n_near, 3) their changing cells' `rival_ratios`, times the prior odds
    unlike: np.ndarray  # (n_rows, 3) the same for any other row, whose changing cells all differ
    log_sizes: np.ndarray  # ln of the prior weight of a cluster of 0, 1, 2... distinct rows
    log_mix: np.ndarray  # what that is multiplied by, for each number of rows from each side
    one_to_one: bool  # whether that rules out two rows of one side


class CellScratch(NamedTuple):
    """Room for one thread to weigh clusters in."""

    rows: np.ndarray  # the cluster's rows go here
    inside: np.ndarray  # (n_rows,) zero between calls
    kept: np.ndarray  # (n_lasting, MOST_KEPT) the values that the rows so far have had,
    copies: np.ndarray  # and how often
    n_kept: np.ndarray  # (n_lasting,)
    leader: np.ndarray  # (n_lasting,) the place of the value that first came to be the commonest
    entries: np.ndarray  # (n_lasting,) how the latest row stands to those
    trust: np.ndarray
    factors: np.ndarray  # the factor of each place in `rows`
    tally: np.ndarray  # for `log_names`


class Copy(NamedTuple):
    """How each of an entity's distinct rows, after the first, came from those before it."""

    rows: np.ndarray  # all of them, in order
    factors: np.ndarray
    entries: np.ndarray  # (n, n_lasting), as in `CellScratch`
    trust: np.ndarray


def no_cells() -> Cells:
    """The cells of a scenario that has no table."""
    whole, real, starts = np.zeros(0, np.int32), np.zeros(0), np.zeros(1, np.int64)
    ratios = np.zeros((0, 3), np.float32)
    return Cells(
        item_start=starts,
        item_rows=whole,
        original=whole,
        log_repeat=real,
        bundled=real,
        rank=whole,
        side=np.zeros(0, np.int8),
        marks=np.zeros((0, 0), np.int32),
        bar_start=starts,
        barred=whole,
        spelling=whole,
        spellings=no_spellings(),
        lasting=no_values(),
        near_start=starts,
        near=whole,
        rivals=ratios,
        unlike=ratios,
        log_sizes=real,
        log_mix=np.zeros((0, 0)),
        one_to_one=False,
    )


def cell_scratch(cells: Cells) -> CellScratch:
    """Room for a cluster of all the rows."""
    n_rows, n_fields = cells.lasting.codes.shape
    kept, copies = np.zeros((2, n_fields, MOST_KEPT), np.int32)
    rows, inside = np.zeros(n_rows, np.int64), np.zeros(n_rows, np.int32)
    n_kept, leader, entries = np.zeros((3, n_fields), np.int32)
    trust, factors = np.ones(n_fields), np.ones(n_rows)
    tally = np.zeros((6, n_rows * bool(len(cells.spellings.rows))), np.int64)
    return CellScratch(rows, inside, kept, copies, n_kept, leader, entries, trust, factors, tally)


def log_weight(cells: Cells, rows: np.ndarray) -> float:
    """ln of the whole weight of these rows as one entity."""
    work = cell_scratch(cells)
    work.rows[: len(rows)] = rows
    return _log_weight(cells, work, len(rows))


def copying(cells: Cells, rows: np.ndarray) -> Copy:
    """The steps of `log_weight`."""
    rows = np.unique(cells.original[rows])
    rows, work = rows[np.argsort(cells.rank[rows])], cell_scratch(cells)
    shape = len(rows), len(work.entries)
    found = Copy(rows, np.ones(len(rows)), np.zeros(shape, np.int32), np.ones(shape))
    _copying(cells, work, found)
    return found


@inlined
def log_size_prior(cells: Cells, size: int, right: int) -> float:
    """ln of the prior weight of an entity with so many distinct rows, `right` of them from side 1,
    and one way for each of them to pick its parent."""
    mix = cells.log_mix[min(size - right, MOST_MIXED), min(right, MOST_MIXED)]
    return cells.log_sizes[min(size, len(cells.log_sizes) - 1)] + mix


@inlined
def _is_close(values: Values, field: int, at: int) -> bool:
    return at >= 0 and values.is_close[field, values.level[at]]


@inlined
def _compare_lasting(values: Values, work: CellScratch, field: int, u: int, place: int) -> None:
    """Find the value so far that best explains u, which is kept at `place` if it is not new.

    The entity's true value is the commonest. A row may also repeat another's version of it:
    freely if that is a form of the true value, and seldom if it is a mistake.
    """
    kept, copies, leader = work.kept[field], work.copies[field], work.leader[field]
    rates, best, best_trust = values.rates[field, ALONE, SAME], entry(values, u, kept[leader]), 1.0
    top = 0.0
    if best >= 0:
        top += rates[values.level[best]] * values.rarity[best, 0]
    tried = 0 if place == leader else work.n_kept[field]
    for k in range(min(tried, MOST_TRIED + 1)):
        other = place if k == MOST_TRIED and place < tried else k
        at = entry(values, u, kept[other]) if other != leader else UNRELATED
        if _is_close(values, field, at):
            is_form = _is_close(values, field, entry(values, kept[other], kept[leader]))
            is_tied = copies[other] == copies[leader]
            trust = 1.0 if is_form else max(values.stray[field], is_tied / 2)
            worth = trust * rates[values.level[at]] * values.rarity[at, 0]
            if worth > top:
                best, top, best_trust = at, worth, trust
    work.entries[field], work.trust[field] = best, best_trust


@inlined
def _add_lasting(values: Values, work: CellScratch, field: int, u: int) -> None:
    kept, copies = work.kept[field], work.copies[field]
    n, place = np.int64(work.n_kept[field]), np.int64(0)
    while place < n and kept[place] != u:
        place += 1
    if n:
        _compare_lasting(values, work, field, u, place)
        # An initial adds nothing to a name, or it could vouch for another name.
        if values.vague[u] and not values.vague[kept[0]]:
            return
        if values.vague[kept[0]] and not values.vague[u]:
            n = place = np.int64(0)
    if not n:
        work.leader[field] = 0
    if place == n < MOST_KEPT:
        kept[place], copies[place], work.n_kept[field] = u, 0, n + 1
    if place < MOST_KEPT:
        copies[place] += 1
        if copies[place] > copies[work.leader[field]]:
            work.leader[field] = place


@inner
def add_row(cells: Cells, work: CellScratch, row: int, n_before: int) -> float:
    """A row's factor, summed over its parents: the `n_before` rows that were added before it."""
    values, strangers, close, loose = cells.lasting, 1.0, 1.0, 1.0
    if not n_before:
        work.n_kept[:] = 0
    for field in range(len(work.entries)):
        work.entries[field] = BLANK
        if values.codes[row, field] >= 0:
            _add_lasting(values, work, field, values.codes[row, field])
    work.inside[row] = 1
    if not n_before:
        return 1.0
    for field in range(len(work.entries)):
        if work.entries[field] != BLANK:
            b = ratio(values, field, work.entries, work.trust[field])
            share = 1 / b[SAME]
            strangers *= b[STRANGERS] * share
            close, loose = close * b[CLOSE_KIN] * share, loose * b[LOOSE_KIN] * share
    factor, rivals, unlike = 1e-300, cells.rivals, cells.unlike
    for at in range(np.uint64(cells.near_start[row]), np.uint64(cells.near_start[row + 1])):
        if work.inside[np.uint32(cells.near[at])]:
            factor += 1 / (
                strangers * rivals[at, 0] + close * rivals[at, 1] + loose * rivals[at, 2]
            )
            n_before -= 1
    rest = strangers * unlike[row, 0] + close * unlike[row, 1] + loose * unlike[row, 2]
    return min(factor + n_before / (rest + 1e-100), 1e100)


@inner
def log_copies(cells: Cells, work: CellScratch, n_rows: int) -> float:
    """ln of the factors of the first `n_rows` of `work.rows`: distinct, and in the order given."""
    rows, total, product = work.rows[:n_rows], 0.0, 1.0
    for k, row in enumerate(rows):
        work.factors[k] = add_row(cells, work, row, k)
        product *= work.factors[k]
        if not 1e-8 < product < 1e200:
            total, product = total + log(product), 1.0
    for row in rows:
        work.inside[row] = 0
    return total + log(product)


@inner
def log_whole_names(cells: Cells, work: CellScratch, n_rows: int) -> float:
    """The names' term for the first `n_rows` of `work.rows`, which are distinct."""
    if not len(cells.spellings.rows):
        return 0.0
    return log_names(cells.spellings, cells.spelling, work.rows[:n_rows], work.tally)


@inner
def log_prominence(cells: Cells, rows: np.ndarray) -> float:
    """An entity that is often named has more spellings, so large bundles join more readily.

    Times the number of distinct rows, this is 1 where every bundle is one row and none repeats.
    """
    total = product = 0.0
    for row in rows:
        total, product = total + cells.bundled[row], product + log(cells.bundled[row])
    return product - log(total)


@inner
def is_forbidden(cells: Cells, work: CellScratch, n_rows: int) -> bool:
    """Whether a rule or a bar keeps some two of the first `n_rows` of `work.rows` apart."""
    rows, found = work.rows[:n_rows], False
    for rule in range(cells.marks.shape[1]):
        mark = -1
        for row in rows:
            found |= mark >= 0 and cells.marks[row, rule] >= 0 and cells.marks[row, rule] != mark
            mark = max(mark, cells.marks[row, rule])
    if len(cells.barred):
        for row in rows:
            work.inside[row] = 1
            for other in cells.barred[cells.bar_start[row] : cells.bar_start[row + 1]]:
                found |= work.inside[other] != 0
        for row in rows:
            work.inside[row] = 0
    return found


@inner
def put_in_order(cells: Cells, rows: np.ndarray) -> None:
    """Shell's sort by rank, since nothing may be allocated here."""
    for k in range(len(rows)):
        rows[k] |= np.int64(cells.rank[rows[k]]) << 32
    gap = len(rows)
    while gap > 1:
        gap = gap * 4 // 11 if gap > 12 else 1
        for k in range(gap, len(rows)):
            key, at = rows[k], k
            while at >= gap and rows[at - gap] > key:
                rows[at] = rows[at - gap]
                at -= gap
            rows[at] = key
    for k in range(len(rows)):
        rows[k] &= 2**32 - 1


@inner
def log_rows(cells: Cells, work: CellScratch, n_rows: int, with_cells: bool) -> float:
    """ln of the weight of the first `n_rows` of `work.rows` as one entity, or of its prior."""
    if n_rows == 1:
        return log_size_prior(cells, 1, np.int64(cells.side[work.rows[0]]))
    total = RULED_OUT if is_forbidden(cells, work, n_rows) else 0.0
    has_bundles = len(cells.bundled) > 0
    total += log_prominence(cells, work.rows[:n_rows]) if has_bundles else 0.0
    size = right = 0
    if not with_cells:
        for row in work.rows[:n_rows]:
            right += cells.side[row]
        return total + log_size_prior(cells, n_rows, right) + lgamma(n_rows + has_bundles)
    for k in range(n_rows):
        row = cells.original[work.rows[k]]
        if work.inside[row]:  # a repeat is no news, so it leaves the rest of the weight alone
            alone = log_size_prior(cells, np.int64(1), np.int64(cells.side[row]))
            total += alone + cells.log_repeat[row] + log(work.inside[row])
        else:
            work.rows[size], size, right = row, size + 1, right + cells.side[row]
        work.inside[row] += 1
    for row in work.rows[:size]:
        work.inside[row] = 0
    total += log_size_prior(cells, size, right) + (log(size) if has_bundles else 0.0)
    if total < RULED_OUT / 2:
        return total
    put_in_order(cells, work.rows[:size])
    return total + log_copies(cells, work, size) + log_whole_names(cells, work, size)


@inner
def gather(cells: Cells, work: CellScratch, items: np.ndarray) -> int:
    """Put the items' rows in `work.rows`, and return how many they are."""
    n_rows = 0
    for item in items:
        for at in range(cells.item_start[item], cells.item_start[item + 1]):
            work.rows[n_rows] = cells.item_rows[at]
            n_rows += 1
    return n_rows


@kernel
def _log_weight(cells: Cells, work: CellScratch, n_rows: int) -> float:
    return log_rows(by_reference(cells), by_reference(work), n_rows, n_rows > 0)


@kernel
def _copying(cells: Cells, work: CellScratch, found: Copy) -> None:
    cells, work = by_reference(cells), by_reference(work)
    for k, row in enumerate(found.rows):
        found.factors[k] = add_row(cells, work, np.int64(row), k)
        for field in range(len(work.entries)):
            found.entries[k, field], found.trust[k, field] = work.entries[field], work.trust[field]
