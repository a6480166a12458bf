"""Folded texts as lists of words, and which words of one text are found in another.

A word is found if the other text has it as it is, with a slip, shortened, run together with its
neighbours or as their initials. A word with a digit has no slips: 2A is not a form of 2B.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erviz.kernels.compiler import cached, compiled
from erviz.text.edits import edits_between
from erviz.text.variants import VARIANTS
from erviz.text.vectors import spaced

MOST_WORDS = 64  # of a text, which is as many as a mask has bits
MOST_UNMATCHED = 20  # words of each text, past which only equal words are looked for
MOST_JOINED = 5  # words that may be run together, or shortened to their initials
SLIP_SHARE = 0.15  # a word that is nearly as common as its look-alike is a word of its own
WORD, NUMBER, QUANTITY, CODE = SORTS = range(4)
_UNSPACED = r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])"  # scripts written without spaces
# Words that only join the others, or announce them, and that anyone may leave out.
_FILLER = r"\b(the|of|by|for|with|and|size|colou?r|und|mit|von|fur|grosse|farbe) "
_NUMBER = r"^(\d+|x{0,2}(i{2,3}|iv|vi{1,3}|ix)|[ivx]|x[ivx])$"
_QUANTITY = r"^\d[\d.x]*(?P<unit>[a-z]{1,4})$"
_ONE = np.uint64(1)
_inlined = compiled(_nrt=False, forceinline=True)  # a call would copy all the arrays of `Words`


class Words(NamedTuple):
    """Some texts, as numbers into their vocabulary."""

    start: np.ndarray  # (n_texts + 1,) where each text begins in `word`
    word: np.ndarray
    holders: np.ndarray  # (n_words,) the texts that have each word
    sort: np.ndarray  # (n_words,) one of SORTS
    slot: np.ndarray  # (n_words,) under 64, for its sort, its unit, or being a colour or a size
    chars: np.ndarray  # the vocabulary, as `spaced` gives it
    ends: np.ndarray


def split_words(texts: Collection[str]) -> tuple[Words, np.ndarray]:
    """The texts' words, and the vocabulary in alphabetical order."""
    whole = pa.array(texts, pa.large_string())
    if not pc.all(pc.string_is_ascii(whole)).as_py():
        whole = pc.utf8_trim(pc.replace_substring_regex(whole, _UNSPACED, r" \1 "), " ")
    whole = pc.replace_substring_regex(whole, _FILLER, "")
    lists = pc.list_slice(pc.utf8_split_whitespace(whole, max_splits=MOST_WORDS), 0, MOST_WORDS)
    encoded = lists.flatten().dictionary_encode()
    plain = pc.replace_substring_regex(encoded.dictionary, r"^0+(\d+)$", r"\1")
    for forms in VARIANTS:
        standing_for = pa.array([*forms.values()], plain.type).take(
            pc.index_in(plain, pa.array([*forms]))
        )
        plain = pc.coalesce(standing_for, plain)
    vocabulary = pc.unique(plain).sort()
    word = pc.index_in(plain, vocabulary).to_numpy()[encoded.indices.to_numpy()]
    lengths = pc.list_value_length(lists).to_numpy()
    held = np.sort(np.arange(len(lists)).repeat(lengths) * len(vocabulary) + word)
    holders = np.bincount(held[np.diff(held, prepend=-1) > 0] % max(len(vocabulary), 1))

    def has(pattern: str) -> np.ndarray:
        return pc.match_substring_regex(vocabulary, pattern).to_numpy(zero_copy_only=False)

    sort = np.select([has(_NUMBER), has(_QUANTITY), has(r"\d")], [NUMBER, QUANTITY, CODE], WORD)
    units = pc.struct_field(pc.extract_regex(vocabulary, _QUANTITY), 0).fill_null("")
    unit = units.dictionary_encode().indices.to_numpy() % (62 - len(SORTS) - len(VARIANTS))
    slot = np.where(sort == QUANTITY, len(SORTS) + len(VARIANTS) + unit, sort)
    for k, forms in enumerate(VARIANTS):
        slot[has(f"^({'|'.join(forms)})$")] = len(SORTS) + k
    listed = vocabulary.to_numpy(zero_copy_only=False)
    start = np.append(0, lengths.cumsum(dtype=np.int64))
    return Words(start, word.astype(np.int32), holders, sort, slot, *spaced(listed)), listed


def found_words(words: Words, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """(n_pairs, 2, 2) masks, for `u` and then `v`: of the words that the other text has as they
    are, and of those that it has in any form.

    >>> words, _ = split_words(["red mug 2a", "mug rd 2b"])
    >>> found_words(words, np.array([0]), np.array([1]))[0, 0].tolist() == [0b010, 0b011]
    True
    """
    return _found_words(words, np.asarray(u, np.int32), np.asarray(v, np.int32))


@_inlined
def has_bit(mask: np.uint64, place: int) -> bool:
    """Whether a mask holds the word at this place of its text."""
    return mask >> np.uint64(place) & _ONE != 0


@cached()
def _found_words(words: Words, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    found, rows = np.zeros((len(u), 2, 2), np.uint64), np.empty((3, 9), np.int64)
    seen_at, (letters, initial) = np.full(len(words.holders), -1), _outlines(words)
    left = np.empty((2, MOST_WORDS), np.int64)
    _compare_pairs(words, u, v, letters, initial, seen_at, left, rows, found)
    return found


@compiled(_nrt=False)
def _compare_pairs(
    words: Words,
    u: np.ndarray,
    v: np.ndarray,
    letters: np.ndarray,
    initial: np.ndarray,
    seen_at: np.ndarray,
    left: np.ndarray,
    rows: np.ndarray,
    found: np.ndarray,
) -> None:
    """The last four are room to work in. This allocates nothing, so numba counts no references."""
    for k in range(len(u)):
        a = words.word[words.start[u[k]] : words.start[u[k] + 1]]
        b = words.word[words.start[v[k]] : words.start[v[k] + 1]]
        found[k, 0, 0], n_a = _equal_words(a, b, seen_at, 2 * k, left[0])
        found[k, 1, 0], n_b = _equal_words(b, a, seen_at, 2 * k + 1, left[1])
        in_a, in_b = found[k, 0, 0], found[k, 1, 0]
        for i in left[0, : n_a * (max(n_a, n_b) <= MOST_UNMATCHED)]:
            own_initial, own_letters = initial[a[i]], letters[a[i]]
            for j in left[1, :n_b]:
                y = np.uint32(b[np.uint64(j)])
                if own_initial == initial[y] or not _differ_widely(own_letters, letters[y]):
                    of_b = _standing_for(words, a[i], b, j, rows)
                    of_a = _standing_for(words, b[j], a, i, rows)
                    if of_a or of_b:
                        in_a, in_b = in_a | _bits(i, max(of_a, 1)), in_b | _bits(j, max(of_b, 1))
        found[k, 0, 1], found[k, 1, 1] = in_a, in_b


@_inlined
def _equal_words(
    own: np.ndarray, other: np.ndarray, seen_at: np.ndarray, turn: int, left: np.ndarray
) -> tuple[np.uint64, int]:
    """A mask of the words that the other text has too, and how many places are put in `left`."""
    for word in other:
        seen_at[np.uint32(word)] = turn
    mask, n_left = np.uint64(0), 0
    for place, word in enumerate(own):
        is_seen = seen_at[np.uint32(word)] == turn
        mask |= np.uint64(is_seen) << np.uint64(place)
        left[n_left], n_left = place, n_left + 1 - is_seen
    return mask, n_left


@_inlined
def _bits(first: int, n: int) -> np.uint64:
    return ((_ONE << np.uint64(n)) - _ONE) << np.uint64(first)


@_inlined
def _standing_for(words: Words, word: int, text: np.ndarray, first: int, rows: np.ndarray) -> int:
    """How many words of a text, from `first` on, a word is another form of."""
    n = _spanned(words, word, text, first)
    return 1 if not n and _is_form_of(words, word, text[first], rows) else n


@compiled()
def _outlines(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """A mask of each word's letters, and its first. Whatever has a digit gets an empty mask."""
    letters = np.zeros(len(words.holders), np.uint64)
    for word in range(len(letters)):
        at, length = _span(words, word)
        for k in range(length if words.sort[word] == WORD else 0):
            letters[word] |= _ONE << np.uint64(words.chars[at + k] & 63)
    return letters, words.chars[words.ends[: len(letters)] + 1]


@_inlined
def _differ_widely(a: np.uint64, b: np.uint64) -> bool:
    """Whether two masks of letters differ by more than two slips could make them."""
    differing = a ^ b
    for _ in range(4):
        differing &= differing - _ONE
    return differing != 0 and a != 0 and b != 0


@_inlined
def _span(words: Words, word: int) -> tuple[int, int]:
    return words.ends[word] + 1, words.ends[word + 1] - words.ends[word] - 2


@_inlined
def _spanned(words: Words, word: int, text: np.ndarray, first: int) -> int:
    """How many words of a text, from `first` on, are run together or abbreviated in `word`."""
    chars, (at, length) = words.chars, _span(words, word)
    if length < 2 or chars[at] != chars[words.ends[text[first]] + 1]:
        return 0
    is_joined, is_initials, used = True, words.sort[word] == WORD, 0
    for n in range(min(MOST_JOINED, len(text) - first)):
        part, size = _span(words, text[first + n])
        is_joined &= used + size <= length
        for k in range(size if is_joined else 0):
            is_joined &= chars[at + used + k] == chars[part + k]
        is_initials &= n < length and chars[at + n] == chars[part]
        used += size
        if (is_joined and used == length) or (is_initials and n + 1 == length):
            return n + 1
    return 0


@_inlined
def _is_form_of(words: Words, short: int, long: int, rows: np.ndarray) -> bool:
    """Whether `short` is a slip or a shortening of `long`, or a code within it."""
    chars, (a, n), (b, m) = words.chars, _span(words, short), _span(words, long)
    if n > m:
        return False
    if words.sort[short] != WORD or words.sort[long] != WORD:
        return n >= 4 and words.sort[long] == CODE and _is_within(chars, a, n, b, m)
    if chars[a] == chars[b]:
        head = kept = 0
        for k in range(m):
            kept += kept < n and chars[a + kept] == chars[b + k]
            head += head == k and kept > k
        if head == n or (kept == n and (n > 2 or not _is_vowel(chars[a + 1]))):
            return n > 1 or m > 2
    rarer, commoner = words.holders[short], words.holders[long]
    if m < 4 or m - n > 2 or min(rarer, commoner) > max(SLIP_SHARE * max(rarer, commoner), 2):
        return False
    return edits_between(chars, a, n, b, m, rows) <= 1 + (m >= 8)


@_inlined
def _is_within(chars: np.ndarray, a: int, n: int, b: int, m: int) -> bool:
    """Whether one code stands in another, with none of its numbers cut short."""
    for at in range(b, b + m - n + 1):
        k = 0
        while k < n and chars[a + k] == chars[at + k]:
            k += 1
        if k == n and not _is_in_number(chars, at) and not _is_in_number(chars, at + n):
            return True
    return False


@_inlined
def _is_vowel(char: int) -> bool:
    return char in (ord("a"), ord("e"), ord("i"), ord("o"), ord("u"))


@_inlined
def _is_in_number(chars: np.ndarray, at: int) -> bool:
    return ord("0") <= chars[at - 1] <= ord("9") and ord("0") <= chars[at] <= ord("9")
