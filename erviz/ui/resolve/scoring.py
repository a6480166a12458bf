"""A file's result against its truth column."""

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import has_columns
from erviz.evaluation import truth
from erviz.evaluation.metrics import calibration_error
from erviz.plot.reliability import reliability
from erviz.ui.core import charts, derived
from erviz.ui.core.text import counted


def against_the_truth(posterior: Posterior) -> None:
    """Scores and a reliability plot, if any row has a true label."""
    mentions = posterior.scenario.mentions
    if mentions is None or mentions.columns.entity is None:
        return
    st.subheader("Against your truth column", anchor=False)
    found = derived.worked_out(
        posterior,
        ("truth",),
        lambda _: (truth.truth_scores(posterior), truth.reliabilities(posterior)),
        label="Scoring",
    )
    if found is None:
        return
    scores, tables = found
    if scores is None:
        st.caption("The column is empty, so there is nothing to score.")
        return
    numbers, picture = st.columns(2, border=True)
    with numbers, st.container(key="scores"):
        st.markdown(
            f"**How right is the grouping?** Scored on {counted(scores.labelled_rows, 'row')} "
            "with a label. The labels played no part in finding it."
        )
        st.table(
            {
                "": ["By pairs", "By rows (B³)"],
                "Precision": [f"{p:.3f}" for p in (scores.pairwise_precision, scores.b3_precision)],
                "Recall": [f"{r:.3f}" for r in (scores.pairwise_recall, scores.b3_recall)],
                "F1": [f"**{f:.3f}**" for f in (scores.pairwise_f1, scores.b3_f1)],
            },
            border="horizontal",
        )
        st.markdown(
            f"{counted(scores.wrong_pairs, 'pair')} of rows joined wrongly, "
            f"and {scores.missed_pairs:,} missed."
        )
        shared = derived.remembered(
            posterior, ("shared",), lambda: truth.shared_spellings(posterior)
        )
        if shared and not (posterior.parameters.namesakes or has_columns(posterior)):
            st.markdown(
                f"The labels give {counted(shared, 'spelling')} to more than one entity. "
                "It takes **Namesakes** to part such rows."
            )
        st.caption(
            "Precision is the share of what was joined that belongs together, and recall the share "
            "of what belongs together that was joined. F1 balances the two; 1 is perfect."
        )
    with picture:
        st.markdown("**Can the probabilities be trusted?**")
        if not tables:
            st.caption("Too few rows are labelled to tell.")
            return
        alt = "The share of claims that were true, against the probability claimed"
        charts.show(reliability(tables, height=270), alt=alt, key="reliability")
        gaps = " and ".join(
            f"{100 * calibration_error(table):.1f} points for {name.lower()}"
            for name, table in tables.items()
        )
        st.caption(f"Points below the line claim too much. The mean gap is {gaps}.")
