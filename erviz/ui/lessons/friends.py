"""Lesson 3: friends give you away."""

import pandas as pd

from erviz.data import Progress, silent
from erviz.experiments.lessons.friends import CROWD, TERMS, hub_curves, neighbourhood
from erviz.plot.lessons.friends import friends
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

BUSIEST = len(CROWD) - 1


@shared
def screen(revealed: bool, sharing: bool, others: int, _progress: Progress = silent) -> Screen:
    curves = _curves(_progress)
    chance = curves.set_index(["network", "shared", "others"])["probability"]
    paper, corrected = (percent(chance[term, sharing, others]) for term in TERMS)
    caption = "A and B share the partner P. " if sharing else "A and B have different partners. "
    if revealed:
        caption += f"The paper's term says **{paper}**, the degree-corrected one **{corrected}**."
    else:
        likely = f"The chance that A is B is **{paper}**."
        caption += "Now P is busy: guess first." if others else likely
    scenario = neighbourhood(sharing, others)
    return Screen(
        "A and B lie close together, but not close enough to be sure. Let B deal with A's partner "
        "and watch the probability move, though neither alias does. Then send the crowd to that "
        "partner, until it is a hub.",
        friends(scenario, curves, sharing, others, revealed),
        caption,
        _quiz(chance),
        scenario,
    )


@shared
def _curves(_progress: Progress) -> pd.DataFrame:
    return hub_curves(_progress)


def _quiz(chance: pd.Series) -> Quiz:
    paper, corrected = ([chance[term, True, n] for n in (0, BUSIEST)] for term in TERMS)
    options = {"No lower than before": 1.0, "A little lower": 0.75, "At half or less": 0.4}
    lowest = min(chance["paper", True, n] for n in range(BUSIEST + 1))
    dip = f" after a dip to {percent(lowest)}" if lowest < min(paper) else ""
    return Quiz(
        f"A and B share P. Where does the paper's formula leave their probability once P has "
        f"{BUSIEST} more partners?",
        *closest(options, paper[1] / paper[0]),
        f"{percent(paper[0])} becomes **{percent(paper[1])}**{dip}: it counts links, not who holds "
        "them. Yet two customers of one giant shop are seldom one person. Correct for degree, and "
        f"{percent(corrected[0])} becomes **{percent(corrected[1])}**.",
    )


LESSON = Lesson(
    "Friends",
    "Friends give you away",
    (
        Control(
            "sharing", "B deals with", {False: "A stranger", True: "A's partner"}, False, "buttons"
        ),
        Control("others", "P's other partners", numbered(range(BUSIEST + 1)), 0, plays=True),
    ),
    screen,
    r"""
If A and B are one object, their two links to P are one edge, and fewer edges explain the same
transactions better. The paper's term sees only the numbers of clusters and of edges, $n_0$ and
$E_0$, so every shared partner counts alike.

In the degree-corrected term, edges pick popular ends more often:

$$
(2t)^{-E_0} \prod_{\text{clusters}} \alpha\,\Gamma(g).
$$

Here $g$ counts a cluster's edges, $t$ the transactions, and $\alpha$ weighs a new object. Joining
A and B takes one edge from P, which divides their odds by $g_P - 1$. The value of
$\alpha$ is a rule that was chosen by simulation: $m / (3 + 3\theta)$ for $m$ aliases.
""",
    pair=("A", "B"),
    on_reveal={"sharing": True, "others": BUSIEST},
)
