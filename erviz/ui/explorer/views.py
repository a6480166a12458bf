"""Views of a posterior. Each shows the workspace's selection, and a click changes it."""

from collections.abc import Sequence

import streamlit as st
from streamlit import column_config

from erviz.association.answers.posterior import Posterior
from erviz.data import Partition, limits
from erviz.data.parameters import RANGES
from erviz.evaluation.metrics import score
from erviz.examples.typed_records import is_typed
from erviz.plot import heatmap, network, ranking, style
from erviz.ui.core import charts, error_display, kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal, message
from erviz.ui.explorer import hidden_truth, records
from erviz.ui.whatif.conflicts import consistent_posterior, show_conflicts

MOST_PAIRS = 500
CLOSE_UP = 16  # aliases whose cells and labels can still be read in a column
HEATMAP_HELP = (
    "Outlined blocks are the clusters of the leading grouping. × marks two that cannot be the "
    "same, since they dealt with each other. Click a cell to follow that pair on every page."
)


def posterior_or_hint(space: Workspace, away: bool = False) -> Posterior | None:
    """The posterior, or in its place the job's progress, what is wrong, or what to draw next.

    A page `away` from the canvas also offers the way there.
    """
    scenario = space.scenario
    if scenario.mentions is None and not scenario.transactions:
        st.info(
            "Link two aliases to see the probabilities: on the canvas, drag one onto another.",
            icon=":material/conversion_path:",
        )
        if away and st.button("Go to the canvas", type="primary"):
            st.switch_page("pages/home.py")
        return None
    with error_display.shown():
        posterior = consistent_posterior(space)
        return posterior and hidden_truth.as_seen(space, posterior)
    return None


def pair_heatmap(
    space: Workspace,
    posterior: Posterior,
    height: int,
    aliases: Sequence[str] | None = None,
    grouping: Partition | None = None,
    live: bool = False,
) -> None:
    """Pair probabilities. Clicking a cell selects its pair."""
    charts.show(
        heatmap.pairs(posterior, aliases, grouping=grouping, selected=space.pair, height=height),
        alt="The probability that two aliases are one object, for each pair",
        key="heatmap",
        on_click=lambda pair: space.select_pair(*pair),
        toolbar=len(aliases or posterior.distinct) > heatmap.MOST_LABELS,
        live=live,
    )


def whole_heatmap(space: Workspace, posterior: Posterior, height: int, live: bool = False) -> None:
    """The heatmap of all aliases or, when they are too many to read, of the most doubtful."""
    n = len(posterior.distinct)
    if n <= heatmap.MOST_LABELS:
        pair_heatmap(space, posterior, height, live=live)
        return
    close = not kept.get("overview")
    aliases = heatmap.most_doubtful(posterior, CLOSE_UP, space.pair) if close else None
    pair_heatmap(space, posterior, height - 40, aliases, live=live)
    st.toggle(
        f"Zoom out from {CLOSE_UP} of {n:,} aliases",
        help="The close view has the selected pair and the most doubtful, with their clusters.",
        **kept.widget("overview", False),
    )


def ranked_groupings(
    space: Workspace, posterior: Posterior, k: int, characters: int = 36, live: bool = False
) -> None:
    """The most probable associations. Clicking one selects it, and clicking again lets it go."""

    def select(clicked: list[int]) -> None:
        [rank] = clicked
        grouping = posterior.top(rank)[-1][0] if rank else ranking.known_truth(posterior)
        space.grouping = None if grouping == space.grouping else grouping

    charts.show(
        ranking.ranking(posterior, k, selected=space.grouping, characters=characters),
        alt="The most probable groupings, each with its probability and the running total",
        key="ranking",
        on_click=select,
        live=live,
    )


def ranking_heading(posterior: Posterior, heading: str) -> None:
    """The words over `ranked_groupings`, with the rank of a truth that may be out of sight."""
    if (truth := ranking.known_truth(posterior)) is not None:
        heading += f" · :green[**✓ Truth:** {literal(_standing(posterior, truth))}]"
    st.markdown(heading)


def _standing(posterior: Posterior, grouping: Partition) -> str:
    rank, chance = posterior.standing(grouping)[0], posterior.probability(grouping)
    if rank and chance:
        return f"{style.chance(chance, posterior.exact)}, rank {rank:,}"
    return "ruled out" if posterior.exact else "never sampled"


def grouping_drawn(space: Workspace, posterior: Posterior, otherwise: str) -> None:
    """Say that a selected grouping is drawn, and offer to let it go. With none, say `otherwise`."""
    if space.grouping is None:
        st.markdown(otherwise)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="drawn"):
        standing = literal(_standing(posterior, space.grouping))
        st.markdown(f"**The selected grouping** is drawn: {standing}", width="content")
        st.button(
            "Let it go",
            type="tertiary",
            icon=":material/close:",
            key="let-go",
            help="Draw the posterior's own choice again.",
            on_click=setattr,
            args=(space, "grouping", None),
        )


def scenario_picture(space: Workspace, posterior: Posterior | None, height: int) -> None:
    """The scenario under the selected grouping, or else the leading one."""
    leading = style.leading_grouping(posterior) if posterior else None
    if is_typed(space.scenario):
        records.grouped_rows(space.scenario, space.grouping or leading, leading, height)
        return
    figure = network.network(
        space.scenario,
        space.grouping or leading,
        reference=leading,
        selected=space.pair,
        idle=posterior.idle if posterior else (),
        height=height,
    )
    alt = "Aliases and their transactions, with each cluster outlined"
    charts.show(figure, alt=alt, key="network", toolbar=True)


def pair_table(space: Workspace, posterior: Posterior, height: int) -> None:
    """Pairs, most probable first. Choosing a row selects its pair."""
    listed = posterior.pair_table()
    table = listed.head(MOST_PAIRS).copy()
    table[["probability", "error"]] *= 100
    if (truth := ranking.known_truth(posterior)) is not None:
        table["truth"] = ["✓" * truth.together(a, b) for a, b in table[["a", "b"]].to_numpy()]
    pairs = list(zip(table["a"], table["b"], strict=True))
    marked = [row for row, pair in enumerate(pairs) if set(pair) == set(space.pair or ())]
    key = f"pairs-{space.revision}-{marked}"

    def select() -> None:
        rows = st.session_state[key].selection.rows
        space.pair = pairs[rows[0]] if rows else None

    st.dataframe(
        table,
        column_config={
            "a": "Alias",
            "b": "and alias",
            "probability": column_config.ProgressColumn(
                "Same object", format="%.1f%%", min_value=0, max_value=100, color="blue"
            ),
            "error": None if posterior.exact else column_config.NumberColumn("±", format="%.1f"),
            "truth": "Truth",
        },
        key=key,
        on_select=select,
        selection_mode="single-row",
        selection_default={"selection": {"rows": marked}},
        hide_index=True,
        height=height,
        alt="Pairs of aliases, most probable first",
    )
    n = len(posterior.distinct)
    if rest := n * (n - 1) // 2 - len(table):
        bound = "under 0.1%" if len(listed) == len(table) else "less probable"
        st.caption(f"Left out: {counted(rest, 'pair')}, {bound}.")


def caveats(space: Workspace, posterior: Posterior) -> None:
    """Say when the numbers are estimates, how good they are, and anything else to beware of."""
    for warning in posterior.warnings:
        st.warning(message(warning), icon=":material/warning:")
    if posterior.exact:
        return
    parameters = space.scenario.parameters
    why = (
        ""
        if parameters.method == "sampled"
        else (f" Past {limits.EXACT_ALIASES} aliases there are too many groupings to count.")
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(
            f"**Estimated** from {counted(posterior.n_samples, 'sample')}.{why} A pair's standard "
            f"error is up to {100 * posterior.standard_error:.1f} percentage points, and chains "
            f"differ by up to {100 * posterior.disagreement:.1f}.",
            width="stretch",
        )
        longer = min(4 * parameters.effort, RANGES["effort"][3])
        st.button(
            "Run 4× longer",
            key=f"{space.name}-longer",
            on_click=lambda: space.set_parameters(effort=longer),
            disabled=longer == parameters.effort,
        )


def assumptions_in_force(space: Workspace) -> None:
    """On a page with no list of the assumptions, say that they shape its numbers."""
    show_conflicts(space)
    if active := sum(assumption.active for assumption in space.scenario.assumptions):
        st.info(
            f"These numbers rest on {counted(active, 'assumption')}, listed under Associations.",
            icon=":material/rule:",
        )


def summary(posterior: Posterior) -> None:
    """How many answers there are, and how far the data narrows them down."""
    best = style.chance(posterior.top(1)[0][1], posterior.exact)
    st.metric("Best grouping", literal(best), help="Its probability.")
    if (truth := ranking.known_truth(posterior)) is not None:
        verdict = _standing(posterior, truth)
        st.metric("The truth", literal(verdict), help="The true grouping's probability and rank.")
    if not posterior.exact:
        reported = posterior.grouping()
        explanation = "The reported grouping is the one expected to get the fewest pairs wrong."
        st.metric("Entities reported", f"{len(reported):,}", help=explanation)
        if truth is not None:
            f1 = score(reported, truth).pairwise_f1
            st.metric("Against the truth", f"F1 {f1:.2f}", help="Over pairs; 1 is perfect.")
    if posterior.n_compatible is not None and posterior.entropy_bits is not None:
        st.metric(
            "Compatible groupings",
            f"{posterior.n_compatible:,.12g}",
            help="Those that never join two aliases that deal with each other.",
        )
        st.metric(
            "Entropy",
            f"{posterior.entropy_bits:.2f} bits",
            help=f"As much doubt as {2**posterior.entropy_bits:,.0f} equally likely groupings.",
        )


def unlisted(posterior: Posterior, k: int) -> str:
    """A sentence on the groupings that a list of the top `k` leaves out."""
    top = posterior.top(k)
    rest = literal(style.percent(1 - sum(probability for _, probability in top)))
    if posterior.n_compatible is None:
        if top[0][1] * posterior.n_samples < 1.5:
            return "No grouping was sampled twice, so trust the pairs and not these ranks."
        return f"Pale bars: running total. Others hold about {rest}."
    others = counted(posterior.n_compatible - len(top), "other")
    return f"Pale bars: running total. {others} hold {rest}."
