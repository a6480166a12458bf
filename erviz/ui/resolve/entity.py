"""One entity, opened: its network, heatmap, groupings, spellings and rows."""

import pandas as pd
import streamlit as st

from erviz.association.answers import user_rows
from erviz.association.answers.link_review import is_link
from erviz.association.answers.neighbourhood import Neighbourhood
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import has_columns
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.plot import style, wording
from erviz.plot.alignment import describe, edit_alignment
from erviz.plot.neighbourhood import groupings, neighbourhood
from erviz.ui.core import charts, derived, kept, state
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.explorer import views
from erviz.ui.resolve import record_views
from erviz.ui.resolve.entity_actions import entity_actions
from erviz.ui.resolve.entity_list import open_entity
from erviz.upkeep.carry_over import carry_over

TABS = ["Neighbourhood", "Groupings", "Spellings", "Rows"]
RECORD_TABS = ["Rows", "Copies", "Groupings"]
PAGES = {"home": "Scenario", "associations": "Associations", "dendrograms": "Dendrograms"}
MOST_ROWS = 500
MOST_SPELLINGS = 60
ALIGNED = 3
ROOMY = 6  # aliases whose heatmap fits beside the network on a projector


def entity(
    space: Workspace,
    posterior: Posterior,
    near: Neighbourhood,
    pair: tuple[str, str] | None,
    height: int,
) -> None:
    """The entity of the neighbourhood's first alias, with `pair` marked."""
    alias = near.aliases[0]
    rows = derived.rows_around(posterior, near)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="entity"):
        size = counted(rows.own, "row")
        st.markdown(
            f"**{literal(rows.canonical)}** :gray[· cluster {rows.cluster} · {size}]",
            width="stretch",
        )
        entity_actions(space, posterior, near)
        if not is_link(posterior):
            _send(space, near, pair)
    contents = {
        "Neighbourhood": lambda: _pictures(space, posterior, near, rows, pair, height),
        "Groupings": lambda: _groupings(posterior, near),
        "Spellings": lambda: _spellings(posterior, alias, rows),
        "Rows": lambda: _rows(posterior, rows.table, height),
    }
    names = TABS
    if has_columns(posterior):
        names = RECORD_TABS
        contents["Rows"] = lambda: _records(space, posterior, near, rows, height)
        contents["Copies"] = lambda: record_views.copies(posterior, alias)
    tabs = st.tabs(names, **kept.widget("entity-tab", names[0], among=names))
    for name, tab in zip(names, tabs, strict=True):
        if tab.open:
            with tab:
                contents[name]()


def _send(space: Workspace, near: Neighbourhood, pair: tuple[str, str] | None) -> None:
    page = st.menu_button(
        "Explore in",
        PAGES,
        format_func=PAGES.__getitem__,
        key="send",
        help="Make this neighbourhood the scenario of the other pages. Weighed without the rest "
        "of the file, its probabilities will differ somewhat.",
    )
    if page:
        scenario, outside = carry_over(space.scenario, near.scenario)
        kept = [x for x in scenario.assumptions if x not in outside]
        scenario = near.scenario.replace(assumptions=kept)
        inside = pair is not None and set(pair) <= set(scenario.aliases)
        state.open_in_explorer(scenario, page, pair if inside else None)


def _pictures(
    space: Workspace,
    posterior: Posterior,
    near: Neighbourhood,
    rows: user_rows.Rows,
    pair: tuple[str, str] | None,
    height: int,
) -> None:
    if len(near.aliases) == 1 and not near.partners:
        _unrivalled(rows)
        return
    crowded = len(near.aliases) > ROOMY
    links, cells = st.container(key="crowded" if crowded else "roomy").columns([1.2, 1])
    lines = max(len(near.aliases), len(near.partners))
    with links:
        charts.show(
            neighbourhood(posterior, near, selected=pair, height=min(height, 60 * lines + 20)),
            alt="The entity's spellings and their rivals, linked to those they appear with",
            key="neighbourhood",
            on_click=lambda clicked: open_entity(space, clicked[0]),
        )
        unseen = {"spelling": near.aliases_left_out, "partner": near.partners_left_out}
        left_out = [counted(number, noun) for noun, number in unseen.items() if number]
        st.caption(
            "Its spellings and their rivals, one colour an entity"
            + (", and who they appear with. Click a dot to open it." if near.partners else ".")
            + " No other name appears with them." * (not near.partners)
            + f" Left out: {' and '.join(left_out)}." * bool(left_out)
        )
    with cells:
        _pairs(space, posterior, near, rows, height)


def _records(
    space: Workspace, posterior: Posterior, near: Neighbourhood, rows: user_rows.Rows, height: int
) -> None:
    record_views.aligned_rows(space, posterior, near)
    if len(near.aliases) > 1:
        _pairs(space, posterior, near, rows, min(height, 130 + 25 * len(near.aliases)))


def _pairs(
    space: Workspace, posterior: Posterior, near: Neighbourhood, rows: user_rows.Rows, height: int
) -> None:
    if len(near.aliases) == 1:
        _unrivalled(rows)
        return
    tall = min(height, 130 + 50 * len(near.aliases))
    views.pair_heatmap(space, posterior, tall, near.aliases, grouping=near.grouping)
    st.caption("The chance that two are the same, in percent. Click one to ask why, below.")


def _unrivalled(rows: user_rows.Rows) -> None:
    st.success("Nothing else comes close, so there is nothing to weigh.")
    if len(rows.spellings) > 1:
        spellings = literal(" · ".join(wording.first(rows.spellings, MOST_SPELLINGS)))
        st.caption(f"These are read as one name, differently written: {spellings}")


def _groupings(posterior: Posterior, near: Neighbourhood) -> None:
    figure = groupings(near.associations, posterior.label, reference=near.grouping)
    charts.show(figure, alt="The most probable groupings of these spellings", key="groupings")
    rest = literal(style.percent(1 - sum(chance for _, chance in near.associations)))
    st.caption(
        "Each column is one way to group these spellings, the most probable first. One letter is "
        f"one entity, and a small dot stands alone. Unlisted groupings hold {rest}."
    )


def _spellings(posterior: Posterior, alias: str, rows: user_rows.Rows) -> None:
    name = rows.canonical
    others = [spelling for spelling in rows.spellings if spelling != name][:MOST_SPELLINGS]
    if not others:
        st.info("It is written in just one way, and has no rival spelling.")
        return
    model = derived.worked_out(
        posterior,
        ("aligner", name, *others),
        lambda progress: fit_phylogeny([name, *others], progress=progress),
        label="Aligning the spellings",
    )
    if model is None:
        return
    chosen = st.multiselect(
        f"How {literal(name)} becomes", others, others[:ALIGNED], key=f"aligned-{alias}"
    )
    for k, other in enumerate(chosen):
        aligned = model.align(name, other)
        figure = edit_alignment(aligned, columns=26)
        charts.show(figure, alt="One spelling turned into another, step by step", key=f"edits-{k}")
        st.caption(describe(aligned))
    st.caption(
        "These edits come from the model behind **Name trees**. They show how the spellings "
        "differ; the weight that they get here is under **Why?**"
    )


def _rows(posterior: Posterior, rows: pd.DataFrame, height: int) -> None:
    mentions = posterior.scenario.mentions
    assert mentions is not None
    columns, shown = mentions.columns, user_rows.with_co_mentions(posterior, rows.head(MOST_ROWS))
    results = [header for header in rows if header not in mentions.table]
    leading = [header for header in results if header.endswith(("cluster", "confidence"))]
    st.dataframe(
        shown[[*leading, *(header for header in shown if header not in leading)]],
        column_config={
            header: st.column_config.NumberColumn(format="%.2f")
            for header in results
            if header.endswith("confidence")
        },
        hide_index=True,
        row_height=30,
        height=min(height, 30 * len(shown) + 38),
        alt="The rows of this entity, and then of its rivals",
    )
    evidence = {*columns.name, *columns.ends, columns.group, columns.count}
    unused = [f"“{literal(header)}”" for header in mentions.table if header not in evidence]
    rest = len(rows) - len(shown)
    st.caption(
        "This entity's rows, then its rivals'."
        + f" Left out: {counted(rest, 'row')}." * bool(rest)
        + f" **Not used as evidence:** {', '.join(unused[:20])}." * bool(unused)
    )
