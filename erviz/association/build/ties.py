"""Joining rows, as far as their marks and the pairs that must stay apart allow.

`marks` has a column for each rule. No set may hold two marks of one column, and −1 is no mark.
"""

from collections import defaultdict

import numpy as np

from erviz.trees.labels import components


def highest_marks(labels: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """For each label, the highest of its rows' marks: its only one, if no rule is broken."""
    highest = np.full((labels.max(initial=0) + 1, marks.shape[1]), -1, marks.dtype)
    np.maximum.at(highest, labels, marks)
    return highest


def clash(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Where two marks rule each other out."""
    return (a != b) & (a >= 0) & (b >= 0)


def forbidden_rows(labels: np.ndarray, marks: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Which rows are in a set that holds two marks, or both rows of a pair that is `apart`."""
    clashing = clash(marks, highest_marks(labels, marks)[labels]).any(axis=1)
    a, b = labels[apart.T]
    return np.isin(labels, np.append(labels[clashing], a[a == b]))


def allowed_ties(
    fixed: np.ndarray, pairs: np.ndarray, marks: np.ndarray, apart: np.ndarray
) -> np.ndarray:
    """The `fixed` labels, joined by each of the pairs in turn unless that is forbidden."""
    n = len(fixed)
    pairs, apart, marks = fixed[pairs], fixed[apart], highest_marks(fixed, marks)[fixed]
    is_forbidden = forbidden_rows(components(n, pairs), marks, apart)
    avoided = defaultdict(set)
    for a, b in apart[is_forbidden[apart].all(axis=1)].tolist():
        avoided[a].add(b)
        avoided[b].add(a)
    members = {row: [row] for row in np.flatnonzero(is_forbidden).tolist()}
    leader, held = {row: row for row in members}, {row: marks[row].tolist() for row in members}
    kept = ~is_forbidden[pairs[:, 0]]
    for k, (a, b) in zip(np.flatnonzero(~kept).tolist(), pairs[~kept].tolist(), strict=True):
        small, large = sorted((leader[a], leader[b]), key=lambda row: len(members[row]))
        both = list(zip(held[small], held[large], strict=True))
        if small == large or any(0 <= min(x, y) != max(x, y) for x, y in both):
            continue
        if any(leader[other] == large for row in members[small] for other in avoided[row]):
            continue
        leader |= dict.fromkeys(members[small], large)
        members[large] += members.pop(small)
        held[large], kept[k] = [max(x) for x in both], True
    return components(n, pairs[kept])[fixed]


def to_leaders(labels: np.ndarray) -> np.ndarray:
    """The pairs that join each row to the one that its label names."""
    rows = np.flatnonzero(labels != np.arange(len(labels)))
    return np.column_stack([labels[rows], rows])


def rival_marks(side: np.ndarray) -> np.ndarray:
    """Marks that keep any two rows of one table apart."""
    rows = np.arange(len(side), dtype=np.int32)[:, None]
    return np.where(side[:, None] == [0, 1], rows, np.int32(-1))
