"""A table's cells of names as numbered spellings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.data import Mentions
from erviz.io.tables.headers import FAMILY_NAMES
from erviz.text.names.nobody import names_nobody
from erviz.text.names.parts import NameParts, read_parts
from erviz.text.normalise import clean


@dataclass(frozen=True, eq=False)
class NameCells:
    """The mentions that are not blank, in an order that does not depend on the file's."""

    mention: np.ndarray  # (n_cells,) each one's place among the mentions
    written: np.ndarray  # (n_cells,) into `names`
    spelling: np.ndarray  # (n_cells,) into `spellings`
    groups: np.ndarray  # (n_cells,) −1 for none, and for a placeholder
    weights: np.ndarray  # (n_cells,) how many rows it stands for
    nobody: np.ndarray  # (n_cells,) whether it is a placeholder
    names: np.ndarray  # distinct and sorted, as written
    spellings: list[NameParts]  # sorted; a placeholder's has no word
    pieces: set[tuple[str, str]]


def read_name_cells(mentions: Mentions) -> NameCells:
    """Read each distinct name once."""
    written, names = pd.factorize(mentions.names, sort=True)
    visible = np.array([bool(clean(name)) for name in names], bool)
    mention = np.flatnonzero(visible[written])
    names = np.asarray(names, object)[visible]
    written = (np.cumsum(visible) - 1)[written[mention]]

    nobody = np.array([names_nobody(name) for name in names], bool)
    real = names[~nobody].tolist()
    read, pieces = read_parts(real, _given_in_columns(mentions, real))
    parts_of = dict(zip(real, read, strict=True))
    parts = [parts_of.get(name, NameParts()) for name in names]
    spellings = sorted(set(parts))
    number = {spelling: k for k, spelling in enumerate(spellings)}
    spelling = np.array([number[p] for p in parts], np.int64)[written]

    groups = np.where(nobody[written], -1, mentions.groups[mention])
    # Within a group one spelling is several entities, whose ids must not hang on capitals.
    form = np.where(groups >= 0, spelling, written)
    order = np.lexsort([_id_ranks(mentions, mention, form, groups), form, groups, spelling])
    mention = mention[order]
    # The count of a transaction weighs its link, and not the names at its ends.
    counts = np.ones(len(mention)) if mentions.columns.ends else mentions.counts[mention]
    return NameCells(
        mention=mention,
        written=written[order],
        spelling=spelling[order],
        groups=groups[order],
        weights=np.maximum(counts, 1.0),
        nobody=nobody[written[order]],
        names=names,
        spellings=spellings,
        pieces=pieces,
    )


def _given_in_columns(mentions: Mentions, names: list[str]) -> dict[int, tuple[str, str]]:
    """The forenames and the surname of each name that the table holds in several columns.

    The surname is under a header that says so, or else in the last column.
    """
    headers = mentions.columns.name
    if len(headers) < 2:
        return {}
    family = [h for h in headers if "".join(filter(str.isalnum, h.casefold())) in FAMILY_NAMES]
    family = family or list(headers[-1:])

    def joined(columns: list[str]) -> list[str]:
        rows = mentions.table[columns].to_numpy(object)
        return [clean(" ".join(cells)) for cells in rows]

    forenames = joined([header for header in headers if header not in family])
    rows = sorted(set(zip(mentions.names, forenames, joined(family), strict=True)))
    split = {name: (given, surname) for name, given, surname in rows if given and surname}
    return {k: split[name] for k, name in enumerate(names) if name in split}


def _id_ranks(
    mentions: Mentions, mention: np.ndarray, form: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Rank by record id the cells that have the same form and group as another."""
    tied = pd.Series(form * (groups.max(initial=0) + 2) + groups).duplicated(keep=False)
    ranks = np.zeros(len(mention), np.int64)
    if tied.any():
        ranks[tied] = pd.factorize(mentions.content_ids[mention[tied]], sort=True)[0]
    return ranks
