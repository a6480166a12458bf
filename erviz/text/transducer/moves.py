"""The transducer's vocabulary: where it can stand, its states, and what each move does.

A move's probability depends on the state, on the place in the parent, and on the parent's next
character. `start_values` says which moves each model allows.
"""

from enum import IntEnum

import numpy as np

SLOTS = 256  # characters past Latin-1 share slot 0, and have no edits of their own learnt


class Place(IntEnum):
    """What lies ahead in the parent."""

    FIXED_ORDER = 0  # the first three come before any character is read
    TWO_WORDS = 1
    MORE_WORDS = 2
    END = 3
    INSIDE = 4
    DOUBLED = 5  # the same letter as the last
    SPACE = 6
    SPACE_AFTER_INITIAL = 7
    INITIAL = 8  # this and all the rest start a word
    WORD = 9
    WORD_WITH_VARIANTS = 10
    LAST_WORD = 11
    LAST_WORD_WITH_VARIANTS = 12
    TRADE_WORD = 13
    TRADE_WORD_WITH_VARIANTS = 14
    LIGHT_WORD = 15  # a title, suffix, particle or legal form
    LIGHT_WORD_WITH_VARIANTS = 16


class State(IntEnum):
    """What the last move did."""

    BEGIN = 0
    COPIED = 1
    EDITING = 2  # inside an edit region
    DROPPED = 3
    ADDED = 4
    ACRONYM = 5
    ADDING = 6  # part of the way through a new word, with no choice but to finish it


class Move(IntEnum):
    COPY = 0
    COPY_IN_REGION = 1
    SUBSTITUTE = 2
    DELETE = 3
    INSERT = 4
    DROP = 5
    SKIP = 6
    CUT = 7
    ADD = 8
    COMPLETE = 9
    INITIAL = 10
    ACRONYM = 11
    END_ACRONYM = 12
    VARIANT = 13
    STOP = 14
    KEEP_ORDER = 15
    LAST_WORD_FIRST = 16
    FIRST_WORD_LAST = 17


class Reads(IntEnum):
    """How much of the parent a move uses up."""

    NOTHING = 0
    CHARACTER = 1
    UP_TO_SPACE = 2
    THROUGH_SPACE = 3


class Writes(IntEnum):
    """What a move adds to the child: one character, or none."""

    NOTHING = 0
    SAME = 1  # the arc's own character
    SUBSTITUTE = 2  # drawn given the character that it replaces
    INSERTION = 3  # drawn given the parent's last character
    NEW_LETTER = 4  # drawn from the language model, which chose no space
    NEW_SPACE = 5  # the same draw, when it chose a space


UNCHANGED = -1
# For each move up to END_ACRONYM: what it reads, what it writes, and the state that follows.
EFFECTS = np.array(
    [
        (Reads.CHARACTER, Writes.SAME, State.COPIED),  # COPY
        (Reads.CHARACTER, Writes.SAME, State.EDITING),  # COPY_IN_REGION
        (Reads.CHARACTER, Writes.SUBSTITUTE, State.EDITING),  # SUBSTITUTE
        (Reads.CHARACTER, Writes.NOTHING, State.EDITING),  # DELETE
        (Reads.NOTHING, Writes.INSERTION, State.EDITING),  # INSERT
        (Reads.THROUGH_SPACE, Writes.NOTHING, State.DROPPED),  # DROP
        (Reads.THROUGH_SPACE, Writes.NOTHING, UNCHANGED),  # SKIP
        (Reads.UP_TO_SPACE, Writes.NOTHING, State.DROPPED),  # CUT
        (Reads.NOTHING, Writes.NEW_LETTER, State.ADDING),  # ADD
        (Reads.CHARACTER, Writes.NEW_LETTER, State.ADDING),  # COMPLETE
        (Reads.UP_TO_SPACE, Writes.SAME, State.COPIED),  # INITIAL
        (Reads.THROUGH_SPACE, Writes.SAME, State.ACRONYM),  # ACRONYM
        (Reads.NOTHING, Writes.SAME, State.COPIED),  # END_ACRONYM, which writes a space
    ],
    dtype=np.int64,
)
SHAPE = (len(Place), SLOTS, len(State), len(Move))  # of the moves' probabilities and counts
EDITS_SHAPE = (2, SLOTS, SLOTS)  # substitutions then insertions, by parent's and child's character
