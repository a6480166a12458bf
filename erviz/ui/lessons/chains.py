"""Lesson 9: why pairs are not enough."""

from erviz.association.answers.pair_scores import pair_scores
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.data import Partition, Progress, silent
from erviz.dendrogram.threshold import thresholded
from erviz.experiments.lessons.records import MOTHER, SON, chain
from erviz.plot.lessons.records import chained
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

SHORT = "Chris"
THRESHOLDS = (0.99, 0.95, 0.9, 0.8, 0.7, 0.5, 0.3)


@shared
def screen(revealed: bool, threshold: float, middle: str, _progress: Progress = silent) -> Screen:
    posterior = _posterior(middle)
    scores = pair_scores(posterior)
    cut = thresholded(scores).cut(1 - threshold)
    caption = f"A threshold of {threshold:.0%} says {cut}."
    if revealed:
        caption += f" That grouping has **{percent(posterior.probability(cut))}**."
    return Screen(
        "Three rows share a surname and a phone. Row 1 is like row 2, and row 2 is like row 3. "
        "Most tools score each pair alone, join those over a threshold, and take whatever is then "
        "connected. Lower the threshold and watch.",
        chained(posterior, scores, threshold, cut, revealed),
        caption,
        _quiz(),
        posterior.scenario,
    )


@shared
def _posterior(middle: str) -> Posterior:
    return resolve(chain(middle))


@shared
def _quiz() -> Quiz:
    posterior = _posterior(SHORT)
    scores = pair_scores(posterior)
    first, second = scores["1"]["2"], scores["2"]["3"]
    all_one = posterior.probability(Partition([posterior.aliases]))
    options = {"Very likely": first * second, "About even": 0.5, "Unlikely": 0.1}
    return Quiz(
        f"With “{SHORT} Reed”, two pairs score {percent(first)} and {percent(second)}. How "
        "likely is it that all three rows are one person?",
        *closest(options, all_one),
        f"Just **{percent(all_one)}**. Row 2 is {MOTHER} ({percent(posterior.pair('1', '2'))}) or "
        f"{SON} ({percent(posterior.pair('2', '3'))}), but hardly both. The threshold never asks "
        "what rows 1 and 3 say of each other.",
    )


LESSON = Lesson(
    "Chains",
    "Why pairs are not enough",
    (
        Control("threshold", "Join pairs from", numbered(THRESHOLDS, "{:.0%}"), 0.99, plays=True),
        Control(
            "middle",
            "Row 2 is called",
            {name: name for name in (SHORT, MOTHER, SON)},
            SHORT,
            "buttons",
        ),
    ),
    screen,
    r"""
Let $w(C)$ be the weight of the rows $C$ as one person, against their all being apart. A pair's
score sets two answers against each other, and forgets the third row:

$$
\frac{w(12)}{1 + w(12)}.
$$

The posterior shares the probability among all five groupings:

$$
P(1 = 2) = \frac{w(12) + w(123)}{1 + w(12) + w(23) + w(13) + w(123)}.
$$

$w(123)$ has to explain two given names and two birth dates in one person, so it is small. A large
$w(23)$ then takes probability from the pair 1 and 2.
""",
    pair=("1", "3"),
    on_reveal={"threshold": 0.5, "middle": SHORT},
)
