"""What a table's columns were taken for, what was learnt of each, and what each says of a pair."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.association.evidence.cells import copying
from erviz.association.evidence.values import ALONE, SAME, STRANGERS, entries_of, field_ratios
from erviz.association.learning.fitting import Fitted
from erviz.association.learning.weighing import Weights
from erviz.columns.field import Field
from erviz.columns.recognition import Column
from erviz.data import InputError, Mentions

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
    "lasts",
]
COMPARED = ["column", "a", "b", "relation", "log_odds"]
MOST_COPIES = 200


def column_table(columns: Sequence[Column], mentions: Mentions | None) -> pd.DataFrame:
    """`header`, `kind`, `used` and `note` of each column. A party's is as its trait was read."""
    if mentions and (parties := mentions.columns.parties):
        read, trait_of = {column.header: column for column in columns}, parties.trait_of
        notes = {mentions.columns.record: "it identifies the row"}
        columns = [
            replace(read[trait_of[header]], header=header)
            if header in trait_of
            else Column(header, "text").unused(notes.get(header, "it describes no party"))
            for header in mentions.table
        ]
    rows = [(column.header, column.kind, column.used, column.note) for column in columns]
    return pd.DataFrame(rows, columns=["header", "kind", "used", "note"])


def learnt_table(fitted: Fitted | None) -> pd.DataFrame:
    """One row for each field. See `Posterior.learnt`."""
    if fitted is None:
        return pd.DataFrame(columns=LEARNT)
    records, values, rows = fitted.records, fitted.weights.values, []
    owner = np.arange(len(values.start) - 1).repeat(np.diff(values.start))
    rarity = values.rarity[values.relative == owner, 0]
    for k, (field, rates) in enumerate(zip(records.fields, fitted.learnt.fields, strict=True)):
        codes, (same, *_, new) = records.codes[:, k], values.rates[k, ALONE, SAME]
        usual = 1 + int(np.argmax(rates.copies[1:-1]))
        rows.append(
            (
                field.name,
                field.kind.name,
                float(np.mean(codes >= 0)),
                rates.copies[0],
                sum(rates.copies[1:-1]),
                field.kind.levels[usual].words,
                float(np.log(new + same * np.median(rarity[codes[codes >= 0]]))),
                np.log(new),
                rates.follows[0] if rates.follows else "",
                bool(fitted.weights.lasts[k]),
            )
        )
    return pd.DataFrame(rows, columns=LEARNT)


def field_terms(fitted: Fitted, clusters: Sequence[np.ndarray]) -> dict[str, float]:
    """ln of each field's factor against strangers, and of what kin take back from those, added up
    over some clusters of rows. Each row is taken to be a copy of its likeliest parent."""
    names = [*(field.name for field in fitted.records.fields), KIN]
    terms = np.sum([_terms(fitted.weights, rows) for rows in clusters], axis=0)
    return dict(zip(names, terms.tolist(), strict=True))


def _terms(weights: Weights, rows: np.ndarray) -> np.ndarray:
    cells, lasts = weights.cells, weights.lasts
    copy = copying(cells, rows)
    place, parents = {row: k for k, row in enumerate(copy.rows.tolist())}, []
    for k, row in enumerate(copy.rows[1:], 1):
        near = cells.near[cells.near_start[row] : cells.near_start[row + 1]].tolist()
        parents.append(next((x for x in near if place.get(x, k) < k), copy.rows[0]))
    # A repeat is shown as a faithful copy, though it is worth more.
    originals, counts = np.unique(cells.original[rows], return_counts=True)
    repeats = originals.repeat(counts - 1)
    pairs = np.column_stack([[*copy.rows[1:], *repeats], [*parents, *repeats]])
    entries = entries_of(weights.values, pairs)
    trust = np.ones(entries.shape)
    entries[: len(parents), lasts], trust[: len(parents), lasts] = copy.entries[1:], copy.trust[1:]
    logs = np.log(field_ratios(weights.values, entries, trust))
    logs -= logs[..., STRANGERS, None]
    kin = np.exp(logs.sum(axis=1)[:, STRANGERS:].clip(max=700)) @ weights.priors
    return np.append(logs[..., SAME].sum(axis=0), -np.log(kin).sum())


def compared(fitted: Fitted, a: int, b: int) -> pd.DataFrame:
    """Two rows side by side, field by field, with what each would say of these two alone."""
    records, rows = fitted.records, []
    odds = _terms(fitted.weights, np.array([a, b]))
    for k, field in enumerate(records.fields):
        u, v = records.codes[[a, b], k]
        relation = "blank" if min(u, v) < 0 else _relation(fitted, k, u, v)[0]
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
        relations = [_relation(fitted, listed[0], values[child], values[k]) for k in order[:place]]
        shares = counts[order[:place]] * np.array([ratio - 1 for _, ratio in relations])
        shares = np.append(shares, counts[order[:place]].sum() or 1)
        best = int(shares.argmax())
        parent, relation = (texts[order[best]], relations[best][0]) if best < place else ("", "new")
        found.append((texts[child], counts[child], parent, relation, shares[best] / shares.sum()))
    return pd.DataFrame(found, columns=["cell", "rows", "parent", "relation", "probability"])


def _relation(fitted: Fitted, k: int, u: int, v: int) -> tuple[str, float]:
    """How two values of the k-th field stand to each other, and B / ε."""
    values, levels = fitted.weights.values, fitted.records.fields[k].kind.levels
    rates, low, high = values.rates[k, ALONE, SAME], *values.start[u : u + 2]
    for at in low + np.flatnonzero(values.relative[low:high] == v):
        if (level := values.level[at]) < len(levels):
            return levels[level].words, 1 + rates[level] * values.rarity[at, 0] / rates[-1]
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
