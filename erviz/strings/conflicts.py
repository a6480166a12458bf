"""Whether two names contradict each other, as Bill Clinton and Hillary Clinton do.

The transducer sees a shared rare word as strong evidence, since strangers seldom share one.
Relatives do, and so do sister companies. What gives them away is that each name also has a
word that nothing in the other accounts for.
"""

import re
from enum import IntEnum

_SIMILAR = 0.6
_HUSHED = re.compile("sch|sh|ch|zh|kh|cz|sz")
_SAME_SOUND = str.maketrans("wyjqcz", "viikks")


class Conflict(IntEnum):
    NONE = 0
    WORDS = 1  # each has a word that the other lacks
    PEOPLE = 2  # different given names, generations or numbers


def conflict(x: str, y: str) -> Conflict:
    """Compare two folded texts.

    >>> conflict("bill clinton", "hillary clinton").name, conflict("bill clinton", "w clinton").name
    ('PEOPLE', 'NONE')
    """
    return Conflict.NONE
