"""What a table's columns were taken for, what was learnt of each, and what each says of a pair."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from erviz.association.evidence.cells import Cells, terms
from erviz.association.learning.fitting import Fitted
from erviz.columns.field import Field
from erviz.columns.recognition import Column
from erviz.data import InputError

KIN = "could be kin"
UNRELATED = "different"
LEARNT = [
    "column",
    "kind",
    "filled",
    "agrees",
    "altered",
    "how",
    "if_same",
    "if_different",
    "follows",
]
COMPARED = ["column", "a", "b", "relation", "log_odds"]
MOST_COPIES = 200


def column_table(columns: Sequence[Column]) -> pd.DataFrame:
    """`header`, `kind`, `used` and `note` of each column."""
    rows = [(column.header, column.kind, column.used, column.note) for column in columns]
    return pd.DataFrame(rows, columns=["header", "kind", "used", "note"])


def learnt_table(fitted: Fitted | None) -> pd.DataFrame:
    """One row for each field. See `Posterior.learnt`."""
    if fitted is None:
        return pd.DataFrame(columns=LEARNT)
    records, rows = fitted.records, []
    is_own = records.level == 0
    log_same = np.log(fitted.weights.ratio[is_own, 0])
    for k, (field, rates) in enumerate(zip(records.fields, fitted.learnt.fields, strict=True)):
        codes, log_new = records.codes[:, k], np.log(rates.copies[-1])
        usual = 1 + int(np.argmax(rates.copies[1:-1]))
        rows.append(
            (
                field.name,
                field.kind.name,
                float(np.mean(codes >= 0)),
                rates.copies[0],
                sum(rates.copies[1:-1]),
                field.kind.levels[usual].words,
                float(np.median(log_same[codes[codes >= 0]]) + log_new),
                log_new,
                rates.follows if rates.weight < 0.7 else "",
            )
        )
    return pd.DataFrame(rows, columns=LEARNT)


def field_terms(fitted: Fitted, cells: Cells, clusters: Sequence[np.ndarray]) -> dict[str, float]:
    """ln of each field's factor, and of the kin term, added up over some clusters of units."""
    names = [*(field.name for field in fitted.records.fields), KIN]
    return dict(zip(names, sum(terms(cells, units) for units in clusters).tolist(), strict=True))  # type: ignore[union-attr]


def compared(fitted: Fitted, a: int, b: int) -> pd.DataFrame:
    """Two rows side by side, field by field, with what each would say of these two alone."""
    records, cells = fitted.records, fitted.weights.cells
    odds, rows = terms(cells, np.array([a, b])), []
    for k, field in enumerate(records.fields):
        u, v = records.codes[[a, b], k]
        relation = "blank" if min(u, v) < 0 else _relation(fitted, field, u, v)[0]
        rows.append(
            (field.name, *(_written(fitted, field, row) for row in (a, b)), relation, odds[k])
        )
    return pd.DataFrame(rows, columns=COMPARED)


def rarity(fitted: Fitted, row: int) -> dict[str, float]:
    """For each field that a row fills, the share of other entities that have its value."""
    clusters, found = fitted.outline.start, {}
    entities = np.count_nonzero(np.bincount(clusters))
    for field in fitted.records.fields:
        if (code := field.codes[row]) >= 0:
            sharing = len(np.unique(clusters[field.codes == code]))
            found[field.name] = max((sharing - 2) / entities, field.known_shares[code])
    return found


def copies(fitted: Fitted, rows: np.ndarray, column: str) -> pd.DataFrame:
    """The likeliest tree of copies among some rows' cells. See `Posterior.copies`."""
    records = fitted.records
    listed = [k for k, f in enumerate(records.fields) if f.name == column]
    listed = listed or [k for k, f in enumerate(records.fields) if column in f.headers]
    if not listed:
        names = ", ".join(repr(field.name) for field in records.fields)
        raise InputError(f"{column!r} is no column of evidence. Choose from {names}.")
    field, rows = records.fields[listed[0]], rows[records.codes[rows, listed[0]] >= 0]
    values, first, counts = np.unique(
        records.codes[rows, listed[0]], return_index=True, return_counts=True
    )
    order = np.argsort(-counts, kind="stable")[:MOST_COPIES]
    texts = [_written(fitted, field, row) for row in rows[first]]
    found = []
    for place, child in enumerate(order):
        relations = [_relation(fitted, field, values[child], values[k]) for k in order[:place]]
        shares = counts[order[:place]] * np.array([ratio - 1 for _, ratio in relations])
        shares = np.append(shares, counts[order[:place]].sum() or 1)
        best = int(shares.argmax())
        parent, relation = (texts[order[best]], relations[best][0]) if best < place else ("", "new")
        found.append((texts[child], counts[child], parent, relation, shares[best] / shares.sum()))
    return pd.DataFrame(found, columns=["cell", "rows", "parent", "relation", "probability"])


def _relation(fitted: Fitted, field: Field, u: int, v: int) -> tuple[str, float]:
    """How two values stand to each other, and B / ε."""
    records = fitted.records
    for at in records.start[u] + np.flatnonzero(
        records.relative[records.start[u] : records.start[u + 1]] == v
    ):
        return field.kind.levels[records.level[at]].words, fitted.weights.ratio[at, 0]
    return UNRELATED, 1.0


def _written(fitted: Fitted, field: Field, row: int) -> str:
    """A row's cell as the user wrote it, or as it was read if it is a part or was made."""
    mentions, place = fitted.records.mentions, fitted.records.order[row]
    cells = [mentions.table[header].iloc[place].strip() for header in field.headers]
    is_joined = len(cells) > 1 and field.name == ", ".join(field.headers)
    if not is_joined and (field.name != field.headers[0] or not cells[0]):
        value = field.values[field.codes[row]] if field.codes[row] >= 0 else ""
        return "; ".join(value.split()).replace("_", " ") if field.kind.name == "list" else value
    return " ".join(cells).strip() if is_joined else cells[0]
