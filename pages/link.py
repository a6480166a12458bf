"""Which row of this file is which row of that one?"""

import streamlit as st

from erviz.ui.core import state
from erviz.ui.link import matches, upload
from erviz.ui.resolve import examples, header, layout
from erviz.ui.resolve.opening import Opening

opening = Opening(state.workspace("link", start=examples.members_and_donors), upload.PREFIX)
layout.heading("Which row of this file is which row of that one?")
with st.container():
    confirming = upload.opener(opening)
if confirming:
    header.file_bar(opening, None)
else:
    layout.result_page(opening, matches.counts, matches.one_to_one_switch, matches.browse)
