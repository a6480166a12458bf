"""Lesson 10: linking two lists."""

from erviz.association.answers.pair_scores import pair_scores
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.data import Progress, silent
from erviz.experiments.lessons.records import RIVALS, two_lists
from erviz.plot.lessons import records as plot
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared


@shared
def screen(revealed: bool, rivals: int, spoken_for: bool, _progress: Progress = silent) -> Screen:
    posterior = _posterior(rivals, spoken_for)
    caption = f"The chance that J is Jane is **{percent(posterior.pair('1', '2'))}**."
    return Screen(
        "A club links its donors to its members. Neither list holds anyone twice, and all live in "
        "one village. The donor J Ashby looks like the member Jane Ashby. Now add members who fit "
        "as well, and leave those two rows as they are.",
        plot.rivals(posterior, pair_scores(posterior)["1"]["2"], revealed),
        caption if revealed or not rivals else "Now Jane is not the only one: guess first.",
        _quiz(),
        posterior.scenario,
    )


@shared
def _posterior(rivals: int, spoken_for: bool) -> Posterior:
    return resolve(two_lists(rivals, spoken_for))


@shared
def _quiz() -> Quiz:
    before, after, freed = (
        _posterior(*case).pair("1", "2") for case in ((0, False), (1, False), (1, True))
    )
    options = {"It stays the same": 1.0, "It falls a little": 0.9, "It about halves": 0.5}
    return Quiz(
        f"J is Jane with {percent(before)}. What if {RIVALS[0]} Ashby is a member too?",
        *closest(options, after / before),
        f"It falls to **{percent(after)}**, though the pair has not changed: J can be only one of "
        f"them. If {RIVALS[0]} has a donor's row of her own, it is back at **{percent(freed)}**.",
    )


LESSON = Lesson(
    "Rivals",
    "Linking two lists",
    (
        Control("rivals", "Jane's rivals", numbered(range(len(RIVALS) + 1)), 0, plays=True),
        Control(
            "spoken_for",
            "Each rival is",
            {False: "A member", True: "A donor too"},
            False,
            "buttons",
        ),
    ),
    screen,
    r"""
Let $w_k$ be the odds that the donor is member $k$, against her being no member. They come from
comparing those two rows. She is at most one of the members, so

$$
P(\text{J is Jane}) = \frac{w_\text{Jane}}{1 + \sum_k w_k}.
$$

Every rival adds to the sum. A tool that scores pairs gives each $w_k / (1 + w_k)$, and its
probabilities for one donor may add up to far more than 1.

With several donors the sum runs over all the ways of matching the lists. A rival who is matched
elsewhere in nearly all of them hardly counts.
""",
    pair=("1", "2"),
    on_reveal={"rivals": 1, "spoken_for": False},
)
