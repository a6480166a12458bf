"""Dates in any common spelling, whole or in part."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import ClassVar, NamedTuple

import numpy as np
from dateutil import parser

from erviz.columns.kinds.eras import without_era
from erviz.columns.kinds.kind import (
    Kind,
    Level,
    Spelt,
    first_true,
    folded,
    share,
    words,
)
from erviz.data.numbers import readings

BIRTH = words(
    "dob birth born birthdate birthday birthyear dateofbirth yob bdate geburtsdatum geboren "
    "geb gebdatum jahrgang "
    "geburtstag geburtsjahr geboortedatum naissance nacimiento nascita nascimento urodzenia "
    "rozhdeniya fodelsedatum 生日 生年月日 出生日期"
)
AGE = words("age alter edad eta idade leeftijd")
YEAR = words("year yr yob birthyear jahr geburtsjahr annee ano anno jaar")
MONTH = words("month mon monat mois mes mese maand")
DAY = words("day tag jour dia giorno dag")
UNKNOWN = "????????"
_PARTLY = 7  # the level of dates that are the same as far as both go
_DAYS = np.array([365.25, 30.44, 1])  # in a year, a month and a day
_STAND_INS = words("19000101 18991230 18991231 99991231 99999999 00010101 11111111")
_TIME = re.compile(
    r"(?i)(?:(?<=\d)[t:]|[ ,]+)\d\d?(?::\d\d(?::\d\d)?|(?<= \d\d)\.\d\d\.\d\d(?= ?[ap]m|\.|$))"
    r"(?:\.\d+)?(?: ?[ap]m| uhr)?(?: ?(?:[+-]\d\d:?(?:\d\d)?\b|z\b|[a-z]{2,4}t\b|utc))*"
)
_TRAILING = re.compile(r"(?<=\d)(?:\s*(?:[гrр]|года)?\.?|Z|\s*[日일月월年년])$")
_MARK = re.compile(r"(?<=\d)(?:\s*[年년月월]\s*|([-/.]) +)(?=\d)")
_PLACES = np.eye(3, dtype=int).repeat([4, 2, 2], axis=0) * 10 ** np.c_[[3, 2, 1, 0, 1, 0, 1, 0]]
_ISO = re.compile(r"[12][0-9]{3}-(?!00)[0-9]{2}-(?!00)[0-9]{2}")
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/. ])(\d\d?)(?:\2(\d\d?))?|(\d\d)(\d\d))?(?:\.0)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d)")
_SHORT_YEAR = re.compile(r"['’]?(\d\d)")
_A_YEAR = re.compile(r"(?<!\d)(1[0-9]|20)\d\d(?!\d)")
_SERIAL = re.compile(r"[1-5]\d{4}(\.\d+)?")  # days since 1900, as a spreadsheet holds them
_EARLY_SERIAL = re.compile(r"\d{3,4}")  # before 1927
RECENT_YEARS = 12


class _Months(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de", "del", "er"]  # noqa: RUF012
    MONTHS = [  # noqa: RUF012
        tuple(names.split())  # type: ignore[misc]
        for names in (
            "jan january januar janvier janv enero ene gennaio gen januari janeiro",
            "feb february februar fevrier fevr fev febrero febbraio februari fevereiro",
            "mar march marz mrz mars marzo maart mrt marco",
            "apr april avril avr abril abr aprile",
            "may mai mayo maggio mag mei maio maj",
            "jun june juni juin junio giugno giu junho",
            "jul july juli juillet juil julio luglio lug julho",
            "aug august aout agosto ago augustus augusti",
            "sep sept september septembre septiembre settembre set setembro",
            "oct october oktober okt octobre octubre ottobre ott outubro out",
            "nov november novembre noviembre novembro",
            "dec december dezember dez decembre diciembre dic dicembre dezembro",
        )
    ]


_PARSER = parser.parser(_Months())


class Date(Kind):
    """Eight digits, year first, with ? for a part that is not given. A slip need not be a date."""

    name = "date"
    headers = BIRTH | YEAR | words("date datum fecha data dt 日期")
    levels: ClassVar[tuple[Level, ...]] = (
        Level("the same", 0.74, close=True),
        Level("the same with day and month exchanged", 0.03, close=True),
        Level("a digit apart", 0.08, close=True),
        Level("the same but for the month", 0.015),
        Level("the same but for the day", 0.02),
        Level("the same but for the year", 0.015),
        Level("within a week", 0.02),
        Level("the same as far as both go", 0.03, close=True),
        Level("at most a year apart", 0.03),
        Level("a few years apart", 0.02),
    )
    rarity = 5e-5
    floor = 1.0
    graded = False
    placeholders = True
    years_ahead = 0  # how far in the future a year of two digits may be

    def fits(self, cells: Sequence[str]) -> float:
        return share(bool, self.read(cells))

    def shows(self, cells: Sequence[str]) -> bool:
        dated = [cell for cell in cells if len(cell) < 32 and not _SERIAL.fullmatch(cell)]
        whole = [value for value in self.read(dated) if "?" not in value and _is_plausible(value)]
        years = share(lambda cell: cell.isdecimal() and 1800 <= int(cell[:9]) <= 2050, dated)
        return max(len(whole), years * len(dated)) > 0.7 * len(cells)

    def read(self, cells: Sequence[str]) -> list[str]:
        texts = [_tidy(cell) for cell in cells]
        habits = _Habits.of(texts, datetime.date.today().year + self.years_ahead)
        values = map(cache(partial(_digits, habits=habits)), texts)
        return ["" if value in _STAND_INS or value == UNKNOWN else value for value in values]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        a, b = _parts(values, u, v)
        given = (a >= 0) & (b >= 0)
        whole, same = given.all(axis=0), (a == b) & given
        days = np.abs(_DAYS @ (a - b))
        years = np.where(given[0], np.abs(a[0] - b[0]), 99)
        return first_true(
            [
                whole & same[0] & (a[1] == b[2]) & (a[2] == b[1]),
                whole & Spelt(values, u, v).within(1, 8),
                whole & same[0] & same[2],
                whole & same[0] & same[1],
                whole & same[1] & same[2],
                whole & (days <= 7),
                (same == given).all(axis=0) & given.any(axis=0),
                years <= 1,
                years <= 4,
            ]
        )

    def start_shares(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A year and a whole date can at best agree as far as both go."""
        by_detail = np.bincount([value.count("?") for value in values.tolist()], rows) / rows.sum()
        uneven = 1 - by_detail @ by_detail
        shares = super().start_shares(values, rows)
        moved = uneven * shares[:_PARTLY].sum()
        shares[:_PARTLY] *= 1 - uneven
        shares[_PARTLY] += moved
        return shares


class Day(Date):
    """The date of a payment or a visit. The same day of another month is another event."""

    levels = (
        Level("the same", 0.80, close=True),
        Level("the same with day and month exchanged", 0.01, close=True),
        Level("within four days", 0.14, close=True),
        Level("within three weeks", 0.03),
        Level("the same as far as both go", 0.02, close=True),
    )
    rarity = 2e-3
    years_ahead = 20

    def shows(self, cells: Sequence[str]) -> bool:
        """Whether these dates are whole, and lie too close together for a slip to stand out."""
        years = [int(value[:4]) for value in self.read(cells) if value and "?" not in value]
        is_whole = len(years) > 0.7 * len(cells)
        return is_whole and bool(np.ptp(np.quantile(years, [0.05, 0.95])) <= RECENT_YEARS)

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        a, b = _parts(values, u, v)
        given = (a >= 0) & (b >= 0)
        whole, days = given.all(axis=0), np.abs(_DAYS @ (a - b))
        return first_true(
            [
                whole & (a[0] == b[0]) & (a[1] == b[2]) & (a[2] == b[1]),
                whole & (days < 4.6),
                whole & (days < 21.6),
                ((a == b) | ~given).all(axis=0) & given.any(axis=0),
            ]
        )

    def start_shares(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return Kind.start_shares(self, values, rows)


class _Habits(NamedTuple):
    """What a column's other cells say of one that could be read in several ways."""

    day_first: Counter[str]  # by the mark between the numbers; above 0 if 03/04/1980 is in April
    has_serials: bool  # so that 7305 is a count of days, and no year
    has_years: bool  # so that 95 is a year
    last_year: int

    @classmethod
    def of(cls, cells: Sequence[str], last_year: int) -> "_Habits":
        day_first: Counter[str] = Counter({".": 1})
        for found in filter(None, map(_YEAR_LAST.fullmatch, cells)):
            day_first[found[2]] += (int(found[1]) > 12) - (int(found[3]) > 12)
        serials, years = (share(form.fullmatch, cells) for form in (_SERIAL, _A_YEAR))
        return cls(day_first, serials > 0.2, years > 0.15, last_year)

    def year(self, digits: str) -> str:
        """A year of two digits in the latest century that it could be in."""
        short = len(digits) == 2
        return str(self.last_year - (self.last_year - int(digits)) % 100) if short else digits


def _parts(values: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(3, n_pairs) the year, month and day of each side, or −1."""
    digits = values.astype("U8").view(np.int32).reshape(-1, 8) - ord("0")
    numbers = np.where((digits > 9) @ _PLACES, -1, digits @ _PLACES).T.astype(np.int16)
    return numbers.take(u, axis=1), numbers.take(v, axis=1)


def unformatted(cell: str) -> str:
    """A year, month or day without what a number format added: 1949.0, 1,949 or 1.949E+03."""
    return cell if cell.isdecimal() or not 0 < len(cell) < 12 else _whole_number(cell)


@lru_cache(maxsize=4096)  # it is asked for each row, and a table has few years, months and days
def _whole_number(cell: str) -> str:
    value = max(readings(cell).values(), default=-1.0)
    return str(int(value)) if 0 <= value < 10_000 and value.is_integer() else cell


def from_parts(year: str, month: str, day: str) -> str:
    """A date that three cells hold, any of which may be blank, in a spelling that `read` knows."""
    month = str(_Months().month(folded(month)) or "") if month.isalpha() else month
    year, month, day = map(unformatted, (year, month, day))
    parts = ((year, 4), (month, 2), (day, 2))
    return "#" + "".join(p.zfill(n) if p.isdecimal() and len(p) <= n else "?" * n for p, n in parts)


def from_age(born: str, on: str, age: str) -> str:
    """A date of birth as given, or else its year from an age. `on` is a date that has been read."""
    years = unformatted(age)
    if born or not (years.isdecimal() and len(years) < 4 and on[:4].isdecimal()):
        return born
    return from_parts(str(int(on[:4]) - int(years)), "", "")


def _is_plausible(value: str) -> bool:
    return (
        "1000" <= value[:4] <= "2100" and "01" <= value[4:6] <= "12" and "01" <= value[6:] <= "31"
    )


def _tidy(cell: str) -> str:
    """A date without its time of day, and with plain marks between its numbers."""
    if len(cell) > 60 or (len(cell) == 10 and cell[4] == cell[7] == "-" and cell.isascii()):
        return cell
    cell = _TIME.sub("", without_era(unicodedata.normalize("NFKC", cell))).strip()
    return _MARK.sub(lambda mark: mark[1] or "-", _TRAILING.sub("", cell))


def _digits(cell: str, habits: _Habits) -> str:
    if _ISO.fullmatch(cell):
        return cell.replace("-", "")
    if cell[:1] == "#" and re.fullmatch(r"#[\d?]{8}", cell):
        return cell[1:]
    if re.fullmatch(r"[0-3]\d[0-3]\d(19|20)\d\d", cell) and not _is_plausible(cell):
        cell = f"{cell[:2]}.{cell[2:4]}.{cell[4:]}"
    if _SERIAL.fullmatch(cell) or (habits.has_serials and _is_early_serial(cell)):
        return f"{datetime.date(1899, 12, 30) + datetime.timedelta(float(cell)):%Y%m%d}"
    if found := _YEAR_FIRST.fullmatch(cell):
        month = found[3] or found[5]
        is_a_date = month or _A_YEAR.fullmatch(found[1])
        return _joined(found[1], month, found[4] or found[6]) if is_a_date else UNKNOWN
    if found := _YEAR_LAST.fullmatch(cell):
        a, mark, b, year = found.groups()
        turned = int(a) > 12 or (int(b) <= 12 and habits.day_first[mark] > 0)
        return _joined(habits.year(year), *((b, a) if turned else (a, b)))
    if _A_YEAR.fullmatch(year := unformatted(cell)):
        return _joined(year, None, None)
    if habits.has_years and (found := _SHORT_YEAR.fullmatch(cell)):
        return _joined(habits.year(found[1]), None, None)
    is_worded = len(cell) < 40 and any(map(str.isdigit, cell)) and not cell.isdigit()
    return _in_words(cell, habits) if is_worded else UNKNOWN


def _is_early_serial(cell: str) -> bool:
    return bool(_EARLY_SERIAL.fullmatch(cell)) and not 1880 <= int(cell) <= 2050


def _joined(year: str, month: str | None, day: str | None) -> str:
    parts = ((year, 4), (month or "0", 2), (day or "0", 2))
    return "".join(f"{int(part):0{n}}" if int(part) else "?" * n for part, n in parts)


def _in_words(cell: str, habits: _Habits) -> str:
    """Parsed twice, since a part that the cell lacks comes from the default."""
    try:
        text = folded(cell)
        a, b = (_PARSER.parse(text, datetime.datetime(k, k, k), ignoretz=True) for k in (1, 3))
    except (ValueError, OverflowError):
        year = _A_YEAR.search(cell)
        return year[0] + "????" if year else UNKNOWN
    if a.year != b.year:
        return UNKNOWN
    written = str(a.year) if str(a.year) in cell else habits.year(f"{a.year % 100:02}")
    return _joined(written, str(a.month * (a.month == b.month)), str(a.day * (a.day == b.day)))
