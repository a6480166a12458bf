"""Before and after: the present result against a pinned baseline, or against the one before."""

from dataclasses import replace
from weakref import ref

import streamlit as st

from erviz.association.answers.changes import Changes
from erviz.association.answers.credit import credited
from erviz.association.answers.posterior import Posterior
from erviz.data import Scenario
from erviz.data.edits import EDITED
from erviz.plot import difference, wording
from erviz.ui.core import charts, derived, error_display, kept, state
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal

MOST_ENTITIES = 6
MOST_CAUSES = 4


def what_changed(space: Workspace, posterior: Posterior) -> None:
    """The pairs that moved and the entities that merged or split."""
    before = _previous(space, posterior)
    pinned = space.baseline is not None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        since = "since the baseline" if pinned else "in the last step"
        st.markdown(f"**What changed** {since}", width="stretch")
        st.button(
            "Pin this instead" if pinned else "Pin this as the baseline",
            icon=":material/keep:",
            key="pin",
            help="Compare every later result with the present one.",
            on_click=lambda: setattr(space, "baseline", space.scenario),
        )
        if pinned:
            st.button("Unpin", key="unpin", on_click=setattr, args=(space, "baseline", None))
    with error_display.shown():
        if pinned and (before := space.posterior(space.baseline, slot="baseline")) is None:
            return
        if before is None or before is posterior:
            st.caption("Nothing yet. Assume something, or change the data or a parameter.")
        else:
            _compare(space, before, posterior)


def _previous(space: Workspace, posterior: Posterior) -> Posterior | None:
    """The result that this panel showed before the present one, if it was of the same data."""
    results: dict = kept.cache("last-results", dict)
    before, last = results.get(space.name, (None, None))
    if last is not posterior:
        before = last if last is not None and _related(last.scenario, posterior.scenario) else None
        results[space.name] = before, posterior
    return before


def _related(one: Scenario, other: Scenario) -> bool:
    a, b = one.mentions, other.mentions
    if a is not None and b is not None:  # pairing other columns stacks two tables anew
        is_relinked = bool(a.columns.link) and a.columns.files == b.columns.files
        return a.table.equals(b.table) or (is_relinked and len(a) == len(b))
    if a is not b:
        return False
    return one.title.removesuffix(EDITED) == other.title.removesuffix(EDITED)


def _changes(before: Posterior, after: Posterior) -> Changes:
    if state.identity(before.scenario) != state.identity(after.scenario):
        return after.changes(before)
    was, now = (
        {replace(x, note="") for x in posterior.scenario.assumptions if x.active}
        for posterior in (before, after)
    )
    return credited(before, after, was ^ now)


def _compare(space: Workspace, before: Posterior, after: Posterior) -> None:
    changes = derived.remembered(after, ("changes", ref(before)), lambda: _changes(before, after))
    causes = wording.causes(before, after)
    causes += ["The rates were learnt again"] * (before.scenario.learnt != after.scenario.learnt)
    causes = wording.first(causes, MOST_CAUSES)
    st.caption(literal("; ".join(causes) or "The data changed") + ".")
    if changes.pairs.empty and not changes.merged and not changes.split:
        noise = "" if after.exact and before.exact else ", or by more than the sampling error"
        st.markdown(f"No pair moved by half a percentage point{noise}.")
        return
    cells, pairs, entities = st.columns([1.3, 1.25, 0.8], gap="medium")
    with entities:
        _entities(after, changes)
    if changes.pairs.empty:
        pairs.markdown("No pair moved by more than the sampling error.")
        return

    def select(pair: list[str]) -> None:
        space.select_pair(*pair)

    with cells:
        st.markdown("**Change**, in percentage points")
        figure = difference.difference(changes, after.label)
        alt = "The change in each pair's probability"
        charts.show(figure, alt=alt, key="difference", on_click=select)
    with pairs:
        shown, moved = min(len(changes.pairs), difference.MOST_PAIRS), len(changes.pairs)
        st.markdown(
            f"**{counted(moved, 'pair')} moved**" + f", these {shown} most" * (moved > shown)
        )
        alt = "The pairs that moved most, from before to after"
        charts.show(difference.moves(changes, after.label), alt=alt, key="moves", on_click=select)


def _entities(posterior: Posterior, changes: Changes) -> None:
    for verb, entities, joint in (("merged", changes.merged, "+"), ("split", changes.split, "│")):
        lines = [f"**{counted(len(entities), 'entity', 'entities')} {verb}**"]
        for parts in entities[:MOST_ENTITIES]:
            names = map(literal, wording.regrouped(posterior, parts))
            lines.append("- " + f" :blue[**{joint}**] ".join(names))
        if len(entities) > MOST_ENTITIES:
            lines.append(f"- :gray[and {len(entities) - MOST_ENTITIES:,} more]")
        st.markdown("\n".join(lines))
