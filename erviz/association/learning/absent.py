"""A table that holds only a few of the entities that its model describes.

Counted among six rows, every value would be common. So the absent entities count too, and have
each value as often as is usual for its kind.
"""

from dataclasses import replace

import numpy as np

from erviz.association.build.records import Records
from erviz.columns.field import Field
from erviz.columns.kinds.category import PLACE
from erviz.columns.recognition import header_words
from erviz.data.learnt import Learnt

UNLISTED = 0.1  # a name that the lexicon lacks is this much rarer than is usual
ONE_PLACE, ONE_CATEGORY = 0.05, 0.3  # the share of strangers in a given town, or other category
WIDER = 3  # each level takes in so many times the strangers of the one before
WIDEST = 0.5


def count_absent(records: Records, learnt: Learnt) -> float:
    """The entities for which the table has no room. There are none if it taught the model."""
    return max(learnt.entities - len(records) * records.times, 0)


def with_absent(records: Records, learnt: Learnt) -> Records:
    """The records, with each field told how many entities are absent."""
    if not (absent := count_absent(records, learnt)):
        return records
    return replace(records, fields=tuple(replace(f, absent=absent) for f in records.fields))


def usual_shares(field: Field) -> np.ndarray:
    """For each level, the share of the absent entities that have a value so near a given one."""
    kind = field.kind
    if kind.name == "category":
        same = ONE_PLACE if header_words(field.name) & PLACE else ONE_CATEGORY
    else:
        same = kind.rarity * (UNLISTED if kind.name in ("given", "family") else 1)
    return np.minimum(same * WIDER ** np.arange(len(kind.levels)), WIDEST)
