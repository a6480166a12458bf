"""Trying other data: a transaction more or less, or an alias somewhere else."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.data import edits
from erviz.ui.core import derived, error_display
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.whatif.assumptions import assume
from erviz.ui.whatif.picker import alias_picker, leader


def data_edits(
    space: Workspace, posterior: Posterior, pair: tuple[str, str], options: Sequence[str]
) -> None:
    """A drawing is edited in place. A file keeps its rows, so a change joins the assumptions."""
    _add(space, posterior, pair, options)
    _remove(space, posterior, pair)
    if space.scenario.mentions is None:
        _move(space, pair)
    else:
        st.caption(
            "Two names deal with each other when they share a group. Your rows stay as they are."
        )
    st.caption(
        "To change a parameter, use the settings above or click a curve under **Parameters**."
    )


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _relink(space: Workspace, pair: tuple[str, str], kind: str, a: str, b: str) -> None:
    space.select_pair(*pair)
    if space.scenario.mentions is not None:
        assume(space, kind, a, b)
    elif kind == "linked":
        space.edit(edits.add_transaction(space.scenario, a, b))
    else:
        space.edit(edits.set_count(space.scenario, a, b, 0))


def _add(
    space: Workspace, posterior: Posterior, pair: tuple[str, str], options: Sequence[str]
) -> None:
    chosen = space.view.setdefault("new-transaction", {})
    for end, alias in list(chosen.items()):
        if not derived.knows(posterior, alias):
            del chosen[end]
    a, b = chosen.get("source", pair[0]), chosen.get("target")
    st.markdown("**Add a transaction** between")
    with _row():
        for end, alias in (("source", a), ("target", b)):
            alias_picker(
                posterior,
                f"The new transaction's {end}",
                options,
                alias,
                key=f"new-{end}",
                on_pick=partial(chosen.__setitem__, end),
            )
        st.button(
            "Add",
            key="add-transaction",
            disabled=b is None or leader(posterior, a) == leader(posterior, b),
            on_click=_relink,
            args=(space, pair, "linked", a, b),
            width=90,
        )


def _remove(space: Workspace, posterior: Posterior, pair: tuple[str, str]) -> None:
    near = derived.neighbourhood(posterior, *pair)
    links = sorted(near.links.to_numpy().tolist(), key=lambda link: -len({*link} & {*pair}))
    named = {f"{posterior.label(a)} and {posterior.label(b)}": (a, b) for a, b in links}
    st.markdown("**Remove the transactions** between")
    with _row():
        chosen = st.selectbox(
            "Transactions around this pair",
            named,
            placeholder="There are none around this pair",
            label_visibility="collapsed",
            key="old-transaction",
        )
        st.button(
            "Remove",
            key="remove-transaction",
            disabled=chosen is None,
            on_click=_relink,
            args=(space, pair, "unlinked", *named.get(chosen, pair)),
            width=90,
        )


def _move(space: Workspace, pair: tuple[str, str]) -> None:
    scenario = space.scenario
    st.markdown("**Move an alias**")
    with _row():
        start = scenario.aliases.index(pair[0])
        alias = st.selectbox("Alias", scenario.aliases, start, key=f"moved-alias-{start}")
        position = scenario.positions[scenario.aliases.index(alias)].tolist()

        def moved(axis: int, value: float) -> None:
            with error_display.kept("move"):
                place = [value if k == axis else old for k, old in enumerate(position)]
                space.edit(edits.move_alias(scenario, alias, place))
                space.select_pair(*pair)

        for axis, value in enumerate(position):
            name = "xyz"[axis] if len(position) <= 3 else f"x{axis + 1}"
            widget = bound(f"coordinate-{axis}", value, partial(moved, axis))
            st.number_input(name, step=0.1, format="%g", **widget)
    error_display.show_kept("move")
