"""Lesson 4: greedy against Bayes."""

from erviz.data import Progress, silent
from erviz.dendrogram.agglomeration import agglomerate
from erviz.experiments.cuts import rate_cuts
from erviz.experiments.lessons.greedy import ALPHAS, reachable
from erviz.plot.lessons.groupings import greedy
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, numbered, shared
from erviz.ui.lessons.paper import paper_posterior


@shared
def screen(revealed: bool, alpha: float, cut: float, _progress: Progress = silent) -> Screen:
    posterior = paper_posterior()
    tree = agglomerate(posterior.scenario, alpha)
    caption = f"This cut says {tree.cut(cut)}."
    if revealed:
        cuts = rate_cuts(tree, posterior)
        caption = (
            f"This cut has **{percent(posterior.probability(tree.cut(cut)))}**. All {len(cuts)} "
            f"cuts of this tree together have **{percent(cuts['probability'].sum())}**."
        )
    return Screen(
        "A greedy algorithm merges the two most similar clusters, then the next two, and never "
        "looks back. You cut its tree where you like. Try it on the paper's nine aliases (a "
        f"reconstruction), where the truth is {posterior.scenario.truth}.",
        greedy(posterior, tree, cut, revealed),
        caption,
        _quiz(),
        posterior.scenario,
        (tree.cut(cut), alpha),
    )


@shared
def _quiz() -> Quiz:
    posterior = paper_posterior()
    found = reachable(posterior.scenario)
    truth = posterior.scenario.truth
    return Quiz(
        "Can you set the weight and the cut so that the tree gives the truth?",
        ("Yes, with the right settings", "No, not with any"),
        0 if truth in found else 1,
        f"All cuts at {len(ALPHAS)} weights give just **{len(found)} of the "
        f"{posterior.n_compatible:,}** allowed groupings, and the truth is "
        f"{'' if truth in found else 'not '}among them. They miss "
        f"{percent(1 - sum(map(posterior.probability, found)))} of the probability. Nor can a "
        "tree say how sure it is.",
    )


LESSON = Lesson(
    "Greedy",
    "Greedy against Bayes",
    (
        Control("cut", "Cut at cost", numbered([k / 20 for k in range(2, 11)]), 0.3, plays=True),
        Control("alpha", "Weight of the network (α)", numbered([k / 10 for k in range(7)]), 0.2),
    ),
    screen,
    r"""
Bhattacharya and Getoor merge the clusters $a$ and $b$ that cost least:

$$
(1 - \alpha)\, d(a, b) + \alpha \left(1 - \frac{|N_a \cap N_b|}{|N_a \cup N_b|}\right).
$$

$d$ is the mean distance between their aliases, as a share of the largest distance, and $N$ is the
set of clusters that one deals with. Clusters that deal with each other never merge.

The cuts of a tree are nested, so $m$ aliases give at most $m$ groupings. A tree cannot say that 8
goes either with 3 or with 9: once it has chosen, every coarser cut keeps the choice.
""",
)
