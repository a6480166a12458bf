"""Which column means what, confirmed on a preview of the table."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st
from streamlit import column_config

from erviz.data import Columns, InputError, Mentions
from erviz.io.columns import find_columns, find_records, guess_columns, with_evidence
from erviz.io.dividers import DIVIDERS, USUAL, likeliest_divider, listing_column
from erviz.io.mentions import build_mentions
from erviz.io.parties import find_parties
from erviz.io.tables.ris import holds_citations
from erviz.io.tables.table import Table
from erviz.ui.core import kept
from erviz.ui.core.text import counted, literal, message
from erviz.ui.resolve import kinds
from erviz.ui.resolve.controls import CONTROLS
from erviz.ui.resolve.opening import mostly_among
from erviz.ui.resolve.parties import party_columns

PREVIEW_ROWS = 6
SAMPLE_ROWS = 1_000
FEW_VALUES = 12  # one-word values that keep coming back are a category
SHAPES = ONE, SEVERAL, ENDS, PARTIES = (
    "One name a row",
    "Several names in a cell",
    "Two names that dealt with each other",
    "Two parties, each with its columns",
)
LINE_BREAK = "Line break"
NAMES_ONLY = "Weigh the names and who appeared together, and no other column."


class Stacked(NamedTuple):
    """One table, or several with the header that says which of `files` a row is from."""

    table: Table
    file: str | None = None
    files: tuple[str, ...] = ()


class Choice(NamedTuple):
    """The columns, and what divides the names in a cell."""

    columns: Columns
    split: str | None = None

    def has_names_of(self, earlier: Mentions, table: Table) -> bool:
        """Whether the table, read this way, has most of the names of an earlier one."""
        if self.split and self.columns.name:
            cells = table.frame[self.columns.name[0]].str.split(self.split, regex=False)
            names = set(cells.explode().str.strip())
        elif self.columns.name or self.columns.ends:
            names = set(Mentions(table.frame, self.columns).names)
        else:
            return False
        return mostly_among(earlier, names)


def remember(table: Table, chosen: Choice) -> None:
    """Start from this choice when the next table has the same headers."""
    kept.put("last-columns", ({*table.frame}, chosen))


def confirm_columns(stacked: Stacked, earlier: Mentions | None, open_: Mentions | None) -> Choice:
    """The visitor's choice.

    It starts from that of the table that is `open_`, an earlier one for these headers, or a guess.
    """
    table = stacked.table
    headers = [header for header in table.frame.columns if header != stacked.file]
    if kept.get("upload-headers") != headers:
        kept.drop_all("upload-column-")
        kept.put("upload-headers", headers)
    (guess, divider), unsure = kept.value(
        "upload-column-guess",
        lambda: (Choice(open_.columns), False) if open_ else _start(stacked, earlier),
    )

    def one(label: str, role: str, start: str | None, **options: Any) -> str | None:
        shown = kept.widget(f"upload-column-{role}", start)
        with st.container(key=f"column-{role}"):
            return st.selectbox(label, headers, None, placeholder="None", **shown, **options)

    for note in table.notes:
        st.info(message(note, CONTROLS), icon=":material/info:")
    first = PARTIES if guess.parties else ENDS if guess.ends else SEVERAL if divider else ONE
    shape = st.segmented_control(
        "Each row holds",
        SHAPES,
        required=True,
        **kept.widget("upload-column-shape", first),
    )
    split, places = None, st.columns([1.4, 1, 1, 1])
    if shape == PARTIES:
        columns = party_columns(table, headers, guess)
    elif shape == ENDS:
        start = guess.ends or (headers[0], headers[min(1, len(headers) - 1)])
        with places[0]:
            source = one("One side", "source", start[0])
        with places[1]:
            target = one("The other side", "target", start[1])
        with places[2]:
            count = one("How often", "count", guess.count)
        with places[3]:
            record = one("Record id", "record", guess.record)
        ends = (source, target) if source and target else ()
        columns = Columns(ends=ends, record=record, count=count)
    else:
        suggested = list(guess.name or guess.ends[:1])
        if shape == SEVERAL and not divider and (listing := listing_column(table.frame[headers])):
            suggested = [listing]
        with places[0], st.container(key="column-name"):
            names = st.multiselect(
                "Names",
                headers,
                help="Choose several, in order, if given and family names stand apart.",
                select_all=False,
                **kept.widget("upload-column-name", suggested),
            )
        with places[1]:
            if shape == SEVERAL:
                split = _divider_choice(table, names, divider)
            together = "A paper, patent or shipment. Two rows of one are never the same entity."
            group = one("Appeared together in", "group", guess.group, help=together)
        with places[2]:
            lasting = "Lets an assumption find its row again in a newer export."
            record = one("Record id", "record", guess.record, help=lasting)
        with places[3]:
            scoring = "Who each row really is, if you know. It is used for scoring alone."
            entity = one("Truth", "entity", guess.entity, help=scoring)
        count = None if group or split or guess.ends else guess.count
        has_names = guess.has_names or bool(split) or tuple(names) != guess.name
        columns = Columns(tuple(names), (), group, record, count, entity, has_names=has_names)
    columns = replace(columns, file=stacked.file, files=stacked.files)
    _preview(table, Choice(columns, split))
    if shape == ONE and columns.name:
        start_alone = not (guess.evidence or divider or guess.ends)
        if st.toggle(
            "Names only", help=NAMES_ONLY, **kept.widget("upload-column-only", start_alone)
        ):
            columns = replace(columns, has_names=True)
        else:
            columns = kinds.evidence(table, columns, guess)
    if not columns.evidence:
        alone = " With no group, only names count." * (not (columns.group or columns.ends or split))
        st.caption(f"Columns with no arrow are kept in the result, and are not evidence.{alone}")
    is_titled = holds_citations(table.frame) and not columns.has_names
    for header in () if is_titled else (*columns.name, *columns.ends):
        if doubt := _doubt(table, header, guessed=unsure and header in guess.name, split=split):
            st.warning(f"“{literal(header)}” {doubt}", icon=":material/warning:")
    return Choice(columns, split)


def _start(stacked: Stacked, earlier: Mentions | None) -> tuple[Choice, bool]:
    """The first choice, and whether its names are a mere guess."""
    headers, last = kept.get("last-columns", (None, None))
    if headers == {*stacked.table.frame}:
        return last, False
    if earlier is not None and {*earlier.table} == {*stacked.table.frame}:
        return Choice(earlier.columns), False
    table = stacked.table
    if stacked.file:
        table = replace(table, frame=table.frame.drop(columns=stacked.file))
    with suppress(InputError):
        if parties := find_parties(table, None, ()):
            return Choice(parties), False
    guess, unsure = guess_columns(table), True
    with suppress(InputError):
        find_columns(table)
        unsure = False
    if guess.ends:
        return Choice(guess), unsure
    divider, share = likeliest_divider(table.frame[guess.name[0]])
    with suppress(InputError):
        found = find_records(table)
        # A cell that lists names is the row's point only where the table says little else.
        if share <= USUAL or (not found.has_names and len(found.evidence) > 2):
            if found.has_names and guess.group:  # citations that share a DOI are one, not a group
                found = replace(found, group=guess.group, count=None)
            return Choice(found), unsure and not found.has_names
    return Choice(with_evidence(table, guess, {}), divider if share > USUAL else None), unsure


def _divider_choice(table: Table, names: list[str], guessed: str | None) -> str | None:
    start = guessed or (names and likeliest_divider(table.frame[names[0]])[0]) or ";"
    chosen = st.selectbox(
        "Names divided by",
        [_written(mark) for mark in DIVIDERS],
        accept_new_options=True,
        **kept.widget("upload-column-split", _written(start)),
    )
    return "\n" if chosen in (LINE_BREAK, "\\n") else chosen


def _written(divider: str) -> str:
    return LINE_BREAK if divider == "\n" else divider


def _doubt(table: Table, header: str, *, guessed: bool, split: str | None) -> str | None:
    """Why this column, read this way, may not give names."""
    cells = table.frame[header].head(SAMPLE_ROWS)
    if not any(map(str.isalpha, "".join(cells))):
        if guessed:
            return (
                "holds no names, so rows are compared by their codes. Choose any column of names."
            )
        return "seems to hold no names. Choose the column that does."
    values = cells.unique()
    if len(values) <= min(FEW_VALUES, len(cells) // 3) and not any(" " in v for v in values):
        listed = literal(", ".join(values[:4]))
        return (
            f"has just {counted(len(values), 'different value')}, such as {listed}. That looks "
            "like a category, not like names. Choose the column that holds them, if there is one."
        )
    divider, share = likeliest_divider(cells)
    if divider and not split and (share > USUAL or DIVIDERS[divider] == 1):
        mark = "a line break" if divider == "\n" else f"“{literal(divider.strip())}”"
        return (
            f"has cells that seem to list several names, divided by {mark}. Each is read as one "
            f"name, unless you choose **{SEVERAL}**."
        )
    if guessed:
        return "is only a guess, since no header says “name”. Check that it holds the names."
    return None


def _roles(columns: Columns) -> dict[str, str]:
    others = {
        columns.group: "group",
        columns.record: "record id",
        columns.count: "count",
        columns.entity: "truth",
    }
    roles = {header: role for header, role in others.items() if header is not None}
    if parties := columns.parties:
        return roles | {header: name for name, own in parties.listed.items() for header in own}
    return roles | dict.fromkeys([*columns.name, *columns.ends], "name")


def _preview(table: Table, chosen: Choice) -> None:
    columns, split = chosen
    frame = table.frame.head(PREVIEW_ROWS)
    shown = f"The first {len(frame)} of {counted(len(table.frame), 'row')}"
    if split:
        with suppress(InputError):  # it is said in full when the whole table is read
            head = replace(table, frame=frame, lines=table.lines[:PREVIEW_ROWS])
            divided = build_mentions(head, columns, split)
            frame, columns = divided.table, divided.columns
            shown += f", divided into {counted(len(frame), 'name')}"
    labelled = {
        header: column_config.Column(f"{header} → {role}")
        for header, role in _roles(columns).items()
    }
    st.dataframe(
        frame,
        column_config=labelled,
        hide_index=True,
        row_height=30,
        alt="The first rows of the file",
    )
    st.caption(f"{shown}.")
