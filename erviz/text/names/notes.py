"""What a cell says besides the name: an agent, a trade name, other authors, dates or an id."""

import re
from typing import NamedTuple

from erviz.text.normalise import EAST_ASIAN, repair

_LIST_NUMBER = re.compile(r"^\d{1,4} ?[.)] +(?=\D)")
_OPTIONAL_SPACE = re.compile(rf"(?<={EAST_ASIAN})\s+(?={EAST_ASIAN})")
# The party is what stands before any of these.
_ANOTHER_PARTY = re.compile(
    r"""(?<=\S)[\s,;(\[–-]{1,4}(?:
        c\s?/\s?o | (?:in\s)?care\sof | ℅ | attn | attention | z\.?\s?hd?n?\. | zu\shänden
        | p/a | a/c | aux\sbons\ssoins\sde | f/b/o | fbo | on\sbehalf\sof
        | (?:as\s)?(?:co-?)?(?:trustees?|ttees?|executor|executrix|custodian)
          \s(?:of|for|under|u/\w+)
        | d[./]\s?b[./]\s?a | dba | doing\sbusiness\sas | t/a | trading\sas | o/a | operating\sas
        | h\.o\.d\.n | handelend\sonder\sde\snaam
        | [afn][./]k[./]a | (?-i:aka|AKA|fka|FKA) | (?:also|formerly|now)\sknown\sas | formerly
    )[.:]*\s+(?=\S)""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHERS = re.compile(
    r"""(?<=\S)(?:[\s,;(\[]{1,4}(?:
        et\.?\s?(?:al|alii|alia|ux|vir|coll|autres) | (?-i:u\.\s?a|i\sin|m\.\s?fl|e\.a) | и\sдр
        | (?:and|&)\s(?:others|colleagues|co-?workers) | y\sotros | y\scols? | e\soutros | e\saltri
        | und\sandere
    )\b[.)\]]*(?:[\s,]*\(?\d{4}[a-z]?\)?)? | 等人?|ほか|\s외)[.,\s]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_YEAR = r"(?:(?:ca?\.|circa|approximately)\s?)?(1\d{3}|20\d\d|[1-9]\d\d)\??"
_LIFE = re.compile(
    rf"""(?<=\S)(?:\s*[,(\[]\s*|\s+(?=[bd]\.|\d{{4}}\s?[-–]\s?\d{{4}}))(?:
        {_YEAR}\s?[-–—]\s?(?:{_YEAR}|\d\d)?
        | (?:b\.|born|geb\.|née?\sen|\*)\s?{_YEAR} | (?:d\.|died|gest\.|†|[-–])\s?{_YEAR}
        | (?:fl\.|active)\s?[\d–-]+
    )\s*(?:[)\]]|(?=[.,]|$))\.?""",
    re.IGNORECASE | re.VERBOSE,
)
_ID = re.compile(
    r"""(?<=\S)\s*[(\[]\s*(?:(?:id|no|nr|ref|orcid)\b[.:\s]*)?\#?\s*
    ([a-z]{0,4}[-\s]?\d[\d./-]*[a-z]?)\s*[)\]]""",
    re.IGNORECASE | re.VERBOSE,
)
_CITED_YEAR = re.compile(r"(?:1[5-9]|20)\d\d[a-z]?|\d(?:nd|rd|th)")


class Noted(NamedTuple):
    """A name, and the notes on it that say who is meant."""

    name: str
    born: str = ""
    died: str = ""
    identifier: str = ""


def without_notes(cell: str) -> Noted:
    """Repair a cell, and take from it what is about the name but no part of it.

    >>> without_notes("Marchpane, Josiah, 1702-1768 c/o Ann Oake")
    Noted(name='Marchpane, Josiah', born='1702', died='1768', identifier='')
    """
    text = _LIST_NUMBER.sub("", repair(cell))
    text = _OTHERS.sub("", _ANOTHER_PARTY.split(text, maxsplit=1)[0])
    if not text.isascii():
        text = _OPTIONAL_SPACE.sub("", text)
    born = died = identifier = ""
    if life := _LIFE.search(text):
        born, died = life[1] or life[3] or "", life[2] or life[4] or ""
        text = text[: life.start()] + text[life.end() :]
    if found := _ID.search(text):
        if not _CITED_YEAR.fullmatch(found[1]):
            identifier = re.sub(r"\D", "", found[1]).lstrip("0") or "0"
        text = text[: found.start()] + text[found.end() :]
    return Noted(text, born, died, identifier)
