"""Where one cell differs from another, in pieces to mark and in words."""

import re

from rapidfuzz.distance import OSA, Levenshtein

LONGEST = 300  # characters of a cell that are shown
LEAST_LIKENESS = 0.4  # below it, the letters that two cells share are chance
MOST_EDITS = 3
_WORD = re.compile(r"\w+")


def pieces(text: str, other: str) -> list[tuple[str, bool]]:
    """`text` in pieces, each with whether `other` lacks it. Letter case does not count.

    Where only `other` has something, the character next to the gap is marked.

    Examples
    --------
    >>> pieces("Harold Coklins", "HAROLD COLLINS")
    [('Harold Co', False), ('k', True), ('lins', False)]
    >>> pieces("Lee, Hannah", "Ines Lee")
    [('Lee, ', False), ('Hannah', True)]
    """
    ours, theirs = _caseless(text), _caseless(other)
    if not text:
        return [("", False)]
    marked = min(_by_letters(ours, theirs), _by_words(ours, theirs), key=sum)
    cuts = [k for k in range(len(text)) if k == 0 or marked[k] != marked[k - 1]]
    return [(text[a:b], marked[a]) for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def edits(parent: str, child: str) -> str:
    """What turns one cell into another.

    Examples
    --------
    >>> edits("12 Elm Road", "21 Elm Rd")
    '“12” → “21”, drops “oa”'
    """
    ours, theirs = _caseless(parent), _caseless(child)
    if OSA.normalized_similarity(ours, theirs) < LEAST_LIKENESS:
        return f"“{parent}” → “{child}”"
    same = Levenshtein.opcodes(ours, theirs).as_matching_blocks()
    found, i, j = [], 0, 0
    for block in same:
        # One letter between two edits is part of both, as when two letters change places.
        if block.size == 1 and (block.a, block.b) != (i, j) and block is not same[-2]:
            continue
        old, new = parent[i : block.a], child[j : block.b]
        if old or new:
            change = f"“{old}” → “{new}”" if old and new else f"“{old or new}”"
            found.append(("" if old and new else "drops " if old else "adds ") + change)
        i, j = block.a + block.size, block.b + block.size
    more = [f"and {len(found) - MOST_EDITS} more"] * (len(found) > MOST_EDITS)
    return ", ".join(found[:MOST_EDITS] + more)


def clipped(text: str, longest: int = LONGEST) -> str:
    """A cell on one line, and no longer than can be read."""
    text = " ".join(text[: 4 * longest].split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _by_letters(ours: str, theirs: str) -> list[bool]:
    if OSA.normalized_similarity(ours, theirs) < LEAST_LIKENESS:
        return [True] * len(ours)
    marked = [False] * len(ours)
    for edit in Levenshtein.editops(ours, theirs):
        marked[min(edit.src_pos, len(ours) - 1)] = True
    return marked


def _by_words(ours: str, theirs: str) -> list[bool]:
    """Each word against the other's likest, wherever that stands. Numbers keep their order."""
    if not any(map(str.isalpha, ours)):
        return [True] * len(ours)
    marked, others = [False] * len(ours), _WORD.findall(theirs)
    for word in _WORD.finditer(ours):
        likest = max(others, key=lambda x: OSA.normalized_similarity(word[0], x), default="")
        marked[word.start() : word.end()] = _by_letters(word[0], likest)
    return marked


def _caseless(text: str) -> str:
    """Lower case with every character in its place, which `str.lower` does not promise."""
    return "".join(character.lower()[0] for character in text)
