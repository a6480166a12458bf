"""Lesson 8: what is an agreement worth?"""

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.data import Progress, silent
from erviz.experiments.lessons.records import CITY, SURNAMES, namesakes
from erviz.plot.lessons.records import agreements, times
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, shared

PLACES = {"none": (), "town": ("town",), "postcode": ("postcode",), "both": ("postcode", "town")}


@shared
def screen(revealed: bool, surname: str, place: str, _progress: Progress = silent) -> Screen:
    posterior = _posterior(surname, place)
    compared = posterior.compare("1", "2").query("relation != 'blank'")
    chance = posterior.pair("1", "2")
    worth = compared.set_index("column")["log_odds"]
    return Screen(
        f"Two rows in the records of {CITY:,} people have the same name. Are they one man? An "
        "agreement counts for as much as it would surprise between strangers. Make the surname "
        "rarer, then let the rows agree in a place as well.",
        agreements(compared, chance),
        f"{surname} is worth {times(worth['surname'])}. "
        f"The chance that the two are one man is **{percent(chance)}**.",
        _quiz(),
        posterior.scenario,
    )


@shared
def _posterior(surname: str, place: str) -> Posterior:
    return resolve(namesakes(surname, PLACES[place]))


@shared
def _quiz() -> Quiz:
    alone, beside = (
        _posterior(SURNAMES[0], place).compare("1", "2").set_index("column")["log_odds"]["town"]
        for place in ("town", "both")
    )
    options = {"Just as much": 1.0, "Somewhat less": 0.7, "Next to nothing": 0.0}
    return Quiz(
        f"One town is worth {times(alone)}. What is it worth if the postcode agrees too?",
        *closest(options, beside / alone),
        f"Only **{times(beside)}**. Strangers with one postcode share a town anyway, so it is no "
        "second coincidence. Multiplying both in full would count one fact twice.",
    )


LESSON = Lesson(
    "Rarity",
    "What is an agreement worth?",
    (
        Control("surname", "Their surname", {name: name for name in SURNAMES}, "Smith", plays=True),
        Control(
            "place",
            "They also agree in",
            {"none": "Nothing", "town": "Town", "postcode": "Postcode", "both": "Both"},
            "none",
            "buttons",
            spoilers=("both",),
        ),
    ),
    screen,
    r"""
Fellegi and Sunter multiply the odds of a match by one factor a column. For an agreement it is about

$$
\frac{m}{u}.
$$

$m$ is how often two rows of one person agree there, and $u$ how often a stranger has that value.
$m$ is learnt from a simulated town. For a name, $u$ comes from a list of common names.

Multiplying assumes that the columns are independent. So where a sharper column agrees, erviz takes
for $u$ how often strangers who agree in that one agree in this one too.

The probability stops short of 100% however rare the name, since a son may have his father's.
""",
    pair=("1", "2"),
    on_reveal={"place": "both"},
)
