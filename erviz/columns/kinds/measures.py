"""Weights, lengths, sizes and packs inside a text, each as one word in one unit."""

import re
from typing import NamedTuple

from erviz.data.numbers import readings

# For each base unit, its multiples and their spellings. Labels write a fluid ounce as "oz" too, so
# ounces of both sorts are one unit, and a pint is sixteen of them.
_UNITS: dict[str, dict[float, str]] = {
    "g": {
        0.001: "mg",
        1: "g gr gm gram grams gramm gramme grammes",
        1000: "kg kgs kilo kilos kilogram kilograms kilogramm",
        28.3495: "oz ounce ounces floz",
        453.592: "lb lbs pound pounds pint pints",
        907.185: "qt quart quarts",
        3628.74: "gal gallon gallons",
    },
    "ml": {1: "ml millilitre milliliter", 10: "cl", 1000: "l lt ltr litre litres liter liters"},
    "mm": {
        1: "mm",
        10: "cm",
        1000: "m mtr metre metres meter meters",
        25.4: 'in inch inches zoll " ”',
        304.8: "ft foot feet",
        914.4: "yd yard yards",
    },
    "mb": {1: "mb", 1000: "gb go gigabyte", 1e6: "tb terabyte"},
    "w": {1: "w watt watts", 1000: "kw"},
    "v": {1: "v volt volts"},
    "mah": {1: "mah", 1000: "ah"},
    "mhz": {1: "mhz", 1000: "ghz"},
    "rpm": {1: "rpm"},
    "pack": {
        1: "pack packs pk pck ct count pc pcs piece pieces stück stueck stuck stk "
        "er erpack erset erpackung"
    },
}
_UNIT = {
    spelling: (base, factor)
    for base, multiples in _UNITS.items()
    for factor, spellings in multiples.items()
    for spelling in spellings.split()
}
_SIZES = {"s": "small", "m": "medium", "l": "large"}
_SHORT_SIZES = _SIZES | {"sm": "small", "med": "medium", "lg": "large", "lge": "large"}
_NUMBER = r"(?<![^\W_])(?<!\d[.,])(\d+/[248]|\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)"
_MEASURE = re.compile(
    _NUMBER + r"[ -]?(fl\.? ?oz|er[ -]?(?:pack(?:ung)?|set)|[^\W\d_]{1,11}|[\"”])(?![^\W_])"
)
_PACK = re.compile(
    r"\b(?:pack|pk|box|set|case|packung)(?: of| mit| à| a|/) ?(\d+)\b(?: st(?:ück|k)\b)?"
    r"|(?<![\w.,])(?<!\d )(\d+) ?[x×] ?(?=\d+(?:[.,]\d+)? ?(?:k?g|[mc]?l|oz)\b)"
    r"|(?<![\w.,])(?<!\d )[x×](\d+)(?![\w.,])|\bpk(\d+)\b|\b(\d+) st\.(?=$|[ ,])"
)
_SIZE = re.compile(r"\b(?:size|sz|größe|groesse|grösse|gr)[.:]? ?(\d?x*[sml])\b")
_EXTRA = re.compile(r"\b(?:extra|x)[ -]?(l|s)(?:arge|mall)\b")
_DIGIT = re.compile(r"\d")
_OF_SIZES = "size", "sz", "gr", "large", "small"


class Measure(NamedTuple):
    """A number of a base unit."""

    number: float
    unit: str

    @property
    def word(self) -> str:
        """To three figures, since 1 lb is sold as 454 g. A "p" stands for the decimal point."""
        number = float(f"{self.number:.3g}") if self.unit != "pack" else self.number
        return f"{number:.3f}".rstrip("0").rstrip(".").replace(".", "p") + self.unit


def with_plain_measures(text: str) -> str:
    """The text in small letters, with each quantity as one word.

    >>> with_plain_measures("Rice 1 kg, pack of 4").split(), with_plain_measures("3 ft")
    (['rice', '1000g', ',', '4pack'], ' 914mm ')
    """
    text = text.lower()
    if has_digit := _DIGIT.search(text):  # the patterns are slow, and most texts need few of them
        text = _PACK.sub(lambda found: f" {found[found.lastindex or 0]}pack ", text)
    if any(map(text.__contains__, _OF_SIZES)):
        text = _SIZE.sub(lambda found: _SIZES.get(found[1], found[1]), _EXTRA.sub(r"x\1", text))
    if not has_digit:
        return text
    return _MEASURE.sub(lambda found: f" {x.word} " if (x := _measure(found)) else found[0], text)


def with_sizes_in_full(texts: list[str]) -> list[str]:
    """In a column of folded texts that speak of sizes, S, M and L are sizes too."""
    sample = texts[:: len(texts) // 1000 + 1]
    sized = [{*text.split()} & {*_SIZES.values()} for text in sample]
    if (
        sum("medium" in found for found in sized) < 0.01 * len(sample)
        or len(set().union(*sized)) < 2
    ):
        return texts
    return [" ".join(_SHORT_SIZES.get(word, word) for word in text.split()) for text in texts]


def measure_of(cell: str) -> Measure | None:
    """The quantity that is the whole of a cell."""
    found = _MEASURE.fullmatch(cell.lower().rstrip("."))
    return _measure(found) if found else None


def has_measure(text: str) -> bool:
    """Whether there is a quantity in a text."""
    return any(map(_measure, _MEASURE.finditer(text.lower())))


def _measure(found: re.Match[str]) -> Measure | None:
    spelling = re.sub("[ .-]", "", found[2])
    if spelling not in _UNIT or len(found[1]) > 9:
        return None
    if spelling == "in" and re.match(r"[ -]?(1\b|[a-z]{2,3} |stock)", found.string[found.end() :]):
        return None  # 2 in 1, or 3 in the morning
    if spelling in _SIZES and re.match(r"\d{3} ", found[0]):
        return None  # a model and its size, as in "Trek 300 M"
    base, factor = _UNIT[spelling]
    above, _, below = found[1].partition("/")
    values = list(readings(above).values())
    if not values:
        return None
    # 1.000 g is a thousand grams, and 1.500 kg a kilogram and a half.
    number = (max(values) if factor <= 1 else min(values)) / int(below or 1)
    if base == "mb" and number % 1024 == 0:
        number *= 1000 / 1024
    return Measure(number * factor, base)
