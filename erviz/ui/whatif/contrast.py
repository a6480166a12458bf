"""Two groupings side by side, and why one beats the other."""

from math import isfinite

import streamlit as st

from erviz.association.answers import review
from erviz.association.answers.posterior import Posterior
from erviz.data import Partition
from erviz.plot import style
from erviz.plot.explanation import waterfall
from erviz.plot.neighbourhood import groupings
from erviz.plot.network import network
from erviz.plot.ranking import known_truth
from erviz.ui.core import charts, derived
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal
from erviz.ui.whatif.why import definition

RANKS = 30
Choices = dict[str, tuple[Partition, float]]


def contrast(space: Workspace, posterior: Posterior, a: str, b: str) -> None:
    """Choose two of the likeliest groupings: of everything or, if that is large, around a pair."""
    whole = posterior.exact and posterior.scenario.mentions is None
    choices = _whole(space, posterior) if whole else _near(posterior, a, b)
    if len(choices) < 2:
        st.info("Only one grouping is left here. Choose a pair that is still in doubt.")
        return
    names = list(choices)
    selected = [k for k, name in enumerate(names) if k and choices[name][0] == space.grouping]
    columns = st.columns(2)
    chosen = [
        column.selectbox(
            side,
            names,
            index=start,
            key=f"contrast-{side}-{start}",
            accept_new_options=whole,
            help="Choose one, or type any rank." if whole else None,
        )
        for column, side, start in zip(
            columns, ("First", "Second"), (0, [*selected, 1][0]), strict=True
        )
    ]
    (first, _), (second, _) = both = [
        choices.get(name) or _ranked(posterior, name) for name in map(str, chosen)
    ]
    if whole:
        for column, side, grouping in zip(
            columns, ("first", "second"), (first, second), strict=True
        ):
            figure = network(posterior.scenario, grouping, reference=posterior.best(), height=220)
            with column:
                charts.show(figure, alt=f"The {side} grouping", key=f"contrast-{side}")
                st.caption(literal(grouping))
    else:
        reported = derived.neighbourhood(posterior, a, b).grouping
        figure = groupings(both, posterior.label, reference=reported, titles=["First", "Second"])
        charts.show(figure, alt="The two groupings, alias by alias", key="contrast-both")
        st.caption("Groupings of the aliases around this pair. One letter is one entity.")
    if first == second:
        st.info("These are the same grouping. Choose two different ones.")
        return
    found = derived.remembered(
        posterior, ("contrast", first, second), lambda: posterior.contrast(first, second)
    )
    st.markdown(literal(found.sentence))
    if isfinite(found.log_odds):
        alt = "The log odds of the first grouping against the second, in three parts"
        figure = waterfall(found, sides=("the second", "the first"))
        charts.show(figure, alt=alt, key="contrast-waterfall")
        held = "" if whole else " All other clusters are held as reported."
        st.caption(f"The percentages are the first grouping's share of the two.{held}")
        definition(found)


def _ranked(posterior: Posterior, typed: str) -> tuple[Partition, float]:
    digits = typed.lower().removeprefix("rank").replace(",", "").strip()
    rank = int(digits[:12]) if digits.isdecimal() else 0
    return derived.remembered(posterior, ("rank", rank), lambda: review.ranked(posterior, rank))


def _whole(space: Workspace, posterior: Posterior) -> Choices:
    truth = known_truth(posterior)
    listed = {g: (f"Rank {k}", p) for k, (g, p) in enumerate(posterior.top(RANKS), 1)}
    for grouping, name in ((space.grouping, "Selected"), (truth, "Unranked")):
        if grouping is not None and grouping not in listed:
            rank, _ = posterior.standing(grouping)
            listed[grouping] = f"Rank {rank:,}" if rank else name, posterior.probability(grouping)
    return {
        f"{name}: {style.percent(p)}" + ", the truth" * (grouping == truth): (grouping, p)
        for grouping, (name, p) in listed.items()
    }


def _near(posterior: Posterior, a: str, b: str) -> Choices:
    ranked = derived.neighbourhood(posterior, a, b).associations
    return {f"Rank {k}: {style.percent(p)}": (g, p) for k, (g, p) in enumerate(ranked, 1)}
