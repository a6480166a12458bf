"""The model before the table has been read: broad, and good enough for a very short table."""

import numpy as np

from erviz.association.build.records import Records
from erviz.association.learning import constants as c
from erviz.association.learning.prior import first_shapes
from erviz.columns.field import Field
from erviz.data.learnt import FieldRates, Learnt


def first_model(records: Records) -> Learnt:
    """Start values for each field, and for the prior."""
    side = records.side[records.is_original]
    kin_pairs = max(c.KIN_AT_FIRST * len(side), c.FEW_KIN) * has_kin(records)
    shapes = first_shapes(side, records.mentions.columns.link)
    shapes = tuple((size, right, entities * records.times) for size, right, entities in shapes)
    return Learnt(tuple(map(start_rates, records.fields)), shapes, kin_pairs * records.times, 0.5)


def has_kin(records: Records) -> bool:
    """Whether any field could tell an entity from its kin."""
    return any(field.is_own for field in records.fields)


def close_levels(field: Field) -> np.ndarray:
    """Which of its rates are those of a close copy."""
    return np.array([*(level.close for level in field.kind.levels), False])


def start_rates(field: Field) -> FieldRates:
    """Kin agree as the rows of one entity do, except in what is an entity's own."""
    shares, close = field.start_shares, close_levels(field)
    copies = np.append((1 - field.new) * shares / shares.sum(), field.new)
    kin, close_kin = copies * c.KIN_AGREE, np.zeros(0)
    if field.among_kin:
        alike = np.where(close, 0, c.KIN_ALIKE)
        is_sibling = np.array([*(level.sibling for level in field.kind.levels), False])
        alike += is_sibling * c.SIBLINGS / max(is_sibling.sum(), 1)
        close_kin, kin = (copies * close * x + alike * (1 - x) for x in field.among_kin)
        close_kin[-1] += 1 - close_kin.sum()
    kin[-1] += 1 - kin.sum()
    return FieldRates(
        field.name,
        field.kind.name,
        copies=tuple(copies.tolist()),
        kin=tuple(kin.tolist()),
        close_kin=tuple(close_kin.tolist()),
        agreement=1 - field.new,
        lasts=field.new < c.EXPECTED_TO_LAST and not field.kind.is_whole,
    )
