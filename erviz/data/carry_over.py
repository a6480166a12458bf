"""Taking a saved session's work to a newer export of its data."""

from dataclasses import replace

from erviz.data.assumption import Assumption
from erviz.data.scenario import Scenario


def carry_over(saved: Scenario, newer: Scenario) -> tuple[Scenario, tuple[Assumption, ...]]:
    """`newer` with the parameters, assumptions and notes of `saved`, and what no longer matches.

    An assumption that names something which `newer` lacks is kept, switched off.
    """
    missing = {name for x in saved.assumptions for name in (x.a, x.b)} - set(newer.aliases)
    if missing and newer.mentions is not None:
        spellings = {alias.casefold() for alias in newer.aliases}
        missing = {name for name in missing if name.casefold() not in spellings}
        missing -= set(newer.mentions.record_ids)
    unmatched = tuple(x for x in saved.assumptions if {x.a, x.b} & missing)
    carried = [replace(x, active=False) if x in unmatched else x for x in saved.assumptions]
    scenario = newer.replace(
        parameters=saved.parameters,
        assumptions=tuple(dict.fromkeys([*newer.assumptions, *carried])),
        title=newer.title or saved.title,
        notes=newer.notes or saved.notes,
    )
    return scenario, unmatched
