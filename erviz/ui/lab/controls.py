"""The controls that say which worlds a study simulates."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from erviz.experiments.setting import LABELS, Setting
from erviz.ui.core import kept


class SweepAxis(NamedTuple):
    """A parameter's slider, and the range that a sweep over it opens on."""

    symbol: str
    low: float
    high: float
    step: float
    sweep: tuple[float, float]


DIALS = {
    "sigma": SweepAxis("σ", 0.05, 2.0, 0.05, (0.05, 0.8)),
    "concentration": SweepAxis("θ", 0.1, 5.0, 0.1, (0.1, 1.6)),
    "rate": SweepAxis("λ", 0.25, 8.0, 0.25, (0.5, 3.0)),
    "edge_probability": SweepAxis("p", 0.05, 1.0, 0.05, (0.1, 0.6)),
    "objects": SweepAxis("n", 2, 30, 1, (3, 8)),
    "discount": SweepAxis("discount", 0.0, 0.9, 0.05, (0.0, 0.75)),
    "dimensions": SweepAxis("r", 1, 3, 1, (1, 3)),
}
GRAPH_NAMES = {"erdos-renyi": "Even (Erdős–Rényi)", "barabasi-albert": "Hubs (Barabási–Albert)"}
SCENARIO_COUNTS = (10, 20, 30, 50, 100, 200, 300, 500)
NOTHING = "nothing"
STEPS = 6


def swept(
    study: str, side: str, default: str, steps: int, taken: str | None = None
) -> dict[str, list[float]]:
    """A parameter to vary and its values. With one already `taken`, there may be none."""
    choices = [NOTHING, *(name for name in DIALS if name != taken)] if taken else list(DIALS)
    start = default if default in choices else choices[0]
    name = st.selectbox(
        side,
        choices,
        format_func=lambda name: LABELS.get(name, "Nothing"),
        **kept.widget(f"{study}-{side.lower()}", start, among=choices),
    )
    if name == NOTHING:
        return {}
    _, low, high, step, opening = DIALS[name]
    first, last = st.slider(
        f"Range of {LABELS[name]}",
        low,
        high,
        step=step,
        label_visibility="collapsed",
        **kept.widget(f"{study}-range-{name}", opening),
    )
    values = np.linspace(first, last, steps)
    return {name: (values.round().astype(int) if step == 1 else values.round(3)).tolist()}


def steps(study: str) -> int:
    """How many values each swept parameter takes."""
    shown = kept.widget(f"{study}-steps", STEPS, within=(2, 12), linked=True)
    return st.slider("Values of each", 2, 12, **shown)


def amount(study: str, label: str, default: int) -> int:
    """How many scenarios to draw."""
    shown = kept.widget(f"{study}-scenarios", default, among=SCENARIO_COUNTS, linked=True)
    return st.select_slider(label, SCENARIO_COUNTS, **shown)


def worlds(study: str, default: Setting, varied: Collection[str] = ()) -> tuple[Setting, int]:
    """The parameters that stay fixed, and the seed, folded away."""
    values: dict[str, Any] = {}
    folded = st.popover("The other parameters", icon=":material/tune:", width="stretch")
    with folded.container(width=340, gap="xsmall"):
        for name, (_, low, high, step, _) in DIALS.items():
            if name not in varied:
                widget = kept.widget(f"{study}-{name}", getattr(default, name))
                values[name] = st.slider(LABELS[name], low, high, step=step, **widget)
        if "graph" not in varied:
            values["graph"] = st.radio(
                LABELS["graph"],
                GRAPH_NAMES,
                format_func=GRAPH_NAMES.__getitem__,
                **kept.widget(f"{study}-graph", default.graph),
            )
        seed = st.number_input("Seed", 0, 10**6, **kept.widget(f"{study}-seed", 0))
    setting = Setting(**values)
    st.caption(described(setting, varied))
    return setting, seed


def described(setting: Setting, varied: Collection[str] = ()) -> str:
    """The value of every parameter but those `varied`, to end a sentence."""
    fixed = [
        f"{dial.symbol}\u00a0=\u00a0{getattr(setting, name):g}"
        for name, dial in DIALS.items()
        if name not in varied
    ]
    return ", ".join(fixed) + (". With hubs." if setting.graph != "erdos-renyi" else ".")


def layout() -> tuple[DeltaGenerator, DeltaGenerator]:
    """A narrow column for the controls and a wide one for the results."""
    side, main = st.columns([1, 3], gap="medium")
    return side.container(gap="xsmall"), main
