"""The sheets of an xlsx workbook, read by calamine.

calamine gives no number formats, rounds long whole numbers and leaves a formula with no saved
result blank. So those cells are handed to it as text, a number with its style in front.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from python_calamine import CalamineWorkbook, CellError

from erviz.data import limits
from erviz.io.source import File
from erviz.io.tables.cells import Shown
from erviz.io.tables.sheets import Sheet, check_extent, excel_number, filled, unzipped

_MARK = "\ufdd0"  # Unicode keeps it for a program's own use
_NUMERIC_CELL = (  # its groups are a namespace's prefix, the cell's place and its style
    rb"""<(\w+:|)c(?=[\s>])(?![^>]*\st=["'][^n])"""
    rb"""(?=[^>]*?(\sr=["']\w+["'])|)(?=[^>]*?\ss=["'](\d+)|)[^>]*+(?<!/)>\s*"""
)
_NUMBER = re.compile(_NUMERIC_CELL + rb"(?:<\1f\b[^>]*?(?:/>|>[^<]*</\1f>)\s*)?<\1v>(?=[^<])")
_NO_RESULT = rb"(?:<\1v ?/>|<\1v></\1v>)?\s*</\1c>"
_UNCALCULATED = re.compile(_NUMERIC_CELL + rb"<\1f\b[^>]*>([^<]*)</\1f>\s*" + _NO_RESULT)
_ROW_END = re.compile(rb"</(\w+:|)row>")
_FILLED_PLACE = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>]*+(?<!/)>""")
_FAR_PLACE = re.compile(rb"""r=["'][A-Za-z](?:[A-Za-z]|\d{7})""")
_EXTRAS = {
    b"f": "formulas",
    b"legacyDrawing": "comments",
    b"drawing": "charts or pictures",
    b"hyperlink": "links",
}
# Those that depend on the language, as Chinese, Japanese and Korean Excel number them.
_EASTERN_FORMATS = dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")


class Workbook:
    """An xlsx file."""

    def __init__(self, file: File) -> None:
        self._name, self._archive = file.name, unzipped(file)
        path = next(path for kind, path in self._related("").values() if kind == "officeDocument")
        book, related = self._parsed(path), self._related(path)
        self._paths: dict[str, str] = {}
        self.hidden, self.chart_sheets = set(), []
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            ids = [value for key, value in sheet.items() if key.endswith("}id")]
            (kind, part), title = related.get("".join(ids), ("", "")), sheet.attrib["name"]
            if kind == "worksheet":
                self._paths[title] = part
            elif kind == "chartsheet":
                self.chart_sheets.append(title)
            if sheet.get("state", "visible") != "visible":
                self.hidden.add(title)
        self.sheets = sorted(self._paths, key=self.hidden.__contains__)
        is_mac = any(x.get("date1904") in ("1", "true") for x in book.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if is_mac else WINDOWS_EPOCH
        self._styles = next((part for kind, part in related.values() if kind == "styles"), "")

    def read(self, titles: Sequence[str], most: int | None = None) -> list[Sheet]:
        """These sheets, or about their first `most` rows."""
        copy, extras = io.BytesIO(), {}
        with zipfile.ZipFile(copy, "w") as archive:
            for title in titles:
                xml = self._xml(title, most)
                tags = set(re.findall(rb"<(?:\w+:)?(%b)[ />]" % b"|".join(_EXTRAS), xml))
                extras[title] = [extra for tag, extra in _EXTRAS.items() if tag in tags]
                if b"f" in tags:
                    xml = _UNCALCULATED.sub(rb'<\1c\2 t="str"><\1v>=\4</\1v></\1c>', xml)
                marked = rb'<\1c\2 t="str"><\1v>%b\3:' % _MARK.encode()
                archive.writestr(self._paths[title], _NUMBER.sub(marked, xml))
            for name in set(self._archive.namelist()) - set(self._paths.values()):
                archive.writestr(name, self._archive.read(name))
        book, formats = CalamineWorkbook.from_filelike(io.BytesIO(copy.getvalue())), self._formats()

        @cache
        def number(marked: str) -> Shown:
            style, digits = marked[1:].strip().split(":")
            value = int(digits) if digits.lstrip("-").isdigit() else float(digits)
            return excel_number(value, formats.get(int(style or 0), "General"), self._epoch)

        def shown(cell: Any) -> str:
            if isinstance(cell, str):
                return number(cell)
            return cell.value if isinstance(cell, CellError) else Shown(cell)

        sheets = []
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=True)
            top, left = sheet.start or (0, 0)
            rows = (
                [x if type(x) is str and x[:1] != _MARK else shown(x) for x in row]
                for row in sheet.to_python(preserve_errors=True)
            )
            merged = [(k - left, a + 1, b + 1) for (a, k), (b, _) in sheet.merged_cell_ranges]
            sheets.append(Sheet(filled(rows, top + 1), merged, extras[title]))
        return sheets

    def _xml(self, title: str, most: int | None) -> bytes:
        xml = self._archive.read(self._paths[title])
        if most and (end := next(islice(_ROW_END.finditer(xml), most, None), None)):
            xml = xml[: end.end()] + b"</%bsheetData></%bworksheet>" % (end[1], end[1])
        n_rows, most_rows = xml.count(b"row>"), min(limits.ROWS, limits.XLSX_ROWS)
        limits.enforce(n_rows - 1, most_rows, "rows", "Split the table.", self._name)
        # calamine makes room for every cell between the first and the last.
        width = max(row.count(b"c>") for row in xml.split(b"row>"))
        if _FAR_PLACE.search(xml) and (places := _FILLED_PLACE.findall(xml)):
            letters = {letters.decode() for letters, _ in places}
            width = max(width, *map(column_index_from_string, letters))
            n_rows = max(n_rows, *(int(line) for _, line in places))
        check_extent(self._name, n_rows * width)
        return xml

    def _formats(self) -> dict[int, str]:
        """The number format of each style."""
        if self._styles not in self._archive.namelist():
            return {}
        styles, known = self._parsed(self._styles), _EASTERN_FORMATS | BUILTIN_FORMATS
        for own in styles.iterfind("{*}numFmts/{*}numFmt"):
            known[int(own.attrib["numFmtId"])] = own.attrib["formatCode"]
        used = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
        return {style: known.get(number) or "General" for style, number in enumerate(used)}

    def _related(self, path: str) -> dict[str, tuple[str, str]]:
        """By its id, the kind and the path of each part that this one refers to."""
        folder, name = posixpath.split(path)
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in self._parsed(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def _parsed(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._archive.read(path))
