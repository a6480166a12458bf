"""The study of simulated records."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from erviz.experiments import findings
from erviz.experiments.methods import method_label
from erviz.experiments.records import COLUMNS, FIFTHS, USUAL, VALUES, lead, study_records
from erviz.plot.lab.calibration import reliability_plot
from erviz.plot.lab.records import MEASURES, SETTINGS, measure_plot
from erviz.ui.core import charts, kept
from erviz.ui.lab import controls, picked_point
from erviz.ui.lab.calibration_studies import run_study

STOPS = {"rows": (50, 100, 200, 500, 1000), **VALUES}
LABELS = {"rows": "Rows in a table", **SETTINGS}
TABLES = (2, 3, 5, 10, 20)


def records_study() -> None:
    """Accuracy and calibration of the posterior and of thresholded pairs, as one setting varies."""
    side, main = controls.layout()
    with side:
        widget = kept.widget("records-varied", "errors", among=SETTINGS, linked="vary")
        varied = st.selectbox("Across", SETTINGS, format_func=SETTINGS.__getitem__, **widget)
        fixed = {
            name: st.select_slider(
                LABELS[name],
                stops,
                format_func=("{:.0%}" if name == "duplicates" else "{:,}").format,
                **kept.widget(f"records-{name}", getattr(USUAL, name), among=stops),
            )
            for name, stops in STOPS.items()
            if name != varied
        }
        widget = kept.widget("records-tables", 5, among=TABLES)
        tables = st.select_slider("Tables at each value", TABLES, **widget)
        seed = st.number_input("Seed", 0, 10**6, **kept.widget("records-seed", 0))
    with main:
        setting = replace(USUAL, **fixed)
        found = run_study(study_records, setting, varied=varied, tables=tables, seed=seed)
        if found is None:
            return
        table = found.scenarios
        for column, (measure, name) in zip(st.columns(2), MEASURES.items(), strict=True):
            with column:
                figure = measure_plot(table, varied, measure)
                charts.show(figure, alt=f"{name}, for each method", key=f"records-{measure}")
        st.markdown(
            "Both methods use the same rates, learnt from each table without its truth. The "
            "threshold judges each pair alone, joins those over 50%, and takes what is connected. "
            f"{_verdict(table, 'f1', 'F1')} {_verdict(table, 'calibration_error', 'mean miss')}"
        )
        claims, means = st.columns(2, vertical_alignment="center")
        with claims:
            figure = reliability_plot(found.reliability(FIFTHS))
            charts.show(figure, alt="Claims about pairs against the truth", key="records-claims")
        with means:
            methods = table["method"].map(method_label)
            scores = table.groupby(methods, sort=False)[["precision", "recall", "f1"]].mean()
            st.table(scores.map("{:.3f}".format).rename(columns=str.capitalize).rename_axis(None))
            st.markdown("Over all the tables. Honest probabilities lie on the diagonal.")
            st.markdown(findings.pair_verdicts(found, FIFTHS))
        st.caption(
            f"Means over {tables * len(VALUES[varied])} tables of invented people. "
            "A claim is a pair's probability, if over 1%; its miss is how far the share of "
            "like claims that came true lies from it. The posterior's are estimates. Columns are "
            f"taken in this order: {', '.join(f'`{header}`' for header in COLUMNS)}."
        )
        picked_point.offer_table(table, "records")


def _verdict(table: pd.DataFrame, measure: str, name: str) -> str:
    gap, reach = lead(table, measure)
    side = "higher" if gap > 0 else "lower"
    doubt = "" if abs(gap) > reach else ", which may be chance"
    return f"The posterior's {name} is **{abs(gap):.3f} {side}** (± {reach:.3f} at 95%){doubt}."
