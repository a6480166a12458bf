"""When can entities be resolved at all?"""

import streamlit as st

from erviz.ui.core import kept
from erviz.ui.lab import picked_point
from erviz.ui.lab.calibration_studies import approximation_study, calibration_study, hubs_study
from erviz.ui.lab.record_study import records_study
from erviz.ui.lab.sweeps import limits_study, methods_study

STUDIES = {
    "Sweep": ("When can entities be resolved at all?", limits_study),
    "Methods": ("Which method finds them best?", methods_study),
    "Calibration": ("Can the probabilities be trusted?", calibration_study),
    "Approximation": ("How good is the paper's shortcut?", approximation_study),
    "Hubs": ("What do hubs do?", hubs_study),
    "Records": ("When are pairs enough for records?", records_study),
}

name = st.segmented_control(
    "Study",
    STUDIES,
    required=True,
    label_visibility="collapsed",
    width="stretch",
    **kept.widget("study", "Sweep", among=[*STUDIES], linked=True),
)
question, study = STUDIES[name]
st.title(question, anchor=False)
picked_point.show()
study()
