"""From ties to blocks of rows, and from blocks to shards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.partitioned.ties import FIRM, Ties, packed, summed, unpacked
from erviz.trees.labels import components

FEWEST_BLOCKS = 10  # weak ties make no block larger than this part of a shard


class Deal(NamedTuple):
    """Which rows are solved together in one round."""

    shards: np.ndarray  # each row's
    n_cut: int  # rows of sets that are firmly tied, and too large to share a shard


def dealt(found: Sequence[Ties], sets: np.ndarray, size: int, most: int) -> Deal:
    """Shards of about `size` rows, which keep whole the `sets` that are given for each row.

    Firm ties join those into blocks of at `most` so many rows.
    """
    n = len(sets)
    firm = _in_order([own.where(own.strength >= FIRM) for own in found])
    sizes = np.bincount(sets, minlength=n).astype(np.int32)
    n_cut = int(sizes[np.unique(firm[sizes[firm].sum(axis=1) > size])].sum())
    sets = _joined(sets, firm, max(most, 1))
    del firm, sizes
    blocks = _joined(sets, _in_order([_between(sets, found)]), max(size // FEWEST_BLOCKS, 1))
    # Blocks are dealt out at random, so that any shard is a fair sample of the table.
    rows = np.bincount(blocks)
    order = np.random.default_rng(0).permutation(np.flatnonzero(rows))
    starts, shards = rows[order].cumsum() - rows[order], np.zeros(n, np.int32)
    shards[order] = pd.factorize(starts * -(-n // size) // n)[0]
    return Deal(shards.astype(np.min_scalar_type(shards.max()))[blocks], n_cut)


def _joined(sets: np.ndarray, pairs: np.ndarray, most: int) -> np.ndarray:
    """The sets, joined by pairs of their labels as long as they have at `most` so many rows."""
    sizes = np.bincount(sets, minlength=len(sets))
    return components(len(sets), pairs, most, sizes).astype(np.int32)[sets]


def _between(sets: np.ndarray, found: Sequence[Ties]) -> Ties:
    """The weak ties between each two sets, added up, since the pieces of one entity have many."""
    keys, strengths = [], []
    for pairs, strength in found:
        a, b = np.sort(sets[pairs]).astype(np.uint32).T
        is_weak = (a != b) & (strength < FIRM)
        keys.append(packed(a, b)[is_weak])
        strengths.append(strength[is_weak])
    pairs, strength = summed(np.concatenate(keys), np.concatenate(strengths))
    return Ties(unpacked(pairs), strength)


def _in_order(found: Sequence[Ties]) -> np.ndarray:
    pairs, strength = map(np.concatenate, zip(*found, strict=True))
    return pairs[np.argsort(~strength, kind="stable")]
