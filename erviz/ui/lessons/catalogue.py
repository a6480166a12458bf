"""The lessons, in order. A lesson's number is in its link: /lessons?lesson=3."""

from erviz.ui.lessons import (
    agreement,
    audit,
    best,
    calibration,
    chains,
    counting,
    drift,
    friends,
    greedy,
    origins,
    rivals,
    slips,
)

_OF_ALIASES = (origins, best, friends, greedy, calibration, drift, counting)
_OF_RECORDS = (agreement, chains, rivals, slips, audit)
LESSONS = {str(number): module.LESSON for number, module in enumerate(_OF_ALIASES + _OF_RECORDS, 1)}
