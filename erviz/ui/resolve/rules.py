"""Rules for whole columns: those in force, a new one, and those that the result suggests."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.data import Mentions
from erviz.data.mentions import earlier_results
from erviz.data.rule import DIFFERENT_IF, PREFER, SAME_IF, Rule
from erviz.plot.cell_edits import clipped
from erviz.ui.core import derived, kept
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.upkeep.households import has_households

WORDS = {
    DIFFERENT_IF: "Never join two values",
    SAME_IF: "Always join one value",
    PREFER: "Let a value win",
}
MOST_SUGGESTED = 2
MOST_VALUES = 50


def rules_menu(space: Workspace, posterior: Posterior | None) -> None:
    """It needs no result, since a rule may be what is in a result's way."""
    scenario, mentions = space.scenario, space.scenario.mentions
    if mentions is None or mentions.columns.ends:
        return
    n = sum(rule.active for rule in scenario.rules)
    with st.popover("Rules" + f" ({n})" * bool(n), icon=":material/rule:", key="rules"):
        for index, rule in enumerate(scenario.rules):
            _entry(space, mentions, index, rule)
        _new_rule(space, mentions)
        st.toggle(
            "Add `household` to the export",
            help="People with one home address, or one family name and one phone, get one id.",
            disabled=not (
                scenario.households or (posterior and has_households(posterior._reading))
            ),
            **bound("households", scenario.households, lambda on: space.edit(households=on)),
        )


def suggested_rules(space: Workspace, posterior: Posterior) -> None:
    """What a rule would mend, with a button that makes it. And the households, if asked for."""
    scenario, listed = space.scenario, {rule.claim for rule in space.scenario.rules}
    found = derived.remembered(posterior, ("suggestions",), posterior.suggested_rules)
    found = [suggestion for suggestion in found if suggestion.rule.claim not in listed]
    for k, suggestion in enumerate(found[:MOST_SUGGESTED]):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"{literal(suggestion)}.", width="stretch")
            label = "Never join two" if suggestion.rule.kind == DIFFERENT_IF else "Always join them"
            st.button(
                label,
                key=f"suggested-{k}--{space.revision}",
                on_click=_adding(space, suggestion.rule),
            )
    if scenario.households:
        homes = derived.worked_out(
            posterior, ("households",), lambda _: posterior.households(), label="Finding households"
        )
        if homes is not None:
            shared = int((homes.value_counts() > 1).sum())
            st.markdown(
                f"**{counted(homes.nunique(), 'household')}**, {shared:,} of several people."
            )


def _adding(space: Workspace, rule: Rule) -> Callable[[], None]:
    def add() -> None:
        rules = space.scenario.rules
        if not any(x.claim == rule.claim and x.active for x in rules):
            space.edit(rules=[*(x for x in rules if x.claim != rule.claim), rule])

    return add


def _new_rule(space: Workspace, mentions: Mentions) -> None:
    hidden = {mentions.columns.entity, *earlier_results(mentions.table.columns)}
    headers = [header for header in mentions.written_headers if header not in hidden]
    kind = st.radio(
        "A new rule, for a whole column",
        WORDS,
        format_func=WORDS.__getitem__,
        captions=[
            "No entity holds two values, as of a tax id.",
            "Rows with one value are one entity, as with a loyalty number.",
            "Where an entity's rows disagree, the merged record follows a row that has it.",
        ],
        **kept.widget("rule-kind", DIFFERENT_IF),
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        choice = kept.widget("rule-header", None, among=headers)
        header, value = st.selectbox("Column", headers, index=None, **choice), ""
        if header and kind == PREFER:
            usual = mentions.table[header].str.strip().value_counts().index[:MOST_VALUES].tolist()
            choice = kept.widget("rule-value", usual[0], among=usual)
            value = st.selectbox("Value", usual, format_func=lambda x: clipped(x, 40), **choice)
        add = _adding(space, Rule(kind, header or "", value))
        st.button("Add", key="add-rule", type="primary", disabled=not header, on_click=add)


def _entry(space: Workspace, mentions: Mentions, index: int, rule: Rule) -> None:
    def become(*others: Rule) -> None:
        if rule in (rules := space.scenario.rules):  # a second click comes after it has gone
            space.edit(rules=[y for x in rules for y in (others if x == rule else [x])])

    def binding(field: str) -> dict[str, Any]:
        name, now = f"rule-{field}-{index}", getattr(rule, field)
        return bound(name, now, lambda value: become(replace(rule, **{field: value})))

    is_lost = rule.header not in mentions.table
    with st.container(gap="xxsmall", border=True):
        text = literal(rule.sentence) + " :orange-badge[no such column]" * is_lost
        st.toggle(text, disabled=is_lost, **binding("active"))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.text_input(
                "Note",
                placeholder="Why does it hold?",
                label_visibility="collapsed",
                **binding("note"),
            )
            key = f"rule-remove-{index}--{space.revision}"
            st.button("Remove", type="tertiary", key=key, on_click=become)
