"""What was learnt of each column, and learning it again from the visitor's answers."""

import streamlit as st

import erviz
from erviz.association.answers.posterior import Posterior
from erviz.plot.learnt_columns import column_agreement, column_weights
from erviz.ui.core import charts
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.resolve import steps

MOST_UNUSED = 20


def what_was_learnt(space: Workspace, posterior: Posterior) -> None:
    """Two charts, and the columns that were not used. Nothing, if only names were."""
    if posterior.learnt().empty:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("What was learnt", anchor="learnt", width="stretch")
        _learn_again_button(space)
    agreement, worth = st.columns(2, border=True)
    with agreement:
        st.markdown("**How often does a column agree** within one entity?")
        alt = "For each column, the shares of cells that are the same, altered or another value"
        charts.show(column_agreement(posterior), alt=alt, key="agreement")
        st.caption("Under each column stands how an altered cell most often differs.")
    with worth:
        st.markdown("**What is it worth** when two rows agree in it, or differ?")
        alt = "For each column, the log odds that agreeing and differing are worth"
        charts.show(column_weights(posterior), alt=alt, key="weights")
        st.caption(
            "Each 2.3 multiplies the odds by ten. A rare value is worth more than this typical "
            "one, and a column that goes with another counts for less."
        )
    unused = posterior.columns().query("not used")
    listed = [f"“{row.header}”: {row.note}" for row in unused.head(MOST_UNUSED).itertuples()]
    listed += [f"and {len(unused) - MOST_UNUSED:,} more"] * (len(unused) > MOST_UNUSED)
    if listed:
        st.caption(f"**Not used as evidence.** {literal(' · '.join(listed))}")


def _learn_again_button(space: Workspace) -> None:
    n = sum(x.active for x in space.scenario.assumptions)
    answers = f" with {counted(n, 'answer')}" * bool(n)

    def start() -> None:
        steps.start(
            space,
            "Learning again",
            lambda scenario, progress, _: erviz.resolve(scenario, relearn=True, progress=progress),
            f"The columns' rates were learnt again{answers}.",
        )

    st.button(
        f"Learn again{answers}",
        key="learn-again",
        icon=":material/school:",
        help="An assumption moves only the pairs around it. This also teaches the model how each "
        "column behaves, which can move any pair.",
        disabled=not (n or space.scenario.learnt),
        on_click=start,
    )
