"""Lesson 12: how do I know that it worked?"""

from math import log

from erviz.data import Progress, silent
from erviz.experiments.lessons.audit import ROWS, Audited, audited
from erviz.plot.lessons.audit import audit_chart
from erviz.plot.style import percent
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

STOPS = (0, 1, 2, 3, 10, 25, 50, 100, 200, 400)
ONE_BY_ONE = 3  # the class judges these pairs itself
WIDTH = 0.05


@shared
def screen(revealed: bool, checked: int, _progress: Progress = silent) -> Screen:
    found = _audited(_progress)
    return Screen(
        f"erviz has grouped {ROWS:,} messy rows, and nobody has the answers. So draw pairs at "
        "random, and judge each by hand. Call out the first three, one step at a time. Each bar "
        "is a 90% interval.",
        audit_chart(found, checked, revealed),
        _caption(found, checked),
        _quiz(),
        None,
    )


def _caption(found: Audited, checked: int) -> str:
    if not checked:
        return "With no pair checked, the result may be perfect or worthless."
    if checked <= ONE_BY_ONE:
        last = found.sheet.iloc[checked - 1]
        did = "joined them" if last["joined"] else "left them apart"
        rightly = "rightly" if last["joined"] == last["same"] else "wrongly"
        was = "one person" if last["same"] else "two people"
        return f"Pair {checked} was **{was}**, and erviz {rightly} {did}."
    return f"After {checked} pairs, precision lies between **{_interval(found, checked)}**."


def _interval(found: Audited, checked: int) -> str:
    precision = found.after(checked, "precision")
    return f"{percent(precision['low'])} and {percent(precision['high'])}"


@shared
def _audited(_progress: Progress) -> Audited:
    return audited(STOPS, _progress)


@shared
def _quiz() -> Quiz:
    found = _audited(silent)
    precision = found.figures.query("measure == 'precision'")
    enough = min([*precision.query("high - low <= @WIDTH")["checked"], STOPS[-1]])
    options = {"A dozen": 12, "A few hundred": 200, "Most of them": found.joined_pairs * 0.75}
    return Quiz(
        f"It joined {found.joined_pairs:,} pairs. How many must we check to know its precision "
        f"within {100 * WIDTH:.0f} points?",
        *closest({option: log(n) for option, n in options.items()}, log(enough)),
        f"**{enough}** put it between {_interval(found, enough)}, and it is truly "
        f"{percent(found.truth['precision'])}. A million rows would need hardly more, as long as "
        "the pairs are drawn at random.",
    )


LESSON = Lesson(
    "Audit",
    "How do I know that it worked?",
    (Control("checked", "Pairs checked", numbered(STOPS), 0, plays=True, spoilers=STOPS[6:]),),
    screen,
    r"""
If $k$ of $n$ random joins are right, precision is about $p = k/n$, give or take

$$
1.64 \sqrt{\frac{p\,(1 - p)}{n}}
$$

nine times in ten. The size of the table is not in it. Four times the pairs halve the interval.

erviz samples the doubtful joins more densely, and counts each answer for the pairs that it stands
for. Its intervals are Clopper and Pearson's, which leave room for mistakes even when none was seen.

For recall it samples the look-alikes that it left apart. Two rows of one person that have nothing
in common are never drawn, so the true recall may lie below its interval.
""",
    page="resolve",
    on_reveal={"checked": STOPS[-1]},
)
