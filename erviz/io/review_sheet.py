"""Questions about pairs of rows, as a sheet for a colleague to fill in."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from erviz.data import Scenario
from erviz.data.mentions import earlier_results
from erviz.data.result_table import result_prefix
from erviz.io.output import table_bytes
from erviz.io.tables.headers import key
from erviz.io.tables.workbook_writer import cut_to_fit, xlsx_bytes
from erviz.io.targets import TABLE_SUFFIXES

COLUMNS = ("a", "b", "probability", "answer", "note")
SHEET_SUFFIXES = TABLE_SUFFIXES
SIDES = ("a_", "b_")

_DIFFERS, _TO_FILL_IN = "FFE0A3", "DDEBF7"
_WIDTHS = 9, 40


def asked_rows(scenario: Scenario) -> pd.DataFrame:
    """The cells that a reviewer sees, by record id. The truth is not among them."""
    mentions = scenario.mentions
    if mentions is None:
        axes = [f"x{k + 1}" for k in range(scenario.positions.shape[1])]
        table = pd.DataFrame(scenario.positions, columns=axes).astype("str")
        table = table if scenario.alias_table is None else scenario.alias_table
        named = [header for header in table if key(header) in ("alias", "entity")]
        return table.drop(columns=named).set_index(pd.Index(scenario.aliases, "str"))
    columns = mentions.columns
    hidden = [columns.record, columns.entity, *earlier_results(mentions.table.columns)]
    table = mentions.table[[h for h in mentions.written_headers if h not in hidden]]
    if columns.ends:  # a transaction's row does not say which of its two names is meant
        table = table.take(mentions.rows)
        table.insert(0, result_prefix(table, ["name"]) + "name", pd.array(mentions.names, "str"))
    return table.set_index(pd.Index(mentions.record_ids, "str"))


def review_sheet(scenario: Scenario, questions: pd.DataFrame) -> pd.DataFrame:
    """The `a`, `b` and `probability` of the questions, with the two rows' cells side by side."""
    rows = asked_rows(scenario)
    sides = {side: rows.loc[questions[side[0]]] for side in SIDES}
    cells = {side + h: sides[side][h].array for side, h in _side_by_side(scenario, rows.columns)}
    asked = questions[["a", "b", "probability"]].reset_index(drop=True).assign(answer="", note="")
    return asked.join(pd.DataFrame(cells))


def _side_by_side(scenario: Scenario, headers: pd.Index) -> list[tuple[str, str]]:
    """The sheet's columns. Of two linked tables each has only its own, the paired ones together."""
    link = scenario.mentions.columns.link if scenario.mentions else None
    if link is None:
        return [(side, header) for header in headers for side in SIDES]
    stacked = dict(link.left), dict(link.right)
    written = [(k, h) for pair in link.pairs for k in range(2) for h in pair[k]]
    written += [(k, h) for k in range(2) for h in stacked[k]]
    listed = dict.fromkeys((SIDES[k], stacked[k][h]) for k, h in written)
    return [(side, header) for side, header in listed if header in headers]


def review_sheet_bytes(
    sheet: pd.DataFrame, path: str | os.PathLike[str], raw: bool = False
) -> bytes:
    """As `table_bytes`, but a workbook has differing cells marked and a list of answers."""
    if Path(path).suffix.lower() != ".xlsx":
        return table_bytes(sheet, path, raw)
    sheet = sheet.assign(**{h: sheet[h].map(cut_to_fit) for h in sheet if h.startswith(SIDES)})
    return xlsx_bytes(sheet, look=partial(_for_a_reader, sheet))


def _for_a_reader(sheet: pd.DataFrame, page: Any) -> dict[str, np.ndarray]:
    from openpyxl.cell import Cell
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    def style(header: str, bold: bool = False, colour: str | None = None) -> int:
        cell = Cell(page)
        cell.alignment = Alignment(vertical="top", wrap_text=True)
        cell.number_format = "0.000" if header == "probability" else "@"
        if bold:
            cell.font = Font(bold=True)
        if header.startswith(SIDES[0]):  # a rule before each pair of cells
            cell.border = Border(left=Side("thin"))
        if colour := colour or (_TO_FILL_IN if header == "answer" else None):
            cell.fill = PatternFill("solid", fgColor=colour)
        return cell.style_id

    letters, styles = {h: get_column_letter(k) for k, h in enumerate(sheet, 1)}, {}
    for header, letter in letters.items():
        longest = max([len(header), *sheet[header].astype("str").str.len()])
        width = 12 if header == "probability" else 24 if header == "note" else longest + 3
        page.column_dimensions[letter].width = min(max(width, _WIDTHS[0]), _WIDTHS[1])
        below = np.where(_differs(sheet, header), style(header, True, _DIFFERS), style(header))
        styles[header] = np.append(style(header, bold=True), below)
    choices = DataValidation(
        type="list", formula1='"yes,no"', allow_blank=True, showInputMessage=True
    )
    choices.prompt = "Are the two rows the same entity? Leave it blank if you cannot tell."
    choices.add(f"{letters['answer']}2:{letters['answer']}{max(len(sheet), 1) + 1}")
    page.add_data_validation(choices)
    page.freeze_panes = f"{letters['note']}2"
    return styles


def _differs(sheet: pd.DataFrame, header: str) -> list[bool]:
    """Where a cell is not its opposite's. A blank differs from nothing."""
    both = [side + header[len(side) :] for side in SIDES]
    if header not in both or not set(both) <= set(sheet):
        return [False] * len(sheet)
    a, b = (sheet[side].str.strip().str.casefold() for side in both)
    return ((a != b) & (a != "") & (b != "")).tolist()
