"""New rows as an earlier table would have had them: under its headers, and in its fields."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.columns.field import Field, NewCells, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.address_line import divided
from erviz.columns.like_columns import LIKE_KINDS
from erviz.columns.making import CO_MENTIONS, company
from erviz.columns.pairing import Pair, pair_columns
from erviz.columns.recognition import PERSONAL, Column, recognise
from erviz.columns.side import Side
from erviz.columns.two_tables import Pairing, chosen_pairs, joined_cells
from erviz.data import Advice, InputError, Mentions
from erviz.data.mentions import earlier_results
from erviz.io.tables.headers import key
from erviz.io.tables.table import Table
from erviz.text.names.parts import read_parts

SAMPLED_ROWS = 5_000
FORMS, OF_A_FORM = 3, 6  # of a column's cells, so many show how the table writes them


class NewRowReader:
    """Reads new rows into the `fields` of a table of `mentions`."""

    def __init__(
        self, mentions: Mentions, columns: Sequence[Column], fields: Sequence[Field]
    ) -> None:
        self.roles, self.fields = mentions.columns, fields
        self.columns = {c.header: c for c in columns if c.header in self.roles.evidence}
        self.weighed = [h for h in self.columns if any(h in field.headers for field in fields)]
        self.sample = mentions.table.iloc[:: len(mentions.table) // SAMPLED_ROWS + 1]
        self._known = {key(header): header for header in mentions.table if key(header)}
        # Read along with the new cells, these say whether 03/04 is in March, for instance.
        self._typical = {header: _typical(self.sample[header]) for header in self.columns}

    def cells(self, table: Table, pair: Pairing = None) -> dict[str, np.ndarray]:
        """The new rows' cells under the earlier table's headers, which are paired as in `link`."""
        saved = Table("The saved table", self.sample, np.zeros(0))
        frame, pairs = table.frame, chosen_pairs(saved, table, pair) if pair else []
        taken = [{header for found in pairs for header in found[k]} for k in range(2)]
        for header in frame:
            own = header if header in self.sample else self._known.get(key(header))
            if own and own not in taken[0] and header not in taken[1]:
                pairs.append(((own,), (header,)))
                taken[0].add(own)
                taken[1].add(header)
        free = [h for h in frame if h not in taken[1] and h not in earlier_results(frame.columns)]
        found = {a[0]: _stripped(frame[b[0]]) for a, b in pairs if len(a) == len(b) == 1}
        several = [(a, b) for a, b in pairs if a and b and len(a) + len(b) > 2]
        if several or (free and not taken[0].issuperset(self.weighed)):
            rest = frame[[*free, *(header for _, b in several for header in b)]]
            new = Side(rest, {column.header: column for column in recognise(rest, {}, ())})
            unpaired = [((header,), ()) for header in taken[0]]
            for ours, theirs in pair_columns(self._side, new, [*several, *unpaired]):
                found |= self._converted((ours, theirs), new)
        if found.keys().isdisjoint(self.weighed):
            wanted = ", ".join(map(repr, self.weighed))
            said = f"No column of {table.name} is like one of the saved table's: {wanted}."
            raise InputError(Advice(f"{said} Say which belong together.", "pair"))
        return found

    def values(self, cells: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """For each field, the value of each new row."""
        blank = np.full(len(next(iter(cells.values()))), "", object)
        new = {h: np.append(cells.get(h, blank), own) for h, own in self._typical.items()}
        new[CO_MENTIONS] = blank
        if self.roles.group and self.roles.group in cells:
            roles = (*self.roles.name, self.roles.group)
            frame = pd.DataFrame({h: cells.get(h, blank) for h in roles}, dtype="str")
            new[CO_MENTIONS] = company(Mentions(frame, self.roles))
        both = NewCells(new)
        return [field.of_new(both)[: len(blank)] for field in self.fields]

    @cached_property
    def _side(self) -> Side:
        columns = {h: replace(self.columns[h], used=True) for h in self.weighed}
        return Side(self.sample[self.weighed], columns)

    def _converted(self, pair: Pair, new: Side) -> dict[str, np.ndarray]:
        """One thing that the two tables divide into columns differently, divided as it was."""
        ours, theirs = [self.columns[h] for h in pair[0] if h in self.columns], pair[1]
        if not ours:
            return {}
        if ours[0].kind in LIKE_KINDS or [c.kind for c in ours] == [
            new.columns[h].kind for h in theirs
        ]:
            return {c.header: _stripped(new.frame[h]) for c, h in zip(ours, theirs, strict=False)}
        whole = _stripped(joined_cells(new, theirs))
        if len(ours) > 1 and ours[0].kind in PERSONAL:
            names = read_parts([text[:200] for text in whole])[0]
            parts = {"given": [x.given for x in names], "middle": [x.middle for x in names]}
            parts["family"] = [x.surname or x.organisation for x in names]
            return {c.header: np.array(parts.get(c.kind, whole), object) for c in ours}
        if len(ours) > 1 and ours[0].part == "year":
            dates = read_distinct(whole, KINDS["date"].read)
            spans = {"year": slice(4), "month": slice(4, 6), "day": slice(6, 8)}
            return {
                c.header: np.array([x[spans[c.part]].strip("?") for x in dates], object)
                for c in ours
                if c.part
            }
        found = {ours[0].header: whole}
        for column in ours[1:] if ours[0].kind == "address" else ():
            lines = list(map(divided, whole))
            if column.kind != "address":
                own = [
                    x.postcode if column.kind == "postcode" else "".join(x.places[:1])
                    for x in lines
                ]
                found[column.header] = np.array(own, object)
        return found


def _stripped(cells: pd.Series) -> np.ndarray:
    return np.array([cell.strip() for cell in cells.tolist()], object)


def _typical(cells: pd.Series) -> np.ndarray:
    """A few cells of each of a column's commonest forms, and then blanks."""
    texts = pd.Series(cells.str.strip().unique()[:500])
    texts = texts[texts != ""]
    forms = texts.str[:40].str.replace(r"\d+", "9", regex=True)
    forms = forms.str.replace(r"[A-Za-z]+", "a", regex=True)
    is_usual = forms.isin(forms.value_counts().index[:FORMS])
    few = texts[is_usual].groupby(forms[is_usual]).head(OF_A_FORM).tolist()
    return np.array(few + [""] * (FORMS * OF_A_FORM - len(few)), object)
