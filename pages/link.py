"""Which row of this file is which row of that one?"""

from erviz.ui.core import state
from erviz.ui.link import matches, upload
from erviz.ui.resolve import examples, layout
from erviz.ui.resolve.opening import Opening

opening = Opening(state.workspace("link", start=examples.members_and_donors), upload.PREFIX)
layout.page(
    "Which row of this file is which row of that one?",
    opening,
    upload.opener,
    matches.counts,
    matches.one_to_one_switch,
    matches.browse,
)
