"""How near the two texts of each of very many pairs are.

rapidfuzz gives the same numbers, but holds Python's lock while it fetches each pair's strings,
which in a long table is most of the work.
"""

from collections.abc import Collection

import numpy as np

from erviz.kernels.compiler import cached, compiled
from erviz.text.vectors import spaced

MOST_EDITS = 3


def differences(texts: Collection[str], u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """For `texts[u]` and `texts[v]`: the lengths of their common start and of their common end,
    and their optimal string alignment distance, which is cut off at `MOST_EDITS` + 1.

    >>> differences(["marsh", "mrash"], np.array([0]), np.array([1])).T.tolist()
    [[1, 2, 1]]
    """
    return _differences(*spaced(texts), np.asarray(u, np.int32), np.asarray(v, np.int32))


@cached()
def _differences(chars: np.ndarray, ends: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    found, rows = np.empty((3, len(u)), np.int32), np.empty((3, 2 * MOST_EDITS + 3), np.int64)
    for k in range(len(u)):
        a, b = ends[u[k]] + 1, ends[v[k]] + 1
        n, m = ends[u[k] + 1] - 1 - a, ends[v[k] + 1] - 1 - b
        head = tail = 0
        while head < min(n, m) and chars[a + head] == chars[b + head]:
            head += 1
        while tail < min(n, m) and chars[a + n - 1 - tail] == chars[b + m - 1 - tail]:
            tail += 1
        same = min(head + tail, n, m)
        found[0, k], found[1, k] = head, tail
        found[2, k] = edits_between(chars, a + head, n - same, b + head, m - same, rows)
    return found


@compiled(_nrt=False)
def edits_between(chars: np.ndarray, a: int, n: int, b: int, m: int, rows: np.ndarray) -> int:
    """The distance of two runs of `chars`. Its table keeps three `rows`, near the diagonal."""
    far, middle = MOST_EDITS + 1, MOST_EDITS + 1
    if abs(n - m) > MOST_EDITS:
        return far
    for k in range(rows.shape[1]):
        rows[0, k], rows[1, k], rows[2, k] = k - middle if k >= middle else far, far, far
    here, above, earlier = 1, 0, 2
    for i in range(1, n + 1):
        least = far
        for k in range(1, 2 * middle):
            j, cost = i + k - middle, far
            if j == 0:
                cost = i
            elif 0 < j <= m:
                x, y = a + i - 1, b + j - 1
                cost = min(rows[above, k + 1], rows[here, k - 1]) + 1
                cost = min(cost, rows[above, k] + (chars[x] != chars[y]))
                if i > 1 and j > 1 and chars[x] == chars[y - 1] and chars[x - 1] == chars[y]:
                    cost = min(cost, rows[earlier, k] + 1)
            rows[here, k], least = cost, min(least, cost)
        if least >= far:
            return far
        here, above, earlier = earlier, here, above
    return min(rows[above, middle + m - n], far)
