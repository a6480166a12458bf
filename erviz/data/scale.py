"""Whether positions suit the priors, which expect objects within a few units of the origin."""

from dataclasses import replace

import numpy as np

from erviz.data.scenario import Scenario

# Standard normal objects stay well inside these, and so does the paper's example.
FARTHEST_CENTRE = 3.0
SPREADS = (0.2, 4.0)


def scale_warning(scenario: Scenario) -> str | None:
    """A sentence saying how the positions miss unit scale, or None if they fit."""
    if scenario.mentions is not None or len(scenario.aliases) < 2:
        return None
    centre, spread = _centre_and_spread(scenario.positions)
    if spread > SPREADS[1] or (0 < spread < SPREADS[0] and len(scenario.aliases) > 3):
        found = f"spread over about {spread:,.3g} units"
    elif np.abs(centre).max() > FARTHEST_CENTRE:
        found = f"centre on ({', '.join(f'{x:,.4g}' for x in centre)})"
    else:
        return None
    return (
        f"The positions {found}, but the model expects a spread of about 1 around 0. "
        "Standardise them, and give the position noise (σ) in the new units."
    )


def standardise(scenario: Scenario) -> Scenario:
    """The scenario moved to the origin and scaled to unit spread. σ is left as it is.

    All axes shrink alike, so distances keep their proportions.
    """
    if scenario.mentions is not None or not scenario.aliases:
        return scenario
    centre, spread = _centre_and_spread(scenario.positions)
    spread = spread or 1.0
    world = scenario.world
    if world is not None:
        moved = (np.array(world.positions) - centre) / spread
        world = replace(world, positions=tuple(map(tuple, moved.tolist())))
    positions = (scenario.positions - centre) / spread
    return scenario.replace(positions=positions, world=world, alias_table=scenario.alias_table)


def _centre_and_spread(positions: np.ndarray) -> tuple[np.ndarray, float]:
    return positions.mean(axis=0), float(np.sqrt(positions.var(axis=0).mean()))
