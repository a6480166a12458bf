"""The three studies that set the network terms' claims against the truth, or each other."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from cachetools import LRUCache, cached

from erviz.data import Progress
from erviz.evaluation.metrics import calibration_error
from erviz.experiments import findings
from erviz.experiments.approximation import LARGEST, RATES, approximation_gaps
from erviz.experiments.calibration import EXACT_FOR_ALL, Forecasts, forecast
from erviz.experiments.findings import BUSIEST
from erviz.experiments.hubs import HUB_SETTING, HubStudy, study_hubs
from erviz.experiments.methods import NETWORK_TERMS, method_label
from erviz.experiments.setting import Setting
from erviz.plot.lab.calibration import approximation_plot, coverage_plot, hub_plot, reliability_plot
from erviz.ui.core import charts, jobs, kept
from erviz.ui.core.text import counted
from erviz.ui.explorer.settings import EQUATIONS
from erviz.ui.lab import controls, picked_point
from erviz.ui.lab.controls import GRAPH_NAMES

KEPT_STUDIES = 24
BELIEFS = {0.25: "¼ σ", 0.5: "½ σ", 1.0: "the true σ", 2.0: "2 σ", 4.0: "4 σ"}


def calibration_study() -> None:
    """Reliability and credible-set coverage of each network term."""
    side, main = controls.layout()
    with side:
        scenarios = controls.amount("calibration", "Scenarios", 200)
        factor = st.select_slider(
            "The analyst assumes",
            BELIEFS,
            format_func=BELIEFS.__getitem__,
            **kept.widget("belief", 1.0),
        )
        setting, seed = controls.worlds("calibration", Setting(objects=5, edge_probability=0.4))
    with main:
        options = {"scenarios": scenarios, "seed": seed, "sigma": factor * setting.sigma}
        if (found := run_study(forecast, setting, methods=NETWORK_TERMS, **options)) is None:
            return
        _warn_if_few(scenarios - found.left_out)
        pairs, sets = st.columns(2)
        with pairs:
            figure = reliability_plot(found.reliability())
            charts.show(figure, alt="Claims about pairs against the truth", key="reliability")
        with sets:
            figure = coverage_plot(found.coverage())
            charts.show(figure, alt="How often credible sets hold the truth", key="coverage")
        st.markdown(
            "Honest probabilities lie on the diagonals. A 90% credible set is the most probable "
            "groupings that together have 90%; it should hold the truth nine times in ten."
        )
        st.markdown(findings.set_verdicts(found))
        st.table(_report_card(found))
        left_out = (
            f"Left out: {found.left_out:,} with over {EXACT_FOR_ALL} aliases, which cannot make a "
            "calibrated term look otherwise."
        )
        st.caption(
            f"Exact posteriors of {counted(scenarios - found.left_out, 'scenario')}, with 95% "
            f"intervals. {left_out if found.left_out else ''} {EQUATIONS}"
        )
        picked_point.offer_table(found.scenarios, "calibration")


def approximation_study() -> None:
    """The paper's (13) against (10)."""
    side, main = controls.layout()
    with side:
        scenarios = controls.amount("approximation", "Scenarios at each rate", 50)
        default = Setting(objects=5, edge_probability=0.4)
        setting, seed = controls.worlds("approximation", default, {"rate"})
    with main:
        if (gaps := run_study(approximation_gaps, setting, scenarios=scenarios, seed=seed)) is None:
            return
        table = gaps[~gaps["diverges"]]
        _warn_if_few(len(table))
        charts.show(
            approximation_plot(table),
            alt="How far (13) moves the pair probabilities of (10), by rate",
            key=picked_point.chart_key("approximation"),
            on_click=lambda point: picked_point.pick(table.iloc[int(point[0])]),
        )
        st.markdown(
            "The paper's (13) guesses at the edges that stayed silent, where (10) sums over them. "
            f"{findings.gap_trend(table)} The two pick the same "
            f"best grouping in **{table['same_best'].sum():,} of {len(table):,}** scenarios. "
            "**Click a dot** to open its scenario."
        )
        st.caption(
            f"Left out: {scenarios * len(RATES) - len(gaps):,} scenarios with over "
            f"{LARGEST} aliases, and {len(gaps) - len(table):,} in which every alias "
            "has just one transaction. There (10) diverges, and keeps all aliases apart. "
            f"{EQUATIONS}"
        )
        picked_point.offer_table(gaps, "approximation")


def hubs_study() -> None:
    """Pairs that share a partner, on networks with and without hubs."""
    side, main = controls.layout()
    with side:
        scenarios = controls.amount("hubs", "Scenarios of each network", 50)
        setting, seed = controls.worlds("hubs", HUB_SETTING, {"graph"})
    with main:
        if (study := run_study(study_hubs, setting, scenarios=scenarios, seed=seed)) is None:
            return
        _warn_if_few(scenarios)
        for column, (graph, name) in zip(st.columns(2), GRAPH_NAMES.items(), strict=True):
            with column:
                st.markdown(f"**{name}**")
                figure = hub_plot(study.partners, graph)
                charts.show(figure, alt=f"Claims and truth by partner: {name}", key=graph)
        st.markdown(
            "Bars show how often two aliases that share a partner are one object; lines show what "
            "each method claims for them. The paper's term assumes an Erdős–Rényi network, so it "
            "may read a hub's many customers as a few objects with many aliases. "
            f"{findings.hub_verdict(study)}"
        )
        st.table(_hub_scores(study), hide_index=True)
        sampled = study.scenarios.groupby(["graph", "seed"])["sampled"].any()
        st.caption(
            "A method is fooled by a hub when it gives over 50% to two objects whose shared "
            f"partner has {BUSIEST} partners. All {2 * scenarios:,} scenarios count, ± one "
            f"standard error. {findings.sampling(sampled.sum())}"
        )
        picked_point.offer_table(study.scenarios, "hubs")


def run_study(study: Callable[..., Any], setting: object, **options: Any) -> Any:
    """The study's result, or None while it runs."""
    key = (study.__name__, repr(setting), *options.items())
    work = partial(study, setting, **options)
    return jobs.run("lab", key, lambda progress: _shared(key, work, progress), label="Simulating")


@cached(LRUCache(KEPT_STUDIES), key=lambda key, *_: key, lock=threading.Lock())
def _shared(key: Hashable, work: Callable[..., Any], progress: Progress) -> Any:
    """A study holds simulations and nobody's data, so all visitors share it."""
    return work(progress=progress)


def _warn_if_few(n_scenarios: int) -> None:
    if warning := findings.scarcity(n_scenarios):
        st.warning(warning, icon=":material/warning:")


def _report_card(found: Forecasts) -> pd.DataFrame:
    covered = found.coverage([0.9]).set_index("method")
    misses = {term: calibration_error(rows) for term, rows in found.reliability().groupby("method")}
    surprise = found.surprise()
    rows = {
        method_label(term): {
            "90% set holds the truth": "{coverage:.0%} ({least:.0%} to {most:.0%})".format(
                **covered.loc[term]
            ),
            "Mean miss on pairs": f"{misses.get(term, 0):.1%}",
            "Truth gets": f"{surprise.loc[term, 'truth_probability']:.1%}",
            "Should get (Σ P²)": f"{surprise.loc[term, 'collision']:.1%}",
        }
        for term in NETWORK_TERMS
    }
    return pd.DataFrame(rows).T


def _hub_scores(study: HubStudy) -> pd.DataFrame:
    at_hubs = study.partners[study.partners["degree"] == BUSIEST]
    fooled = at_hubs.set_index(["graph", "method"])["fooled"]
    return pd.DataFrame(
        {
            "Network": GRAPH_NAMES[graph],
            "Method": method_label(method),
            "Fooled by a hub": counted(fooled.get((graph, method), 0), "pair"),
        }
        | {
            name.capitalize(): f"{rows[name].mean():.2f} ± {rows[name].sem():.2f}"
            for name in ("precision", "recall", "f1")
        }
        for (graph, method), rows in study.scenarios.groupby(["graph", "method"], sort=False)
    )
