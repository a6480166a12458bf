"""Dates in any common spelling, whole or in part."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache, partial

import numpy as np
from dateutil import parser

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
    "geburtstag geburtsjahr geboortedatum naissance nacimiento nascita nascimento urodzenia "
    "rozhdeniya fodelsedatum 生日 生年月日 出生日期"
)
AGE = words("age alter edad eta idade leeftijd")
YEAR = words("year yr yob birthyear jahr geburtsjahr annee ano anno jaar")
MONTH = words("month mon monat mois mes mese maand")
DAY = words("day tag jour dia giorno dag")
UNKNOWN = "????????"
_PARTLY = 7  # the level of dates that are the same as far as both go
_STAND_INS = words("19000101 18991230 18991231 19700101 99991231 99999999 00010101 11111111")
_TIME = r"(?:[ T]+\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})(?:([-/. ])(\d\d?)(?:\2(\d\d?))?|(\d\d)(\d\d))?(?:\.0?)?{_TIME}"
)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/. ])(\d\d?)\2(\d{{4}}|\d\d){_TIME}")
_A_YEAR = re.compile(r"(?<!\d)(1[0-9]|20)\d\d(?!\d)")
_SERIAL = re.compile(r"[1-5]\d{4}(\.\d+)?")  # days since 1900, as a spreadsheet holds them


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
    levels = (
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

    def fits(self, cells: Sequence[str]) -> float:
        return share(bool, self.read(cells))

    def shows(self, cells: Sequence[str]) -> bool:
        dated = [cell for cell in cells if len(cell) < 32 and not _SERIAL.fullmatch(cell)]
        whole = [value for value in self.read(dated) if "?" not in value and _is_plausible(value)]
        years = share(lambda cell: cell.isdecimal() and 1800 <= int(cell[:9]) <= 2050, dated)
        return max(len(whole), years * len(dated)) > 0.7 * len(cells)

    def read(self, cells: Sequence[str]) -> list[str]:
        # Whether 03/04/1980 is in March is learnt from the dates that are written like it.
        day_first: Counter[str] = Counter({".": 1})
        for found in filter(None, map(_YEAR_LAST.fullmatch, cells)):
            day_first[found[2]] += (int(found[1]) > 12) - (int(found[3]) > 12)
        values = map(cache(partial(_digits, day_first=day_first)), cells)
        return ["" if value in _STAND_INS or value == UNKNOWN else value for value in values]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        parts = [[x[:4], x[4:6], x[6:]] for x in values]
        numbers = np.array([[-1 if "?" in p else int(p) for p in x] for x in parts], np.int16)
        a, b = numbers[u].T.astype(np.int32), numbers[v].T.astype(np.int32)
        given = (a >= 0) & (b >= 0)
        whole, same = given.all(axis=0), (a == b) & given
        days = np.abs(np.array([365.25, 30.44, 1]) @ (a - b))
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


def _digits(cell: str, day_first: Counter[str]) -> str:
    if re.fullmatch(r"#[\d?]{8}", cell):
        return cell[1:]
    if re.fullmatch(r"[0-3]\d[0-3]\d(19|20)\d\d", cell) and not _is_plausible(cell):
        cell = f"{cell[:2]}.{cell[2:4]}.{cell[4:]}"
    if found := _YEAR_FIRST.fullmatch(cell):
        return _joined(found[1], found[3] or found[5], found[4] or found[6])
    if found := _YEAR_LAST.fullmatch(cell):
        a, mark, b, year = found.groups()
        turned = int(a) > 12 or (int(b) <= 12 and day_first[mark] > 0)
        century = "" if len(year) == 4 else "20" if year < "30" else "19"
        return _joined(century + year, *((b, a) if turned else (a, b)))
    if _SERIAL.fullmatch(cell):
        return f"{datetime.date(1899, 12, 30) + datetime.timedelta(float(cell)):%Y%m%d}"
    if _A_YEAR.fullmatch(year := unformatted(cell)):
        return _joined(year, None, None)
    return _in_words(cell) if len(cell) < 40 and any(map(str.isdigit, cell)) else UNKNOWN


def _joined(year: str, month: str | None, day: str | None) -> str:
    parts = ((year, 4), (month or "0", 2), (day or "0", 2))
    return "".join(f"{int(part):0{n}}" if int(part) else "?" * n for part, n in parts)


def _in_words(cell: str) -> str:
    """Parsed twice, since a part that the cell lacks comes from the default."""
    try:
        text = folded(re.sub(_TIME + "$", "", cell))
        a, b = (_PARSER.parse(text, datetime.datetime(k, k, k), ignoretz=True) for k in (1, 3))
    except (ValueError, OverflowError):
        year = _A_YEAR.search(cell)
        return year[0] + "????" if year else UNKNOWN
    if a.year != b.year:
        return UNKNOWN
    year = a.year - 100 * (a.year >= 2030 and str(a.year) not in cell)  # type: ignore[assignment]
    return _joined(str(year), str(a.month * (a.month == b.month)), str(a.day * (a.day == b.day)))
