"""Street addresses, and their parts."""

import re
from collections.abc import Sequence
from functools import cache

from erviz.columns.kinds.kind import folded, share, words
from erviz.columns.kinds.text import Text

# The first word of each entry stands for the others.
_STREETS = (
    "st street str strasse straat; rd road; ave avenue av avenida avda; blvd boulevard bd boul; "
    "dr drive drv; ln lane; ct court crt; pl place platz plaza; sq square; ter terrace terr; "
    "hwy highway; pkwy parkway; cres crescent; cir circle; cl close; trl trail; way wy; rue; via; "
    "calle; rua; weg"
)
_OTHERS = (
    "n north; s south; e east; w west; ne northeast; nw northwest; se southeast; sw southwest; "
    "apt apartment flat unit suite ste; fl floor; bldg building; mt mount; st saint; "
    "1 first; 2 second; 3 third; 4 fourth; 5 fifth; 6 sixth; 7 seventh; 8 eighth; 9 ninth"
)
_SHORT = {
    w: entry.split()[0] for entry in f"{_STREETS};{_OTHERS}".split(";") for w in entry.split()
}
_STREET_WORDS = words(_STREETS.replace(";", " "))
_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b|(?<=[a-z]{3})(strasse|straat|str)\b")


class Address(Text):
    """Text in which the kind of street and the points of the compass are always shortened."""

    name = "address"
    headers = words(
        "address addr street streetaddress house housenumber strasse hausnummer anschrift adresse "
        "adres straat rue direccion calle domicilio indirizzo endereco rua ulica 地址 住所"
    )
    new = 0.2
    describes = True

    def shows(self, cells: Sequence[str]) -> bool:
        return share(_is_on_a_street, cells) > 0.5

    def read(self, cells: Sequence[str]) -> list[str]:
        short = cache(_shortened)
        return [" ".join(map(short, folded(cell).split())) for cell in cells]


def _shortened(word: str) -> str:
    parts = _ENDING.sub(lambda end: " st" if end[2] else "", word).split()
    return " ".join(_SHORT.get(part, part) for part in parts)


def _is_on_a_street(cell: str) -> bool:
    parts = folded(cell).split()
    is_street = not _STREET_WORDS.isdisjoint(parts) or "strasse" in "".join(parts)
    return is_street and len(parts) < 14 and any(map(str.isdigit, parts))
