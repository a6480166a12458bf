"""The values of several like columns, such as a phone and a mobile, as one set."""

import numpy as np
import pandas as pd

from erviz.columns.kinds.kind import Kind, Level

BETWEEN = " | "
PARTLY = 0.4  # of copies have only some of their original's values, before the file has been read


class Several(Kind):
    """Sets of another kind's values. Two sets are as near as their nearest members."""

    def __init__(self, kind: Kind) -> None:
        same, *others = kind.levels
        levels = (
            same._replace(start=same.start * (1 - PARTLY)),
            Level("the same in one of them", same.start * PARTLY, close=True),
            *others,
        )
        traits = {trait: getattr(kind, trait) for trait in Kind.__annotations__}
        vars(self).update(traits, levels=levels)
        self.kind = kind

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        sets = [value.split(BETWEEN) for value in values]
        sizes = np.array([len(members) for members in sets])
        starts = sizes.cumsum() - sizes
        codes, members = pd.factorize(np.array([x for members in sets for x in members], object))
        # One entry for each member of u with each member of v.
        counts = sizes[u] * sizes[v]
        pair, first = np.repeat(np.arange(len(u)), counts), counts.cumsum() - counts
        i, j = np.divmod(np.arange(len(pair)) - first[pair], sizes[v][pair])
        a, b = codes[starts[u][pair] + i], codes[starts[v][pair] + j]
        levels = np.zeros(len(pair), np.int8)
        if (two := a != b).any():
            levels[two] = self.kind.compare(members, a[two], b[two])
        return np.minimum.reduceat(levels, first) + 1
