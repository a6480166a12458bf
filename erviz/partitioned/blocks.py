"""From shared keys to ties between rows, from ties to blocks, and from blocks to shards.

Ties only decide which rows are solved together. A needless one costs nothing but room.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from erviz.parallel.shuffle import TO
from erviz.partitioned.keys import Keying
from erviz.trees.labels import components

KEY_TYPES = {"key": "uint64", "row": "uint32"}
TIE_TYPES = {"pair": "uint64", "strength": "uint16"}
CROWD = 16  # rows of one part with one key; further ones are tied there, and not sent
REACH = 6  # a row is tied to so many of the next rows with its key, or in a crowd to one
UNIQUE = 64  # the strength of a key that only two rows have. Others have 1 / √(rows − 1) of it.
COMMON = UNIQUE // 8  # but never less than this
FAINT, FIRM = UNIQUE // 5, 4 * UNIQUE  # of a tie that is dropped, and of one that is never cut
MOST_TIES = 8  # that are kept for each row
FEWEST_BLOCKS = 10  # weak ties make no block larger than this part of a shard


def keys_to_send(values: pd.DataFrame, keying: Keying, n: int) -> pd.DataFrame:
    """A part's keys. However common one is, only a few of its rows go to its partition.

    A very large entity must hold together all the same. So two further rows that follow each other
    under many keys get one key of their own.
    """
    keys, rows, turn, holders = _runs(*keying.keys(values))
    later = np.flatnonzero(turn >= CROWD)
    strength = _strength(keys[later], holders[later])
    pairs, strength = _summed(_pairs(rows[later - 1], rows[later]), strength)
    pairs, strength = pairs[strength >= UNIQUE], strength[strength >= UNIQUE]
    own = pd.util.hash_array(pairs) << 1 | (strength >= FIRM)
    keys = np.concatenate([keys[turn < CROWD], own, own])
    rows = np.concatenate([rows[turn < CROWD], pairs >> 32, pairs], dtype=np.uint32)
    return pd.DataFrame({"key": keys, "row": rows, TO: ((keys >> 32) % n).astype(np.int32)})


def ties(sent: pd.DataFrame, n: int) -> pd.DataFrame:
    """The ties between the rows that share one of a partition's keys."""
    keys, rows, turn, holders = _runs(sent["key"].to_numpy(), sent["row"].to_numpy())
    pairs, strengths = [], []
    for step in range(1, REACH + 1):
        later = np.flatnonzero((turn >= step) & ((holders <= CROWD) | (step == 1)))
        pairs.append(_pairs(rows[later - step], rows[later]))
        strengths.append(_strength(keys[later], holders[later]))
    both_ways = np.concatenate([*pairs, *(own << 32 | own >> 32 for own in pairs)])
    to = ((both_ways >> 32) % n).astype(np.int32)
    return pd.DataFrame({"pair": both_ways, "strength": np.concatenate(strengths * 2), TO: to})


def strongest(found: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Of all the ties of some rows, the few pairs that count, and their strengths.

    A row's best tie is taken for a firm one, so that no row is parted from its likeliest match.
    """
    pairs, strength = _summed(found["pair"].to_numpy(), found["strength"].to_numpy())
    pairs, strength = pairs[strength >= FAINT], strength[strength >= FAINT]
    a, b = (pairs >> 32).astype(np.int64), pairs.astype(np.uint32)
    order = np.argsort(a << 16 | (2**16 - 1 - strength), kind="stable")
    a, b, strength = a[order], b[order], strength[order]
    turn = _turns(a)[0]
    kept = (turn == 0) | ((a < b) & (turn < MOST_TIES))
    strength = np.where(turn == 0, strength.clip(FIRM), strength)
    return np.column_stack([a, b])[kept].astype(np.int32), strength[kept]


def shards_of(
    found: Sequence[tuple[np.ndarray, np.ndarray]], n: int, size: int
) -> tuple[np.ndarray, int]:
    """Each of the `n` rows' shard, and how many rows are in blocks that had to be cut.

    A shard has about `size` rows, and at most twice as many.
    """
    firm = _in_order([(pairs[s >= FIRM], s[s >= FIRM]) for pairs, s in found])
    sets = components(n, firm, size).astype(np.int32)
    sizes, (a, b) = np.bincount(sets, minlength=n).astype(np.int32), sets[firm].T
    n_cut = int(sizes[np.union1d(a[a != b], b[a != b])].sum())
    del firm, a, b
    inner = np.column_stack([np.arange(n, dtype=np.int32), sets])
    pairs = np.concatenate([inner, _in_order([_between(sets, found)])])
    del inner
    blocks = components(n, pairs, max(size // FEWEST_BLOCKS, 1))[sets]
    # Blocks are dealt out at random, so that any shard is a fair sample of the table.
    rows = np.bincount(blocks)
    order = np.random.default_rng(0).permutation(np.flatnonzero(rows))
    starts, shards = rows[order].cumsum() - rows[order], np.zeros(n, np.int32)
    shards[order] = pd.factorize(starts * -(-n // size) // n)[0]
    return shards[blocks], n_cut


def _between(
    sets: np.ndarray, found: Sequence[tuple[np.ndarray, np.ndarray]]
) -> tuple[np.ndarray, np.ndarray]:
    """The weak ties between each two sets, added up, since the pieces of one entity have many."""
    keys, strengths = [], []
    for pairs, strength in found:
        a, b = np.sort(sets[pairs]).astype(np.uint32).T
        is_weak = (a != b) & (strength < FIRM)
        keys.append(_pairs(a, b)[is_weak])
        strengths.append(strength[is_weak])
    pairs, strength = _summed(np.concatenate(keys), np.concatenate(strengths))
    return np.column_stack([(pairs >> 32).astype(np.int32), pairs.astype(np.int32)]), strength


def _in_order(found: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    pairs, strength = map(np.concatenate, zip(*found, strict=True))
    return pairs[np.argsort(~strength, kind="stable")]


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


def _pairs(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.astype(np.uint64) << 32 | b


def _summed(pairs: np.ndarray, strength: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(pairs)
    firsts = np.flatnonzero(_turns(pairs[order])[0] == 0)
    total = np.add.reduceat(strength[order], firsts, dtype=np.uint32)
    return pairs[order[firsts]], total.clip(max=2**16 - 1).astype(np.uint16)
