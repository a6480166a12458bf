"""Numbers as people and spreadsheets write them."""

import re
import unicodedata

from erviz.data.errors import InputError

_PLAIN = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_GAP_IN_THOUSANDS = re.compile(r"(?<=[0-9])[ '’](?=[0-9]{3}(?![0-9]))")
# In threes, or in twos and then a three, as in India.
_GROUPED = {
    point: re.compile(
        rf"[+-]?([1-9][0-9]{{0,2}}(\{mark}[0-9]{{3}})+|[1-9][0-9]?(\{mark}[0-9]{{2}})+\{mark}[0-9]{{3}})"
        rf"(\{point}[0-9]*)?"
    )
    for point, mark in (".,", ",.")
}


def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that it fits.

    Examples
    --------
    >>> readings("1.204,5"), readings("1,234"), readings("n/a")
    ({',': 1204.5}, {'.': 1234.0, ',': 1.234}, {})
    """
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    text = _GAP_IN_THOUSANDS.sub("", text)
    found = {}
    for point, mark in (".,", ",."):
        digits = text.replace(mark, "") if _GROUPED[point].fullmatch(text) else text
        if mark not in digits and _PLAIN.fullmatch(digits := digits.replace(point, ".")):
            found[point] = float(digits)
    return found


def whole_count(text: str, largest: int = 10**9) -> int:
    """The count in a cell. A blank one is 1, and a mark before three digits divides thousands.

    Examples
    --------
    >>> whole_count("3.0"), whole_count("1.200"), whole_count("")
    (3, 1200, 1)
    """
    value = max(readings(text.strip() or "1").values(), default=0.0)
    if not (1 <= value <= largest and value.is_integer()):
        raise InputError(
            f"the count is {text[:40]!r}. Make it a whole number from 1 to {largest:,}."
        )
    return int(value)
