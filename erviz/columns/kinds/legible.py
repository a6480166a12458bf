"""Free text in the form that is compared."""

import hashlib
import re

from erviz.columns.kinds.kind import folded
from erviz.columns.kinds.measures import with_plain_measures
from erviz.text.normalise import repair

# No language is written mostly in these, but any other script looks so when read as Latin-1.
_MISREAD = re.compile("[\x80-\xffœšžƒˆ]")
MEASURED = 600  # characters in which quantities are looked for; later words are not compared
_CHINESE = re.compile("[\u3400-\u9fff]")
_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def legible(cell: str) -> str:
    """Folded words, in which a quantity is one word however it was written.

    Text that was decoded wrongly beyond repair is like nothing but itself.
    """
    if not cell.isascii() or "&" in cell or "<" in cell:
        cell = repair(cell)
        if len(cell) > 8 and 2 * len(_MISREAD.findall(cell)) > len(cell) - cell.count(" "):
            return (
                hashlib.blake2s(cell.encode(errors="replace")).hexdigest()[:16].translate(_LETTERS)
            )
    end = cell.find(" ", MEASURED)
    head, rest = (cell, "") if end < 0 else (cell[:end], cell[end:])
    return in_words(folded(with_plain_measures(head) + rest))


def in_words(text: str) -> str:
    """Chinese and Japanese have no spaces, so each character is taken for a word."""
    return text if text.isascii() else " ".join(_CHINESE.sub(r" \g<0> ", text).split())
