"""RIS, in which reference managers exchange citations: as a table, and from one."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from erviz.data import InputError, Progress, limits
from erviz.data.mentions import earlier_results
from erviz.io.tables.arrow_columns import series_texts
from erviz.io.tables.headers import key
from erviz.io.tables.table import Table, check_size

# Each header, and the tags by which programs give it. The first is the one that erviz writes.
TAGS = {
    "type": ("TY",),
    "title": ("TI", "T1"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1"),
    "journal": ("T2", "JF", "JO", "JA", "J2"),
    "volume": ("VL",),
    "issue": ("IS",),
    "start_page": ("SP",),
    "end_page": ("EP",),
    "doi": ("DO",),
    "issn": ("SN",),
    "publisher": ("PB",),
    "editors": ("A2", "ED"),
    "abstract": ("AB", "N2"),
    "keywords": ("KW",),
    "url": ("UR",),
    "notes": ("N1",),
    "id": ("ID",),
}
OTHER = "ris_"  # before any other tag, as its header
LISTS, BETWEEN = ("authors", "editors", "keywords"), "; "
_TAG = re.compile(r"[ \t\ufeff]*([A-Z][A-Z0-9])\s{1,2}[-–](?:\s+(.*)|$)")
# Of BibTeX and of the tables that databases export.
_SAME = {"author": "authors", "editor": "editors", "number": "issue", "isbn": "issn"}
_SAME |= {"note": "notes", "booktitle": "journal", "journaltitle": "journal", "venue": "journal"}
_TYPES = {"article": "JOUR", "book": "BOOK", "inproceedings": "CONF", "conference": "CONF"}
_TYPES |= {"incollection": "CHAP", "inbook": "CHAP", "techreport": "RPRT", "online": "ELEC"}
_TYPES |= {"phdthesis": "THES", "mastersthesis": "THES", "unpublished": "UNPB", "": "JOUR"}


def read_ris(name: str, text: str, progress: Progress) -> Table:
    """A row for each citation. rispy would silently drop one that lacks its closing line."""
    check_size(name, text.count("\nTY  -") + 1, 1)
    limits.enforce(text.count("\n"), limits.CELLS, "lines", "Split the file.", name)
    progress(0, "Reading the citations")
    citations: dict[int, dict[str, list[str]]] = {}
    tags: dict[str, list[str]] | None = None
    values = [""]  # of the last tag
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        tag, value = found.groups("") if (found := _TAG.match(line)) else ("", line)
        if tag == "TY" or (tag not in ("", "ER") and tags is None):
            tags = citations[number] = defaultdict(list)
        if tag == "ER" or tags is None:
            tags = None
        elif tag:
            (values := tags[tag]).append(value.strip())
        elif values is tags.get("KW"):  # EndNote gives each keyword a line
            values.append(value.strip())
        else:
            values[-1] = f"{values[-1]} {value.strip()}".strip()
    return citation_table(name, list(map(_row, citations.values())), list(citations))


def citation_table(name: str, rows: list[dict[str, str]], lines: list[int]) -> Table:
    """The table of the citations that start on these lines."""
    if not rows:
        raise InputError(f"{name} holds no citations. Export them again.")
    found = dict.fromkeys(header for row in rows for header, cell in row.items() if cell)
    check_size(name, len(rows), len(found))
    headers = list(dict.fromkeys([*(header for header in TAGS if header in found), *found]))
    frame = pd.DataFrame({h: [row.get(h, "") for row in rows] for h in headers}, dtype="str")
    lost = f"{name} holds citations, and a result is not written in the same way."
    return Table(name, frame, np.array(lines), left_out=(lost,))


def holds_citations(table: pd.DataFrame) -> bool:
    """Whether the table has a title, and something else that a citation has."""
    found = {_header(str(header)) for header in table.columns}
    return "title" in found and not found.isdisjoint({"authors", "year", "journal", "doi"})


def check_fits_ris(table: pd.DataFrame) -> None:
    """Refuse a table that is not one of citations."""
    if not holds_citations(table):
        raise InputError(
            "RIS is for citations, which have a column title and one of authors, year, journal "
            "and doi. Write CSV, xlsx or Parquet instead."
        )


def ris_bytes(table: pd.DataFrame) -> bytes:
    """A citation for each row. A column that RIS has no tag for becomes a note."""
    check_fits_ris(table)
    table = table.rename(columns=str)
    table = table.drop(columns=earlier_results(table.columns))
    lines = []
    for cells in zip(*(series_texts(column) for _, column in table.items()), strict=True):
        tags: dict[str, list[str]] = {}
        for header, cell in zip(table.columns, map(str.strip, cells), strict=True):
            for tag, values in _tagged(header, cell, tags) if cell else ():
                tags.setdefault(tag, []).extend(" ".join(value.split()) for value in values)
        kind = "".join(tags.pop("TY", ()))
        is_tag = re.fullmatch("[A-Z]{3,7}", kind) and kind.lower() not in _TYPES
        lines.append(f"TY  - {kind if is_tag else _TYPES.get(kind.lower(), 'GEN')}")
        lines += [f"{tag}  - {value}" for tag, values in tags.items() for value in values if value]
        lines += ["ER  - ", ""]
    return "\r\n".join(lines).encode()


def _row(tags: dict[str, list[str]]) -> dict[str, str]:
    row = {}
    for header, choices in TAGS.items():
        if tag := next((tag for tag in choices if any(tags.get(tag, ()))), None):
            row[header] = (BETWEEN if header in LISTS else "\n").join(filter(None, tags.pop(tag)))
    if "year" in row:
        row["year"] = row["year"].rstrip("/")  # of 2019///, with no month or day
    return row | {OTHER + tag: "\n".join(values) for tag, values in tags.items()}


def _header(written: str) -> str | None:
    found = _SAME.get(key(written), key(written))
    return next((header for header in TAGS if key(header) == found), None)


def _tagged(written: str, cell: str, taken: dict[str, list[str]]) -> list[tuple[str, list[str]]]:
    if re.fullmatch(f"{OTHER}(?!TY|ER)[A-Z][A-Z0-9]", written):
        return [(written.removeprefix(OTHER), cell.splitlines())]
    if key(written) == "pages" and "SP" not in taken:
        pages = re.split(r"\s*[-–—]+\s*", cell, maxsplit=1)
        return [(tag, [page]) for tag, page in zip(("SP", "EP"), pages, strict=False)]
    header = _header(written)
    if header is None or (TAGS[header][0] in taken and header != "notes"):
        return [("N1", [f"{written}: {cell}"])]
    if header in LISTS:
        return [(TAGS[header][0], cell.split(BETWEEN.strip()))]
    return [(TAGS[header][0], cell.splitlines() if header in ("url", "notes", "issn") else [cell])]
