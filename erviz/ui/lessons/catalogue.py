"""The lessons, in order. A lesson's number is in its link: /lessons?lesson=3."""

from erviz.ui.lessons import best, counting, drift, friends, greedy, honesty, origins

_MODULES = (origins, best, friends, greedy, honesty, drift, counting)
LESSONS = {str(number): module.LESSON for number, module in enumerate(_MODULES, 1)}
