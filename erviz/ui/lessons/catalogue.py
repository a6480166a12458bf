"""The lessons, in order. A lesson's number is in its link: /lessons?lesson=3."""

from erviz.ui.lessons import (
    agreement,
    best,
    calibration,
    chains,
    counting,
    drift,
    friends,
    greedy,
    origins,
    rivals,
)

_MODULES = (origins, best, friends, greedy, calibration, drift, counting, agreement, chains, rivals)
LESSONS = {str(number): module.LESSON for number, module in enumerate(_MODULES, 1)}
