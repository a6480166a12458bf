"""Identifiers that follow a standard: barcodes, DOIs, IBANs, and tax or company numbers."""

import re
from collections.abc import Sequence
from typing import ClassVar

from stdnum import ean, isbn, vatin
from stdnum.iso7064 import mod_97_10

from erviz.columns.kinds.identifier import OFFICIAL, Identifier
from erviz.columns.kinds.kind import code, share, words


class Standard(Identifier):
    """An identifier that shows what it is, in a column of its own or inside a text."""

    pattern: ClassVar[re.Pattern[str]]
    new = 0.03
    rarity = 1e-7

    def shows(self, cells: Sequence[str]) -> bool:
        whole = [cell for cell in set(cells) if self.pattern.fullmatch(cell)]
        valid = sum(map(self.is_valid, self.read(whole)))
        return valid > max(0.7 * len(set(cells)), 1)

    def found_in(self, texts: Sequence[str]) -> list[str]:
        """The one in each text, as written, or "".

        Any number passes a check now and then, so most that look like one must pass it.
        """
        found = [x[0] if (x := self.pattern.search(text)) else "" for text in texts]
        distinct = list(set(found) - {""})
        valid = {x for x, y in zip(distinct, self.read(distinct), strict=True) if self.is_valid(y)}
        return [x if x in valid and 2 * len(valid) > len(distinct) else "" for x in found]


class Barcode(Standard):
    """An ISBN, UPC or EAN in its longest form, less the zeros that a spreadsheet drops."""

    name = "barcode"
    headers = words("isbn ean upc gtin barcode strichcode")
    pattern = re.compile(
        r"(?<![\w.,/-])(?:\d{11,14}|(?:97[89][- ]?)?(?:\d[- ]?){9}[\dXx])(?![\w/-])"
    )
    own = True

    def read(self, cells: Sequence[str]) -> list[str]:
        codes = [code(cell).removeprefix("isbn") for cell in cells]
        short = [text.zfill(10) for text in codes if 8 < len(text) < 11]
        is_books = share(isbn.is_valid, short) > 0.5
        return super().read([_isbn_13(text) if is_books else text for text in codes])

    def is_valid(self, value: str) -> bool:
        return len(value) > 6 and ean.is_valid(value.zfill(14))


class Doi(Standard):
    """A DOI, with or without the address before it. Two that differ are two works."""

    name = "doi"
    headers = words("doi")
    pattern = re.compile(r"(?i)(?:doi:? ?|https?://[\w.]*doi\.org/)?\b(10\.\d{4,9}/\S*[^\s.,;])")
    own = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(self.pattern.search, cells)

    def read(self, cells: Sequence[str]) -> list[str]:
        found = (self.pattern.search(re.sub("(?i)%2f", "/", cell)) for cell in cells)
        return [doi[1].lower() if doi else "" for doi in found]

    def is_valid(self, value: str) -> bool:
        return True


class Iban(Standard):
    """A bank account. A firm may have several, and a couple one between them."""

    name = "iban"
    headers = words("iban")
    pattern = re.compile(r"\b[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?)\b")
    new = 0.1

    def is_valid(self, value: str) -> bool:
        return len(value) > 14 and mod_97_10.is_valid((value[4:] + value[:4]).upper())


class Registration(Standard):
    """A tax, VAT, company or personal number, with or without its country's letters."""

    name = "registration"
    headers = OFFICIAL
    pattern = re.compile(r"\b(?:ATU|BE|CHE|DE|DK|ES|FI|FR|GB|IE|IT|NL|PL|PT|SE) ?\d[\dA-Z]{7,11}\b")
    own = True

    def fits(self, cells: Sequence[str]) -> float:
        return super().fits(cells) * (share(lambda cell: len(cell) > 4, cells) > 0.5)

    def shows(self, cells: Sequence[str]) -> bool:
        return share(self.pattern.fullmatch, cells) > 0.6

    def read(self, cells: Sequence[str]) -> list[str]:
        values = super().read(cells)
        full = {x[2:].lstrip("0"): x for x in values if self.pattern.fullmatch(x.upper())}
        return [full.get(value, value) for value in values]

    def is_valid(self, value: str) -> bool:
        return bool(self.pattern.fullmatch(value.upper())) and vatin.is_valid(value)


def _isbn_13(text: str) -> str:
    if not 6 < len(text) < 11:
        return text
    return isbn.to_isbn13(text.zfill(10)) if isbn.is_valid(text.zfill(10)) else "978" + text
