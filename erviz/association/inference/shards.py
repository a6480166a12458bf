"""A long table cut into sets of rows that have little to do with each other."""

import numpy as np

from erviz.trees.labels import components, stable_order

SHARD_ROWS, MOST_SHARDS = 6000, 16  # neither depends on the number of workers
NEVER_CUT = 4.0  # log odds of a pair


def likeliest_first(scores: np.ndarray) -> np.ndarray:
    """The order of some log odds, to a part in 100,000."""
    return stable_order((-scores).clip(-(2.0**14), 2.0**14 - 1) * 2**17)


def loose_blocks(n: int, firm: np.ndarray, pairs: np.ndarray, most: int) -> np.ndarray:
    """A label for each row. The `firm` pairs make sets, and the other `pairs`, which come with
    the likeliest first, join up to `most` of those."""
    sets = components(n, firm)
    return components(n, sets[pairs], most)[sets]


def shard_rows(n: int, pairs: np.ndarray, scores: np.ndarray, tied: np.ndarray) -> np.ndarray:
    """Each row's shard. The `pairs` come with the likeliest first, and the `tied` are never cut."""
    count = min(n // SHARD_ROWS, MOST_SHARDS)
    if count < 2:
        return np.zeros(n, np.int8)
    firm, weak = np.split(pairs, [np.count_nonzero(scores > NEVER_CUT)])
    blocks = loose_blocks(n, np.concatenate([tied, firm]), weak, n // count // 4)
    sizes = np.bincount(blocks)
    return ((sizes.cumsum() - sizes) * count // n).astype(np.int8)[blocks]


def divided(shards: np.ndarray, at_least: int = 1) -> list[np.ndarray]:
    """For each shard, the places that have its number."""
    ends = np.bincount(shards, minlength=at_least).cumsum()
    return np.split(np.argsort(shards, kind="stable"), ends[:-1])
