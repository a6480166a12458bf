"""Japanese dates, which count their years from the start of a reign."""

import re

_YEAR_BEFORE = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_DIGITS = {"元": 1} | {digit: k for k, digit in enumerate("〇一二三四五六七八九")}
_TENS = {"廿": 20, "卅": 30}
_NUMBER = r"(\d{1,2}|[元一二三四五六七八九十廿卅]{1,3})"
_DATE = re.compile(rf"({'|'.join(_YEAR_BEFORE)}){_NUMBER}年(?:{_NUMBER}月(?:{_NUMBER}日)?)?")


def without_era(cell: str) -> str:
    """A cell that begins with such a date as that date, year first. Any other stays as it is.

    >>> without_era("昭和27年10月"), without_era("昭和廿七年十月三日")
    ('1952-10', '1952-10-3')
    """
    if not (found := _DATE.match(cell)):
        return cell
    year, *rest = (_number(part) for part in found.groups()[1:] if part)
    return "-".join(map(str, [_YEAR_BEFORE[found[1]] + year, *rest]))


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    total = 0
    for sign in text:
        total = 10 * (total or 1) if sign == "十" else total + (_TENS | _DIGITS)[sign]
    return total
