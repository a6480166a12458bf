"""How near the best is the default α of the degree-corrected term, when positions are the evidence?

    python -m benchmarks.newcomers

Prints the Brier score of the pair probabilities at multiples of the default, each as a ratio to
the best in its row. The default was chosen on the scenarios of seed 0; these are those of seed 1.
"""

import numpy as np

from erviz.experiments.calibration import pair_claims
from erviz.experiments.methods import resolve_quickly
from erviz.experiments.setting import Setting, scenario_seeds

MULTIPLES = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)
HUBS = "barabasi-albert"
WORLDS = {
    "small": Setting(objects=4, edge_probability=0.5),
    "the lab's default": Setting(),
    "few aliases each": Setting(objects=8, edge_probability=0.25, concentration=0.3),
    "many aliases each": Setting(objects=4, edge_probability=0.4, concentration=3),
    "hubs": Setting(objects=20, edge_probability=0.1, sigma=0.3, graph=HUBS),
    "large, with hubs": Setting(objects=60, edge_probability=0.04, sigma=0.15, graph=HUBS),
}


def brier_scores(setting: Setting, scenarios: int) -> np.ndarray:
    scores = np.zeros(len(MULTIPLES))
    for scenario in map(setting.draw, scenario_seeds(1, scenarios)):
        default = resolve_quickly(scenario, "degree-corrected").parameters.newcomers
        for k, multiple in enumerate(MULTIPLES):
            posterior = resolve_quickly(scenario, "degree-corrected", newcomers=multiple * default)
            probability, same, _ = pair_claims(posterior)
            scores[k] += np.sum((probability - same) ** 2) / len(scenario.aliases)
    return scores


def main() -> None:
    print(f"{'α × ':>20}" + "".join(f"{multiple:7.3g}" for multiple in MULTIPLES))
    for name, setting in WORLDS.items():
        scores = brier_scores(setting, 240 // setting.objects)
        print(
            f"{name:20}" + "".join(f"{ratio:7.2f}" for ratio in scores / scores.min()), flush=True
        )


if __name__ == "__main__":
    main()
