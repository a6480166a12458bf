"""The audit: a random sample of pairs, answered without seeing the model's verdict."""

import streamlit as st

from erviz.association.answers import auditing, decisions
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.side_by_side import side_by_side
from erviz.data.audit import MOST_PAIRS, USUAL_PAIRS, Audit
from erviz.plot import wording
from erviz.plot.cell_tables import question_table
from erviz.ui.core import derived
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.desk import sitting
from erviz.ui.whatif.conflicts import consistent_posterior
from erviz.upkeep.accuracy import accuracy

MORE = 100


def audit_card(space: Workspace, posterior: Posterior) -> None:
    """What the audit has measured, and the way to its desk."""
    found = space.scenario.audit
    is_current = found is not None and _is_current(posterior, found)
    if found and found.answered:
        _figures(found)
        if not is_current:
            st.caption(f":orange[{auditing.OUTDATED}]")
    else:
        st.caption("**Accuracy is not measured yet.** These figures are the model's own belief.")

    def start() -> None:
        if not is_current:
            draw(space, posterior, USUAL_PAIRS)
        sitting.sit_down(space, "audit")

    label = "Go on with the audit" if is_current else "Draw a new audit" if found else "Audit it"
    st.button(
        label,
        key="open-audit",
        icon=":material/straighten:",
        on_click=start,
        width="stretch",
        help="Answer a random sample of pairs, to measure precision and recall.",
    )


def draw(space: Workspace, posterior: Posterior, n: int) -> Audit:
    """Put a sample of n pairs in the scenario, so that it is known when its answers come."""
    earlier = space.scenario.audit
    found = auditing.drawn(posterior, n, earlier)
    if found != earlier:
        space.edit(audit=found)
    return found


def audit(space: Workspace) -> None:
    """The first pair that has no answer."""
    counts, found = sitting.top_bar(space, "Audit"), space.scenario.audit
    posterior, mentions = consistent_posterior(space), space.scenario.mentions
    if posterior is None or found is None or mentions is None:
        return
    skipped = sitting.sitting(space).skipped
    counts.markdown(
        f"**{found.answered:,}** of {len(found.pairs):,} answered · {len(skipped):,} skipped"
    )
    open_ = (x for x in found.pairs if x.same is None and frozenset(x[:2]) not in skipped)
    if (first := next(open_, None)) is None:
        _finished(space, posterior, found)
        return
    pair = first.a, first.b
    with st.container(key="desk-question", gap="xxsmall"):
        st.markdown("### Are A and B the same?")
        st.markdown("What erviz made of them is hidden. Your answer changes no grouping.")
    places = [decisions.place_of(posterior, name) for name in pair]
    st.html(question_table(side_by_side(posterior, places, None), ["A", "B"], pair))
    with st.container(horizontal=True, gap="xsmall", key="desk-answers"):
        sitting.answer_buttons(
            space, pair, lambda same: {"audit": found.answering({frozenset(pair): same})}
        )


def _finished(space: Workspace, posterior: Posterior, found: Audit) -> None:
    st.success("The audit is done." if found.pairs else "No two rows are joined, or look alike.")
    if found.answered:
        _figures(found)
    with st.container(horizontal=True):
        sitting.offer_skipped(space)
        longer = min(len(found.pairs) + MORE, MOST_PAIRS, sum(x.size for x in found.strata))
        if longer > len(found.pairs) and _is_current(posterior, found):
            label = f"Narrow the intervals: {longer - len(found.pairs)} more"
            if st.button(label, key="audit-more"):
                draw(space, posterior, longer)
                st.rerun()


def _figures(found: Audit) -> None:
    with st.container(horizontal=True, gap="medium", key="audit-figures"):
        for name, figure in accuracy(found).items():
            estimate, interval = map(literal, wording.measured(figure))
            value = f"{estimate} :small[:gray[{interval}]]"
            st.metric(name.capitalize(), value, help=wording.ACCURACY[name], width="content")
    answers = counted(found.answered, "random pair")
    st.caption(f"From {answers}, with 90% intervals. {auditing.unseen(found)}")


def _is_current(posterior: Posterior, found: Audit) -> bool:
    key = "audited", found.grouping
    return derived.remembered(posterior, key, lambda: auditing.is_current(posterior, found))
