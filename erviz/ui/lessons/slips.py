"""Lesson 11: a slip, or another value?"""

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.data import Progress, silent
from erviz.experiments.lessons.records import NEAR_MISSES, near_miss, stories
from erviz.plot.lessons import records as plot
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, shared

SLIP, ASKED = "Smyth", "Flat 2B"
OF_PEOPLE = ("One person, written two ways", "Two relatives", "Two strangers")
OF_HOMES = ("One home, written two ways", "Two neighbouring homes", "Two unrelated homes")
WHY = {
    "Smyth": "Surnames are often misspelt, and a relative would have another given name.",
    "Mario": "Both are names in their own right, and a brother would share all the rest.",
    "Mil Lane": "Streets are often misspelt, and a neighbour would have another number.",
    "Flat 2B": "One letter is just how the flat next door differs.",
}


@shared
def screen(revealed: bool, word: str, kin: bool, _progress: Progress = silent) -> Screen:
    posterior = _posterior(word, kin)
    names = OF_HOMES if "address" in NEAR_MISSES[word] else OF_PEOPLE
    known = revealed or word != ASKED
    caption = WHY[word] if kin else "Against strangers alone, the cells that agree decide it."
    return Screen(
        "A string distance cannot tell these pairs apart: each differs in one letter. erviz asks "
        "who would write that difference. Is it one entity with a slip, or two that are close, "
        "such as relatives or neighbours?",
        plot.near_miss(posterior, dict(zip(names, stories(posterior), strict=True)), known),
        caption if known else "Everything else agrees: guess first.",
        _quiz(),
        posterior.scenario,
    )


@shared
def _posterior(word: str, kin: bool) -> Posterior:
    return resolve(near_miss(word, kin))


@shared
def _quiz() -> Quiz:
    slip, flat, without_kin = (
        _posterior(*case).pair("1", "2") for case in ((SLIP, True), (ASKED, True), (ASKED, False))
    )
    options = {"Just as likely": slip, "About even": 0.5, "Hardly ever": 0.05}
    return Quiz(
        f"Smyth joins Smith with {percent(slip)}. At one address, is flat 2B the same as 2A?",
        *closest(options, flat),
        f"Only **{percent(flat)}**. Neighbours share the street, the number and the postcode, so "
        f"those say nothing. Knowing only strangers, we would say **{percent(without_kin)}**.",
    )


LESSON = Lesson(
    "Slips",
    "A slip, or another value?",
    (
        Control(
            "word", "The second row has", {word: word for word in NEAR_MISSES}, SLIP, plays=True
        ),
        Control(
            "kin",
            "Relatives and neighbours",
            {True: "Exist", False: "Are ignored"},
            True,
            "buttons",
            spoilers=(False,),
        ),
    ),
    screen,
    r"""
Each story has a prior weight $\pi$, and gives each column a factor $B$:

$$
P(\text{one}) = \frac{\pi_\text{one} \prod B_\text{one}}
{\pi_\text{one} \prod B_\text{one} + \pi_\text{kin} \prod B_\text{kin}
+ \prod B_\text{strangers}}.
$$

$B = \varepsilon + m / u$. Under that story, the cell is new with the chance $\varepsilon$, or a
copy this near with the chance $m$. A stranger's value is so near with the chance $u$.

A cell that kin share has much the same factor in the first two stories, and so cannot choose
between them. That is left to what is an entity's own: a given name, a birth date, a flat's number.
""",
    pair=("1", "2"),
    on_reveal={"word": ASKED, "kin": True},
)
