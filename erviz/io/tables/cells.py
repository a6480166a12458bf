"""One cell: the text of a number or a date."""

import datetime
import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

_KINDS: tuple[tuple[str, Any], ...] = (  # a bool is also an int, and a datetime a date
    ("boolean", bool | np.bool_),
    ("duration", datetime.timedelta | np.timedelta64),
    ("number", int | float | np.integer | np.floating),
    ("decimal", Decimal),
    ("datetime", datetime.datetime),
    ("date", datetime.date),
    ("time", datetime.time),
)
_FORMAT_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
_UP_TO = re.compile(r"\[<(=?)(\d{1,20})\]")


class Shown(str):
    """A workbook's number or date: the text that erviz reads, which remembers what it was."""

    value: Any
    number_format: str

    def __new__(cls, value: Any, number_format: str = "General", text: str = "") -> "Shown":
        shown = super().__new__(cls, text or cell_text(value, number_format))
        shown.value, shown.number_format = value, number_format
        return shown


def value_of(cell: Any) -> Any:
    """What a cell holds, whether or not it is `Shown`."""
    return cell.value if isinstance(cell, Shown) else cell


def kind_of(value: Any) -> str:
    """One of text, number, decimal, boolean, date, datetime, time and duration."""
    if isinstance(value, str):
        return "text"
    return next((kind for kind, classes in _KINDS if isinstance(value, classes)), "text")


def cell_text(value: Any, number_format: str = "") -> str:
    """A value as a person would type it: whole numbers have no point, and days no time.

    Examples
    --------
    >>> cell_text(2019.0), cell_text(1.23456789012345e18), cell_text(21340001, "00000-0000")
    ('2019', '1234567890123450000', '02134-0001')
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    text = format(value, "f") if isinstance(value, Decimal) else str(value)
    if isinstance(value, float | np.floating) and -1e21 < value < 1e21 and value.is_integer():
        text = str(int(Decimal(text)))  # int(value) would add digits that nobody typed
    if number_format and text.isdigit():
        for largest, literals in _masks(number_format):
            if int(text) <= largest:
                return _masked(text, literals)
    return text


def unmasked(text: str, number_format: str) -> str:
    """The digits that `cell_text` set in this format."""
    for _, literals in _masks(number_format):
        pattern = (
            re.escape("".join(literals[:1])) + r"(\d+)" + r"(\d)".join(map(re.escape, literals[1:]))
        )
        if literals and (found := re.fullmatch(pattern, text)):
            return "".join(found.groups())
    return text


@lru_cache(maxsize=1024)
def _masks(number_format: str) -> list[tuple[float, tuple[str, ...]]]:
    """For each section that positive numbers may fall in: the largest, and its `_literals`."""
    sections: list[list[str]] = [[]]
    for token in _FORMAT_TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    masks = []
    for tokens in sections:
        bound = next(filter(None, map(_UP_TO.fullmatch, tokens)), None)
        masks.append((int(bound[2]) - (not bound[1]) if bound else math.inf, _literals(tokens)))
        if not bound:
            break
    return masks


def _literals(tokens: list[str]) -> tuple[str, ...]:
    """The text around each 0 of a format that pads a code with zeros; nothing for any other."""
    literals = [""]
    for token in tokens:
        if token == "0":
            literals.append("")
        elif token[0] in '"\\' or token in "-() ":
            literals[-1] += token[1:].removesuffix('"') if token[0] in '"\\' else token
        elif token[0] not in "[_*" and (token != "#" or literals != [""]):
            return ()
    return tuple(literals) if len(literals) > 2 else ()


def _masked(digits: str, literals: tuple[str, ...]) -> str:
    if not literals:
        return digits
    digits = digits.zfill(len(literals) - 1)
    first = len(digits) - len(literals) + 2  # the first place takes whatever does not fit
    places = [digits[:first], *digits[first:], ""]
    return "".join(literal + place for literal, place in zip(literals, places, strict=True))
