"""Which of an entity's values in one column the others were copied from.

A value is scored as the root of the entity's copies: by the learnt chance of each alteration, by
how ordinary it is, since slips make odd words, and by its being the fuller of two forms.
"""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.columns.field import Field, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.kind import Kind
from erviz.columns.placeholders import says_nothing
from erviz.columns.recognition import PERSONAL, Column
from erviz.text import lexicon
from erviz.text.vectors import spaced

MOST_RIVALS = 12  # only so many of an entity's commonest values are tried as the original
MOST_COUNTED = 20_000  # values that are sampled to learn which spellings are ordinary
LONGEST = 200  # characters of a value that are looked at
# Costs, as minus log chances.
REPEATED = 2.0  # for each further copy of an altered value
EXPANDED = 9.0  # for a copy that is fuller than its original
UNRELATED = 8.0
ORDINARY = 0.4  # how much of the log odds of being ordinary counts
CONFIRMED = 2.0  # for each of the entity's other columns that spells a value the same way

_WORD = re.compile(r"[^\W\d]+")
_STAND_IN_YEAR = re.compile(r"(?<!\d)(0001|1111|1899|1900|1970|9999)(\d{4})?(?!\d)")


@dataclass(frozen=True, eq=False)
class Values:
    """A column as it is merged. Arrays have one entry a row."""

    column: Column
    kind: Kind
    rates: np.ndarray  # of each of the kind's levels, among copies
    values: np.ndarray  # distinct, as the kind reads them
    codes: np.ndarray  # −1 for a blank or a placeholder
    doubtful: np.ndarray  # a cell that serves only if the entity has no other

    @classmethod
    def of(
        cls, column: Column, cells: np.ndarray, field: Field | None, rates: Sequence[float]
    ) -> "Values":
        """`field` is the model's reading of just this column, with its `rates`, if it has one."""
        kind = KINDS["identifier" if column.part else column.kind]
        codes, texts = pd.factorize(cells)
        read = read_distinct(texts, kind.read)
        # Words that the kind cannot read are still the user's data, and Null is also a surname.
        unread = np.array(
            [not value and _is_kept(text, column) for text, value in zip(texts, read, strict=True)],
            bool,
        )
        own = Field.of(column.header, (), kind, read)
        values = np.append(own.values, texts[unread])
        own.codes[unread] = len(own.values) + np.arange(unread.sum())
        doubtful = unread[codes]
        if field is not None:  # it may have found a placeholder, or a name in the wrong column
            doubtful |= field.codes < 0
            if column.kind in PERSONAL[1:]:
                doubtful |= _misplaced(read[codes], field.cells)
        known = field is not None and field.kind is kind and len(rates)
        shares = np.array(rates[:-1] if known else [level.start for level in kind.levels])
        return cls(column, kind, shares / shares.sum(), values, own.codes[codes], doubtful)

    @classmethod
    def of_field(cls, column: Column, field: Field) -> "Values":
        """The column as the model has read it, which is enough to confirm another's values."""
        return cls(column, field.kind, np.zeros(0), field.values, field.codes, field.codes < 0)


def originals(column: Values, clusters: np.ndarray, context: Sequence[Values]) -> np.ndarray:
    """For each row, the code of the value that its cell is a copy of, or −1 if it has none.

    Cells that are no copies of each other have different originals: they really disagree.
    """
    rows = pd.DataFrame({"cluster": clusters, "value": column.codes, "doubtful": column.doubtful})
    rows = rows[rows["value"] >= 0]
    rows = rows[rows["doubtful"] == rows.groupby("cluster")["doubtful"].transform("min")]
    found = np.full(len(clusters), -1)
    found[rows.index] = rows["value"]
    held = rows[~rows["doubtful"]].groupby(["cluster", "value"], as_index=False).size()
    contested = held["cluster"].duplicated(keep=False)
    if contested.any() and column.column.used:
        rivals = held[contested].sort_values(["cluster", "size"], ascending=[True, False])
        rivals = rivals.reset_index(drop=True)
        merit = ORDINARY * _ordinariness(column, rivals["value"].to_numpy(), held, contested)
        merit += CONFIRMED * _confirmations(column, rivals, clusters, context)
        rivals["original"] = rivals["value"].to_numpy()[_roots(column, rivals, merit)]
        copies = rows.reset_index().merge(rivals)
        found[copies["index"]] = copies["original"]
    return found


def neatness(cells: np.ndarray) -> np.ndarray:
    """How well each cell is written: in its column's usual form, in full and with its accents."""
    codes, texts = pd.factorize(cells)
    text = pd.Series(texts, dtype="str").str[:LONGEST]
    form = text.str.replace("[^\x00-\x7f]", "a", regex=True)
    for pattern, mark in (("[a-z]+", "a"), ("[A-Z]+", "A"), ("[0-9]", "9")):
        form = form.str.replace(pattern, mark, regex=True)
    forms = pd.factorize(form)[0]
    letters = text.str.replace("[\x00-@[-`{-\x7f]+", "", regex=True).str.len().to_numpy()
    accents = text.str.contains("[À-ɏ]").to_numpy(float) - 3 * text.str.contains(
        "[ÃÂ][^ -~]|&#?\\w+;"
    )
    cased = (text != text.str.upper()) & (text != text.str.lower())
    usual = np.log(np.bincount(forms[codes]))[forms]
    return (0.4 * usual + 0.6 * letters + 2.5 * accents + 2.0 * cased).to_numpy()[codes]


def _is_kept(text: str, column: Column) -> bool:
    """Whether a cell that its kind could not read is still data, and no placeholder."""
    if says_nothing(text):
        return (
            column.kind in PERSONAL[1:]
            and text.istitle()
            and lexicon.surname_share(text.lower()) > 0
        )
    if len(text) < 3 or (any(map(str.isalpha, text)) and not _STAND_IN_YEAR.search(text)):
        return "@" not in text  # an e-mail address that was not read is a placeholder
    digits = re.sub(r"\D", "", text)
    is_filler = len(set(digits[-7:])) < 2 or digits.lstrip("0") in "1234567890"
    return not (is_filler or _STAND_IN_YEAR.search(text))


def _misplaced(written: np.ndarray, taken: np.ndarray) -> np.ndarray:
    other = np.flatnonzero(written != taken)
    found = np.zeros(len(written), bool)
    found[other] = [
        b not in a.replace(" ", "") for a, b in zip(written[other], taken[other], strict=True)
    ]
    return found


def _roots(column: Values, rivals: pd.DataFrame, merit: np.ndarray) -> np.ndarray:
    """For each rival, the place of the best of those that are joined to it by close copies."""
    places = rivals[["cluster"]].reset_index()
    pairs = places[places.groupby("cluster").cumcount() < MOST_RIVALS].merge(places, on="cluster")
    parent, child = pairs[pairs["index_x"] != pairs["index_y"]][["index_x", "index_y"]].to_numpy().T
    value, copies = rivals["value"].to_numpy(), rivals["size"].to_numpy()
    cost, repeat, close = _alterations(column, value[parent], value[child])
    cost += repeat * (copies[child] - 1)
    score = np.where(np.isin(places["index"], parent), 0.0, -np.inf)
    score -= np.bincount(
        parent, cost + np.where(repeat < REPEATED, 0, merit[child] - merit[parent]) / 2, len(score)
    )
    rank = np.argsort(np.lexsort([-value, score]))
    best = rank.copy()
    np.maximum.at(best, child[close], rank[parent[close]])
    roots = np.argsort(rank)[best]
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return roots


def _alterations(column: Values, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, ...]:
    """The cost of v as a copy of u, that of each further such copy, and whether it is close."""
    n = len(column.values)
    keys, which = np.unique(u.astype(np.int64) * n + v, return_inverse=True)
    u, v = np.divmod(keys, n)
    readable = column.values[: column.codes[~column.doubtful].max() + 1]
    levels = column.kind.compare(readable, u, v)
    cost = np.append(1 - np.log(column.rates), UNRELATED).clip(max=UNRELATED)[levels]
    close = np.array([*(level.close for level in column.kind.levels), False])[levels]
    shortened, expanded = np.split(_shortened(column.values, np.append(v, u), np.append(u, v)), 2)
    cost = np.select([shortened, expanded], [np.minimum(cost, 3), cost + EXPANDED], cost)
    # A clerk who shortens a name does so every time, so repeats of a short form count for little.
    repeat = np.select([shortened, expanded], [0.0, REPEATED / 2], REPEATED)
    return cost[which], repeat[which], (close | shortened | expanded)[which]


def _shortened(values: np.ndarray, short: np.ndarray, full: np.ndarray) -> np.ndarray:
    """Whether the one value of each pair is the other with parts left out."""
    lengths = np.fromiter(map(len, values), int, len(values))
    has_gaps = np.array(["?" in value for value in values], bool)
    may = has_gaps[short] | ((lengths[short] < lengths[full]) & (lengths[full] <= LONGEST))
    which, keys = pd.factorize(short[may] * len(values) + full[may])
    pairs = (values[ends].tolist() for ends in np.divmod(keys, len(values)))
    may[may] = np.fromiter(map(_shortens, *pairs), bool, len(keys))[which]
    return may


def _shortens(short: str, full: str) -> bool:
    """Parts may be left out as initials or as nicknames too."""
    if "?" in short:  # the parts of a date that were not given
        return all(a in ("?", b) for a, b in zip(short, full, strict=False))
    left, words = full.split(), short.split()
    for word in sorted(words, key=len, reverse=True):
        meant = word if word in left else next((x for x in left if _stands_for(word, x)), None)
        if meant is None:
            return False
        left.remove(meant)
    return len(left) <= len(words) + 1


def _stands_for(word: str, full: str) -> bool:
    if len(word) >= len(full):
        return False
    begins = (
        full.startswith(word) and full.isalpha() and (len(word) == 1 or len(full) > len(word) + 1)
    )
    return begins or word in lexicon.nicknames(full)


def _runs(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """A key for each run of three characters, with a space at either end, and its text's place."""
    chars, ends = spaced(texts)
    chars, place = chars.astype(np.int64), np.arange(len(texts)).repeat(np.diff(ends))
    at = np.flatnonzero(place[:-2] == place[2:])
    return chars[at] << 42 | chars[at + 1] << 21 | chars[at + 2], place[at]


def _ordinariness(
    column: Values, wanted: np.ndarray, held: pd.DataFrame, contested: pd.Series
) -> np.ndarray:
    """ln of how often other entities have each value, its rarest word and its runs of letters."""
    settled = held["value"][~contested].sort_values().to_numpy()
    words: Counter[str] = Counter()
    codes, times = np.unique(settled[:: len(settled) // MOST_COUNTED + 1], return_counts=True)
    distinct, which = np.unique(wanted, return_inverse=True)
    usual, texts = ([value[:LONGEST] for value in column.values[at]] for at in (codes, distinct))
    for own, n in zip(map(_WORD.findall, usual), times.tolist(), strict=True):
        for word in own:
            words[word] += n
    holders = np.bincount(held["value"])[distinct] - 1
    found = np.log(0.3 + holders + 1e5 * column.kind.known_shares(column.values[distinct]))
    rarest = [
        min(map(words.get, own, itertools.repeat(0)), default=0)
        for own in map(_WORD.findall, texts)
    ]
    runs = pd.DataFrame(dict(zip(("run", "text"), _runs(texts), strict=True)))
    odd = runs[~runs["run"].isin(_runs(usual)[0])].drop_duplicates()
    found += np.log(np.add(0.3, rarest))
    found -= np.bincount(odd["text"], minlength=len(texts))
    return found[which]


def _confirmations(
    column: Values, rivals: pd.DataFrame, clusters: np.ndarray, context: Sequence[Values]
) -> np.ndarray:
    """How many other columns of its entity hold each rival or lie in it, as a name in an e-mail."""
    found, places = np.zeros(len(rivals)), rivals.groupby("cluster").head(MOST_RIVALS).reset_index()
    if not any(map(str.isalpha, column.values[0])):
        return found
    rows = np.isin(clusters, rivals["cluster"])
    for other in context:
        kinds = {column.column.kind in PERSONAL, other.column.kind in PERSONAL}
        if other is column or len(kinds) < 2 or not len(other.values):
            continue
        kept = rows & (other.codes >= 0)
        beside = pd.DataFrame({"cluster": clusters[kept], "other": other.codes[kept]})
        pairs = places.merge(beside.drop_duplicates().groupby("cluster").head(MOST_RIVALS))
        ends = column.values[pairs["value"]], other.values[pairs["other"]]
        names, texts = ends if column.column.kind in PERSONAL else ends[::-1]
        spelt = [
            all(word in text for word in name.split()) and len(name) > 2
            for name, text in zip(names, texts, strict=True)
        ]
        found[pairs["index"][np.array(spelt, bool)].unique()] += 1
    return found
