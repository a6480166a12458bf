"""Whatever the cells hold, a table is resolved or gets a sentence."""

from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

import erviz
from erviz.columns.kinds import KINDS

ODD = (
    "|n/a|-|0|0.0|²|١٢٣٤|1e999|nan|+|+999 1|00|@|a@|;|; ;|#|#????????|99/99/9999|31 Feb 1990|1990"
    "|12|Jr|Mr.|Ann|Ann Lee|Lee, A.|李 明|ß|&|<b>|Ã Ã¢ Ã£Ã Ã¤ Ã|KT-450B|4 Mill Rd|52.1|😀|Ltd|9"
    + "9"
    * 30
).split("|")
HEADERS = (
    "name first_name last_name title dob year month day phone email zip street lat lng id age x"
)
cells = st.sampled_from(ODD) | st.text(st.characters(codec="utf-8", min_codepoint=32), max_size=8)


@st.composite
def tables(draw):
    headers = draw(st.lists(st.sampled_from(HEADERS.split()), min_size=2, max_size=5, unique=True))
    row = st.lists(cells, min_size=len(headers), max_size=len(headers))
    return pd.DataFrame(draw(st.lists(row, min_size=1, max_size=7)), columns=headers)


@settings(max_examples=120)
@given(tables(), st.sampled_from([None, *KINDS]))
def test_any_table_is_resolved_with_all_its_rows_or_refused(table, kind):
    column = {table.columns[-1]: kind} if kind else None
    with suppress(erviz.InputError):
        scenario = erviz.read_scenario(table, column=column, notify=print)
        result = erviz.resolve(scenario, workers=1).table()
        assert len(result) == len(scenario.mentions) and result["confidence"].between(0, 1).all()


@given(tables(), tables(), st.booleans())
def test_any_two_tables_are_linked_or_refused(left, right, one_to_one):
    with suppress(erviz.InputError):
        links = erviz.link(left, right, one_to_one=one_to_one, notify=print, workers=1).links()
        assert links["probability"].between(0, 1).all()
