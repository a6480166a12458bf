"""What one cell of an address holds, in whatever order."""

import re
from functools import lru_cache
from typing import NamedTuple

from erviz.columns.kinds.kind import folded, words

# The first word of each entry stands for the others.
_STREETS = (
    "st street str strasse straat; rd road; ave avenue av avenida avda; blvd boulevard bd boul; "
    "dr drive drv; ln lane; ct court crt; pl place platz plaza; sq square; ter terrace terr tce; "
    "hwy highway; pkwy parkway; cres crescent; cir circle; cl close; trl trail; way wy; rue; via; "
    "calle; rua; weg; gdns gardens; gr grove gro; cct circuit; mews; allee; gasse; damm; ring; ufer"
)
_OTHERS = (
    "n north; s south; e east; w west; ne northeast; nw northwest; se southeast; sw southwest; "
    "apt apartment flat unit suite ste; fl floor; bldg building; mt mount; st saint sankt; "
    "1 first; 2 second; 3 third; 4 fourth; 5 fifth; 6 sixth; 7 seventh; 8 eighth; 9 ninth; "
    "0 ground gnd eg erdgeschoss; l left links li; r right rechts re; m mitte mi; dg dachgeschoss"
)
_SHORT = {
    w: entry.split()[0] for entry in f"{_STREETS};{_OTHERS}".split(";") for w in entry.split()
}
STREET_WORDS = frozenset(entry.split()[0] for entry in _STREETS.split(";"))
_AFTER_A_STREET = STREET_WORDS | words("n s e w ne nw se sw")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)$")
_COMPOUND = re.compile(r"(?<=[a-z]{3})(strasse|straat|street|str|platz|weg|allee|gasse)$")
_UMLAUT = re.compile("(?<=[aou])e")

_LABEL = (
    r"apartment|appartement|app?t|app|flat|flt|unit|suite|ste|room|rm|wohnung|whg|we|top(?= ?\d)"
)
_SIDE = r"(?:[ ,]+(?:links|rechts|mitte|li|re|mi|left|right|front|rear|flat|[lr])\b\.?)?"
_UNIT = re.compile(
    rf"(?:\b(?:{_LABEL})(?![a-z])[ .:#-]*(?:n[or]\b[ .]*)?|# ?)"
    r"([a-z]?-?\d+(?:[/.-]\d+)?(?:-?[a-z]| [a-z](?= *(?:,|$)))?|[a-z])(?![\w'])"
    r"|\b((?:\d\d?(?:st|nd|rd|th|\.)? ?|(?:ground|gnd|first|second|third|fourth|top) )"
    rf"(?:floor|flr?|og|obergeschoss|etage|stock)\b\.?{_SIDE}|(?:floor|etage) \d\d?\b{_SIDE}"
    rf"|(?:eg|erdgeschoss|dg|dachgeschoss|basement|souterrain)\b{_SIDE}|(?:garden|top) flat\b)"
)
_FLOOR_WORDS = words("fl flr og obergeschoss etage stock apt")
_BOX = re.compile(r"\b(?:p\.? ?o\.? ?box|post office box|postfach|box) *#?(\d[\d ]*)\b")
_POSTCODE = re.compile(
    r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b"
)
_POSTAL_DIGITS = re.compile(r"\b(?:[a-z]{1,2}-)?(\d{4,6})(?:-\d{4})?\b")
_NUMBER = r"(\d{1,6}(?: ?[-/–] ?\d{1,5})?(?:-?[a-z]\b| [a-df-mo-rt-vx-z]\b(?! st\b))?)"
_LEADING = re.compile(rf"(?:n[or]\b\.? ?)?{_NUMBER}(?:$|[ .]+)")
_TRAILING = re.compile(
    r"(?<=[^\W\d]|\.)(?: n[or]\b\.?)? ?(\d{1,4}(?: ?[-/–] ?\d+)?(?: ?[a-z])?)(?= \d{4,5}\b|$)"
)
_AFTER_A_BUILDING = re.compile(r"(?<=[a-z]{3}) \d{1,5}[a-z]?(?: [a-z']+){1,3} ([a-z]+)\.?(?=,|$)")
_PLAIN = re.compile(r"([1-9][0-9]{0,4}) ([^\d,;]{1,60})|([^\d,;]{1,60}) ([1-9][0-9]{0,2})")
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_BARE = re.compile(r"\d{1,6}(?: ?[-/–] ?\d{1,5})?(?:[ -]?[a-z])?|[a-z]\d{0,3}")


class Line(NamedTuple):
    """The parts of an address that one cell has."""

    street: str = ""
    number: str = ""
    unit: str = ""
    postcode: str = ""
    places: tuple[str, ...] = ()  # what follows the street: the town, the county, the country
    others: tuple[str, ...] = ()  # such as the name of a building, or a street with no sign of one


def divided(cell: str) -> Line:
    """The parts of a cell.

    >>> divided("Flat 2A, 14 High Street, Leeds LS1 4AB")[:5]
    ('high st', '14', '2a', 'ls1 4ab', ('leeds',))
    >>> divided("Mühlenstr. 4 b, 10115 Berlin")[:5]
    ('muhlen st', '4b', '', '10115', ('berlin',))
    """
    if found := _PLAIN.fullmatch(cell.lower()):  # a street's houses are parsed once for all
        line = _any_house(f"1 {found[2]}" if found[1] else f"{found[3]} 1")
        if line.number == "1":
            return Line(line.street, found[1] or found[4], *line[2:])
    return _parsed(cell)


@lru_cache(maxsize=100_000)
def _any_house(cell: str) -> Line:
    return _parsed(cell)


def _parsed(cell: str) -> Line:
    text = _WHOLE_NUMBER.sub(r"\1", cell[:300].lower().replace("\n", ","))
    if _BARE.fullmatch(text):
        return Line(number=_number(text))
    units = [_unit(found[1], found[2]) for found in _UNIT.finditer(text)]
    text = _UNIT.sub(",", text) if units else text
    street = number = postcode = ""
    if found := _POSTCODE.search(text):
        postcode, text = found[0], text.replace(found[0], ",")
    if found := _BOX.search(text):
        street, number, text = "po box", found[1].replace(" ", ""), text.replace(found[0], ",")
    if (found := _AFTER_A_BUILDING.search(text)) and _short(found[1]) in STREET_WORDS:
        text = text[: found.start()] + "," + text[found.start() :]
    before: list[str] = []
    after: list[str] = []
    segments = [segment for part in re.split("[,;]", text) if (segment := part.strip(" -/"))]
    if len(segments) > 1 and _BARE.fullmatch(segments[0]):  # as in "14, High Street"
        is_unit = bool(_LEADING.match(segments[1]))
        units += [_number(segments[0])] * is_unit
        segments[:2] = [segments[1] if is_unit else " ".join(segments[:2])]
    if not street and segments:
        parts = [_street(segment) for segment in segments]
        at = max(range(len(parts)), key=lambda k: _streetness(*parts[k][:2]))
        if _streetness(*parts[at][:2]):
            street, number, rest = parts[at]
            before, segments = segments[:at], [rest, *segments[at + 1 :]]
        else:
            before, segments = segments[:1], segments[1:]
    for segment in segments:
        if not postcode and (found := _POSTAL_DIGITS.search(segment)):
            postcode, segment = found[1], segment.replace(found[0], " ")
        elif street and _BARE.fullmatch(segment) and any(map(str.isdigit, segment)):
            number, units = (number, [*units, segment]) if number else (_number(segment), units)
            continue
        after.append(re.sub(r" [a-z]{2}$", "", folded(segment)))  # less a state, as in "Reno NV"
    for segment in before[:] if street and not postcode else ():
        if found := _POSTAL_DIGITS.match(segment):  # as in "10115 Berlin, Mühlenstraße 4"
            postcode = found[1]
            after.insert(0, folded(segment[found.end() :]))
            before.remove(segment)
    others = filter(None, map(shortened, before))
    return Line(street, number, " ".join(units), postcode, (*filter(None, after),), (*others,))


def shortened(text: str) -> str:
    """Folded words, each in its shortest form.

    >>> shortened("North Mill Road"), shortened("Muehlenstrasse")
    ('n mill rd', 'muhlen st')
    """
    return " ".join(map(_short, folded(text).split()))


def is_address(cell: str) -> bool:
    """Whether a cell has a number, and a street that says it is one."""
    line = divided(cell)
    is_street = line.street == "po box" or not STREET_WORDS.isdisjoint(line.street.split())
    return bool(line.number) and is_street and len(line.street.split()) < 7


@lru_cache(maxsize=100_000)
def _short(word: str) -> str:
    parts = _COMPOUND.sub(r" \1", _ORDINAL.sub("", word)).split()
    return " ".join(_SHORT.get(part) or _UMLAUT.sub("", part) for part in parts)


def _number(text: str) -> str:
    return re.sub(r" |-(?=[a-z])", "", text).replace("–", "-").lstrip("0")


def _unit(label: str | None, floor: str | None) -> str:
    if label:
        return re.sub("[ -]", "", label).replace(".", "/").lstrip("0") or "0"
    parts = shortened(re.sub(r"(?<=\d)(?=og|fl)", " ", floor or "")).split()
    return "floor" + " ".join(part for part in parts if part not in _FLOOR_WORDS)


def _street(segment: str) -> tuple[str, str, str]:
    """The street, its number, and whatever follows them."""
    if (found := _LEADING.match(segment)) and found.end() < len(segment):
        written = folded(segment[found.end() :]).split()
        short = [_short(word) for word in written]
        first = 1 + (len(short) > 2 and short[0] in _AFTER_A_STREET - STREET_WORDS)
        end = next((k for k in range(first, len(short)) if short[k] in STREET_WORDS), len(short))
        while end < len(short) and short[end] in _AFTER_A_STREET:
            end += 1
        return " ".join(short[:end]), _number(found[1]), " ".join(written[end:])
    if found := _TRAILING.search(segment):
        return shortened(segment[: found.start()]), _number(found[1]), segment[found.end() :]
    return shortened(segment), "", ""


def _streetness(street: str, number: str) -> int:
    """How plainly a part of a cell is the street. A long number alone may be a postcode."""
    parts = street.split()
    is_named = len(parts) > 1 and not STREET_WORDS.isdisjoint(parts[1:])
    return 2 * is_named + bool(number and street) + (0 < len(number) < 4)
