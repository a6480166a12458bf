"""Who is who in my file, and where should I look first?"""

from erviz.ui.core import state
from erviz.ui.resolve import examples, header, layout, upload
from erviz.ui.resolve.browser import browser
from erviz.ui.resolve.opening import Opening

opening = Opening(state.workspace("resolve", start=examples.customers), upload.PREFIX)
layout.page(
    "Who is who in my file?",
    opening,
    upload.opener,
    header.counts,
    header.namesakes_switch,
    browser,
)
