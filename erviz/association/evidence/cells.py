"""What the cells of a cluster's rows say, against the rows being strangers.

Within an entity each cell is new, or a copy, perhaps altered, of an earlier cell of its column.
Two cells have the Bayes factor of Fellegi and Sunter, B = ε + (1 − ε) · R, where ε is the chance
of a new cell and R says how much likelier the pair is as a copy than by chance. A cell's factor in
a cluster is the mean of B over the cells before it, the commonest values coming first.

The mean is a power mean. At power 1 the original is any earlier cell, as in the name phylogeny.
Columns that keep changing, such as a topic and a venue, change together, so there a higher power
leans on the nearest cell and does not charge a large entity in each of them for its variety.
"""

from math import lgamma, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.kernel import RULED_OUT, by_reference, inner, kernel

# In place of a kin cost: two rows that far better match than are kin, and two that may not match.
PLAINLY_ONE, BARRED = -1.0, -RULED_OUT
FEW_COPIES = 60  # of one value, past which a formula is quicker than a product
MOST_MIXED = 3  # rows from one of two linked tables, past which the prior does not count them


class Cells(NamedTuple):
    """A table's values, and all that was learnt about them. An item is a set of rows."""

    item_start: np.ndarray  # (n_items + 1,) where each item's rows begin in `item_rows`
    item_rows: np.ndarray
    codes: np.ndarray  # (n_rows, n_fields) a value, numbered across the fields; −1 for a blank
    times: np.ndarray  # (n_rows,) how many times the row occurred
    side: np.ndarray  # (n_rows,) 1 for the second of two linked tables, and otherwise 0
    vague: np.ndarray  # (n_values,) whether it only hints at a value, as an initial does
    start: np.ndarray  # (n_values + 1,) where each value's relatives begin, itself among them
    relative: np.ndarray  # in ascending order
    excess: np.ndarray  # (B / ε) ^ power − 1
    log_new: np.ndarray  # (n_fields,) ln ε
    power: np.ndarray
    kin_start: np.ndarray  # (n_rows + 1,)
    kin: np.ndarray  # the rows that could as well be this one's kin,
    kin_cost: np.ndarray  # and ln of how much better that explains them than chance does
    log_sizes: np.ndarray  # ln of the prior weight of a cluster of 0, 1, 2... rows
    log_mix: np.ndarray  # what that is multiplied by, for each number of rows from each side
    one_to_one: bool  # whether that rules out two rows of one side


class CellScratch(NamedTuple):
    """Room for one thread to weigh clusters in."""

    rows: np.ndarray  # the cluster's rows go here
    values: np.ndarray
    copies: np.ndarray  # (n_values,) zero between calls
    earlier: np.ndarray  # (n_values,) likewise
    tree: np.ndarray  # (n_rows,) −1 between calls
    best: np.ndarray  # (n_rows,)
    best_cost: np.ndarray


def no_cells() -> Cells:
    """The cells of a scenario whose evidence is positions or names."""
    whole, real, starts = np.zeros(0, np.int32), np.zeros(0), np.zeros(1, np.int64)
    return Cells(
        item_start=starts,
        item_rows=whole,
        codes=np.zeros((0, 0), np.int32),
        times=whole,
        side=np.zeros(0, np.int8),
        vague=np.zeros(0, bool),
        start=starts,
        relative=whole,
        excess=real,
        log_new=real,
        power=real,
        kin_start=starts,
        kin=whole,
        kin_cost=real,
        log_sizes=real,
        log_mix=np.zeros((0, 0)),
        one_to_one=False,
    )


def cell_scratch(cells: Cells) -> CellScratch:
    """Room for a cluster of all the rows."""
    n_rows, n_values = len(cells.codes), len(cells.start) - 1
    (rows, best), values = np.zeros((2, n_rows), np.int32), np.zeros(n_rows + 1, np.int64)
    copies, earlier = np.zeros((2, n_values), np.int32)
    return CellScratch(
        rows, values, copies, earlier, np.full(n_rows, -1, np.int32), best, np.zeros(n_rows)
    )


def terms(cells: Cells, items: np.ndarray) -> np.ndarray:
    """ln of each field's factor for these items as one entity, and last of the kin term."""
    found = np.zeros(len(cells.log_new) + 1)
    _terms(cells, cell_scratch(cells), items.astype(np.int64), found)
    return found


@inner
def entry(start: np.ndarray, relative: np.ndarray, u: int, v: int) -> int:
    """Where v stands among the relatives of u, of which u is one; or −1."""
    at, n = start[u], start[u + 1] - start[u]
    while n > 1:  # with no branch on the data, which the processor could only guess
        half = n >> 1
        at += half * (relative[np.uint64(at + half)] <= v)
        n -= half
    return at if relative[at] == v else -1


@inner
def log_size_prior(cells: Cells, size: int, right: int) -> float:
    """ln of the prior weight of an entity with so many rows, `right` of them from side 1."""
    mix = cells.log_mix[min(size - right, MOST_MIXED), min(right, MOST_MIXED)]
    return cells.log_sizes[min(size, len(cells.log_sizes) - 1)] + mix


@inner
def _distinct_values(cells: Cells, work: CellScratch, n_rows: int, field: int) -> int:
    """List a field's values, the most often copied first, and count their copies."""
    rows, codes, times = work.rows, cells.codes, cells.times
    values, copies, n = work.values, work.copies, 0
    for k in range(n_rows):
        row = np.uint32(rows[k])  # unsigned, or each look-up would allow for counting backwards
        if codes[row, field] >= 0:
            value = np.uint32(codes[row, field])
            values[n] = value
            n += copies[value] == 0
            copies[value] += times[row]
    if n > 1:
        # An initial comes last, or two names that begin with it would both pass for its copies.
        for k in range(n):
            values[k] |= (cells.vague[values[k]] * 2**30 + 2**30 - 1 - copies[values[k]]) << 32
        _sort(values, n)
        for k in range(n):
            values[k] &= 2**32 - 1
    return n


@inner
def _sort(keys: np.ndarray, n: int) -> None:
    """Shell's sort of the first n keys, since nothing may be allocated here."""
    gap = n
    while gap > 1:
        gap = gap * 4 // 11 if gap > 12 else 1
        for k in range(gap, n):
            key, at = keys[k], k
            while at >= gap and keys[at - gap] > key:
                keys[at] = keys[at - gap]
                at -= gap
            keys[at] = key


@inner
def _log_copies(before: int, pull: float, own: float, copies: int) -> float:
    """ln of the product of 1 + (pull + i · own) / (before + i), for i below `copies`."""
    if not before:
        return (copies - 1) * log1p(own)
    shifted = (before + pull) / (1 + own)
    rising = lgamma(shifted + copies) - lgamma(shifted) - lgamma(before + copies) + lgamma(before)
    return copies * log1p(own) + rising


@inner
def log_field(cells: Cells, work: CellScratch, n_rows: int, field: int) -> float:
    """ln of one field's factor for the first `n_rows` of `work.rows`."""
    n = _distinct_values(cells, work, n_rows, field)
    start, relative, excess = cells.start, cells.relative, cells.excess
    values, earlier = work.values, work.earlier
    before, total, product = 0, 0.0, 1.0
    for k in range(n):
        value, pull, own = values[k], 0.0, 0.0
        copies = work.copies[value]
        if start[value + 1] - start[value] < 6 * k + 4:
            for at in range(np.uint64(start[value]), np.uint64(start[value + 1])):
                pull += earlier[np.uint32(relative[at])] * excess[at]
                own = excess[at] if relative[at] == value else own
        else:
            for j in range(k):
                found = entry(start, relative, value, values[j])
                pull += earlier[values[j]] * excess[found] if found >= 0 else 0.0
            own = excess[entry(start, relative, value, value)] if copies > 1 else 0.0
        if copies > FEW_COPIES:
            total, before = total + _log_copies(before, pull, own, copies), before + copies
        for _ in range(copies if copies <= FEW_COPIES else 0):
            if before:
                product *= 1 + pull / before
            if product > 1e100:
                total, product = total + log(product), 1.0
            pull += own
            before += 1
        earlier[value] = copies
    for k in range(n):
        work.copies[values[k]] = earlier[values[k]] = 0
    if before < 2:
        return 0.0
    return (total + log(product)) / cells.power[field] + (before - 1) * cells.log_new[field]


@inner
def _root(tree: np.ndarray, row: int) -> int:
    while tree[row] != row:
        tree[row] = tree[tree[row]]
        row = tree[row]
    return row


@inner
def log_kin(cells: Cells, work: CellScratch, n_rows: int) -> float:
    """ln of what the rows give up by being one entity: the chance of being each other's kin.

    Rows that are plainly one count as one. The cost is then the heaviest forest of `kin_cost`
    among the rest, found by Borůvka's method.
    """
    rows, tree, total, apart = work.rows[:n_rows], work.tree, 0.0, n_rows
    kin_start, kin, kin_cost, best_cost = cells.kin_start, cells.kin, cells.kin_cost, work.best_cost
    for row in rows:  # each pair is met once, when its later row is added
        tree[row] = row
        for at in range(np.uint64(kin_start[row]), np.uint64(kin_start[row + 1])):
            other = np.uint32(kin[at])
            if tree[other] >= 0 and kin_cost[at] == BARRED:
                total = BARRED
            elif tree[other] >= 0 and kin_cost[at] == PLAINLY_ONE and tree[other] != tree[row]:
                a, b = _root(tree, row), _root(tree, kin[at])
                tree[a], tree[row], apart = b, b, apart - (a != b)
    while apart > 1 and total < BARRED:
        for row in rows:
            tree[row], best_cost[row] = _root(tree, row), 0.0
        for row in rows:
            own = tree[row]
            for at in range(np.uint64(kin_start[row]), np.uint64(kin_start[row + 1])):
                theirs = tree[np.uint32(kin[at])]
                if (theirs >= 0) & (theirs != own) & (kin_cost[at] > best_cost[own]):
                    work.best[own], best_cost[own] = kin[at], kin_cost[at]
        before = apart
        for row in rows:
            if work.best_cost[row] > 0:
                a, b = _root(tree, row), _root(tree, work.best[row])
                if a != b:
                    tree[a], total, apart = b, total + work.best_cost[row], apart - 1
        if apart == before:
            break
    for row in rows:
        tree[row] = -1
    return -total


@inner
def log_prior(cells: Cells, work: CellScratch, n_rows: int) -> float:
    """ln of the prior weight of the first `n_rows` of `work.rows` as one entity."""
    size, right = 0, 0
    for row in work.rows[:n_rows]:
        size += cells.times[row]
        right += cells.times[row] * cells.side[row]
    return log_size_prior(cells, size, right)


@inner
def log_rows(cells: Cells, work: CellScratch, n_rows: int) -> float:
    """ln of the whole weight of the first `n_rows` of `work.rows` as one entity."""
    total = log_prior(cells, work, n_rows)
    if total < RULED_OUT / 2 or (n_rows == 1 and cells.times[work.rows[0]] == 1):
        return total
    for field in range(len(cells.log_new)):
        total += log_field(cells, work, n_rows, field)
    return total + log_kin(cells, work, n_rows)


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
def _terms(cells: Cells, work: CellScratch, items: np.ndarray, found: np.ndarray) -> None:
    cells, work = by_reference(cells), by_reference(work)
    n_rows = gather(cells, work, items)
    for field in range(len(cells.log_new)):
        found[field] = log_field(cells, work, n_rows, field)
    found[-1] = log_kin(cells, work, n_rows)
