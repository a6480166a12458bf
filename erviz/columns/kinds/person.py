"""People's names: whole, or as given, middle and family names."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import (
    Kind,
    Level,
    Spelt,
    first_true,
    folded,
    share,
    words,
)
from erviz.columns.kinds.text import Text
from erviz.text import lexicon
from erviz.text.names.organisations import is_organisation

NAME_WORDS = words("name names nom nombre nome naam namn navn imya fio 姓名 氏名")
_FIRST_SOUNDS = str.maketrans("kqpgyiezwh", "ccfjjjjsvj")


def _has_no_digit(cell: str) -> bool:
    return not any(map(str.isdigit, cell))


class Given(Kind):
    """A given name, its short forms and its initial."""

    name = "given"
    headers = words(
        "first firstname fname given givenname forename forenames christian vorname voornaam "
        "prenom prenoms fornavn fornamn etunimi imie jmeno 名"
    )
    levels = (
        Level("the same", 0.70, close=True),
        Level("a name and its short form", 0.07, close=True),
        Level("a slip apart", 0.11, close=True, slip=True),
        Level("a name and its initial", 0.06, close=True),
        Level("alike", 0.05),
        Level("two names that look alike", 0.003),
    )
    new = 0.005
    graded = False  # a slip of a common name is rare, though the name is not
    rarity = 3e-4
    describes = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(lambda cell: _has_no_digit(cell) and len(cell.split()) < 5, cells)

    def shows(self, cells: Sequence[str]) -> bool:
        names = [folded(cell) for cell in cells]
        first = share(lambda name: lexicon.given_share(name) > lexicon.surname_share(name), names)
        return first > 0.5 and len(set(names)) > min(len(names) / 3, 15)

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt, known = Spelt(values, u, v), self.known_shares(values) > 0
        begins, is_nickname = spelt.begins(), _nicknames(values, u, v)
        sex = np.array(
            [{"female": 1, "male": -1}.get(lexicon.sexes().get(w, ""), 0) for w in values]
        )
        could_be = sex[u] * sex[v] >= 0
        # Sara and Sarah are one name, but Ronald and Donald are two.
        sound = np.array([ord(value[0].translate(_FIRST_SOUNDS)) for value in values])
        could_be &= ~(known[u] & known[v]) | (sound[u] == sound[v]) | is_nickname
        # Twins are given names that rhyme, and a slip seldom changes the first sound.
        rhymes = (sound[u] != sound[v]) & (spelt.tail == spelt.longer - 1) & (spelt.shorter >= 4)
        rhymes &= (spelt.shorter == spelt.longer) & ~is_nickname
        alike = spelt.within(2, 5) | spelt.alike(0.8)
        # Nor is a misspelt Ronald a bridge to Donald.
        alike &= (sound[u] == sound[v]) | ~(known[u] | known[v])
        alike |= spelt.ends() & (spelt.shorter >= 3)
        levels = first_true(
            [
                (is_nickname | (begins & (spelt.shorter >= 3))) & could_be,
                spelt.within(1, 3) & could_be,
                begins & could_be,
                alike & ~(known[u] & known[v]),
                alike | spelt.within(1, 3),
            ]
        )
        return np.where(rhymes, len(self.levels), levels)

    def vague(self, values: np.ndarray) -> np.ndarray:
        return np.array([len(value) == 1 and value.isascii() for value in values], bool)

    def known_shares(self, values: np.ndarray) -> np.ndarray:
        return np.array([lexicon.given_share(v) if len(v) > 1 else 1 / 20 for v in values])


class Middle(Given):
    """A second given name, often only an initial."""

    name = "middle"
    headers = words("middle middlename mname initial initials mi patronymic otchestvo")
    new = 0.1

    def shows(self, cells: Sequence[str]) -> bool:
        return False


class Family(Kind):
    """A family name, which relatives share and marriage may change."""

    name = "family"
    headers = words(
        "last lastname lname family familyname surname nachname familienname achternaam famille "
        "apellido apellidos cognome sobrenome efternamn etternavn efternavn sukunimi nazwisko "
        "prijmeni familiya 姓"
    )
    levels = (
        Level("the same", 0.78, close=True),
        Level("a slip apart", 0.13, close=True, slip=True),
        Level("one a part of the other", 0.04, close=True),
        Level("alike", 0.05),
    )
    new = 0.03
    graded = False
    describes = True

    fits = Given.fits

    def shows(self, cells: Sequence[str]) -> bool:
        names = [folded(cell) for cell in cells]
        last = share(lambda name: lexicon.surname_share(name) > lexicon.given_share(name), names)
        return last > 0.5 and len(set(names)) > min(len(names) / 3, 40)

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        return first_true(
            [
                spelt.within(1, 3),
                (spelt.begins() | spelt.ends()) & (spelt.shorter >= 3),
                spelt.within(2, 5) | spelt.alike(0.82),
            ]
        )

    def known_shares(self, values: np.ndarray) -> np.ndarray:
        return np.array([lexicon.surname_share(value) for value in values])


class Name(Text):
    """A whole name. The row's own is divided into its parts; another person's is one text."""

    name = "name"
    headers = NAME_WORDS | words(
        "fullname person author inventor contact employee member donor attendee participant "
        "patient student director owner"
    )
    rarity = 1e-5

    def fits(self, cells: Sequence[str]) -> float:
        several = share(lambda cell: cell.count(" ") > 4 or cell.count(",") > 1, cells)
        return min(share(_is_personal, cells) * 1.25, 1 - 2.5 * several)

    def shows(self, cells: Sequence[str]) -> bool:
        whole = share(lambda cell: _is_personal(cell) and len(cell.split()) > 1, cells)
        return whole > 0.6

    def read(self, cells: Sequence[str]) -> list[str]:
        return [" ".join(sorted(set(folded(cell).split()) - lexicon.TITLES)) for cell in cells]


def _is_personal(cell: str) -> bool:
    parts = folded(cell).split()
    if not 1 <= len(parts) <= 5 or is_organisation(cell):
        return False
    if not parts[0].isascii():  # a Chinese, Japanese or Korean name is a few characters
        return len("".join(parts)) <= 4
    ends = {parts[0], parts[min(1, len(parts) - 1)], parts[-1]}
    is_named = any(len(word) == 1 or lexicon.given_share(word) > 0 for word in ends)
    return is_named and _has_no_digit(cell)


def _nicknames(values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    place, n = {value: k for k, value in enumerate(values)}, len(values)
    pairs = [
        k * n + place[w] for name, k in place.items() for w in lexicon.nicknames(name) if w in place
    ]
    return np.isin(u.astype(np.int64) * n + v, pairs)
