"""How probable it is that one entity is written in all of a cluster's spellings.

A spelling is a row of slots, such as surname and given name. The entity has one hidden word in
each slot, and a spelling shows that word, its initial, a variant of it, or nothing.
"""

from math import exp, inf, log, log1p
from typing import NamedTuple

import numpy as np

from erviz.association.kernel import RULED_OUT, by_reference, inner, kernel
from erviz.text.names.word_variants import FAMILIAR

SURNAME, GIVEN, MIDDLE, FURTHER, ORGANISATION = range(5)  # slots
STRAY = 1e-3  # the chance that a word has nothing to do with the hidden one
SPARED = 100  # the most that equal forenames are worth to names whose middle initials clash
MOST_TIDY = 6  # in a file of aliases, an entity with more spellings varies them freely
PLAIN_FORM = 5.0  # ln of the ratio at which one spelling is plainly a form of another
SAME_TEXT = 5.0  # ln of the odds for two spellings that the mutation model reads alike

# For each slot: the chance that an entity has such a word, and that a spelling then leaves it out.
PRESENCE = np.array(
    [
        [0.5, 0.001],  # surname
        [0.95, 0.03],  # given name
        [0.5, 0.5],  # first middle name
        [0.2, 0.6],  # further middle names
        [0.5, 0.001],  # an organisation's name
    ]
)

# For each mark: ln of the chance that two spellings of one entity disagree on it.
MARK_CONFLICT = np.array(
    [
        RULED_OUT,  # Jr and Sr
        RULED_OUT,  # Mr and Mrs
        RULED_OUT,  # year of birth
        RULED_OUT,  # year of death
        RULED_OUT,  # an id in brackets
        log(0.01),  # legal form
        log(0.1),  # word order
    ]
)


class Aliases(NamedTuple):
    """What the mutation model says of pairs of spellings. Empty for a tidy file."""

    type_of: np.ndarray  # (n_spellings,) the text that the model reads, or −1
    starts: np.ndarray  # (n_types + 1,) where each type's partners begin
    partners: np.ndarray  # the higher type of each pair, sorted
    weights: np.ndarray  # ln of the odds that each such pair adds to a cluster
    apart: float  # the same for any other pair
    log_share: float  # ln of how readily the file's names mutate, against a plain list of aliases


def no_aliases() -> Aliases:
    """What a tidy file has in place of aliases."""
    ids = np.empty(0, np.int64)
    return Aliases(ids, ids, ids, np.empty(0), 0.0, 0.0)


class Spellings(NamedTuple):
    """Spellings as numbers. −1 is an empty slot or no mark."""

    words: np.ndarray  # (n_spellings, n_slots)
    marks: np.ndarray  # (n_spellings, n_marks)
    rows: np.ndarray  # (n_spellings,)
    share: np.ndarray  # (n_words,) P(w)
    initial: np.ndarray  # (n_words,) the word's initial, as a word; an initial is its own
    variant_keys: np.ndarray  # sorted, shown * n_words + hidden
    variant_chances: np.ndarray
    log_lone: np.ndarray  # (n_spellings,) ln of each one's evidence alone
    log_same: np.ndarray  # (n_spellings,) ln of the ratio for a further row with the spelling
    log_joining: np.ndarray  # ln of the prior odds that 0, 1, 2... rows are one entity
    aliases: Aliases


def no_spellings() -> Spellings:
    """What a table without a whole name has in place of spellings."""
    table, ids, numbers = np.empty((0, 0), np.int64), np.empty(0, np.int64), np.empty(0)
    return Spellings(
        words=table,
        marks=table,
        rows=ids,
        share=numbers,
        initial=ids,
        variant_keys=ids,
        variant_chances=numbers,
        log_lone=numbers,
        log_same=numbers,
        log_joining=numbers,
        aliases=no_aliases(),
    )


@inner
def _look_up(keys: np.ndarray, values: np.ndarray, key: int, default: float) -> float:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return values[low] if low < len(keys) and keys[low] == key else default


@inner
def _log_add(a: float, b: float) -> float:
    return max(a, b) + log1p(exp(-abs(a - b)))


@inner
def _log_afresh(spellings: Spellings, rows: np.ndarray, slot: int, word: int) -> float:
    """ln P of the other forenames of the spellings that show `word` in `slot`.

    Relatives and namesakes share most of a name. So a spelling with a stray word is taken to have
    drawn its other forenames afresh, and gains nothing from their agreeing.
    """
    total = 0.0
    for row in rows:
        if spellings.words[row, slot] == word:
            for other in range(GIVEN, ORGANISATION):
                if other != slot and spellings.words[row, other] >= 0:
                    total += log(spellings.share[spellings.words[row, other]])
    return total


@inner
def _distinct(
    table: np.ndarray, column: int, rows: np.ndarray, uses: np.ndarray, tally: np.ndarray
) -> int:
    """Fill `tally` with a column's distinct values, their spellings and their rows in the file."""
    n = 0
    for row in rows:
        value = table[row, column]
        if value >= 0:
            k = 0
            while k < n and tally[0, k] != value:
                k += 1
            if k == n:
                tally[0, k], tally[1, k], tally[2, k] = value, 0, 0
                n += 1
            tally[1, k] += 1
            tally[2, k] += uses[row]
    return n


@inner
def _log_slot(
    spellings: Spellings, rows: np.ndarray, slot: int, tally: np.ndarray, n: int
) -> float:
    """ln Σ_w P(w) ∏ m(o | w), where w runs over the n words seen."""
    share, initial = spellings.share, spellings.initial
    if n == 1:
        return log(share[tally[0, 0]])
    total = -inf
    for h in range(n):
        hidden = tally[0, h]
        prior, likelihood = share[hidden], 0.0
        for s in range(n):
            shown = tally[0, s]
            if s == h or shown == initial[hidden]:  # a cut to an initial is as likely anywhere
                continue
            if initial[shown] == hidden:  # a hidden initial stands for the unseen words
                prior -= share[shown]
                likelihood += tally[1, s] * log(STRAY * share[shown] / share[hidden])
                continue
            key = shown * len(initial) + hidden
            chance = _look_up(spellings.variant_keys, spellings.variant_chances, key, 0.0)
            is_initial = initial[shown] == shown or initial[hidden] == hidden
            if chance > 0:
                likelihood += tally[1, s] * log(chance)
            else:
                likelihood += tally[1, s] * log(STRAY * share[shown])
                spared = log(SPARED) if slot >= MIDDLE and is_initial else 0.0
                likelihood += min(_log_afresh(spellings, rows, slot, shown) + spared, 0.0)
            if chance < FAMILIAR:
                # A word that is often written invites slips, but seldom the same one again.
                likelihood += log(tally[2, h]) / 2 - log(tally[2, s])
        if prior > 0:
            total = _log_add(total, log(prior) + likelihood)
    return total


@inner
def _log_as_aliases(spellings: Spellings, rows: np.ndarray, family: np.ndarray) -> float:
    """ln of the ratio if the entity's names mutate freely: each pair of them has a say.

    The pairs' weights are odds, in which the mutation model has counted the prior already. They
    hold within a family of look-alikes, and any further family is a stray. `family` is room.
    """
    aliases, joining = spellings.aliases, spellings.log_joining
    total = (len(rows) - 1) * aliases.log_share - joining[min(len(rows), len(joining) - 1)]
    n_families = len(rows)
    for k in range(len(rows)):
        family[k] = k
        for j in range(k):
            a, b = aliases.type_of[rows[k]], aliases.type_of[rows[j]]
            if min(a, b) < 0:
                return RULED_OUT
            own = slice(aliases.starts[min(a, b)], aliases.starts[min(a, b) + 1])
            weight = _look_up(aliases.partners[own], aliases.weights[own], max(a, b), aliases.apart)
            weight = SAME_TEXT if a == b else weight
            total, joined = total + weight, family[j]
            if weight > aliases.apart and joined != k:
                n_families -= 1
                for earlier in range(k):
                    family[earlier] = k if family[earlier] == joined else family[earlier]
    return total + (n_families - 1) * (joining[2] + log(STRAY))


@inner
def _log_as_slots(spellings: Spellings, rows: np.ndarray, tally: np.ndarray) -> float:
    total = 0.0
    for row in rows:
        total -= spellings.log_lone[row]
    for slot in range(len(PRESENCE)):
        has, omits = PRESENCE[slot, 0], PRESENCE[slot, 1]
        n = _distinct(spellings.words, slot, rows, spellings.rows, tally)
        if n == 0:
            total += log(1 - has + has * omits ** len(rows))
            continue
        absent = len(rows)
        for k in range(n):
            absent -= tally[1, k]
        total += log(has) + absent * log(omits) + (len(rows) - absent) * log1p(-omits)
        total += _log_slot(spellings, rows, slot, tally, n)
    return total


@inner
def _log_as_equals(spellings: Spellings, rows: np.ndarray) -> float:
    """The most that they can be worth: a variant says no more than the same spelling would."""
    total = rarest = 0.0
    for row in rows:
        total, rarest = total + spellings.log_same[row], max(rarest, spellings.log_same[row])
    return total - rarest


@inner
def _log_distinct(spellings: Spellings, rows: np.ndarray, tally: np.ndarray) -> float:
    has_aliases = len(spellings.aliases.type_of) > 0
    total = -inf
    if not has_aliases or len(rows) <= MOST_TIDY:
        total = min(_log_as_slots(spellings, rows, tally), _log_as_equals(spellings, rows))
    if has_aliases:
        total = _log_add(total, _log_as_aliases(spellings, rows, tally[0]))
    for mark in range(len(MARK_CONFLICT)):
        n = _distinct(spellings.marks, mark, rows, spellings.rows, tally)
        total += MARK_CONFLICT[mark] * max(n - 1, 0)
    return total


@inner
def log_names(
    spellings: Spellings, spelling: np.ndarray, rows: np.ndarray, tally: np.ndarray
) -> float:
    """ln of how much likelier some rows' names are as one entity's than as strangers'.

    `spelling` has each row's, or −1. `tally` is working space, of shape (6, n_rows).
    """
    listed, uses, two, n, top, total = tally[3], tally[4], tally[5, :2], 0, 0, 0.0
    for row in rows:
        if spelling[row] < 0:
            continue
        k = 0
        while k < n and listed[k] != spelling[row]:
            k += 1
        if k == n:
            listed[k], uses[k], n = spelling[row], 0, n + 1
        else:
            total += spellings.log_same[listed[k]]
        uses[k] += 1
        top = k if uses[k] > uses[top] else top
    # Each further row of a spelling that is no plain form of the usual one is a further oddity.
    for k in range(n):
        if uses[k] > 1 and k != top:
            two[0], two[1] = listed[k], listed[top]
            total += (uses[k] - 1) * min(_log_distinct(spellings, two, tally) - PLAIN_FORM, 0.0)
    return total + (_log_distinct(spellings, listed[:n], tally) if n > 1 else 0.0)


def log_pair_ratios(spellings: Spellings, pairs: np.ndarray) -> np.ndarray:
    """`log_names` of each pair of spellings."""
    ratios, every = np.zeros(len(pairs)), np.arange(len(spellings.rows), dtype=np.int32)
    _pair_ratios(spellings, every, pairs.astype(np.int64, "C"), np.zeros((6, 2), np.int64), ratios)
    return ratios


@kernel
def _pair_ratios(
    spellings: Spellings,
    every: np.ndarray,
    pairs: np.ndarray,
    tally: np.ndarray,
    ratios: np.ndarray,
) -> None:
    spellings = by_reference(spellings)
    for k in range(len(pairs)):
        ratios[k] = log_names(spellings, every, pairs[k], tally)


def log_name_shares(spellings: Spellings) -> np.ndarray:
    """ln of the share of all entities that bear each spelling's words."""
    return np.log(np.append(spellings.share, 1))[spellings.words].sum(axis=1)


def log_lone_evidence(spellings: Spellings) -> np.ndarray:
    """ln of the chance that an entity is written in each spelling."""
    has, omits = PRESENCE.T
    slots = np.where(spellings.words >= 0, has * (1 - omits), 1 - has + has * omits)
    return log_name_shares(spellings) + np.log(slots).sum(axis=1)
