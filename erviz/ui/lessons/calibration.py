"""Lesson 5: does 70% mean 70%?"""

from erviz.data import Progress, silent
from erviz.experiments.lessons.calibration import LARGEST, SETTING, WORLDS, Claims, claims
from erviz.plot.lessons.calibration import calibration_chart
from erviz.plot.style import percent
from erviz.ui.core.text import counted
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen, closest, numbered, shared

BELIEFS = {SETTING.sigma / 3: "Too small", SETTING.sigma: "Right", SETTING.sigma * 3: "Too large"}
COUNTS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, WORLDS)


@shared
def screen(revealed: bool, worlds: int, sigma: float, _progress: Progress = silent) -> Screen:
    found = _claims(_progress)
    tally = found[sigma].tally(worlds)
    caption = f"{counted(worlds, 'world')}, {counted(tally['claims'].sum(), 'claim')} over 5%. "
    if 7 in tally.index:
        said, true = map(int, tally.loc[7, ["claims", "true"]])
        caption += f"**{said:,}** of them said about 70%"
        caption += f", and **{true:,} ({percent(true / said)})** came true." if revealed else "."
    return Screen(
        "A probability is a promise about the long run, and a simulator lets us check it. Make "
        "many small worlds, ask in each how likely every pair is to be one object, and pile up the "
        "claims by their strength. Then look at the truth.",
        calibration_chart(tally, revealed),
        caption,
        _quiz(),
        found[sigma].world(worlds),
    )


@shared
def _claims(_progress: Progress) -> dict[float, Claims]:
    return claims(list(BELIEFS), _progress)


@shared
def _quiz() -> Quiz:
    tallies = [found.tally(WORLDS) for found in _claims(silent).values()]
    small, right, _ = (tally["true"] / tally["claims"] for tally in tallies)
    return Quiz(
        "The analyst knows the true parameters. Of the pairs that she gives 70%, how many are one "
        "object?",
        *closest({"About 50%": 0.5, "About 70%": 0.7, "About 90%": 0.9}, right[7]),
        f"**{percent(right[7])}**, give or take {100 * tallies[1]['error'][7]:.0f} points by "
        "chance. The promise holds only while the model is "
        "right. If she takes the noise for a third of what it is, the pairs that she gives 10% "
        f"are one object {percent(small[1])} of the time.",
    )


LESSON = Lesson(
    "70%",
    "Does 70% mean 70%?",
    (
        Control("worlds", "Worlds simulated", numbered(COUNTS), 20, plays=True),
        Control("sigma", "The assumed noise (σ) is", BELIEFS, SETTING.sigma, "buttons"),
    ),
    screen,
    rf"""
If the world is drawn from the model, the truth is a draw from the posterior. So for any pair, and
any number $q$,

$$
\Pr(\text{{same}} \mid \text{{the posterior says }} q) = q.
$$

The worlds have $n = {SETTING.objects}$, $p = {SETTING.edge_probability:g}$,
$\lambda = {SETTING.rate:g}$, $\theta = {SETTING.concentration:g}$ and $\sigma = {SETTING.sigma:g}$.
The analyst uses equation (9) with those values, or with a third or three times $\sigma$.

Worlds of more than {LARGEST} aliases are passed over, for speed. That cannot bend the line, because
the posterior already knows how many aliases it sees.
""",
    on_reveal={"worlds": WORLDS, "sigma": SETTING.sigma},
)
