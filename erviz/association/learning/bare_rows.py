"""Rows of a linked table that have nothing but a name.

Only their partners can place them, and learning does not see those. So they must not make their
own names look common, nor vouch for each other.
"""

import numpy as np

from erviz.association.build.records import Records
from erviz.association.evidence.values import ALONE, SAME, Values
from erviz.columns.expectations import is_name
from erviz.columns.kinds.organisation import Organisation, hints
from erviz.trees.labels import lowest_members

FEWEST_CUT_SHORT = 0.1  # of the names, however few the table shows


def with_bare_rows_placed(records: Records, grouping: np.ndarray) -> np.ndarray:
    """The grouping, with each bare row in the entity of any fuller row of its name."""
    if not (len(records.apart) and records.is_bare.any()):
        return grouping
    names = np.zeros(len(records), np.int64)
    for field, comparison in zip(records.fields, records.comparisons, strict=True):
        if is_name(field, records.mentions.columns):
            names = lowest_members(
                names << 32 | np.append(comparison.forms, len(names))[field.codes]
            )
    order = np.argsort(records.is_bare, kind="stable")
    bearer = np.empty_like(order)
    bearer[order] = order[lowest_members(names[order])]
    return np.where(records.is_bare, grouping[bearer], grouping)


def unplaced(records: Records, known: np.ndarray) -> np.ndarray:
    """The bare rows that are in no `known` pair. Each would pass for an entity of its own.

    Where most rows are bare, there would be too little left to learn from.
    """
    if not len(records.apart) or records.is_bare.mean() > 0.5:
        return np.zeros(len(records), bool)
    return records.is_bare & (np.bincount(known.ravel(), minlength=len(records)) == 0)


def with_hints_as_hints(records: Records, values: Values) -> Values:
    """Two rows that both say "Stokes" agree less than "Stokes" does with "Stokes Metals"."""
    if not (len(records.apart) and values.vague.any()):
        return values
    value = np.arange(len(values.vague)).repeat(np.diff(values.start))
    field = np.searchsorted(records.offsets, value, side="right") - 1
    is_firm = np.array([isinstance(f.kind, Organisation) for f in records.fields])[field]
    is_hint = is_firm & values.vague[value] & ~values.vague[values.relative]
    values = values._replace(level=_as_parts(records, values, value, is_hint))
    worth = values.rates[field, ALONE, SAME, values.level] * values.rarity[:, 0]
    is_own, best = values.relative == value, np.zeros(len(values.vague))
    np.maximum.at(best, value, worth * ~values.vague[values.relative])
    capped, scale = is_own & values.vague[value] & (best[value] > 0), np.ones(len(value))
    scale[capped] = np.minimum(best[value[capped]] / worth[capped], 1)
    # Another entity would have to be cut short too, to show the same hint.
    codes = values.codes
    cut_short = ((codes >= 0) & values.vague[codes]).sum(axis=0) / (codes >= 0).sum(axis=0).clip(1)
    scale[is_hint] /= cut_short[field[is_hint]].clip(FEWEST_CUT_SHORT)
    return values._replace(rarity=(values.rarity * scale[:, None]).astype(np.float32))


def _as_parts(
    records: Records, values: Values, value: np.ndarray, is_hint: np.ndarray
) -> np.ndarray:
    """The levels, with a firm's first word or initials as a part of its name, however common."""
    level, texts = values.level.copy(), np.concatenate([f.values for f in records.fields])
    part = [x.words for x in Organisation.levels].index("one a part of the other")
    for at in np.flatnonzero(is_hint):
        if texts[value[at]] in hints(texts[values.relative[at]]):
            level[at] = part
    return level
