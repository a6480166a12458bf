"""The result of a link: what is matched, what is not, and the rivals for what is in doubt."""

from dataclasses import replace

import streamlit as st

from erviz.association.answers import links
from erviz.association.answers.link_review import (
    DOUBTFUL,
    MATCHED,
    UNMATCHED,
    LinkReview,
    link_review,
)
from erviz.association.answers.posterior import Posterior
from erviz.plot import matches, wording
from erviz.plot.cell_edits import clipped
from erviz.ui.core import charts, derived
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.link.pairing import ONE_TO_ONE
from erviz.ui.resolve.browser import browser
from erviz.ui.resolve.entity_list import open_entity
from erviz.ui.resolve.result import Result

LISTS = {
    "doubtful": (DOUBTFUL, None),
    "matched": (MATCHED, None),
    "left": (UNMATCHED, 0),
    "right": (UNMATCHED, 1),
}
MOST_HEADERS = 30


def counts(shown: Result) -> None:
    """The rows in each state, the left file's before the right's."""
    found = _review(shown.posterior).counts()
    meanings = {
        MATCHED: "Rows with a partner in the other file, at least 95% surely.",
        DOUBTFUL: "Rows whose partner, or lack of one, is less than 95% sure.",
        UNMATCHED: "Rows with no partner in the other file, at least 95% surely.",
    }
    for state, meaning in meanings.items():
        both = " :small[:gray[and]] ".join(f"{number:,}" for number in found[state])
        explanation = f"{meaning} The left file's come first."
        st.metric(state.capitalize(), both, help=explanation, width="content")


def one_to_one_switch(space: Workspace, posterior: Posterior | None) -> None:
    """Whether a file may hold an entity twice."""
    mentions, link = links.link_of(space.scenario.mentions)

    def switch(on: bool) -> None:
        columns = replace(mentions.columns, link=replace(link, one_to_one=on))
        space.edit(mentions=replace(mentions, columns=columns), ids=space.scenario.ids)

    st.toggle("One to one", help=ONE_TO_ONE, **bound("one-to-one", link.one_to_one, switch))


def browse(space: Workspace, shown: Result) -> tuple[str, str] | None:
    """The pictures of the link, and its entities state by state. Gives a pair to ask about."""
    posterior, review = shown.posterior, _review(shown.posterior)
    lists = derived.remembered(
        posterior, ("lists",), lambda: {name: review.clusters(*of) for name, of in LISTS.items()}
    )
    whole, doubts = st.container(key="link-pictures").columns(2, border=True)
    with whole:
        alt = "Each file's matched, doubtful and unmatched rows"
        charts.show(matches.match_counts(review), alt=alt, key="match-counts")
        _pairing(posterior)
    with doubts:
        _rivals(space, posterior, review)

    def open_first(name: str) -> None:
        space.view.update({"list": name, "search": ""})
        for alias in shown.entities["alias"][shown.entities["cluster"].isin(lists[name])][:1]:
            open_entity(space, alias)

    if "list" not in space.view:
        open_first(next((name for name in lists if lists[name]), "doubtful"))
    left, right = (f"Only in {literal(clipped(file, 24))}" for file in review.files)
    titles = dict(zip(LISTS, ("Doubtful", "Matched", left, right), strict=True))
    st.segmented_control(
        "Entities to list",
        LISTS,
        format_func=lambda name: f"{titles[name]} :gray[{len(lists[name]):,}]",
        required=True,
        label_visibility="collapsed",
        **bound("link-list", space.view["list"], open_first),
    )
    return browser(space, shown, lists[space.view["list"]])


def _review(posterior: Posterior) -> LinkReview:
    return derived.remembered(posterior, ("link",), lambda: link_review(posterior))


def _pairing(posterior: Posterior) -> None:
    pairs = [
        [literal(" + ".join(headers)) for headers in pair]
        for pair in posterior.pairing().to_numpy()
    ]
    paired = wording.first([f":blue-badge[{a} = {b}]" for a, b in pairs if a and b], MOST_HEADERS)
    alone = wording.first([a or b for a, b in pairs if not (a and b)], MOST_HEADERS)
    with st.container(key="paired", gap="xsmall"):
        st.markdown("**Compared:** " + " ".join(paired))
        st.caption(
            f"In one file only, and so not evidence: {', '.join(alone)}. " * bool(alone)
            + "**Columns** changes the pairing."
        )


def _rivals(space: Workspace, posterior: Posterior, review: LinkReview) -> None:
    st.markdown("**The doubtful rows** and their rivals")
    if review.rivals.empty:
        st.caption("No row has a doubtful partner.")
        return
    charts.show(
        matches.contests(posterior, review, space.pair),
        alt="Doubtful rows of the two files, joined to those that they may match",
        key="rivals",
        on_click=lambda pair: space.select_pair(*pair),
    )
    rest = len(review.rivals) - matches.MOST_PAIRS
    st.caption(
        "A solid line is reported as a match, and a dotted one is not. Click a chance to ask why."
        + f" Left out: {counted(rest, 'clearer pair')}, whose rows are listed below." * (rest > 0)
    )
