"""What every kind of column must say of itself. The model sees only codes and levels."""

import re
import string
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from erviz.text.edits import differences
from erviz.text.normalise import romanise
from erviz.text.vectors import spaced

_GAPS = string.punctuation + "".join(filter(str.isspace, map(chr, range(128))))
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + _GAPS).encode(), (string.ascii_lowercase + " " * len(_GAPS)).encode()
)
_NO_DIGIT = re.compile("[^0-9]")
NEIGHBOURS = 5  # numbers that are no further apart are two real ones, and not a slip
_WHOLE_FLOAT = re.compile(r"(?<=^\d)(\d*)\.0+$")


class Level(NamedTuple):
    """One way in which a copy stands to its original."""

    words: str  # completes "the two cells are ..."
    start: float  # its share of the copies, before the file has been read
    close: bool = False  # whether it is the same value in all but a slip
    slip: bool = False  # whether it is a mistake, which seldom happens to make another real value
    sibling: bool = False  # whether it is how the members of a series differ


class Kind:
    """One kind of column: how it is recognised, read and compared."""

    name: ClassVar[str]
    headers: ClassVar[frozenset[str]] = frozenset()  # words that announce it, folded
    levels: ClassVar[tuple[Level, ...]]  # the nearest first; unrelated values come after the last
    new: ClassVar[float] = 0.4  # the chance that a cell is no copy, before the file has been read
    rarity: ClassVar[float] = 1e-4  # the chance that a stranger has a given value, likewise
    # The candidates show only some of a value's neighbours. So no value is taken to have fewer
    # than this share of the usual number.
    floor: ClassVar[float] = 0.3
    graded: ClassVar[bool] = True  # whether its levels are degrees of one likeness
    describes: ClassVar[bool] = False  # whether it says who a row is, wherever it is found
    placeholders: ClassVar[bool] = False  # whether a value that very many names share is one
    own: ClassVar[bool] = False  # whether a value belongs to one entity only, and lasts
    is_whole: ClassVar[bool] = False  # whether a term of its own weighs an entity's values together

    def fits(self, cells: Sequence[str]) -> float:
        """The share of these cells, none blank, that could be of this kind."""
        return 1.0

    def shows(self, cells: Sequence[str]) -> bool:
        """Whether these cells are of this kind, whatever their header."""
        return False

    def read(self, cells: Sequence[str]) -> list[str]:
        """Each distinct cell in the form that is compared; "" if it says nothing."""
        return [folded(cell) for cell in cells]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """The level of each pair of different values, `values[u]` and `values[v]`."""
        raise NotImplementedError

    def among(self, values: np.ndarray) -> "Kind":
        """The kind that compares a few values as it would if they were among all of these."""
        return self

    def start_shares(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Each level's share of the copies before learning, when so many `rows` have each value."""
        return np.array([level.start for level in self.levels])

    def vague(self, values: np.ndarray) -> np.ndarray:
        """Which values only hint at a fuller one."""
        return np.zeros(len(values), bool)

    def known_shares(self, values: np.ndarray) -> np.ndarray:
        """The share of all entities known to have each value, apart from any file."""
        return np.zeros(len(values))


def words(text: str) -> frozenset[str]:
    """A set of words, written as one text."""
    return frozenset(text.split())


def folded(cell: str) -> str:
    """As `romanise`, and quick for plain text."""
    if not cell.isascii() or "&" in cell:
        return romanise(cell)
    text = cell.encode().translate(_PLAIN, b"'`").decode()
    while "  " in text:  # several times as quick as splitting a long text into words
        text = text.replace("  ", " ")
    return text.strip()


def code(cell: str) -> str:
    """Letters and digits alone, less the ".0" that a spreadsheet adds to a whole number."""
    return folded(_WHOLE_FLOAT.sub(r"\1", cell)).replace(" ", "")


def share(test: Callable[[str], object], cells: Collection[str]) -> float:
    """The share of the cells that pass a test."""
    return sum(n for cell, n in Counter(cells).items() if test(cell)) / max(len(cells), 1)


def first_true(conditions: Iterable[np.ndarray]) -> np.ndarray:
    """The first level from 1 whose condition holds, or the one after the last."""
    listed = list(conditions)
    return np.select(listed, np.arange(1, len(listed) + 1), len(listed) + 1).astype(np.int8)


def differ_in_digits(values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Whether both of a pair have digits, and other ones, as 71st and 72nd Street do."""
    digits = np.array([_NO_DIGIT.sub("", value) for value in values], object)
    return (digits[u] != digits[v]) & (digits[u] != "") & (digits[v] != "")


def consecutive(values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Whether a pair's numbers were given out one after the other, or all but."""
    numbers = np.array([int(_NO_DIGIT.sub("", value)[-15:] or 0) for value in values], np.int64)
    gap = np.abs(numbers[u] - numbers[v])
    return (gap > 0) & (gap <= NEIGHBOURS)


class Spelt:
    """How pairs of values differ as strings."""

    def __init__(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> None:
        lengths = np.fromiter(map(len, values), np.int32, len(values))
        self._values, self._u, self._v = values, u, v
        a, b = lengths[u], lengths[v]
        self.shorter, self.longer = np.minimum(a, b), np.maximum(a, b)
        self.head, self.tail, self.edits = differences(values, u, v)

    def scores(
        self, scorer: Callable[..., float], pairs: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        """One of rapidfuzz's scores, for each of these pairs."""
        a, b = self._values[self._u[pairs]], self._values[self._v[pairs]]
        return cpdist(a, b, scorer=scorer)  # type: ignore[call-overload]

    def alike(self, least: float) -> np.ndarray:
        """Whether their Jaro–Winkler similarity is so high. Most have too few letters in common."""
        (chars, ends), u, v = spaced(self._values), self._u, self._v
        letters = np.bitwise_or.reduceat(np.int32(1) << chars % 31, ends[:-1])
        lengths, both = (np.diff(ends) - 2).astype(np.float32), letters[u] & letters[v]
        shared = np.minimum(*(lengths[x] - np.bitwise_count(letters[x] ^ both) for x in (u, v)))
        gap = (2 - shared / self.shorter.clip(1) - shared / self.longer) / 3
        found = gap * (1 - self.head.clip(max=4) / 10) < 1.001 - least
        found[found] = self.scores(JaroWinkler.similarity, found) >= least
        return found

    def within(self, edits: int, least: int) -> np.ndarray:
        """Whether they are so few edits apart, and long enough for that to mean something."""
        return (self.edits <= edits) & (self.longer >= least)

    def begins(self) -> np.ndarray:
        """Whether one begins the other."""
        return self.head == self.shorter

    def ends(self) -> np.ndarray:
        """Whether one ends the other."""
        return self.tail == self.shorter
