"""The slides' three experiments, on built-in names."""

import pandas as pd
import streamlit as st

from erviz.data import Progress
from erviz.experiments import slides
from erviz.io.output import csv_bytes
from erviz.plot.slides import CHARTS
from erviz.text.transducer.name_model import MODELS
from erviz.ui.core import charts, jobs, kept

TITLES = {"likelihood": "1. Learning", "ranking": "2. Ranking", "attachment": "3. Attaching"}
QUESTIONS = {
    "likelihood": "**Do labels and EM make unseen variants more probable?** Higher is better. The "
    "models read different texts, so compare curves only within a panel.",
    "ranking": "**Does the right name come first?** 1 means always. Grey bars are plain string "
    "similarities; “trained” also learnt from the labelled list.",
    "attachment": "**Does a held-out name join its own tree?** Up and to the right is better. "
    "A larger α attaches fewer names, and ★ is the α that the model uses.",
}

_results: dict[str, pd.DataFrame] = {}  # of built-in data alone, so all visitors share them


def experiments() -> None:
    """One experiment at a time, each run when it is first asked for."""
    name = st.segmented_control(
        "Experiment",
        TITLES,
        required=True,
        format_func=TITLES.__getitem__,
        label_visibility="collapsed",
        **kept.widget("names-experiment", "ranking", among=TITLES, linked="experiment"),
    )
    st.markdown(QUESTIONS[name])

    def work(progress: Progress) -> pd.DataFrame:
        if name not in _results:
            train, test = slides.built_in_lists()
            _results[name] = slides.EXPERIMENTS[name](train, test, MODELS, 0, progress)
        return _results[name]

    table = jobs.run("slides", name, work, label="Running the experiment")
    if table is None:
        return
    charts.show(CHARTS[name](table), alt=f"The {name} experiment", key=f"slides-{name}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "These use built-in people from Princeton University's WordNet, whatever list is open. "
            f"For your own: `erviz experiment {name} TRAIN TEST`",
            width="stretch",
        )
        st.download_button(
            "Table",
            lambda: csv_bytes(table),
            f"{name}.csv",
            icon=":material/download:",
            on_click="ignore",
        )
    with st.expander("The figures", icon=":material/table:"):
        st.dataframe(slides.headline(name, table), hide_index=True, alt="The main figures")
