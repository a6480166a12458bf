"""Which columns of the two files say the same: found by erviz, and changed by the visitor."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from erviz.columns.two_tables import paired_tables
from erviz.data import InputError, Mentions, Scenario
from erviz.data.mentions import Link
from erviz.io.tables.table import Table
from erviz.ui.core import error_display, jobs, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.text import literal
from erviz.ui.resolve import kinds
from erviz.ui.resolve.controls import CONTROLS

ONE_TO_ONE = (
    "Neither file holds an entity twice, so rivals compete for a row and their chances add up to "
    "at most one. Without it, erviz learns how often each file repeats an entity."
)


@dataclass
class _Choices:
    """What the visitor has said of the left headers. The others are paired by erviz."""

    partners: dict[str, list[str]] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    one_to_one: bool = False


def confirm_pairing(
    prefix: str, left: Table, right: Table, earlier: Mentions | None
) -> Scenario | None:
    """The two tables as paired here. None while that is worked out, or if nothing is paired.

    It starts from the pairing of an `earlier` link of the same headers.
    """
    headers = list(left.frame), list(right.frame)
    if kept.get(f"{prefix}-headers") != headers:
        kept.put(f"{prefix}-headers", headers)
        kept.put(f"{prefix}-choices", _start(earlier, headers))
        kept.drop(f"{prefix}-shown")
    choices: _Choices = kept.get(f"{prefix}-choices")
    boxes, scenario = st.container(), None
    try:
        scenario = _paired(prefix, left, right, choices)
    except InputError as error:
        error_display.show(error, CONTROLS)
        kept.drop(f"{prefix}-shown")
    if scenario is not None:
        kept.put(f"{prefix}-shown", scenario.mentions)
    with boxes:
        _boxes(prefix, left, right, choices, kept.get(f"{prefix}-shown"))
    switch = bound(
        "pairing-one-to-one", choices.one_to_one, partial(setattr, choices, "one_to_one")
    )
    st.toggle("One to one", help=ONE_TO_ONE, **switch)
    return scenario


def _paired(prefix: str, left: Table, right: Table, choices: _Choices) -> Scenario | None:
    pair = {header: tuple(partners) for header, partners in choices.partners.items()}
    column = {h: kind for h, kind in choices.kinds.items() if kind != kinds.AUTOMATIC}
    one_to_one = choices.one_to_one
    return jobs.run(
        f"{prefix}-pairing",
        (left, right, tuple(pair.items()), tuple(column.items()), one_to_one),
        lambda _: paired_tables(left, right, pair=pair, one_to_one=one_to_one, column=column),
        label="Pairing the columns",
    )


def _boxes(
    prefix: str, left: Table, right: Table, choices: _Choices, mentions: Mentions | None
) -> None:
    link = mentions and mentions.columns.link
    partners = (_partners(link) if link else {}) | choices.partners
    ours, theirs = list(left.frame), list(right.frame)
    if mentions and link:
        ours, theirs = _free(mentions, link.left), _free(mentions, link.right)

    def pair(header: str, chosen: list[str]) -> None:
        # Fix the pairs on show, or a header that the visitor unpairs would be paired again.
        choices.partners = {h: partners.get(h, []) for h in ours} | {header: chosen}

    st.markdown(
        f"Under each column of **{literal(left.name)}** stand those of **{literal(right.name)}** "
        "that say the same. One with no partner is kept in the result, and is not evidence."
    )
    for_page = kinds.paged(ours, f"{prefix}-page")
    with st.container(horizontal=True, key="pairing"):
        for header in for_page:
            with st.container(width=215, gap="xxsmall", key=f"partner-{ours.index(header)}"):
                st.multiselect(
                    literal(header),
                    theirs,
                    placeholder="No partner",
                    select_all=False,
                    **bound(
                        f"partner-of-{header}", partners.get(header, []), partial(pair, header)
                    ),
                )
                if partners.get(header):
                    kinds.kind_box(
                        f"The kind of {header}",
                        f"kind-of-{header}",
                        choices.kinds.get(header, kinds.AUTOMATIC),
                        partial(choices.kinds.__setitem__, header),
                        label_visibility="collapsed",
                    )
    if alone := [h for h in theirs if all(h not in chosen for chosen in partners.values())]:
        st.caption(f"Only in {literal(right.name)}: {literal(', '.join(alone))}.")


def _free(mentions: Mentions, side: tuple[tuple[str, str], ...]) -> list[str]:
    """A table's headers, less those that have a role."""
    roles = mentions.columns
    taken = (roles.record, roles.entity, roles.group, roles.count)
    return [header for header, stacked in side if stacked not in taken]


def _partners(link: Link) -> dict[str, list[str]]:
    return {header: list(theirs) for ours, theirs in link.pairs for header in ours}


def _start(earlier: Mentions | None, headers: tuple[list[str], list[str]]) -> _Choices:
    if earlier is None or (link := earlier.columns.link) is None:
        return _Choices()
    if [{*dict(side)} for side in (link.left, link.right)] != [{*side} for side in headers]:
        return _Choices()
    paired, said = _partners(link), dict(earlier.columns.kinds)
    return _Choices(
        {header: paired.get(header, []) for header in _free(earlier, link.left)},
        {header: said[stacked] for header, stacked in link.left if said.get(stacked)},
        link.one_to_one,
    )
