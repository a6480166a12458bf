"""A visitor's latest simulation with its arguments, by which a link can draw it again."""

from typing import Any

import streamlit as st
from pydantic import TypeAdapter, ValidationError, validate_call

from erviz.association.model.simulator import simulate
from erviz.data import InputError, Scenario

_ARGUMENTS = TypeAdapter(dict[str, Any])


def run(arguments: dict[str, Any]) -> Scenario:
    """Simulate, and remember how."""
    scenario = validate_call(config={"strict": True})(simulate)(**arguments)
    st.session_state["simulation"] = dict(arguments), scenario
    return scenario


def recipe(scenario: Scenario) -> dict[str, Any] | None:
    """The arguments that give this scenario's data, unless it has been edited since."""
    arguments, drawn = st.session_state.get("simulation", (None, None))
    same = drawn is not None and scenario.world is drawn.world and scenario.title == drawn.title
    return arguments if same else None


def without_data(scenario: Scenario) -> Scenario:
    """Just the title, parameters, assumptions and notes."""
    return scenario.replace(aliases=(), transactions=(), truth=None, world=None)


def with_data(session: Scenario, source: Scenario) -> Scenario:
    """Undo `without_data`, given the scenario as it was first made."""
    return source.replace(
        parameters=session.parameters, assumptions=session.assumptions, notes=session.notes
    )


def rerun(written: str) -> Scenario:
    """Simulate from a recipe in JSON."""
    try:
        return run(_ARGUMENTS.validate_json(written))
    except ValidationError:
        raise InputError("The link's simulation is damaged. Copy the whole link again.") from None
