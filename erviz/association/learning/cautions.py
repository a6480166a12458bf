"""What a user should be told about what was learnt from a table."""

import numpy as np

from erviz.association.build.records import Records
from erviz.association.inference.outline import GIANT, LOOSEST
from erviz.association.learning.weighing import Weights
from erviz.columns.expectations import is_name
from erviz.data import Advice
from erviz.data.learnt import Learnt

UNSTABLE = 0.2  # of the rows still moved in the last round
DRIFTED = 0.3  # of an entity's cells are unrelated, in a field that kin seldom share
FEWEST_JOINED = 20  # rows, below which the rates are mostly the start values
_CURE = "Answer some questions and learn again, or switch off a column that misleads."


def cautions(records: Records, learnt: Learnt, weights: Weights) -> list[str]:
    """Sentences about unstable learning, a drift to kin, and rows that nothing tells apart."""
    found: list[str] = []
    joined = sum((size - 1) * entities for size, _, entities in learnt.shapes)
    own = [
        (f, r)
        for f, r in zip(records.fields, learnt.fields, strict=True)
        if f.is_own and f.new < 0.05
    ]
    if joined >= FEWEST_JOINED and not records.mentions.columns.link:
        for field, rates in own:
            if rates.copies[-1] > DRIFTED:
                found.append(
                    Advice(
                        f"Rows that were joined often differ in {field.name!r}, so they may be "
                        f"kin, such as a household or a product line, and not one entity. {_CURE}",
                        "review_sheet",
                    )
                )
    if joined >= FEWEST_JOINED and learnt.unsettled > UNSTABLE:
        loosest = min(learnt.fields, key=lambda rates: rates.agreement).name
        found.append(
            Advice(
                f"Learning did not settle: its last round still moved {learnt.unsettled:.0%} of "
                f"the rows, so the probabilities are rough. Joined rows agree least in "
                f"{loosest!r}. {_CURE}",
                "review_sheet",
            )
        )
    if any(size > GIANT for size, *_ in learnt.shapes):
        found.append(
            f"An entity has over {GIANT:,} distinct rows. Only its {LOOSEST} loosest were weighed "
            "one by one, so the confidence of the others is too high."
        )
    if not len(records.apart) and (n := _only_named(records, weights)):
        found.append(
            f"{n:,} rows have nothing but a name in common with a row that they may match: no "
            "other column is filled in both. Only the name's rarity speaks for them."
        )
    return found


def _only_named(records: Records, weights: Weights) -> int:
    beside = [not is_name(field, records.mentions.columns) for field in records.fields]
    pairs = weights.pairs[weights.odds > -3]
    filled = records.codes[:, beside] >= 0
    blind = ~(filled[pairs[:, 0]] & filled[pairs[:, 1]]).any(axis=1)
    return len(np.unique(pairs[blind])) * any(beside)
