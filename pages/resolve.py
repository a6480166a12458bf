"""Who is who in my file, and where should I look first?"""

import streamlit as st

from erviz.ui.core import state
from erviz.ui.resolve import examples, header, layout, upload
from erviz.ui.resolve.browser import browser
from erviz.ui.resolve.opening import Opening

opening = Opening(state.workspace("resolve", start=examples.customers), upload.PREFIX)
layout.heading("Who is who in my file?")
with st.container():
    confirming = upload.opener(opening)
if confirming:
    header.file_bar(opening, None)
else:
    layout.result_page(opening, header.counts, header.namesakes_switch, browser)
