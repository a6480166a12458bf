"""Cells that stand where a name should, and name nobody."""

import re
from collections import Counter
from collections.abc import Iterable

from erviz.text import lexicon
from erviz.text.normalise import repair, romanise

# "Null", "Na" and "Nan" are names. What programs write for a missing value is not.
_MISSING = re.compile(
    r"[-‐–—?._*/#\\ ]*|[<(\[#]?(?:NULL|null|NA|na|NaN|nan|NIL|nil|(?i:n ?[/.] ?[adn]\.?))[>)\]]?"
    r"|(?i:null null|[(\[](?:blank|empty)[)\]])"
)
_LONGEST_PHRASE = 4  # words
_FIRST_WORDS = lexicon.PLACEHOLDER_NOUNS.union(
    word[:n] for word in (*lexicon.PLACEHOLDERS, "null", "nan", "nil") for n in range(len(word) + 1)
)


def names_nobody(name: str) -> bool:
    """Whether a cell is blank or a placeholder.

    >>> [names_nobody(name) for name in ("N/A", "Name withheld", "Null", "Unknown Soldier Inn")]
    [True, True, False, False]
    """
    head = name.partition(" ")[0].lower()
    if head.isalpha() and head.isascii() and head not in _FIRST_WORDS:
        return False
    text = repair(name)
    if _MISSING.fullmatch(text):
        return True
    words, found = romanise(text).split(), False
    while words:
        sizes = range(min(len(words), _LONGEST_PHRASE), 0, -1)
        size = next((n for n in sizes if "".join(words[:n]) in lexicon.PLACEHOLDERS), 0)
        # Short syllables may spell one by chance, as An On and Mi Sang do.
        if size > 1 and all(map(lexicon.is_name, words[:size])):
            return False
        if not size and words[0] not in lexicon.PLACEHOLDER_NOUNS:
            return False
        found, words = found or size > 0, words[max(size, 1) :]
    return found


def nobody_note(placeholders: Iterable[str]) -> str:
    """A sentence for the user on the rows that hold these placeholders."""
    counts = Counter(sorted(placeholders))
    rows = "One row holds" if counts.total() == 1 else f"{counts.total():,} rows hold"
    example = counts.most_common(1)[0][0]
    return f"{rows} a placeholder such as {example!r}, which names nobody and so joins nothing."
