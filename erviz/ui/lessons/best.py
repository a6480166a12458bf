"""Lesson 2: the best answer is probably wrong."""

from erviz.association.inference.enumeration import bell
from erviz.data import Progress, silent
from erviz.plot.lessons.groupings import LEADERS, ranked
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared
from erviz.ui.lessons.paper import paper_posterior


@shared
def screen(revealed: bool, rank: int, sigma: float, _progress: Progress = silent) -> Screen:
    posterior = paper_posterior(sigma)
    grouping, probability = posterior.top(LEADERS)[rank - 1]
    caption = f"{grouping} makes {len(grouping)} objects."
    if revealed and posterior.scenario.truth is not None:
        place, _ = posterior.standing(posterior.scenario.truth)
        caption = f"{grouping} has **{percent(probability)}**. The truth has rank **{place:,}**."
    return Screen(
        f"These {len(posterior.aliases)} aliases are a reconstruction of an example by Ferry, Lo "
        f"and Seaquist. Of their {bell(len(posterior.aliases)):,} groupings, "
        f"{posterior.n_compatible:,} keep apart every two that deal with each other. Bayes' rule "
        "weighs each of those. Look through the leaders.",
        ranked(posterior, rank, revealed),
        caption,
        _quiz(),
        posterior.scenario,
    )


@shared
def _quiz() -> Quiz:
    posterior = paper_posterior()
    [(_, best)], truth = posterior.top(1), posterior.scenario.truth
    assert truth is not None
    options = {"Nearly one in two": 0.45, "One in four": 0.25, "One in twenty": 0.05}
    options["One in a thousand"] = 0.001
    return Quiz(
        f"With σ = {posterior.scenario.parameters.sigma:g}, how likely is the most probable "
        "grouping to be exactly right?",
        *closest(options, best),
        f"**{percent(best)}**, and here it is wrong. The truth has rank "
        f"{posterior.standing(truth)[0]}, with {percent(posterior.probability(truth))}. Single "
        "pairs are safer: "
        f"6 and 7 are one object with probability {percent(posterior.pair('6', '7'))}.",
    )


LESSON = Lesson(
    "Best answer",
    "The best answer is probably wrong",
    (
        Control("rank", "Grouping, by rank", numbered(range(1, LEADERS + 1)), 1, plays=True),
        Control("sigma", "Assumed noise (σ)", numbered((0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5)), 0.5),
    ),
    screen,
    r"""
Equation (13) of Ferry, Lo and Seaquist gives a grouping $A$ the probability

$$
\Pr(A \mid \text{data}) \propto \frac{\Phi\,\rho}{E_0^{\,t}}
\prod_{\alpha \in A} \frac{\Gamma(\theta)}{\Gamma(\theta + d_\alpha)} \Pr(\mathbf z_\alpha).
$$

The first factor judges the network: $t$ transactions on $E_0$ linked pairs of clusters. $\Phi$ is
how readily a world has that many clusters and links, summed over the unknown number of objects.
$\rho$ allows for partners that made no transaction, and is near 1 when partners are busy.

Each cluster $\alpha$ then pays for its $d_\alpha$ transaction ends, and for how far its aliases
$\mathbf z_\alpha$ are spread. $\theta$ is the tendency to use new aliases, and $\Gamma$ extends the
factorial. Two aliases that deal with each other are never grouped.

A pair's probability is the sum over all groupings that join it.
""",
    on_reveal={"rank": 1, "sigma": 0.5},
)
