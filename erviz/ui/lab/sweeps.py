"""The two studies that are sweeps: the phase diagram, and the comparison of methods."""

import threading
from collections.abc import Callable

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from erviz.experiments import findings
from erviz.experiments.methods import COMPARED, NETWORK_TERMS, method_label
from erviz.experiments.setting import Setting
from erviz.experiments.summaries import typical_row
from erviz.experiments.sweep import Batch, Rows, Sweep, run_sweep
from erviz.plot import style
from erviz.plot.lab.sweeps import TITLES, method_ranking, phase_diagram, sweep_curves
from erviz.ui.core import charts, jobs, kept
from erviz.ui.explorer.settings import EQUATIONS
from erviz.ui.lab import controls, picked_point

KEPT_BATCHES = 8_000
MEANINGS = {
    "entropy_bits": "The yes-or-no questions still needed to learn the whole grouping. Near 0, "
    "the data resolve the entities; each further bit doubles the plausible answers.",
    "truth_probability": "What the posterior gives the one grouping that is true in every detail.",
    "f1": "How well the reported grouping finds the pairs that are one object, from 0 to 1.",
}


class RecentBatches:
    """The batches that any visitor finished lately. They hold simulations, and nobody's data."""

    def __init__(self) -> None:
        self._rows: LRUCache[Batch, Rows] = LRUCache(KEPT_BATCHES)
        self._lock = threading.Lock()  # even a look-up reorders the cache

    def get(self, batch: Batch, /) -> Rows | None:
        with self._lock:
            return self._rows.get(batch)

    def __setitem__(self, batch: Batch, rows: Rows, /) -> None:
        with self._lock:
            self._rows[batch] = rows


_recent = RecentBatches()


def limits_study() -> None:
    """Sweep one or two parameters."""
    side, main = controls.layout()
    with side:
        ranges, steps = st.container(gap="xsmall"), controls.steps("sweep")
        with ranges:
            axes = controls.swept("sweep", "Across", "sigma", steps)
            axes |= controls.swept("sweep", "Up", "concentration", steps, taken=next(iter(axes)))
        scenarios = controls.amount("sweep", "Scenarios at each point", 20)
        term = st.selectbox(
            "Network term",
            NETWORK_TERMS,
            format_func=method_label,
            help=EQUATIONS,
            **kept.widget("sweep-term", NETWORK_TERMS[0]),
        )
        setting, seed = controls.worlds("sweep", Setting(), axes)
    sweep = Sweep(axes, setting, scenarios, (term,), seed)
    with main:
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            measure = _switch("Measure", TITLES)
            views = {"grid": "Phase diagram", "curves": "Curves"}
            as_grid = len(axes) == 2 and _switch("View", views) == "grid"

        def draw(table: pd.DataFrame, live: bool) -> None:
            figure = (phase_diagram if as_grid else sweep_curves)(table, sweep, measure)
            charts.show(
                figure,
                alt=f"{TITLES[measure]} at each point of the sweep",
                key=picked_point.chart_key("sweep"),
                on_click=lambda point: _open(table, sweep, point, measure),
                live=live,
            )
            st.markdown(f"{MEANINGS[measure]} **Click a point** to open one of its scenarios.")

        _run("sweep", sweep, draw)


def methods_study() -> None:
    """Compare methods on the same scenarios."""
    side, main = controls.layout()
    with side:
        ranges, steps = st.container(gap="xsmall"), controls.steps("methods")
        with ranges:
            axes = controls.swept("methods", "Across", "sigma", steps)
        scenarios = controls.amount("methods", "Scenarios at each point", 20)
        setting, seed = controls.worlds("methods", Setting(), axes)
    sweep = Sweep(axes, setting, scenarios, COMPARED, seed)

    def draw(table: pd.DataFrame, live: bool) -> None:
        ranking, curves = st.columns([4, 5])
        with ranking:
            figure = method_ranking(table, 470)
            charts.show(figure, alt="The methods by mean F1", key="ranking", live=live)
        with curves:
            charts.show(
                sweep_curves(table, sweep, "f1", 470).update_layout(showlegend=False),
                alt="Each method's F1 along the sweep",
                key=picked_point.chart_key("methods"),
                on_click=lambda point: _open(table, sweep, point, "f1"),
                live=live,
            )
        st.markdown(
            "Every method resolves the same scenarios. The posteriors know the true σ and θ, and "
            "join what is more likely than not. The greedy trees and the threshold are cut where "
            "F1 was best on other scenarios from the same point. **Click a point** to open one of "
            "its scenarios.",
            help=EQUATIONS,
        )

    with main:
        _run("methods", sweep, draw)


def _switch(label: str, options: dict[str, str]) -> str:
    return st.segmented_control(
        label,
        options,
        required=True,
        format_func=options.__getitem__,
        label_visibility="collapsed",
        **kept.widget(f"sweep-{label.lower()}", next(iter(options))),
    )


def _run(study: str, sweep: Sweep, draw: Callable[[pd.DataFrame, bool], None]) -> None:
    stopped = f"{study}-cancelled"  # the sweep, and the table as it then stood

    def finished() -> pd.DataFrame:
        return sweep.table({b: rows for b in sweep.batches() if (rows := _recent.get(b))})

    def so_far() -> None:
        picked_point.show_if_waiting()
        draw(finished(), True)
        # The live chart needs Plotly, which only an ordinary chart loads. So draw a hidden one.
        charts.show(style.sketch([]), alt="Nothing", key="unseen-plotly")

    def cancelled() -> None:
        kept.put(stopped, (sweep, finished()))
        jobs.forget("lab")

    table = None
    if kept.get(stopped, (None,))[0] != sweep:
        kept.drop(stopped)
        table = jobs.run(
            "lab",
            sweep,
            lambda progress: run_sweep(sweep, saved=_recent, progress=progress),
            label="Simulating",
            meanwhile=so_far,
            on_cancel=cancelled,
        )
    if kept.get(stopped):
        _, table = kept.get(stopped)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Simulating: cancelled." + " This is what was finished." * (len(table) > 0))
            st.button("Go on", key="restart-lab", on_click=kept.drop, args=(stopped,))
    if table is None or table.empty:
        return
    draw(table, False)
    sampled = table.groupby([*sweep.axes, "seed"])["sampled"].any()
    part = f" of the {len(sweep):,}" * (len(sampled) < len(sweep))
    st.caption(
        f"Means over {len(sampled):,}{part} scenarios of {table['aliases'].mean():.0f} aliases on "
        f"average, ± one standard error. {findings.sampling(sampled.sum())}"
    )
    picked_point.offer_table(table, study)


def _open(table: pd.DataFrame, sweep: Sweep, point: list, measure: str) -> None:
    *places, method = point
    rows = table[table["method"] == method]
    for (name, values), place in zip(sweep.axes.items(), places, strict=True):
        rows = rows[rows[name] == values[int(place)]]
    picked_point.pick(typical_row(rows, measure))
