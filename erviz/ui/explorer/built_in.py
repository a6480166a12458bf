"""Which built-in scenario a picker shows as chosen."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from erviz.data import Scenario
from erviz.io.formats.scenario_file import scenario_document

Maker = Callable[[str], Scenario]


def showing(scenario: Scenario, titles: Mapping[str, str], make: Maker) -> str | None:
    """The name of which `make` gives this very scenario.

    After any change it is None, so that picking the same name again brings back the original.
    """
    name = next((name for name, title in titles.items() if title == scenario.title), None)
    return name if name and scenario_document(scenario) == _original(make, name) else None


@cache
def _original(make: Maker, name: str) -> dict[str, Any]:
    return scenario_document(make(name))
