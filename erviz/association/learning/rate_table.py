"""A frozen model's rates, as the arrays that `Values` holds."""

from collections.abc import Sequence

import numpy as np

from erviz.association.evidence.values import AGREED, CONTEXTS, MOST_FOLLOWED, RELATIONS
from erviz.columns.field import Field
from erviz.data.learnt import FieldRates, Learnt


def follows_of(learnt: Learnt) -> np.ndarray:
    """The places of the fields that each one follows, and then −1."""
    place = {rates.name: k for k, rates in enumerate(learnt.fields)}
    found = np.full((len(place), MOST_FOLLOWED), -1, np.int32)
    for own, rates in zip(found, learnt.fields, strict=True):
        known = [place[name] for name in rates.follows if name in place][:MOST_FOLLOWED]
        own[: len(known)] = known
    return found


def lasting_fields(learnt: Learnt) -> np.ndarray:
    """Which fields keep one value for an entity. One that follows a changing field changes."""
    lasts, follows = np.array([r.lasts for r in learnt.fields]), follows_of(learnt)
    for _ in lasts:
        lasts &= np.append(lasts, True)[follows].all(axis=1)
    return lasts


def closeness(fields: Sequence[Field], width: int) -> np.ndarray:
    """(n_fields, width) which levels count as agreeing."""
    found = np.zeros((len(fields), width), bool)
    for own, field in zip(found, fields, strict=True):
        own[: len(field.kind.levels)] = [level.close for level in field.kind.levels]
    return found


def rate_table(fields: Sequence[Field], learnt: Learnt) -> np.ndarray:
    """(n_fields, context, relation, level). After a kind's own levels come zeros, and last ε."""
    width = max(len(rates.copies) for rates in learnt.fields) + 1
    table = np.zeros((len(fields), len(CONTEXTS), len(RELATIONS), width))
    for own, rates, close in zip(table, learnt.fields, closeness(fields, width), strict=True):
        places = [*range(len(rates.copies) - 1), -1]
        for context in CONTEXTS:
            own[context][:, places] = _relations(rates, context, close[places])
    return table


def _relations(rates: FieldRates, context: int, close: np.ndarray) -> np.ndarray:
    copies = np.array(rates.copies)
    same = _with_new(copies, (copies[-1], *(rates.new_if or [copies[-1]] * 2))[context])
    strangers = _with_new(copies, max(1 - rates.bound, same[-1]) if context == AGREED else 1.0)
    close_kin = np.array(rates.close_kin) if len(rates.close_kin) == len(same) else same
    loose_kin = same if context == AGREED else np.array(rates.kin)
    table = np.array(
        [same, strangers, *(_no_closer(k, same, close) for k in (close_kin, loose_kin))]
    )
    table[:, 0] *= same[:-1].max() / same[0]  # an exact match is worth at least any other
    return table


def _with_new(rates: np.ndarray, new: float) -> np.ndarray:
    return np.append(rates[:-1] * (1 - new) / rates[:-1].sum(), new)


def _no_closer(kin: np.ndarray, same: np.ndarray, close: np.ndarray) -> np.ndarray:
    """Kin's rates, such that the nearer two cells are, the more they speak for one entity."""
    ratios = kin / same
    ratios[-1] = max(ratios[-1], min(ratios[close].max(), 1 / same[-1]), 1)
    ratios[close] = ratios[close].clip(max=ratios[-1])
    ratios[0] = min(ratios[0], 1)
    return same * ratios.clip(ratios[0])
