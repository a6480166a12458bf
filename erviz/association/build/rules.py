"""Conditioning a table's posterior on rules about whole columns.

No pair of rows is ever listed for a rule. "different-if" marks each row with its value, and
"same-if" ties the rows of one value in a chain, so the cost grows only with the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from erviz.association.build.problem import Outline, Problem
from erviz.association.build.records import Records
from erviz.association.build.ties import allowed_ties, forbidden_rows, rival_marks, to_leaders
from erviz.columns.column_values import column_values
from erviz.columns.reading import TableReading
from erviz.data import Scenario
from erviz.data.rule import DIFFERENT_IF, SAME_IF, Rule
from erviz.trees.labels import components, distinct_pairs, lowest_members

MOST_REOPENED = 24  # rows of a core that a rule breaks; a larger one keeps its sure pieces
MOST_WEIGHED = 3000  # a tied entity's rows, times the sets of rows that may join or leave it
MOST_LISTED = 10
CROWDED = (
    "A rule has made some entities too large to weigh again. The rows around them stay where the "
    "other columns put them, and their confidence is too high."
)


@dataclass(frozen=True, eq=False)
class Ruled:
    """A table's rows under its rules."""

    rules: tuple[Rule, ...]  # the "different-if" ones first, as in `marks`
    marks: np.ndarray
    tied: np.ndarray  # pairs of rows, the most trusted first
    outline: Outline
    warnings: list[str]

    def imposed(self, problem: Problem, unit: np.ndarray) -> Problem:
        """The problem that was built on this outline, with the rules. `unit` has each row's."""
        assert problem.outline is not None
        tied, cores = distinct_pairs(unit[self.tied]), problem.outline.cores
        return replace(
            problem,
            cells=problem.cells._replace(marks=self.marks),
            outline=problem.outline._replace(cores=components(len(cores), cores[tied])[cores]),
            rules=self.rules,
            tied=tied,
        )


def ruled(
    scenario: Scenario,
    reading: TableReading,
    records: Records,
    outline: Outline,
    candidates: np.ndarray,
) -> Ruled | None:
    """The scenario's rules, if it has any, and the `outline` mended to obey them."""
    parting, joining = (sorted(scenario.rules_of(k), key=str) for k in (DIFFERENT_IF, SAME_IF))
    if not (parting or joining):
        return None
    mentions, every = records.mentions, np.arange(len(records))

    def values(rules: Sequence[Rule]) -> np.ndarray:
        codes = [column_values(mentions, reading, x.header).codes[records.order] for x in rules]
        return np.array(codes, np.int32).reshape(-1, len(records)).T.copy()

    marks, keys, link = values(parting), values(joining).T, mentions.columns.link
    limits = np.hstack([marks, rival_marks(records.side)]) if link and link.one_to_one else marks

    def joined(fixed: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        return allowed_ties(fixed, pairs, limits, records.apart)

    def kept(fixed: np.ndarray, labels: np.ndarray) -> np.ndarray:
        inside = candidates[np.equal(*labels[candidates.T])]
        return joined(fixed, np.concatenate([inside, to_leaders(labels)]))

    pairs = _chains(keys, marks, outline.start)
    ties = joined(every, pairs)
    whole = components(len(every), ties[to_leaders(outline.cores)])[ties]
    is_reopened = forbidden_rows(whole, limits, records.apart)
    is_reopened &= np.bincount(outline.cores)[outline.cores] <= MOST_REOPENED
    cores = kept(ties, np.where(is_reopened, every, outline.cores))
    start = kept(cores, outline.start)

    # The rows of a cluster that has changed may now prefer any of their candidates.
    moved = np.isin(outline.start, outline.start[(start != outline.start) | is_reopened])
    doubts = [outline.pairs, candidates[moved[candidates].any(axis=1)]]
    doubts.append(to_leaders(np.where(moved, start, every)))
    doubtful = np.concatenate(doubts)
    is_crowded = _crowded(start, cores, ties, doubtful)
    warnings = [CROWDED] * bool(is_crowded.any()) + [
        _unkept(rule, codes, ties, mentions.record_ids[records.order], parting)
        for rule, codes in zip(joining, keys, strict=True)
    ]
    return Ruled(
        (*parting, *joining),
        marks,
        pairs[np.equal(*ties[pairs.T])],
        Outline(
            start, np.where(is_crowded, start, cores), doubtful[~is_crowded[doubtful].any(axis=1)]
        ),
        [*filter(None, warnings)],
    )


def _chains(keys: np.ndarray, marks: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Pairs that connect the rows of each value: first those that the evidence joins too.

    Where a value's rows hold two marks, an unmarked one is left for the evidence to place.
    """
    n, alike = len(start), lowest_members(np.unique(marks, axis=0, return_inverse=True)[1].ravel())
    chains = [np.zeros((0, 2), np.int64)]
    for codes in keys:
        rows = np.flatnonzero(codes >= 0)
        order = rows[np.lexsort([start[rows], codes[rows]])]
        first = order[lowest_members(codes[order])]
        by_mark = rows[np.lexsort([alike[rows], codes[rows]])]
        for a, b in ((order[:-1], order[1:]), (by_mark[:-1], by_mark[1:]), (first, order)):
            chains.append(np.column_stack([a, b])[codes[a] == codes[b]])
    pairs = distinct_pairs(np.concatenate(chains))
    is_contested = forbidden_rows(components(n, pairs), marks, pairs[:0])[pairs[:, 0]]
    agreed = np.equal(*start[pairs.T])
    rest = ~agreed & (~is_contested | np.equal(*alike[pairs.T]))
    return np.concatenate([pairs[agreed], pairs[rest]])


def _crowded(
    start: np.ndarray, cores: np.ndarray, ties: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    """The rows of the tied clusters whose doubts would cost the square of their size to weigh."""
    n, ends = len(start), distinct_pairs(cores[pairs])
    sizes, doubts = np.bincount(start, minlength=n), np.bincount(start[ends].ravel(), minlength=n)
    is_tied = np.bincount(start, ties != np.arange(n), n) > 0
    return (is_tied & (sizes > MOST_REOPENED) & (sizes * doubts > MOST_WEIGHED))[start]


def _unkept(
    rule: Rule, codes: np.ndarray, ties: np.ndarray, ids: np.ndarray, parting: Sequence[Rule]
) -> str:
    """A warning that lists the rows which a "same-if" rule could not join, if there are any."""
    rows = np.flatnonzero(codes >= 0)
    values = np.unique(codes[rows[ties[rows] != ties[rows[lowest_members(codes[rows])]]]])
    if not len(values):
        return ""

    def listed(names: Sequence[str], between: str, total: int) -> str:
        return between.join([*names, *[f"{total - len(names):,} more"] * (total > len(names))])

    groups = [ids[codes == value] for value in values[:MOST_LISTED]]
    texts = [listed([*map(repr, own[:MOST_LISTED])], ", ", len(own)) for own in groups]
    reasons = [f"they differ in {x.header!r}" for x in parting]
    reasons = reasons or ["they appear together, or are in a table that holds nothing twice"]
    return (
        f"Some rows with one {rule.header!r} are not all joined, because {' or '.join(reasons)}: "
        f"{listed(texts, '; ', len(values))}."
    )
