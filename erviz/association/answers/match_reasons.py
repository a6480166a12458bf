"""Why a new row is, or is not, a saved entity: the terms of `explain`, against its nearest row."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import scipy

from erviz.association.answers.columns import COMPARED, KIN, UNRELATED
from erviz.association.answers.match_weights import Candidates, SavedEntities
from erviz.association.answers.reasons import reasons
from erviz.association.evidence.values import BLANK, SAME, STRANGERS, entries_of, field_ratios

RIVALLED = 0.2  # other entities take so much of the probability that this one would have alone


def side_by_side(
    saved: SavedEntities,
    found: Candidates,
    at: int,
    cells: Mapping[str, np.ndarray],
    values: Sequence[np.ndarray],
) -> tuple[pd.DataFrame, float]:
    """One new row beside a candidate's row, field by field, and the log odds that kin take back."""
    records, row, lines = saved.records, found.row[at], []
    entries = entries_of(found.values, found.pairs[at : at + 1])
    logs = np.log(field_ratios(found.values, entries, np.ones(entries.shape))[0])
    logs -= logs[:, STRANGERS, None]
    written = records.mentions.table.iloc[records.order[row]]
    for field, entry, value, log_odds in zip(
        records.fields, entries[0], values, logs[:, SAME], strict=True
    ):
        a, b = value[0], field.rows(slice(row, row + 1)).cells[0]
        if field.headers == (field.name,) and field.name in cells:
            a, b = cells[field.name][0], written[field.name].strip()
        relation = "blank" if entry == BLANK else UNRELATED
        if entry >= 0:
            relation = field.kind.levels[found.values.level[entry]].words
        lines.append((field.name, a, b, relation, log_odds))
    kin = np.exp(logs.sum(axis=0)[STRANGERS:].clip(max=700)) @ saved.weights.priors
    return pd.DataFrame(lines, columns=COMPARED), -float(np.log(kin))


def in_words(
    saved: SavedEntities, compared: pd.DataFrame, kin: float, log_odds: float, chance: float
) -> str:
    """A clause from what `side_by_side` gave."""
    parts = dict(zip(compared["column"], compared["log_odds"].tolist(), strict=True)) | {KIN: kin}
    kinds = {field.name: field.kind.name for field in saved.records.fields}
    is_rivalled = scipy.special.expit(log_odds) - chance > RIVALLED
    return reasons(parts, compared, {}, kinds, log_odds, bool(is_rivalled))
