"""The rates that best explain what is expected of a table's pairs."""

from dataclasses import replace
from functools import partial

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.values import (
    BLANK,
    CLOSE_KIN,
    LOOSE_KIN,
    SAME,
    Values,
)
from erviz.association.learning import constants as c
from erviz.association.learning.dependence import with_dependence
from erviz.association.learning.expected import Expected
from erviz.association.learning.start import close_levels, has_kin, start_rates
from erviz.association.learning.survival import with_survival
from erviz.association.learning.tallies import Tally, levels_of, seen
from erviz.association.learning.weighing import Weights
from erviz.columns.field import Field
from erviz.columns.kinds.codes import Codes
from erviz.columns.kinds.text import Text
from erviz.columns.recognition import PERSONAL
from erviz.data.learnt import FieldRates, Learnt
from erviz.data.mentions import Link
from erviz.parallel.threads import each
from erviz.trees.labels import components, stable_order

MOST_PAIRS = 40_000  # that are tallied; more would change no rate
TYPICAL_ROWS = 30  # a larger cluster weighs no more, so that one entity does not decide what lasts


def relearnt(
    records: Records,
    weights: Weights,
    found: Expected,
    labels: np.ndarray,
    worth: np.ndarray,
    is_early: bool,
) -> Learnt:
    """`found` is what the grouping `labels` leads one to expect under these weights."""
    fields, link = records.fields, records.mentions.columns.link
    copied, copies = _thinned(found.copied, found.copies[:, None], found.is_known)
    related, kin = _thinned(found.related, found.kin, np.zeros(len(found.kin), bool))
    of_copies, of_kin = each(partial(seen, fields, weights), (copied, related))
    of_copies.vouched[SAME][: found.is_known.sum()] = True
    # Nothing can vouch for a lone field, so between two tables a lead over the runner-up must do.
    is_rivalled = bool(link and (link.one_to_one or len(fields) == 1))
    agreements = _agreements(weights.values, labels, worth)

    def of_field(k: int) -> FieldRates:
        field, start = fields[k], start_rates(fields[k])
        if field.kind.is_whole:
            return start
        n_agreed, n_pairs = agreements[k].tolist()
        agreement = (n_agreed + c.BELIEF * start.agreement) / (n_pairs + c.BELIEF)

        def among_kin(relation: int, first: tuple[float, ...]) -> tuple[float, ...]:
            tally = Tally(weights.values, of_kin, k, relation, np.array(first))
            return tuple(_of_kin(field, tally, kin[:, relation - CLOSE_KIN]).tolist())

        tally = Tally(weights.values, of_copies, k, SAME, np.array(start.copies))
        rates = replace(
            start,
            copies=tuple(_of_one_entity(field, tally, copies[:, 0], link, is_rivalled).tolist()),
            kin=among_kin(LOOSE_KIN, start.kin),
            close_kin=among_kin(CLOSE_KIN, start.close_kin) if field.is_own else (),
            agreement=agreement,
            lasts=agreement > (c.STILL_LASTS if start.lasts else c.LASTS),
        )
        is_sure = tally.is_vouched | is_rivalled | (not field.is_own)
        entries = of_copies.entries[:, k] - records.start[records.offsets[k]]
        return with_survival(rates, records.comparisons[k], entries, copies[:, 0], is_sure)

    kin_pairs = (found.kin.sum(axis=0) + c.FEW_KIN / 2) * has_kin(records)
    share = kin_pairs[0] / max(kin_pairs.sum(), 1)
    rates = tuple(each(of_field, range(len(fields))))
    learnt = Learnt(rates, found.shapes, float(kin_pairs.sum()), float(share))
    if is_early:  # duplicates that are not yet merged would pass for dependence
        return learnt
    families = components(len(labels), labels[found.related[found.is_close]])[labels]
    filled = of_copies.entries != BLANK
    return with_dependence(learnt, records, families, worth, of_copies.agrees, filled * copies)


def _of_one_entity(
    field: Field, tally: Tally, copies: np.ndarray, link: Link | None, is_rivalled: bool
) -> np.ndarray:
    """A grouping must not confirm itself. So how often an entity's own field changes is learnt
    from the pairs that other fields vouch for, and the rest of the pairs count for little.
    Rows that compete for one partner leave no room for drift."""
    if not field.is_own and field.new >= c.LASTING_AT_FIRST:
        return tally.rates(copies, c.BELIEF)
    close, sure = close_levels(field), copies * tally.is_vouched
    vouched, unvouched = sure @ tally.is_filled, (copies - sure) @ tally.is_filled
    counted = min(c.UNVOUCHED / (1 + vouched / c.ENOUGH_VOUCHED), unvouched)
    mixed = sure + (copies - sure) * counted / max(unvouched, 1e-9)
    if field.kind.name in PERSONAL:  # kin's names are alike only by chance
        rates = tally.rates(copies, c.BELIEF)
    else:
        rates = tally.rates(
            mixed, c.BELIEF + counted * (c.RIVALLED_DOUBT if is_rivalled else c.DOUBT)
        )
        if not link:  # nor can a lead over the runner-up speak for a loose match
            firm = tally.rates(sure, c.BELIEF)
            rates = np.where(close, rates * (firm @ close) / (rates @ close), firm)
    # One wrong match must not teach a short table that birth dates often change.
    belief = np.clip(1 / field.new, c.BELIEF, c.FIRM_BELIEF)
    new = tally.rates(mixed if is_rivalled else sure, belief)[-1]
    return _scaled(rates, np.arange(len(rates)) == len(rates) - 1, new)


def _of_kin(field: Field, tally: Tally, pairs: np.ndarray) -> np.ndarray:
    """How often kin agree in an own field is learnt where the others show them to be two."""
    rates = tally.rates(pairs, c.BELIEF)
    if not field.is_own:
        return rates
    close, firm = close_levels(field), tally.rates(pairs * tally.is_vouched, c.KIN_BELIEF)
    is_free = isinstance(field.kind, Text | Codes)  # a whole series may have one name
    most = 1 if is_free else c.KIN_LEEWAY * tally.first @ close
    return _scaled(firm if field.kind.name in PERSONAL else rates, close, min(firm @ close, most))


def _thinned(
    pairs: np.ndarray, weights: np.ndarray, is_kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    step = len(pairs) // MOST_PAIRS + 1
    taken = is_kept | (np.arange(len(pairs)) % step == 0)
    return pairs[taken], (weights * np.where(is_kept, 1, step)[:, None])[taken]


def _scaled(rates: np.ndarray, part: np.ndarray, total: float) -> np.ndarray:
    """The rates with so much in one part of them, and the rest in the other."""
    return rates * np.where(part, total / rates[part].sum(), (1 - total) / rates[~part].sum())


def _agreements(values: Values, labels: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """(n_fields, 2) how many pairs of one entity's rows agree, and how many have the field.

    Parents are the nearest rows, so these pairs are picked without regard to their cells.
    """
    rows = np.flatnonzero(worth)
    rows = rows[np.argsort(rows * 2654435761 % 2**32)]
    rows = rows[stable_order(labels[rows])]
    pairs = np.column_stack([rows[:-1], rows[1:]])[labels[rows[:-1]] == labels[rows[1:]]]
    weight = worth * np.minimum(TYPICAL_ROWS / np.bincount(labels)[labels], 1)
    entries, _, agrees = levels_of(values, pairs)
    return np.column_stack([weight[pairs[:, 0]] @ x for x in (agrees, entries != BLANK)])
