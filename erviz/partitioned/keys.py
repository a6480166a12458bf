"""The keys by which rows in different parts find each other: a value or a word, or two at once."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erviz.association.candidates.blocking import FEW_CELLS, LONGEST
from erviz.columns.field import Field, sharpest_first
from erviz.columns.kinds.text import Text
from erviz.data.texts import arrow_text
from erviz.partitioned.reading import ROW, Sample, hashed

VALUES = 8  # of a row, from its sharpest fields
WORDS = 6  # its rarest
HALVED = 3  # of those values
SPARSE = 0.005  # a field that fewer rows have is not worth a place among those
MANY_SHORT = 0.1  # of the rows have few cells, if halves of values are worth their keys
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Keying:
    """Which columns of a frame of values give keys."""

    whole: dict[str, int]  # with the salt of each one's hash
    halved: tuple[str, ...]  # in a short row every value may have a slip, but not in both halves
    wordy: tuple[str, ...]
    word_counts: pd.Series  # in the sample, by hash, so that all parts agree which words are rare

    def keys(self, values: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Every key of every row, and the number of that row. Only that of a whole row is odd."""
        tokens = [hashed(values[column], salt) for column, salt in self.whole.items()]
        if self.wordy:
            tokens += list(self._rarest_words(values).T)
        both = list(combinations_with_replacement(tokens, 2))
        beside = dict(zip(self.whole, ([own] for own in tokens), strict=False))
        for k, column in enumerate(self.halved):
            halves = _halves(values[column], 10_000 + 2 * k)
            both += product(halves, (x for c in beside if c != column for x in beside[c]))
            beside[column] += halves
        numbers, whole = values[ROW].to_numpy(np.uint32), reduce(_mixed, tokens)
        keys, rows = [whole[whole != 0] | 1], [numbers[whole != 0]]
        for a, b in both:
            filled = (a != 0) & (b != 0)
            keys.append(_mixed(np.minimum(a, b), np.maximum(a, b))[filled] << 1)
            rows.append(numbers[filled])
        return np.concatenate(keys), np.concatenate(rows)

    def _rarest_words(self, values: pd.DataFrame) -> np.ndarray:
        words = pd.concat(_words(values[column]) for column in self.wordy).drop_duplicates()
        words["count"] = self.word_counts.reindex(words["word"], fill_value=0).to_numpy()
        words = words.sort_values(["place", "count", "word"])
        turn = words.groupby("place").cumcount().to_numpy()
        found, kept = np.zeros((len(values), WORDS), np.uint64), words[turn < WORDS]
        found[kept["place"], turn[turn < WORDS]] = kept["word"]
        return found


def keying_of(sample: Sample) -> Keying:
    """The keys that suit a table's fields."""
    column = {field: str(k) for k, field in enumerate(sample.fields)}
    wordy = [field for field in sample.fields if _is_wordy(field)]
    sharp = sharpest_first([field for field in sample.fields if _filled(field) > SPARSE])[:VALUES]
    # A family name often stands in the place of a given name, so the two have one salt.
    whole = {
        column[field]: 0 if field.kind.name in ("given", "family") else 1 + int(column[field])
        for field in sharp or sample.fields[:VALUES]
    }
    words = [_words(field.cells)["word"] for field in wordy] or [pd.Series(dtype=np.uint64)]
    cells = np.sum([field.codes >= 0 for field in sample.fields], axis=0)
    is_short = np.mean(cells < FEW_CELLS) > MANY_SHORT
    halved = tuple(column[field] for field in sharp if is_short and field not in wordy)[:HALVED]
    counts = pd.concat(words).value_counts()
    return Keying(whole, halved, tuple(column[field] for field in wordy), counts)


def _halves(values: pd.Series, salt: int) -> list[np.ndarray]:
    texts = values.tolist()
    ends = [x[: len(x) // 2] for x in texts], [x[-(len(x) // 2) :] for x in texts]
    return [hashed(np.array(own, object), salt + k) for k, own in enumerate(ends)]


def _mixed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a * _ODD + b


def _filled(field: Field) -> float:
    return float(np.mean(field.codes >= 0))


def _is_wordy(field: Field) -> bool:
    return isinstance(field.kind, Text) or field.kind.name in ("organisation", "list", "address")


def _words(texts: pd.Series | np.ndarray) -> pd.DataFrame:
    """The hash of each `word`, and the `place` of its text."""
    lists = pc.split_pattern(pc.utf8_slice_codeunits(arrow_text(texts), 0, LONGEST), " ")
    words = hashed(pd.Series(pd.array(lists.flatten().cast(pa.large_string()), "str")), 0)
    places = pc.list_parent_indices(lists).to_numpy()
    return pd.DataFrame({"place": places, "word": words})[words != 0]
