"""A visitor's simulations with their arguments, by which a link can draw one again."""

from collections import deque
from typing import Any

from pydantic import TypeAdapter, ValidationError, validate_call

from erviz.association.model.simulator import simulate
from erviz.data import InputError, Scenario
from erviz.ui.core import kept
from erviz.ui.core.state import UNDO_STEPS

_ARGUMENTS = TypeAdapter(dict[str, Any])


def run(arguments: dict[str, Any]) -> Scenario:
    """Simulate, and remember how."""
    scenario = validate_call(config={"strict": True})(simulate)(**arguments)
    _history().appendleft((dict(arguments), scenario))
    return scenario


def recipe(scenario: Scenario) -> dict[str, Any] | None:
    """The arguments that give this scenario's data, unless it has been edited since."""
    for arguments, drawn in _history():
        if scenario.world is drawn.world and scenario.title == drawn.title:
            return arguments
    return None


def latest() -> dict[str, Any]:
    """The arguments of the last simulation, if there was one."""
    return _history()[0][0] if _history() else {}


def _history() -> deque[tuple[dict[str, Any], Scenario]]:
    return kept.value("simulations", lambda: deque(maxlen=UNDO_STEPS))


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
