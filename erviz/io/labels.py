"""The column that best says what each row is, in a table that has no column of names."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from erviz.io.tables.headers import key

SAMPLE = 1000
_TITLES = re.compile(r"(?<!job)title|titel|titre|label|product|produkt|bezeichnung|artikel|item")
_NAMES = re.compile("(?<!street)name|payee|empf(ä|ae)nger|kunde|customer|firma")
_REMARKS = re.compile("note|comment|remark|notiz|bemerkung|kommentar|job")
_PLACES = re.compile("city|town|county|state|country|stadt|ort$|land$")
_STREETS = re.compile("addr|adress|street|stra(ß|ss)e|anschrift")
_CONTACTS = re.compile(f"{_STREETS.pattern}|mail|phone|telefon|mobil|postcode|zip|plz")
_THINGS = re.compile("price|preis|isbn|^ean|upc|gtin|barcode|sku|^doi|pages")
_ON_A_STREET = re.compile(
    r"\d+\w?,? .*[^\W\d]{3} ?[^\W\d].*|\D{6,} \d{1,3} ?[a-z]?(,.*)?|(?i:flat|apt|unit|po box)\b.*"
)
_ON_THE_NET = re.compile(r"\S*(@|://|www\.)\S*|[\w.-]+\.[a-z]{2,}/?")


def most_telling(frame: pd.DataFrame, chosen: Sequence[str] = ()) -> str:
    """The header of the words that name each row.

    With none, it is the first that the user has `chosen`, or else that of the most varied codes.
    """
    samples = {header: _distinct(frame[header]) for header in frame}
    contacts = [h for kind in (_ON_THE_NET, _ON_A_STREET) for h in frame if _are(kind, samples[h])]

    def worth(header: str) -> tuple[bool, float]:
        sample, said = samples[header], key(header)
        worded = np.mean(list(map(_is_worded, sample)) or 0)
        value = float(frame[header].nunique())
        if worded <= 0.5 or len(sample) <= min(len(frame) // 10, 5):
            return False, np.inf if header in chosen[:1] else value
        value *= worded * 5 ** (sum(map(len, sample)) < 120 * len(sample))
        if _are(_ON_THE_NET, sample) or _REMARKS.search(said) or _PLACES.search(said):
            return True, value / 20
        if _STREETS.search(said) or (header in contacts and not _TITLES.search(said)):
            return True, value / 4
        if contacts and header not in contacts and not _follows(frame, header, contacts[0]):
            return True, value / 20  # it is what they bought, and not who they are
        return True, value * 5 ** bool(_TITLES.search(said) or _NAMES.search(said))

    return max(frame.columns, key=worth)


def describes_a_thing(frame: pd.DataFrame, names: str, title: str) -> bool:
    """Whether `names`, such as a column of authors or suppliers, say who is behind each `title`."""
    if not (_TITLES.search(key(title)) or key(title) in ("description", "beschreibung")):
        return False
    if frame[names].str.contains(r";|,.*,| and |\w \w+, \w+ \w").mean() > 0.25:
        return True
    keys = [key(header) for header in frame.columns]
    is_few = 10 * frame[names].nunique() < frame[title].nunique()
    return (is_few or any(map(_THINGS.search, keys))) and not any(map(_CONTACTS.search, keys))


def _distinct(cells: pd.Series) -> list[str]:
    distinct = cells.drop_duplicates().sort_values()
    return [text for cell in distinct[:: len(distinct) // SAMPLE + 1] if (text := cell.strip())]


def _is_worded(cell: str) -> bool:
    letters = sum(map(str.isalpha, cell))
    return (3 if cell.count(" ") > 2 else 2) * letters > max(len(cell), 3)


def _are(pattern: re.Pattern[str], cells: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(cell[:200])) for cell in cells) > 0.8 * len(cells)


def _follows(frame: pd.DataFrame, header: str, contact: str) -> bool:
    """Whether rows that have one contact begin alike in a column, at least now and then."""
    rows = pd.DataFrame({"contact": frame[contact], "start": frame[header].str[:5].str.lower()})
    rows = rows[rows["contact"] != ""]
    return bool(rows.duplicated().sum() + 1 > 0.3 * rows.duplicated("contact").sum())
