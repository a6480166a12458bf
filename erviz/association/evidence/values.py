"""What two rows' cells say of whether they are one entity, kin or strangers.

Under each of those a cell is new, with the chance ε, or a copy at some level of nearness, with
the chance m. Against a cell drawn at random that is Fellegi and Sunter's ratio B = ε + m / u,
where u is the share of entities with a value so near.
"""

from typing import NamedTuple

import numpy as np

from erviz.association.kernel import by_reference, inlined, kernel

# What two rows may be. All but the first are rivals to their being one entity.
SAME, STRANGERS, CLOSE_KIN, LOOSE_KIN = RELATIONS = range(4)
# How the sharper fields that a field follows came out: none, one at least agreed, all differed.
ALONE, AGREED, DIFFERED = CONTEXTS = range(3)
MOST_FOLLOWED = 3
UNRELATED, BLANK = -1, -2  # in place of an entry
EXTREME = 1e30  # a ratio is kept between this and its inverse, so that it fits 32 bits


class Values(NamedTuple):
    """Some fields' values, numbered together, with an entry for each two that are related."""

    codes: np.ndarray  # (n_rows, n_fields) a value, or −1 for a blank
    vague: np.ndarray  # (n_values,) whether it only hints at a value, as an initial does
    start: np.ndarray  # (n_values + 1,) where each value's entries begin; itself has one
    relative: np.ndarray  # (n_entries,) the other value, in ascending order
    level: np.ndarray  # (n_entries,)
    rarity: np.ndarray  # (n_entries, 2) 1 / u, for one entity's copy and for any other
    rates: np.ndarray  # (n_fields, context, relation, level) m, and last ε
    stray: np.ndarray  # (n_fields,) how readily a row repeats a mistake that its entity has made
    follows: np.ndarray  # (n_fields, MOST_FOLLOWED) the sharper fields, and then −1
    is_close: np.ndarray  # (n_fields, level) whether that counts as agreeing
    is_exclusive: np.ndarray  # (n_fields,) whether close kin share a value only by copying it


def no_values() -> Values:
    """No field of no row."""
    whole = np.zeros(0, np.int32)
    return Values(
        np.zeros((0, 0), np.int32),
        np.zeros(0, bool),
        np.zeros(1, np.int64),
        whole,
        np.zeros(0, np.int8),
        np.zeros((0, 2), np.float32),
        np.zeros((0, 0, 0, 0)),
        np.zeros(0),
        np.zeros((0, MOST_FOLLOWED), np.int32),
        np.zeros((0, 0), bool),
        np.zeros(0, bool),
    )


def entries_of(values: Values, pairs: np.ndarray) -> np.ndarray:
    """(n_pairs, n_fields) the entry of each two rows' values, or UNRELATED or BLANK."""
    found = np.empty((len(pairs), values.codes.shape[1]), np.int32)
    _entries(values, pairs.astype(np.int32, copy=False), found)
    return found


def field_ratios(values: Values, entries: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """(n_pairs, n_fields, relation) B for some entries. See `ratio` for `trust`."""
    found = np.ones((*entries.shape, len(RELATIONS)))
    _field_ratios(values, entries, trust, found)
    return found


def rival_ratios(values: Values, entries: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """(n_pairs, 3) how much likelier some fields' cells are under each rival than under SAME."""
    found = np.empty((len(entries), 3), np.float32)
    _rival_ratios(values, entries, np.flatnonzero(fields), found)
    return found


@inlined
def entry(values: Values, u: int, v: int) -> int:
    """The entry of v among the relatives of u, or UNRELATED."""
    at, n = values.start[u], values.start[u + 1] - values.start[u]
    while n > 1:  # with no branch on the data, which the processor could only guess
        half = n >> 1
        at += half * (values.relative[np.uint64(at + half)] <= v)
        n -= half
    return at if values.relative[at] == v else UNRELATED


@inlined
def ratio(
    values: Values, field: int, entries: np.ndarray, trust: float
) -> tuple[float, float, float, float]:
    """One field's B under each relation, given a row's `entries` in all the fields.

    `trust` is the chance that the value compared with is the one that the entity's rows copy.
    """
    context = ALONE
    for sharper in values.follows[field]:
        if sharper < 0 or context == AGREED:
            break
        at = entries[sharper]
        if at >= 0 and values.is_close[sharper, values.level[at]]:
            context = AGREED
        elif at != BLANK:
            context = DIFFERED
    rates, at = values.rates[field, context], entries[field]
    level, own, other = 0, 0.0, 0.0
    if at >= 0:
        level, own, other = values.level[at], values.rarity[at, 0] * trust, values.rarity[at, 1]
    may_be_new = at < 0 or level > 0 or not values.is_exclusive[field]
    return (
        rates[SAME, -1] + rates[SAME, level] * own,
        rates[STRANGERS, -1] + rates[STRANGERS, level] * other,
        rates[CLOSE_KIN, -1] * may_be_new + rates[CLOSE_KIN, level] * other,
        rates[LOOSE_KIN, -1] + rates[LOOSE_KIN, level] * other,
    )


@kernel
def _entries(values: Values, pairs: np.ndarray, found: np.ndarray) -> None:
    values = by_reference(values)
    for k in range(len(pairs)):
        for field in range(found.shape[1]):
            u, v = values.codes[pairs[k, 0], field], values.codes[pairs[k, 1], field]
            found[k, field] = entry(values, u, v) if u >= 0 and v >= 0 else BLANK


@kernel
def _field_ratios(
    values: Values, entries: np.ndarray, trust: np.ndarray, found: np.ndarray
) -> None:
    values = by_reference(values)
    for k in range(len(entries)):
        for field in range(entries.shape[1]):
            if entries[k, field] != BLANK:
                ratios = ratio(values, field, entries[k], trust[k, field])
                for relation in range(len(ratios)):
                    found[k, field, relation] = ratios[relation]


@kernel
def _rival_ratios(
    values: Values, entries: np.ndarray, fields: np.ndarray, found: np.ndarray
) -> None:
    values = by_reference(values)
    for k in range(len(entries)):
        strangers = close = loose = 1.0
        for field in fields:
            if entries[k, field] != BLANK:
                b = ratio(values, field, entries[k], 1.0)
                share = 1 / b[SAME]
                strangers *= b[STRANGERS] * share
                close, loose = close * b[CLOSE_KIN] * share, loose * b[LOOSE_KIN] * share
        found[k, 0] = min(max(strangers, 1 / EXTREME), EXTREME)
        found[k, 1] = min(max(close, 1 / EXTREME), EXTREME)
        found[k, 2] = min(max(loose, 1 / EXTREME), EXTREME)
