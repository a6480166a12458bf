"""Lesson 7: too many answers to list."""

from math import log, log10

from erviz.association.inference.enumeration import bell
from erviz.data import Progress, silent
from erviz.examples.scenarios import example
from erviz.experiments.lessons import counting
from erviz.experiments.lessons.counting import STEPS, YEAR, Walk, hopeless_aliases, listing_seconds
from erviz.plot.lessons.counting import bell_numbers
from erviz.plot.lessons.groupings import walking
from erviz.ui.core.text import counted
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

SAFE, MOST = 16, 36  # aliases, before and after the reveal
COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, STEPS)
UNITS = {
    "billion years": 1e9 * YEAR,
    "million years": 1e6 * YEAR,
    "years": YEAR,
    "days": 24 * 3600,
    "hours": 3600,
    "minutes": 60,
    "seconds": 1,
}


@shared
def screen(
    revealed: bool, stage: str, aliases: int = 9, steps: int = 1, _progress: Progress = silent
) -> Screen:
    walk = _walk(_progress)
    if stage == "list":
        figure = bell_numbers(aliases, MOST if revealed else SAFE, MOST)
        caption = (
            f"{aliases} aliases have **{_rounded(bell(aliases))}** groupings. Listing them takes "
            f"**{_duration(listing_seconds(aliases))}**."
        )
        if aliases == len(walk.exact.aliases):
            caption = (
                f"{aliases} aliases have **{bell(aliases):,}** groupings. In the paper's example, "
                f"transactions rule out all but **{walk.exact.n_compatible:,}**."
            )
    else:
        visits, error = walk.visits(steps), 100 * walk.worst_pair_error(steps)
        figure = walking(walk.exact, walk.visited[steps - 1], visits)
        caption = (
            f"{counted(len(visits), 'grouping')} visited, of {walk.exact.n_compatible:,} allowed. "
            f"No pair is off by more than **{error:.1f} points**."
        )
    return Screen(
        "So far we have weighed every grouping, but their number explodes. A sampler wanders from "
        "one to the next instead, and returns to each as often as it is probable. Check it on the "
        "paper's nine aliases (a reconstruction), where we know the answer.",
        figure,
        caption,
        _quiz(),
        walk.exact.scenario,
    )


@shared
def _walk(_progress: Progress) -> Walk:
    return counting.walk(example(), _progress)


@shared
def _quiz() -> Quiz:
    walk, hopeless = _walk(silent), hopeless_aliases()
    options = {f"About {guess:,}": log(guess) for guess in (30, 300, 30_000)}
    return Quiz(
        "A computer lists a billion groupings a second. How many aliases would keep it busy for "
        "the age of the universe?",
        *closest(options, log(hopeless)),
        f"Just **{hopeless}**. So sample instead: after {STEPS:,} steps among the nine aliases, "
        f"every pair is within {100 * walk.worst_pair_error(STEPS):.1f} points of its exact "
        "probability. **Sample them** shows how.",
    )


def _rounded(number: float) -> str:
    if number < 1e15:
        return f"{number:,.0f}"
    power = int(log10(number))
    raised = str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{number / 10**power:.1f} × 10{raised}"


def _duration(seconds: float) -> str:
    for unit, length in UNITS.items():
        if seconds >= 1.5 * length:
            return f"{_rounded(float(f'{seconds / length:.2g}'))} {unit}"
    return "about a second" if seconds > 0.5 else "under a second"


LESSON = Lesson(
    "Too many",
    "Too many answers to list",
    (
        Control("stage", "Method", {"list": "List them", "walk": "Sample them"}, "list", "buttons"),
        Control(
            "aliases",
            "Aliases",
            numbered(range(2, MOST + 1)),
            9,
            spoilers=range(SAFE + 1, MOST + 1),
            when=("stage", "list"),
        ),
        Control("steps", "Steps", numbered(COUNTS), 10, plays=True, when=("stage", "walk")),
    ),
    screen,
    r"""
The Bell number $B_m$ counts the groupings of $m$ things:

$$
B_0 = 1, \qquad B_{m+1} = \sum_{k=0}^{m} \binom{m}{k} B_k.
$$

In one step the sampler lifts each alias out in turn, and drops it into a cluster, or a new one, in
proportion to the posterior of the result (Gibbs). It also tries to split and merge whole clusters.
Each move needs only ratios of probabilities, so the sum over all groupings is never computed.

The share of steps spent on a grouping tends to its probability, and the error shrinks like
$1 / \sqrt{\text{steps}}$.
""",
    on_reveal={"stage": "list", "aliases": hopeless_aliases()},
)
