"""How far the conclusions depend on the parameters."""

from collections.abc import Sequence

import streamlit as st

from erviz.association.answers import review
from erviz.association.answers.posterior import Posterior
from erviz.plot import explanation, style, wording
from erviz.ui.core import charts, derived
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal

CHECKED_PAIRS = 12


def sensitivity(space: Workspace, posterior: Posterior, a: str, b: str) -> None:
    """The pair's curves, on which a click tries a value, and the other conclusions that flip."""
    curves = derived.worked_out(
        posterior,
        ("sensitivity", a, b),
        lambda progress: posterior.sensitivity(a, b, progress),
        label="Varying the parameters",
    )
    if curves is None:
        return
    now = curves["probability"][curves["present"]].iloc[0]
    verdict = "more likely the same" if now > 0.5 else "more likely different"
    if round(now, 2) == 0.5:
        verdict = "as likely the same as not"
    st.markdown(f"They are **{verdict}**. {wording.robustness(review.nearest_flips(curves))}")

    def try_value(clicked: Sequence) -> None:
        space.select_pair(a, b)
        space.set_parameters(**{clicked[0]: float(f"{clicked[1]:.3g}")})

    alt = "The pair's probability over a plausible range of each parameter"
    charts.show(explanation.sensitivity(curves), alt=alt, key="sensitivity", on_click=try_value)
    held = " The other clusters are held as reported." * bool(curves["conditional"].any())
    st.caption(
        "A ring marks the value in use, and a red diamond reverses the conclusion. "
        f"Click a point to try its value.{held}"
    )
    _others(space, posterior)


def _others(space: Workspace, posterior: Posterior) -> None:
    doubtful = derived.doubtful_pairs(posterior)
    pairs = doubtful[["a", "b"]].head(CHECKED_PAIRS).to_numpy().tolist()
    if not pairs:
        return
    found = derived.worked_out(
        posterior,
        ("flips",),
        lambda progress: review.flips(posterior, pairs, progress),
        label="Checking the other conclusions",
    )
    if found is None:
        return
    fragile = found.groupby(["a", "b"], sort=False)["parameter"].agg(list)
    checked = f"the {counted(len(pairs), 'most doubtful pair')}"
    st.markdown(f"**Conclusions that flip**, among {checked}: {len(fragile) or 'none'}.")
    with st.container(gap=None):
        for k, ((a, b), parameters) in enumerate(fragile.items()):
            names = literal(f"{posterior.label(a)} and {posterior.label(b)}")
            chance = literal(style.percent(posterior.pair(a, b)))
            causes = ", ".join(wording.PARAMETERS[name] for name in parameters)
            st.button(
                f"{names} ({chance}) :gray[{causes}]",
                icon=":material/swap_vert:",
                type="tertiary",
                key=f"fragile-{k}",
                on_click=space.select_pair,
                args=(a, b),
            )
