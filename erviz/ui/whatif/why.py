"""Why a pair has the probability that it has."""

from math import isfinite

import pandas as pd
import streamlit as st

from erviz.association.answers.explanation import Explanation
from erviz.association.answers.posterior import Posterior
from erviz.plot import style, wording
from erviz.plot.cell_tables import pair_table
from erviz.plot.explanation import waterfall
from erviz.ui.core import charts, derived
from erviz.ui.core.text import literal

NAMED_PARTNERS = 4


def why(posterior: Posterior, a: str, b: str) -> None:
    """One sentence, the waterfall behind it, and the partners that matter."""
    found = derived.worked_out(
        posterior, ("why", a, b), lambda _: posterior.explain(a, b), label="Working out why"
    )
    if found is None:
        return
    if not isfinite(found.log_odds):
        icon = ":material/block:" if found.forbidden_by else ":material/link:"
        st.info(literal(found.sentence), icon=icon)
        if any(assumption.active for assumption in posterior.scenario.assumptions):
            st.caption("If an assumption decides this, switch it off to see what the data says.")
        two_rows(posterior, a, b, found.cells)
        return
    st.markdown(literal(found.sentence))
    if found.cells.empty:
        alt = "The pair's log odds, split into the alias prior, the evidence and the network"
        charts.show(waterfall(found), alt=alt, key="waterfall")
    else:
        rows, steps = st.container(key="by-column").columns(2)
        with rows:
            two_rows(posterior, a, b, found.cells)
        with steps:
            alt = "The pair's log odds, column by column"
            charts.show(waterfall(found), alt=alt, key="waterfall")
    if found.conditional:
        overall = literal(style.percent(posterior.pair(a, b)))
        st.caption(
            "This split holds the other clusters as reported. "
            f"With those left open as well, the pair's probability is about {overall}."
        )
    _partners(posterior, found)
    definition(found)


def two_rows(posterior: Posterior, a: str, b: str, cells: pd.DataFrame) -> None:
    """Two records' `cells` side by side, with their differences marked, if there are any."""
    if not cells.empty:
        st.html(pair_table(cells, [posterior.label(a), posterior.label(b)]))


def definition(explanation: Explanation) -> None:
    """How to read a waterfall, folded away."""
    with st.expander("How the split is defined", type="compact"):
        st.markdown(
            "Log odds of 0 are an even chance, +2.2 is 90% and −2.2 is 10%. "
            + f"{wording.ALIAS_PRIOR} " * explanation.cells.empty
            + explanation.definition
        )


def _partners(posterior: Posterior, explanation: Explanation) -> None:
    if posterior.network == "none":
        return
    partners = wording.first(wording.partners(posterior, explanation), NAMED_PARTNERS)
    if not partners:
        st.markdown("**Partners that matter:** they share none.")
        return
    hubs = " One with few partners says more than a hub." * (
        posterior.network == "degree-corrected"
    )
    lines = "\n".join(f"- {literal(partner)}" for partner in partners)
    st.markdown(f"**Partners that matter:** both deal with these.{hubs}\n{lines}")
