"""Lesson 1: where aliases come from."""

import numpy as np

from erviz.data import Progress, Scenario, silent
from erviz.experiments.lessons.origins import SETTING, WORLDS, nearest, nearest_share, world
from erviz.plot.lessons.origins import OBJECTS, OBSERVED, origins
from erviz.plot.style import percent
from erviz.ui.core.text import counted
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

STEPS = ("Objects", "Partners", "Transactions", "Aliases", "Observed")
SIGMAS = (0.1, 0.2, 0.3, 0.4, 0.5)


@shared
def screen(revealed: bool, step: int, sigma: float, _progress: Progress = silent) -> Screen:
    scenario, widest = world(sigma), world(max(SIGMAS))
    assert widest.world is not None
    objects = np.array(widest.world.positions)
    frame = np.concatenate([widest.positions, objects - 0.4, objects + 0.2])
    return Screen(
        "Companies, people or ships deal with each other, and each record names them a little "
        "differently. Here a name is a point, and a variant of it is a point nearby. Step from "
        "the hidden world to the records it leaves.",
        origins(scenario, step, frame, neighbours=revealed),
        _captions(scenario, revealed)[step],
        _quiz(),
        scenario,
    )


def _captions(scenario: Scenario, revealed: bool) -> list[str]:
    assert scenario.world is not None and scenario.truth is not None
    counts = [times for *_, times in scenario.world.edges]
    aliases = len(scenario.aliases)
    return [
        f"**{SETTING.objects} objects** get random positions. Nobody will ever observe these.",
        f"Each pair became partners with probability {SETTING.edge_probability:g}, "
        f"which gave **{len(counts)} partnerships**.",
        f"They make **{sum(counts)} transactions**. With "
        f"{counted(counts.count(0), 'partnership')} silent, only {len(scenario.truth)} objects "
        "leave a trace.",
        f"Each time, an object reuses an alias or makes a new one nearby: **{aliases} aliases**.",
        f"Here the nearest alias is the same object for **{nearest(scenario)[1].sum()} of "
        f"{aliases}**."
        if revealed
        else f"**{aliases} aliases**, and who dealt with whom. Which of them are one object?",
    ]


@shared
def _quiz() -> Quiz:
    share = nearest_share(SETTING.sigma)
    return Quiz(
        f"The obvious rule joins each alias to the nearest one. With σ = {SETTING.sigma:g}, how "
        "often is that the same object?",
        *closest({"Nearly always": 0.95, "Three times in four": 0.75, "Half the time": 0.5}, share),
        f"**{percent(share)}**, over {WORLDS} worlds like this one. Objects overlap, and some "
        f"have no second alias to find. Even with σ = {min(SIGMAS):g} it is "
        f"{percent(nearest_share(min(SIGMAS)))}.",
    )


LESSON = Lesson(
    "Aliases",
    "Where aliases come from",
    (
        Control("step", "Step", dict(enumerate(STEPS)), OBJECTS, "buttons", plays=True),
        Control("sigma", "Noise (σ)", numbered(SIGMAS), SETTING.sigma),
    ),
    screen,
    r"""
Equations (1a–f) of Ferry, Lo and Seaquist:

| step | draw |
| --- | --- |
| Objects | $x_j \sim \mathcal N(0, I)$, for $j = 1, \dots, n$ |
| Partners | $G \sim \mathcal G(n, p)$ |
| Transactions | $k_e \sim \operatorname{Poisson}(\lambda)$, for each edge $e$ of $G$ |
| Aliases | $z \sim H_j$ at each end; $H_j \sim \mathrm{DP}(\mathcal N(x_j, \sigma^2 I), \theta)$ |

The Dirichlet process works like an urn. After $d$ transactions an object makes a new alias with
probability $\theta / (\theta + d)$, and otherwise picks an old one in proportion to its uses.
""",
    page="home",
    on_reveal={"step": OBSERVED, "sigma": SETTING.sigma},
)
