"""Lesson 6: how names drift."""

from erviz.data import Progress, silent
from erviz.experiments.lessons.drift import ALPHA, MENTIONS, MU, ROUNDS, Drift, drift
from erviz.plot.lessons.drift import growing, recovered, shuffled
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

STAGES = {"grow": "Grow it", "hide": "Hide it", "find": "Find it"}
EVENTS = {
    "new": "**{name}** is a new entity.",
    "copy": "**{name}** is copied as it is.",
    "mutation": "{source} mutates into **{name}**.",
}


@shared
def screen(
    revealed: bool, stage: str, mentions: int = 1, rounds: int = 0, _progress: Progress = silent
) -> Screen:
    grown = _drift(_progress)
    names = len(grown.parents())
    if stage == "grow":
        latest = grown.mentions.iloc[mentions - 1]
        figure = growing(grown, mentions)
        caption = f"Mention {mentions}: " + EVENTS[latest["event"]].format(**latest)
    elif stage == "hide":
        figure = shuffled(grown)
        caption = f"**{names} names** and their counts. Which came from which?"
    else:
        figure = recovered(grown, rounds)
        caption = (
            f"**{grown.found(rounds)} of {names}** parents are right. The log-likelihood is "
            f"**{grown.guesses[rounds].log_likelihood:.1f}**."
        ).replace("**-", "**−")
    return Screen(
        "People copy a name from somewhere, and now and then they change it. That grows a family "
        "tree. Hide the tree, and expectation–maximisation (EM) looks for it again: it guesses the "
        "parents, learns which edits are common, and guesses anew.",
        figure,
        caption,
        _quiz(grown),
        grown.names,
    )


@shared
def _drift(_progress: Progress) -> Drift:
    return drift(_progress)


def _quiz(grown: Drift) -> Quiz:
    names, found = len(grown.parents()), grown.found(ROUNDS)
    options = {"About a third": 1 / 3, "About two thirds": 2 / 3, "All of them": 1}
    return Quiz(
        f"EM sees the {names} names, but not their order. For how many will it find the true "
        "parent?",
        *closest(options, found / names),
        f"**{found} of {names}**, with no labels, and {grown.near_misses(ROUNDS)} more get a "
        "parent from the right family. Spelling seldom tells a parent from its child, and a "
        "large change passes for a new name.",
    )


LESSON = Lesson(
    "Names",
    "How names drift",
    (
        Control("stage", "The tree", STAGES, "grow", "buttons", spoilers=["find"]),
        Control(
            "mentions",
            "Mentions",
            numbered(range(1, MENTIONS + 1)),
            MENTIONS,
            plays=True,
            when=("stage", "grow"),
        ),
        Control(
            "rounds",
            "Rounds of EM",
            numbered(range(ROUNDS + 1)),
            ROUNDS,
            plays=True,
            when=("stage", "find"),
        ),
    ),
    screen,
    rf"""
In the model of Andrews, Eisner and Dredze, the name after $k$ mentions is new with probability
$\alpha / (\alpha + k)$. Otherwise it copies an earlier mention, and mutates it with probability
$\mu$. Here $\alpha = {ALPHA:g}$ and $\mu = {MU:g}$.

A tree's weight is a product over its edges, from the root $\Diamond$ or from a name $x$ seen $n_x$
times:

$$
\delta(y \mid \Diamond) = \alpha\, p(y \mid \Diamond), \qquad
\delta(y \mid x) = \mu\, p(y \mid x)\, \frac{{n_x}}{{n_y + 1}}.
$$

**E step:** the Matrix-Tree theorem sums over all trees, and gives each edge its probability.
**M step:** the edit model $p(y \mid x)$ is fitted again to those weighted edges.
""",
    on_reveal={"stage": "find", "rounds": ROUNDS},
)
