"""The sheets of an old Excel workbook, read by xlrd since calamine gives no number formats."""

import io
from collections.abc import Sequence

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from erviz.data import limits
from erviz.io.source import File
from erviz.io.tables.cells import Shown
from erviz.io.tables.sheets import Sheet, check_extent, excel_number, filled


class Workbook:
    """An xls file."""

    chart_sheets = ()

    def __init__(self, file: File) -> None:
        cure = "Split the workbook, or save the sheet as CSV."
        limits.enforce(len(file.data), limits.WORKBOOK_BYTES, "bytes", cure, file.name)
        self._book = xlrd.open_workbook(
            file_contents=file.data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        self.hidden, n_cells = set(), 0
        for sheet in self._book:
            n_cells += sum(map(sheet.row_len, range(sheet.nrows)))
            check_extent(file.name, n_cells)
            self.hidden |= {sheet.name} if sheet.visibility else set()
        self.sheets = sorted(self._book.sheet_names(), key=self.hidden.__contains__)

    def read(self, titles: Sequence[str], most: int | None = None) -> list[Sheet]:
        """These sheets, or their first `most` rows."""
        sheets = []
        for sheet in map(self._book.sheet_by_name, titles):
            rows = (list(map(self._shown, sheet.row(k))) for k in range(sheet.nrows)[:most])
            merged = [(left, top + 1, bottom) for top, bottom, left, _ in sheet.merged_cells]
            sheets.append(Sheet(filled(rows), merged))
        return sheets

    def _shown(self, cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return Shown(bool(cell.value))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A")
        if isinstance(cell.value, str):
            return cell.value
        found = self._book.format_map.get(self._book.xf_list[cell.xf_index].format_key)
        unnamed = "yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "General"
        value = int(cell.value) if abs(cell.value) < 2**53 and cell.value % 1 == 0 else cell.value
        epoch = MAC_EPOCH if self._book.datemode else WINDOWS_EPOCH
        return excel_number(value, (found and found.format_str) or unnamed, epoch)
