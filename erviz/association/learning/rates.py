"""The rates that best explain what is expected of a table's pairs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.values import (
    BLANK,
    CLOSE_KIN,
    LOOSE_KIN,
    SAME,
    STRANGERS,
    Values,
    entries_of,
    field_ratios,
)
from erviz.association.learning import constants as c
from erviz.association.learning.dependence import with_dependence
from erviz.association.learning.expected import Expected
from erviz.association.learning.start import close_levels, has_kin, start_rates
from erviz.association.learning.weighing import Weights
from erviz.columns.field import Field
from erviz.columns.kinds.text import Text
from erviz.columns.recognition import PERSONAL
from erviz.data.learnt import FieldRates, Learnt
from erviz.parallel.threads import each
from erviz.trees.labels import components, stable_order

MOST_PAIRS = 40_000  # that are tallied; more would change no rate
TYPICAL_ROWS = 30  # a larger cluster weighs no more, so that one entity does not decide what lasts
UNLIKE_ITS_CLASS = 0.05  # the least gap in survival for which a word is listed


class Seen(NamedTuple):
    """How some pairs' cells stand to each other. Each array is (n_pairs, n_fields)."""

    entries: np.ndarray
    level: np.ndarray  # −1 for cells that are unrelated or blank
    agrees: np.ndarray
    vouched: dict[int, np.ndarray]  # whether the other fields vouch for a relation


def relearnt(
    records: Records,
    weights: Weights,
    found: Expected,
    labels: np.ndarray,
    worth: np.ndarray,
    is_early: bool,
) -> Learnt:
    """`found` is what the grouping `labels` leads one to expect under these weights."""
    values, link = weights.values, records.mentions.columns.link
    copied, copies = _thinned(found.copied, found.copies[:, None], found.is_known)
    related, kin = _thinned(found.related, found.kin, np.zeros(len(found.kin), bool))
    of_copies, of_kin = (_seen(records.fields, weights, pairs) for pairs in (copied, related))
    of_copies.vouched[SAME][: found.is_known.sum()] = True
    agreements = _agreements(values, labels, worth)
    is_rivalled = bool(link and link.one_to_one)
    doubt = c.LINK_DOUBT if is_rivalled else c.DOUBT

    def of_field(k: int) -> FieldRates:
        field = records.fields[k]
        start, close = start_rates(field), close_levels(field)

        def learn(seen: Seen, weight: np.ndarray, relation: int, first: tuple) -> np.ndarray:
            def rates(weight: np.ndarray, belief: float) -> np.ndarray:
                counts = _tally(values, seen, k, weight, relation, len(close))
                return (counts + belief * np.array(first)) / (counts.sum() + belief)

            free = rates(weight, c.BELIEF)
            # Kin's given names are alike only by chance. In any other field they may well be.
            may_be_near = field.kind.name not in PERSONAL
            is_vouched = seen.vouched[relation][:, k]
            if relation != SAME and field.is_own:
                held = rates(weight * is_vouched, c.KIN_BELIEF)
                most = 1 if field.is_label else c.KIN_LEEWAY * np.array(first) @ close
                return _scaled(free if may_be_near else held, close, min(held @ close, most))
            if relation != SAME or not (field.is_own or field.new < c.LASTING_AT_FIRST):
                return free
            # A grouping must not confirm itself. So the pairs that no other field vouches for
            # count for little, however many they are, and for hardly more than the start values.
            vouched, unvouched = (
                weight @ (x & _filled(seen, k)) for x in (is_vouched, ~is_vouched)
            )
            counted = min(c.UNVOUCHED / (1 + vouched / c.ENOUGH_VOUCHED), unvouched)
            weight = np.where(is_vouched, weight, weight * counted / max(unvouched, 1e-9))
            belief = c.BELIEF + doubt * counted
            # One wrong match must not teach a short table that birth dates often change.
            sure = weight * (is_vouched | is_rivalled)
            new = rates(sure, np.clip(1 / field.new, c.BELIEF, c.FIRM_BELIEF))[-1]
            return _scaled(rates(weight, belief) if may_be_near else free, _last(close), new)

        n_agreed, n_pairs = agreements[k].tolist()
        agreement = (n_agreed + c.BELIEF * start.agreement) / (n_pairs + c.BELIEF)
        close_kin = learn(of_kin, kin[:, 0], CLOSE_KIN, start.close_kin) if field.is_own else ()
        rates = replace(
            start,
            copies=_frozen(learn(of_copies, copies[:, 0], SAME, start.copies)),
            kin=_frozen(learn(of_kin, kin[:, 1], LOOSE_KIN, start.kin)),
            close_kin=_frozen(close_kin),
            agreement=agreement,
            lasts=agreement > (c.STILL_LASTS if start.lasts else c.LASTS),
        )
        is_sure = of_copies.vouched[SAME][:, k] | is_rivalled | (not field.is_own)
        return _with_survival(records, k, rates, of_copies.entries[:, k], copies[:, 0], is_sure)

    fields = tuple(each(of_field, range(len(records.fields))))
    kin_pairs = (found.kin.sum(axis=0) + c.FEW_KIN / 2) * has_kin(records)
    share = kin_pairs[0] / max(kin_pairs.sum(), 1)
    learnt = Learnt(fields, found.shapes, float(kin_pairs.sum()), float(share))
    if is_early:  # duplicates that are not yet merged would pass for dependence
        return learnt
    filled = of_copies.entries != BLANK
    close_kin = found.related[found.is_close]
    families = components(len(labels), labels[close_kin])[labels]
    return with_dependence(learnt, records, families, worth, of_copies.agrees, filled * copies)


def _thinned(
    pairs: np.ndarray, weights: np.ndarray, is_kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    step = len(pairs) // MOST_PAIRS + 1
    taken = is_kept | (np.arange(len(pairs)) % step == 0)
    return pairs[taken], (weights * np.where(is_kept, 1, step)[:, None])[taken]


def _seen(fields: Sequence[Field], weights: Weights, pairs: np.ndarray) -> Seen:
    is_own = np.array([field.is_own for field in fields])
    others = np.array([[_can_vouch(f, g) for g in fields] for f in fields], np.float32)
    values, entries = weights.values, entries_of(weights.values, pairs)
    level = np.where(entries >= 0, values.level[entries.clip(0)], -1)
    ratios = field_ratios(values, entries, np.ones(entries.shape))

    agrees = values.is_close[np.arange(len(is_own)), level]
    odds = np.log(ratios[..., SAME, None] / ratios, dtype=np.float32)
    of_own = odds * is_own[:, None]
    # Only agreeing in what kin seldom share vouches for one entity. A year or a size does not.
    is_telling = np.array([field.identifies for field in fields]) & agrees
    against_kin = np.minimum(of_own[..., CLOSE_KIN], np.where(is_telling, np.inf, 0)) @ others
    against_strangers = odds[..., STRANGERS] @ others + weights.joining.max()
    vouched = {kin: of_own[..., kin] @ others < -c.VOUCHED for kin in (CLOSE_KIN, LOOSE_KIN)}
    prior = weights.joining.max() - np.log(weights.priors[1:].sum() + 1e-300)
    is_sure = np.minimum(against_kin + prior, against_strangers) > c.SURE_ENOUGH
    vouched[SAME] = is_sure & (against_kin > c.SOME_WORD) & (is_telling @ others > 0)
    return Seen(entries, level, agrees, vouched)


def _can_vouch(field: Field, other: Field) -> bool:
    """A text cannot vouch for the codes in it, nor a line's name for the size of one product."""
    is_text = isinstance(field.kind, Text)
    is_inside = is_text and other.headers[0] in field.headers
    is_trait = other.is_own and not other.identifies
    names_a_line = field.is_label and (is_text or field.kind.name == "codes")
    return not (field is other or is_inside or (is_trait and names_a_line))


def _filled(seen: Seen, k: int) -> np.ndarray:
    return seen.entries[:, k] != BLANK


def _last(close: np.ndarray) -> np.ndarray:
    return np.arange(len(close)) == len(close) - 1


def _tally(
    values: Values, seen: Seen, k: int, weight: np.ndarray, relation: int, width: int
) -> np.ndarray:
    """How many cells are copies at each level and, last, new: as those are that agree by chance."""
    rates, at = values.rates[k, 0, relation], seen.entries[:, k]
    level, weight = seen.level[at >= 0, k], weight * _filled(seen, k)
    as_copy = rates[level] * values.rarity[at[at >= 0], int(relation != SAME)]
    as_new = rates[-1] * ((level > 0) | (relation != CLOSE_KIN) | ~values.is_exclusive[k])
    counts = np.bincount(level, weight[at >= 0] * as_copy / (as_copy + as_new), width)
    return np.append(counts[: width - 1], max(weight.sum() - counts[: width - 1].sum(), 0))


def _scaled(rates: np.ndarray, part: np.ndarray, total: float) -> np.ndarray:
    """The rates with so much in one part of them, and the rest in the other."""
    return rates * np.where(part, total / rates[part].sum(), (1 - total) / rates[~part].sum())


def _frozen(rates: np.ndarray | tuple) -> tuple[float, ...]:
    return tuple(map(float, rates))


def _agreements(values: Values, labels: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """(n_fields, 2) how many pairs of one entity's rows agree, and how many have the field.

    Parents are the nearest rows, so these pairs are picked without regard to their cells.
    """
    rows = np.flatnonzero(worth)
    rows = rows[np.argsort(rows * 2654435761 % 2**32)]
    rows = rows[stable_order(labels[rows])]
    pairs = np.column_stack([rows[:-1], rows[1:]])[labels[rows[:-1]] == labels[rows[1:]]]
    weight = worth * np.minimum(TYPICAL_ROWS / np.bincount(labels)[labels], 1)
    entries = entries_of(values, pairs)
    level = np.where(entries >= 0, values.level[entries.clip(0)], -1)
    agrees = values.is_close[np.arange(entries.shape[1]), level]
    return np.column_stack([weight[pairs[:, 0]] @ x for x in (agrees, entries != BLANK)])


def _with_survival(
    records: Records,
    k: int,
    rates: FieldRates,
    entries: np.ndarray,
    copies: np.ndarray,
    is_sure: np.ndarray,
) -> FieldRates:
    """With how often a copy keeps each word, drawn toward the words of its sort and rarity.

    A pair with one word in place of another counts only if it `is_sure` on other grounds.
    """
    comparison = records.comparisons[k]
    overlap, pair = comparison.overlap, comparison.pair
    if overlap is None or pair is None:
        return rates
    taken = (entries >= 0) & (copies > 0.5)
    at, copies = entries[taken] - records.start[records.offsets[k]], copies[taken]
    copies = copies * (is_sure[taken] | (np.append(overlap.at_first.contrast, 0)[pair[at]] == 0))
    copied = np.bincount(pair[at] + 1, copies, len(overlap.u) + 1)[1:]
    repeated = np.bincount(comparison.value[at], copies * (pair[at] < 0), len(comparison.start) - 1)
    kept, lost = overlap.survivals(copied, repeated)
    classes, start = overlap.word_class, overlap.start_of_classes
    # A few common words must not speak for their whole class.
    scale = 1 / (kept + lost).clip(c.WORD_BELIEF)
    of_class = (np.bincount(classes, kept * scale, len(start)) + c.BELIEF * start) / (
        np.bincount(classes, (kept + lost) * scale, len(start)) + c.BELIEF
    )
    own = (kept + c.WORD_BELIEF * of_class[classes]) / (kept + lost + c.WORD_BELIEF)
    listed = (np.abs(own - of_class[classes]) > UNLIKE_ITS_CLASS) & (kept + lost > 1)
    words = zip(overlap.vocabulary[listed].tolist(), own[listed].round(3).tolist(), strict=True)
    return replace(rates, survival=_frozen(of_class), word_survival=tuple(words))
