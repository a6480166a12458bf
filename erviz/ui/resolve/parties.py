"""The columns of each of two parties, as the visitor lists them."""

from collections.abc import Sequence

import streamlit as st

from erviz.data import Columns, InputError
from erviz.io.parties import chosen_parties
from erviz.io.tables.table import Table
from erviz.ui.core import kept
from erviz.ui.core.text import literal


def party_columns(table: Table, headers: Sequence[str], guess: Columns) -> Columns:
    """The visitor's choice, which starts from `guess`. It has no `ends` while it is incomplete."""
    start = {"sender": [*guess.ends[:1]], "recipient": [*guess.ends[1:2]]}
    if guess.parties:
        start = guess.parties.listed
    chosen = {}
    for k, (place, (name, own)) in enumerate(
        zip(st.columns(len(start)), start.items(), strict=True)
    ):
        with place:
            called = st.text_input(
                f"Party {k + 1}",
                help="Its new columns begin with this word.",
                max_chars=40,
                **kept.widget(f"upload-column-party-{k}", name),
            )
            chosen[called.strip() or name] = st.multiselect(
                f"Columns of party {k + 1}",
                headers,
                help="Its name, its address and so on, in the same order for every party.",
                select_all=False,
                **kept.widget(f"upload-column-party-headers-{k}", own),
            )
    st.caption("The parties draw on one pool of ids, and who deals with whom is evidence too.")
    if chosen == start and guess.parties:
        return guess
    try:
        return chosen_parties(table, chosen, None)
    except InputError as error:
        st.info(literal(str(error)), icon=":material/info:")
        return Columns()
