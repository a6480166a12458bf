"""From a table and its chosen columns to checked mentions."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.data import Advice, Columns, InputError, Mentions, limits
from erviz.data.mentions import Parties
from erviz.data.result_table import result_prefix
from erviz.io.tables.table import Table


def build_mentions(table: Table, columns: Columns, split: str | None = None) -> Mentions:
    """The table's mentions, within the limits. `split` divides cells that list a group's names."""
    chosen = [*columns.name, *columns.ends]
    others = [columns.group, columns.record, columns.count, columns.entity]
    if (
        bool(columns.name) == bool(columns.ends)
        or len(set(columns.ends)) != len(columns.roles)
        or len(columns.ends) == 1
    ):
        raise InputError(f"{table.name}: choose a name column, or a source and a target column.")
    for header in [*chosen, *others, *columns.evidence, columns.file]:
        if header is not None and header not in table.frame.columns:
            raise InputError(f"{table.name} has no column {header!r}. {table.listing()}")
    if columns.parties:
        _check_parties(table, columns, columns.parties)
    if columns.group in chosen:
        raise InputError(
            f"{table.name}: {columns.group!r} is both the name and the group. Choose another group."
        )
    if split:
        table, columns = _one_row_a_name(table, columns, split.replace("\\n", "\n"))
    if columns.has_names:
        names = [columns.name] if columns.name else [(end,) for end in columns.ends]
        _check_names(table, names, is_cut=bool(columns.evidence))
    if columns.file and not table.frame[columns.file].isin(columns.files).all():
        raise InputError(
            f"{table.name}: {columns.file!r} names a file that is not listed. List it."
        )
    table.counts(columns.count)
    if columns.group:
        _check_groups(table, columns.group)
    return Mentions(table.frame, columns, table.originals)


def _check_parties(table: Table, columns: Columns, parties: Parties) -> None:
    """A saved session may have been edited by hand."""
    is_square = [len(own) for own in parties.headers] == [len(parties.traits)] * len(parties.names)
    if not (
        is_square
        and len({*parties.traits}) == len(parties.traits)
        and {*columns.evidence, *dict(columns.kinds)} <= {*parties.trait_of} <= {*table.frame}
        and set() < {*parties.naming} <= {*parties.traits}
    ):
        raise InputError(f"{table.name}: the parties do not match its columns. List them again.")


def _check_names(table: Table, names: Sequence[tuple[str, ...]], is_cut: bool) -> None:
    """In a table of records a long name `is_cut`, and elsewhere it is refused."""
    for parts in names:
        lengths = sum(table.frame[part].str.strip().str.len().to_numpy() for part in parts)
        row = int(np.argmax(lengths))
        cure = Advice("Shorten it, or say what divides the names in a cell.", "split")
        length = int(np.max(lengths))
        if not is_cut:
            what = "characters in a name"
            limits.enforce(length, limits.NAME_CHARACTERS, what, cure, table.place(row))
        if not length:
            raise InputError(
                f"{table.name}: the column {parts[0]!r} is empty. Choose the one that holds names."
            )


def _check_groups(table: Table, header: str) -> None:
    ids = table.frame[header].str.strip()
    sizes = ids[ids != ""].value_counts()
    if sizes.empty:
        return
    cure = "A group is one paper, patent or shipment: check that this is the group column."
    place = table.place(int(np.argmax((ids == sizes.index[0]).to_numpy())))
    what = f"rows in the group {sizes.index[0][:40]!r}"
    limits.enforce(sizes.iloc[0], limits.GROUP_ROWS, what, cure, place)
    pairs = (sizes * (sizes - 1) // 2).sum()
    limits.enforce(pairs, limits.GROUP_PAIRS, "pairs of rows within groups", cure, table.name)


def _one_row_a_name(table: Table, columns: Columns, split: str) -> tuple[Table, Columns]:
    if len(columns.name) != 1:
        raise InputError(f"{table.name}: only one name column can be split. Choose just one.")
    [name], frame = columns.name, table.frame
    pieces = sum(cell.count(split) + 1 for cell in frame[name])
    limits.enforce(pieces, limits.ROWS, "rows, once split,", "Split the table.", table.name)
    listed = [_pieces(cell, split) for cell in frame[name]]
    rows = np.repeat(np.arange(len(frame)), [len(names) for names in listed])
    size = sum(frame[h].str.len().to_numpy()[rows].sum() for h in frame.columns if h != name)
    cure = "Drop the columns that you do not need."
    limits.enforce(size, limits.FILE_BYTES, "bytes, once split,", cure, table.name)
    limits.enforce(len(rows) * frame.shape[1], limits.CELLS, "cells, once split,", cure, table.name)

    group, record, entity = columns.group, columns.record, columns.entity
    if group is None and record and frame[record].str.strip().is_unique:
        group = record
    if group is None or (frame[group].str.strip() == "").any():
        ids = _group_ids(frame[name])
        if group is not None:
            ids = frame[group].where(frame[group].str.strip() != "", ids)
        group = result_prefix(frame.columns, ["group_id"]) + "group_id"
        frame = frame.assign(**{group: ids})

    divided = {name: listed}
    if entity is not None:
        labels = [_pieces(cell, split) for cell in frame[entity]]
        if list(map(len, labels)) == list(map(len, listed)):
            divided[entity] = labels
        else:
            entity = None  # one label for several people is not their truth
    frame = (
        frame.drop(columns=list(divided))
        .take(rows)
        .reset_index(drop=True)
        .reindex(columns=frame.columns)
    )
    for header, lists in divided.items():
        frame[header] = pd.array([text for texts in lists for text in texts], dtype="str")
    columns = Columns((name,), group=group, entity=entity, file=columns.file, files=columns.files)
    originals = table.originals.renamed({h: h for h in frame.columns if h not in divided})
    return replace(table, frame=frame, lines=table.lines[rows], originals=originals), columns


def _pieces(cell: str, split: str) -> list[str]:
    return [piece.strip() for piece in cell.split(split) if piece.strip()] or [""]


def _group_ids(cells: pd.Series) -> pd.Series:
    """Made from each cell's text, so that neither row order nor a newer export changes them."""
    digests = cells.map(lambda cell: "g" + hashlib.blake2s(cell.encode()).hexdigest()[:12])
    return digests + "-" + (cells.groupby(cells).cumcount() + 1).astype("str")
