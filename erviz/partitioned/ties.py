"""From shared keys to ties between rows.

Ties only decide which rows are solved together. A needless one costs nothing but room.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.parallel.shuffle import TO
from erviz.partitioned.keys import Keying

KEY_TYPES = {"key": "uint64", "row": "uint32"}
TIE_TYPES = {"pair": "uint64", "strength": "uint16"}
CROWD = 16  # rows of one part with one key; further ones are tied there, and not sent
REACH = 6  # a row is tied to so many of the next rows with its key, or in a crowd to one
UNIQUE = 64  # the strength of a key that only two rows have. Others have 1 / √(rows − 1) of it.
COMMON = UNIQUE // 8  # but never less than this
FAINT, FIRM = UNIQUE // 5, 4 * UNIQUE  # of a tie that is dropped, and of one that is seldom cut
STRONGEST = 2**16 - 1
MOST_KEPT, MOST_DEALT = 16, 8  # of a row's ties: for all rounds, and in one


class Ties(NamedTuple):
    """Pairs of rows."""

    pairs: np.ndarray
    strength: np.ndarray

    def where(self, kept: np.ndarray) -> "Ties":
        """Some of them."""
        return Ties(self.pairs[kept], self.strength[kept])


def keys_to_send(values: pd.DataFrame, keying: Keying, n: int) -> pd.DataFrame:
    """A part's keys. However common one is, only a few of its rows go to its partition.

    A very large entity must hold together all the same. So two further rows that follow each other
    under many keys get one key of their own.
    """
    keys, rows, turn, holders = _runs(*keying.keys(values))
    later = np.flatnonzero(turn >= CROWD)
    strength = _strength(keys[later], holders[later])
    pairs, strength = summed(packed(rows[later - 1], rows[later]), strength)
    pairs, strength = pairs[strength >= UNIQUE], strength[strength >= UNIQUE]
    own = pd.util.hash_array(pairs) << 1 | (strength >= FIRM)
    keys = np.concatenate([keys[turn < CROWD], own, own])
    rows = np.concatenate([rows[turn < CROWD], pairs >> 32, pairs], dtype=np.uint32)
    return pd.DataFrame({"key": keys, "row": rows, TO: ((keys >> 32) % n).astype(np.int32)})


def shared_keys(sent: pd.DataFrame, n: int) -> pd.DataFrame:
    """The ties between the rows that share one of a partition's keys."""
    keys, rows, turn, holders = _runs(sent["key"].to_numpy(), sent["row"].to_numpy())
    pairs, strengths = [], []
    for step in range(1, REACH + 1):
        later = np.flatnonzero((turn >= step) & ((holders <= CROWD) | (step == 1)))
        pairs.append(packed(rows[later - step], rows[later]))
        strengths.append(_strength(keys[later], holders[later]))
    both_ways = np.concatenate([*pairs, *(own << 32 | own >> 32 for own in pairs)])
    return _addressed(both_ways, np.concatenate(strengths * 2), n)


def strongest(found: pd.DataFrame) -> Ties:
    """Of all the ties of some rows, those that count. They come row by row, the strongest first."""
    pairs, strength = summed(found["pair"].to_numpy(), found["strength"].to_numpy())
    ties = Ties(unpacked(pairs), strength).where(strength >= FAINT)
    rows = ties.pairs[:, 0].astype(np.int64)
    order = np.argsort(rows << 16 | (STRONGEST - ties.strength), kind="stable")
    return ties.where(order[_turns(rows)[0] < MOST_KEPT])


def to_deal_by(ties: Ties) -> Ties:
    """The first few of each row's `strongest`. Its very best is the last of all to be cut."""
    (a, b), turn = ties.pairs.T, _turns(ties.pairs[:, 0])[0]
    strength = np.where(turn == 0, np.uint16(STRONGEST), ties.strength)
    return Ties(ties.pairs, strength).where((turn == 0) | ((a < b) & (turn < MOST_DEALT)))


def untried(ties: Ties, sets: np.ndarray, earlier: Sequence[np.ndarray], n: int) -> pd.DataFrame:
    """The ties whose rows never shared one of the `earlier` shards, as ties between their sets."""
    for shards in earlier:
        ties = ties.where(np.not_equal(*shards[ties.pairs.T]))
    return _addressed(packed(*sets[ties.pairs.T].astype(np.uint32)), ties.strength, n)


def _addressed(pairs: np.ndarray, strength: np.ndarray, n: int) -> pd.DataFrame:
    to = ((pairs >> 32) % n).astype(np.int32)
    return pd.DataFrame({"pair": pairs, "strength": strength, TO: to})


def _runs(keys: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """The keys and rows in order of both, with `_turns` of the keys."""
    order = np.argsort(keys)
    keys, rows = keys[order], rows[order]
    turn, holders = _turns(keys)
    order[:] = np.arange(len(keys), dtype=np.int32) - turn  # in place, since keys are many
    order <<= 32
    order |= rows
    order.sort()
    return keys, order.astype(np.uint32), turn, holders


def _turns(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of some sorted keys, how many equal ones come before it, and how many there are."""
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])).astype(np.int32)
    lengths = np.diff(firsts, append=np.int32(len(keys)))
    return np.arange(len(keys), dtype=np.int32) - firsts.repeat(lengths), lengths.repeat(lengths)


def _strength(keys: np.ndarray, holders: np.ndarray) -> np.ndarray:
    """Equal rows are firmly tied, however many they are."""
    shared = (UNIQUE / np.sqrt(holders - 1)).clip(COMMON)
    return np.where(keys & 1, FIRM, shared).astype(np.uint16)


def packed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number for each pair of rows."""
    return a.astype(np.uint64) << 32 | b


def unpacked(pairs: np.ndarray) -> np.ndarray:
    """The rows of `packed` pairs."""
    return np.column_stack([(pairs >> 32).astype(np.int32), pairs.astype(np.int32)])


def summed(pairs: np.ndarray, strength: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each `packed` pair once, in order, and its strengths added up."""
    order = np.argsort(pairs)
    firsts = np.flatnonzero(_turns(pairs[order])[0] == 0)
    total = np.add.reduceat(strength[order], firsts, dtype=np.uint32)
    return pairs[order[firsts]], total.clip(max=STRONGEST).astype(np.uint16)
