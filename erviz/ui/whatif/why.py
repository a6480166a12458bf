"""Why a pair has the probability that it has."""

from math import isfinite

import streamlit as st

from erviz.association.explanation import Explanation
from erviz.association.posterior import Posterior
from erviz.plot import style, wording
from erviz.plot.explanation import waterfall
from erviz.ui import charts, derived
from erviz.ui.text import counted, literal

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
        st.caption(
            "There is nothing to weigh. To see what the evidence alone says, switch off the "
            "assumption behind this, or remove the transaction under **Change the data**."
        )
        return
    st.markdown(literal(found.sentence))
    alt = "The pair's log odds, split into the alias prior, the evidence and the network"
    charts.show(waterfall(found), alt=alt, key="waterfall")
    if found.conditional:
        overall = literal(style.percent(posterior.pair(a, b)))
        st.caption(
            "This split holds the other clusters as reported. "
            f"With those left open as well, the pair's probability is about {overall}."
        )
    _partners(posterior, found)
    definition(found)


def definition(explanation: Explanation) -> None:
    """How to read a waterfall, folded away."""
    with st.expander("How the split is defined", type="compact"):
        st.markdown(
            "Log odds of 0 are an even chance, +2.2 is 90% and −2.2 is 10%. "
            f"{wording.ALIAS_PRIOR} {explanation.definition}"
        )


def _partners(posterior: Posterior, explanation: Explanation) -> None:
    partners = explanation.partners
    if posterior.network == "none":
        return
    if partners.empty:
        st.markdown("**Partners that matter:** they share none.")
        return
    lines = []
    for one, other, shared, reach in partners.head(NAMED_PARTNERS).to_numpy():
        who = literal(posterior.label(one))
        if one != other:
            chance = literal(style.percent(shared))
            who += f" and {literal(posterior.label(other))}, {chance} the same"
        lines.append(f"- {who} :gray[({counted(int(reach), 'partner')})]")
    if rest := len(partners) - len(lines):
        lines.append(f"- :gray[and {rest} that matter less]")
    hubs = " One with few partners says more than a hub." * (
        posterior.network == "degree-corrected"
    )
    st.markdown(f"**Partners that matter:** both deal with these.{hubs}\n" + "\n".join(lines))
