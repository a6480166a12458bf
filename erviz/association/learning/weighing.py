"""From learnt rates and a grouping to the weights that the kernels read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.cells import Cells
from erviz.association.evidence.spellings import ORGANISATION, Spellings, no_spellings
from erviz.association.evidence.subsets import of_fields
from erviz.association.evidence.values import (
    ALONE,
    BLANK,
    EXTREME,
    SAME,
    UNRELATED,
    Values,
    entries_of,
    rival_ratios,
)
from erviz.association.inference.search import Offers
from erviz.association.inference.shards import likeliest_first
from erviz.association.learning import constants as c
from erviz.association.learning.bare_rows import with_bare_rows_placed, with_hints_as_hints
from erviz.association.learning.chance import chances, holders_of, of_spellings
from erviz.association.learning.holders import by_label, with_majority_as_one
from erviz.association.learning.neighbours import Holders
from erviz.association.learning.prior import (
    fewest_entities,
    joining_odds,
    prior_tables,
    rival_priors,
)
from erviz.association.learning.rate_table import closeness, follows_of, lasting_fields, rate_table
from erviz.association.learning.repeats import log_pull, log_repeats
from erviz.data.learnt import Learnt
from erviz.parallel.threads import each, spans, together
from erviz.trees.labels import adjacency
from erviz.trees.order import tree_ranks

PAIRS_A_TASK = 50_000


@dataclass(frozen=True, eq=False)
class Weights:
    """A table's weights, and what they make of the candidates taken two by two."""

    offers: Offers
    values: Values  # of all the fields
    lasts: np.ndarray  # (n_fields,)
    priors: np.ndarray  # the prior odds of each rival against strangers
    joining: np.ndarray  # those of one entity, as logs, for two rows with 0, 1 or 2 from side 1
    pairs: np.ndarray
    odds: np.ndarray  # ln, of one entity against two
    rivals: np.ndarray  # (n_pairs, 3) each rival's part of the odds against
    offered: np.ndarray  # the places of the pairs that may be joined, the likeliest first

    @property
    def cells(self) -> Cells:
        """What weighs a cluster."""
        return self.offers.cells

    @property
    def kin_odds(self) -> np.ndarray:
        """ln of each pair's odds of being kin, against strangers."""
        return np.log(self.rivals[:, 1] + self.rivals[:, 2]) - np.log(self.rivals[:, 0])


def weigh(
    records: Records,
    learnt: Learnt,
    labels: np.ndarray | None,
    pairs: np.ndarray,
    apart: np.ndarray,
    least: float = c.OFFERED,
) -> Weights:
    """The weights when `labels` says how many entities hold each value; None before any grouping.

    `pairs` are the candidates, of which those with log odds over the `least` may be joined. Those
    `apart` are never one entity.
    """
    n, link, side = len(records), records.mentions.columns.link, records.side
    priors, fewest = rival_priors(learnt, side, link), fewest_entities(records)
    most = min(int(records.is_original.sum()), 10**5)
    log_sizes, log_mix = prior_tables(learnt.shapes, most, link, any(records.is_whole))
    spellings, spelling = _spellings(records, labels, log_sizes)
    values, lasts = _values(records, learnt, labels, spellings), lasting_fields(learnt)
    changes = ~lasts & ~records.is_whole
    # The prior odds of two rows, by how many of them are of the second table.
    joining = log_sizes[2] - 2 * log_sizes[1] + log_mix[[2, 1, 0], [0, 1, 2]]
    joining -= log_mix[1, 0] * np.array([2, 1, 0]) + log_mix[0, 1] * np.array([0, 1, 2])
    odds, (changing, rivals) = np.empty(len(pairs)), np.empty((2, len(pairs), 3), np.float32)

    def weigh_pairs(span: slice) -> None:
        entries, (a, b) = entries_of(values, pairs[span]), pairs[span].T
        changing[span] = rival_ratios(values, entries, changes) * priors
        whole = rival_ratios(values, entries, ~changes) * changing[span].astype(float)
        rivals[span] = whole.clip(1 / EXTREME, EXTREME)
        odds[span] = joining[side[a] + side[b]] - np.log(whole @ np.ones(3))

    list(each(weigh_pairs, spans(len(pairs), PAIRS_A_TASK)))
    offered = np.flatnonzero(odds > least)
    offered = offered[likeliest_first(odds[offered])]
    likely, barred = pairs.take(offered, axis=0), records.original[apart]
    bar_start, barred, _ = adjacency(n, barred[barred[:, 0] != barred[:, 1]])

    def of_rows() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        all_new = np.where(records.codes >= 0, np.int32(UNRELATED), np.int32(BLANK))
        pull = log_pull(records, labels, log_sizes, log_mix)
        return (
            records.bare_last(tree_ranks(n, likely)),
            (rival_ratios(values, all_new, changes) * priors).astype(np.float32),
            log_repeats(records, values, priors, pull, max(learnt.entities, fewest)),
        )

    def of_neighbours() -> tuple[np.ndarray, ...]:
        start, near, pair = adjacency(n, likely)
        return start, near, pair, changing.take(offered[pair], axis=0)

    (rank, unlike, log_repeat), (near_start, near, pair, of_near) = together(of_rows, of_neighbours)
    cells = Cells(
        item_start=np.arange(n + 1),
        item_rows=np.arange(n, dtype=np.int32),
        original=records.original,
        log_repeat=log_repeat,
        bundled=records.bundled(records.original),
        rank=rank,
        side=side,
        marks=records.marks,
        bar_start=bar_start,
        barred=barred,
        spelling=spelling,
        spellings=spellings,
        lasting=of_fields(values, lasts),
        near_start=near_start,
        near=near,
        rivals=of_near,
        unlike=unlike,
        log_sizes=log_sizes,
        log_mix=log_mix,
        one_to_one=bool(link and link.one_to_one),
    )
    offers = Offers(cells, likely, odds[offered], pair.astype(np.int32))
    return Weights(offers, values, lasts, priors, joining, pairs, odds, rivals, offered)


def holding(records: Records, labels: np.ndarray | None) -> Callable[[int], tuple[Holders, int]]:
    """For the k-th field: who holds each value, and how many entities have one."""
    grouping = records.original if labels is None else labels[records.original]
    grouping = with_majority_as_one(records.fields, with_bare_rows_placed(records, grouping))

    def of_field(k: int) -> tuple[Holders, int]:
        field, comparison = records.fields[k], records.comparisons[k]
        entities = max(int(np.count_nonzero(np.bincount(grouping[field.codes >= 0]))), 1)
        is_taken_for_one = field.is_unique or (field.is_label and labels is None)
        holders = by_label(field, comparison, grouping) if is_taken_for_one else grouping
        return holders_of(field, comparison, holders), round(entities * field.times)

    return of_field


def _spellings(
    records: Records, labels: np.ndarray | None, log_sizes: np.ndarray
) -> tuple[Spellings, np.ndarray]:
    """Those of the whole name, and each row's place among them or −1.

    However rare its words are, a spelling is as common as the grouping shows it to be.
    """
    for k in np.flatnonzero(records.is_whole).tolist():
        spellings, (holders, entities) = (
            records.comparisons[k].spellings,
            holding(records, labels)(k),
        )
        assert spellings is not None
        others = (np.diff(holders.held_start) - 2) / max(entities, fewest_entities(records))
        # A name that is still in pieces must not look common, if it is a firm's or groups can tell.
        others *= (spellings.words[:, ORGANISATION] < 0) & (records.population is None)
        log_same = np.minimum(spellings.log_same, -np.log(others.clip(1 / EXTREME)))
        spellings = spellings._replace(log_same=log_same, log_joining=joining_odds(log_sizes))
        return spellings, records.fields[k].codes
    return no_spellings(), np.full(len(records), -1, np.int32)


def _values(
    records: Records, learnt: Learnt, labels: np.ndarray | None, spellings: Spellings
) -> Values:
    n_entries, bounds = len(records.relative), records.start[records.offsets]
    level, rarity = np.empty(n_entries, np.int8), np.empty((n_entries, 2), np.float32)
    holders = holding(records, labels)

    def fill(k: int) -> None:
        own, about = slice(bounds[k], bounds[k + 1]), (records.fields[k], records.comparisons[k])
        level[own], rarity[own] = (
            of_spellings(records.comparisons[k], learnt.fields[k], spellings)
            if records.is_whole[k]
            else chances(*about, learnt.fields[k], *holders(k))
        )

    list(each(fill, np.argsort(-np.diff(bounds))))
    rates = rate_table(records.fields, learnt)
    is_close = closeness(records.fields, rates.shape[-1])
    table = records.codes, records.vague, records.start, records.relative
    copies = rates[:, ALONE, SAME]
    stray = np.maximum(1 - (copies * is_close).sum(axis=1), copies[:, -1]) ** c.STRAY
    is_exclusive = np.array([field.identifies for field in records.fields])
    values = Values(*table, level, rarity, rates, stray, follows_of(learnt), is_close, is_exclusive)
    return with_hints_as_hints(records, values)
