"""The kind of world that an experiment draws its scenarios from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from erviz.association.model.simulator import check_world, simulate
from erviz.data import InputError, Parameters, Scenario, limits

LABELS = {
    "sigma": "Position noise (σ)",
    "concentration": "Tendency to use new aliases (θ)",
    "rate": "Transactions per edge (λ)",
    "edge_probability": "Edge probability (p)",
    "objects": "Objects (n)",
    "discount": "Pitman–Yor discount",
    "dimensions": "Dimensions (r)",
    "graph": "Network",
}
LARGEST_SEED = 10**12
TUNING_SEEDS = range(2**62, 2**62 + 40)  # beyond those of any experiment


@dataclass(frozen=True)
class Setting:
    """The arguments of `simulate`, less the seed. The defaults give about ten aliases."""

    objects: int = 6
    edge_probability: float = 0.35
    rate: float = 2.0
    concentration: float = 1.0
    sigma: float = 0.5
    dimensions: int = 2
    discount: float = 0.0
    graph: str = "erdos-renyi"

    def __post_init__(self) -> None:
        numbers = {k: v for k, v in asdict(self).items() if k not in ("dimensions", "graph")}
        checked = Parameters(**numbers)
        for name in numbers:  # so that 1 and 1.0 are one setting, also when written down
            object.__setattr__(self, name, getattr(checked, name))
        check_world(self.objects, self.edge_probability, self.rate, self.dimensions, self.graph)
        cure = "Ask for fewer."
        limits.enforce(self.objects, limits.SWEEP_OBJECTS, "objects in an experiment", cure)

    def draw(self, seed: int) -> Scenario:
        """Simulate one scenario."""
        return simulate(seed=seed, **asdict(self))


def scenario_seeds(seed: int, scenarios: int) -> range:
    """The seeds of an experiment's scenarios. Experiments with different seeds share none."""
    if not isinstance(scenarios, int) or scenarios < 1:
        raise InputError(f"The number of scenarios is {scenarios!r}. Make it 1 or more.")
    if not isinstance(seed, int) or not 0 <= seed <= LARGEST_SEED:
        raise InputError(
            f"The seed is {seed!r}. Make it a whole number from 0 to {LARGEST_SEED:,}."
        )
    limits.enforce(scenarios, limits.SWEEP_SCENARIOS, "scenarios", "Ask for fewer.")
    first = seed * limits.SWEEP_SCENARIOS
    return range(first, first + scenarios)


def small_scenarios(
    settings: Sequence[Setting], scenarios: int, seed: int, largest: float
) -> list[tuple[Setting, Scenario]]:
    """Draw that many scenarios of each setting, and keep those of at most `largest` aliases."""
    drawn = ((s, s.draw(k)) for s in settings for k in scenario_seeds(seed, scenarios))
    small = [(setting, scenario) for setting, scenario in drawn if len(scenario.aliases) <= largest]
    if not small:
        raise InputError(
            f"Every scenario has more than {largest} aliases, too many to enumerate quickly. "
            "Use fewer objects, edges or transactions."
        )
    return small
