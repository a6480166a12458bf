"""Fields that follow from others, as a town does from its postcode, and must not count twice."""

from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.association.build.records import Records
from erviz.association.evidence.values import MOST_FOLLOWED
from erviz.association.learning import constants as c
from erviz.columns.like_columns import sort_of
from erviz.data.learnt import Learnt
from erviz.parallel.threads import each
from erviz.trees.labels import stable_order

MOST_ENTITIES = 20_000
MOST_CELLS = 200_000  # that are compared for one field
MOST_BOUND = 0.99
_OF_AN_ADDRESS = {"street", "house number", "unit", "postcode", "town"}


def with_dependence(
    learnt: Learnt,
    records: Records,
    labels: np.ndarray,
    worth: np.ndarray,
    agrees: np.ndarray,
    copies: np.ndarray,
) -> Learnt:
    """With the sharper field that each one follows, if any does.

    Strangers who agree in the one may agree in the other too, and the two may change together.
    `labels` joins close kin, since what they share is not shared by strangers.
    `agrees` is (n_pairs, n_fields), for pairs that count as so many `copies` in each field.
    """
    chance, bound, shown = _among_strangers(records, labels, worth)
    kept, changed = copies * agrees, copies * ~agrees
    sharper = np.stack([agrees * 1.0, (copies > 0) & ~agrees])
    # (context, field, sharper field)
    n_kept, n_changed = kept.T @ sharper, changed.T @ sharper
    new = np.array([rates.copies[-1] for rates in learnt.fields])
    usual = (changed.sum(axis=0) + c.BELIEF * new) / (copies.sum(axis=0) + c.BELIEF)
    # The parts of an address are expected to change together, and nothing else is.
    is_place = np.array(
        [bool({f.kind.name, sort_of(f.name, f.kind.name)} & _OF_AN_ADDRESS) for f in records.fields]
    )
    at_first = np.where(
        is_place & is_place[:, None], np.reshape(c.MOVING, (2, 1, 1)), usual[:, None]
    )
    changes = (n_changed + c.BELIEF * at_first) / (n_kept + n_changed + c.BELIEF)
    covered = ((n_kept + n_changed).sum(axis=0) + 1) / (copies.sum(axis=0)[:, None] + 1)
    gap = (changes[1] - changes[0]) * covered
    together = np.sqrt(gap.clip(0) * gap.T.clip(0))
    sharpness = np.argsort(np.lexsort((np.array([f.name for f in records.fields]), chance)))
    strength = np.where(sharpness < sharpness[:, None], np.maximum(shown, together), 0)

    fields = list(learnt.fields)
    for k, field in enumerate(records.fields):
        other = int(strength[k].argmax())
        if strength[k, other] > c.FOLLOWS and not (field.is_own or field.kind.is_whole):
            odds = changes[:, k, other] / (1 - changes[:, k, other])
            odds *= new[k] / (1 - new[k]) * (1 - usual[k]) / usual[k]
            # Those that settle it nearly as surely count too.
            as_sure = (
                (shown[k] > c.FOLLOWS) & (bound[k] > 0.8 * bound[k, other]) & (strength[k] > 0)
            )
            binds = bound[k, other if shown[k, other] > c.FOLLOWS else as_sure]
            as_sure[other] = True
            followed = [j for j in np.argsort(-strength[k], kind="stable") if as_sure[j]]
            fields[k] = replace(
                fields[k],
                follows=tuple(records.fields[j].name for j in followed[:MOST_FOLLOWED]),
                bound=float(min(np.max(binds, initial=0), MOST_BOUND)),
                new_if=tuple(np.sort(odds / (1 + odds)).clip(1e-4, 1 - 1e-4).tolist()),
            )
    return replace(learnt, fields=tuple(fields))


def _among_strangers(
    records: Records, labels: np.ndarray, worth: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often two entities agree in each field. For each two fields, how often those that agree
    in the second also do in the first, beyond chance; and that again, less if few show it.

    One of each two has a `worth`, since rows outside the sample may be duplicates left unmerged.
    """
    rows = np.flatnonzero((labels == np.arange(len(labels))) & records.is_original)
    rows = rows[np.argsort(pd.util.hash_array(rows))]
    codes = np.array([field.codes[rows] for field in records.fields]).T
    filled = codes >= 0
    counts = [np.bincount(column[column >= 0], minlength=1) for column in codes.T]
    chance = np.array([(n @ (n - 1) + 1) / (n.sum() * (n.sum() - 1) + 1) for n in counts])
    is_asked, times = worth[rows] > 0, worth.max()
    both_filled = filled[is_asked].T.astype(float) @ filled[is_asked]

    def following(sharper: int) -> np.ndarray:
        held = np.flatnonzero(filled[:, sharper])
        values = codes[held, sharper]
        order = stable_order(values)
        same = np.flatnonzero((np.diff(values[order]) == 0) & is_asked[held[order[:-1]]])
        step = len(same) * len(chance) // MOST_CELLS + 1
        same = same[::step]
        a, b = codes[held[order[same]]], codes[held[order[same + 1]]]
        both = ((a >= 0) & (b >= 0)).sum(axis=0)
        beyond = (((a == b) & (a >= 0)).sum(axis=0) - chance * both) / (1 - chance + 1e-9)
        beside = both_filled[sharper]
        sharing, holding = np.minimum([both * step * times, beside * times], MOST_ENTITIES)
        bound = beyond.clip(0) / np.maximum(both, 1)
        covered = beside / np.maximum(both_filled.diagonal(), 1)
        return np.array([bound, bound * sharing / (sharing + c.COMMON * holding + 5) * covered])

    bound, shown = np.stack(list(each(following, range(len(chance)))), axis=2)
    return chance, bound, shown
