"""A BibTeX file as a table, with its LaTeX as plain text."""

import logging
import re
from functools import cache
from unicodedata import normalize

from bibtexparser import model
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.splitter import Splitter
from pylatexenc.latex2text import LatexNodes2Text

from erviz.data import InputError, Progress, limits
from erviz.io.tables.ris import BETWEEN, citation_table
from erviz.io.tables.table import Table

_HEADERS = {"author": "authors", "editor": "editors", "journaltitle": "journal", "number": "issue"}
_HEADERS |= {"type": "subtype", "id": "other_id", "note": "notes"}
_VERBATIM = {"url", "doi", "file", "eprint", "isbn", "issn"}
_PIECE = re.compile(r'\\.|[{}"#]')

for _library in ("bibtexparser", "pylatexenc"):  # they log the faults that are reported here
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_bibtex(name: str, text: str, progress: Progress) -> Table:
    """A row for each entry. Entries that share a key are all kept, since they may be duplicates."""
    limits.enforce(len(text), limits.BIBTEX_CHARACTERS, "characters", "Split the file.", name)
    progress(0, "Reading the citations")
    text = re.sub(r"(?m)^[ \t]*%.*", "", re.sub(r"\r\n?", "\n", text))
    blocks, plain = Splitter(text).split().blocks, cache(_plain)
    strings: dict[str, str] = {}
    rows, lines, size = [], [], 0
    for k, block in enumerate(blocks):
        line = (block.start_line or 0) + 1
        if k % 1000 == 0:
            progress(k / len(blocks), "Reading the citations")
        while isinstance(block, model.ParsingFailedBlock):
            if (block := block.ignore_error_block) is None:  # type: ignore[assignment]
                raise InputError(
                    f"{name}, line {line}: this entry is not closed, or lacks a comma or an equals "
                    "sign. Mend it, or export the citations again."
                )
        if isinstance(block, model.String):
            strings[block.key.lower()] = _expanded(block.value, strings, name)
        elif isinstance(block, model.Entry):
            row = {"type": block.entry_type, "id": block.key}
            for field in block.fields:
                header = _HEADERS.get(field.key.lower(), field.key.lower())
                value = " ".join(_expanded(field.value, strings, name).split())
                size += len(value)
                if header in ("authors", "editors"):
                    value = BETWEEN.join(map(plain, split_multiple_persons_names(value)))
                elif header not in _VERBATIM:
                    value = plain(value)
                row[header] = f"{row[header]}{BETWEEN}{value}" if row.get(header) else value
            what = "characters or more, unpacked,"
            limits.enforce(size, limits.BIBTEX_CHARACTERS, what, "Split the file.", name)
            rows.append(row)
            lines.append(line)
    return citation_table(name, rows, lines)


def _expanded(value: str, strings: dict[str, str], name: str) -> str:
    """A value less its braces or quotation marks, with its abbreviations spelt out and joined."""
    cuts, depth, quoted = [-1], 0, False
    for mark in _PIECE.finditer(value) if "#" in value else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not (depth or quoted):
            cuts.append(mark.start())
    pieces = [value[a + 1 : b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
    pieces = [p[1:-1] if p[:1] in ("{", '"') else strings.get(p.lower(), p) for p in pieces]
    size = sum(map(len, pieces))
    limits.enforce(size, limits.LINE_CHARACTERS, "characters in a value", "Shorten it.", name)
    return "".join(pieces)


def _plain(latex: str) -> str:
    if "\\" not in latex:
        return re.sub(r"(?<=[\w.])~(?=\w)", " ", re.sub(r"[{}]", "", latex)).replace("--", "–")
    # Exports leave these bare, and LaTeX would take them for a comment or a table's column.
    latex = re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", latex)
    try:
        text = LatexNodes2Text().latex_to_text(latex)
    except (RecursionError, LookupError, AttributeError, TypeError, ValueError):
        text = latex  # pylatexenc fails on a command that lacks its arguments
    return normalize("NFC", " ".join(re.sub("ı(?=[\u0300-\u036f])", "i", text).split()))
