"""The lessons, in order. A lesson's number is in its link: /lessons?lesson=3."""

from erviz.ui.lessons import best, calibration, counting, drift, friends, greedy, origins

_MODULES = (origins, best, friends, greedy, calibration, drift, counting)
LESSONS = {str(number): module.LESSON for number, module in enumerate(_MODULES, 1)}
