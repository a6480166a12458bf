"""Which format a file has, by its contents."""

import re

from erviz.data import limits

_MAGIC = {
    b"%PDF": "a PDF document",
    b"{\\rtf": "a rich-text document",
    b"\x1f\x8b": "a compressed file",
    b"\xfd7zXZ": "a compressed file",
    b"\x28\xb5\x2f\xfd": "a compressed file",
    b"ARROW1": "an Arrow (Feather) file",
    b"SQLite format": "a database",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PMID- ": "in PubMed's own format, and not RIS",
}
_MARKUP = "a web page or XML"
OTHER_FORMATS = {*_MAGIC.values(), _MARKUP}

# Databases write a few lines about themselves above the first citation.
_RIS = re.compile(rb"(?:\A|[\r\n])[ \t]*TY\s{1,2}- .*?[\r\n]\s*[A-Z][A-Z0-9]\s{1,2}-\s", re.DOTALL)
_BIBTEX = re.compile(rb"(?:\A|[\r\n])[ \t]*@\w+\s*[{(]\s*(?:[^\s,]*\s*,\s*)?[\w-]+\s*=")
_SESSION_KEYS = re.compile(rb'"(format_version|mentions|transactions)"\s*:')
_OPENING_BYTES = 20_000


def file_format(name: str, data: bytes) -> str:
    """xlsx, xls, ods, parquet, json, jsonl, ris, bibtex, text, or one of `OTHER_FORMATS`."""
    if data.startswith(b"PK\x03\x04"):
        is_open = b"opendocument.spreadsheet" in data[:200] or b"content.xml" in data[-5000:]
        return "ods" if is_open else "xlsx"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    if is_parquet(data):
        return "parquet"
    for magic, kind in _MAGIC.items():
        if data.startswith(magic):
            return kind
    name, start = name.lower().removesuffix(".gz"), opening(data)
    if re.match(rb"<(\?xml|!doctype|html|table)", start, re.IGNORECASE):
        return _MARKUP
    is_named_lines = name.endswith((".jsonl", ".ndjson"))
    if start.startswith(b'[{"') or (start.startswith(b'{"') and _has_an_object_a_line(name, data)):
        return "jsonl"
    if _SESSION_KEYS.search(start) or name.endswith(".json") or start.startswith(b'{"'):
        return "jsonl" if is_named_lines else "json"
    start = _ascii(data[:_OPENING_BYTES])
    if (ris := _RIS.search(start)) and _is_outside_a_table(start[: ris.start()]):
        return "ris"
    if (bibtex := _BIBTEX.search(start)) and _is_outside_a_table(start[: bibtex.start()]):
        return "bibtex"
    if is_named_lines:
        return "jsonl"
    return "bibtex" if name.endswith(".bib") else "ris" if name.endswith(".ris") else "text"


def is_parquet(data: bytes) -> bool:
    """Whether this starts as a Parquet file does, and not as a text that opens with PAR1."""
    return data.startswith((b"PAR1", b"PARE")) and b"\0" in data[:1000]


def opening(data: bytes) -> bytes:
    """The first characters, less white space, whatever the encoding."""
    return _ascii(data[:1000]).translate(None, b" \t\r\n")


def _ascii(data: bytes) -> bytes:
    """Less byte-order marks and the zeros of UTF-16."""
    return data.translate(None, b"\0\xef\xbb\xbf\xff\xfe")


def _has_an_object_a_line(name: str, data: bytes) -> bool:
    first, *rest = re.split(rb"[\r\n]", _ascii(data[: limits.LINE_CHARACTERS]).strip(), maxsplit=1)
    if not first.rstrip(b" \t,").endswith(b"}") or b'"format_version"' in first:
        return False
    if rest:
        return rest[0].lstrip().startswith(b"{")
    return not (name.endswith(".json") or _SESSION_KEYS.search(first))


def _is_outside_a_table(before: bytes) -> bool:
    """A citation may also be the quoted cell of a CSV file."""
    return before.count(b'"') % 2 == 0
