"""Outputs that must not be written, refused before the long work that would fill them."""

import os
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from erviz.data import InputError
from erviz.io.source import STANDARD_STREAM, expanded, load
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.ris import check_fits_ris
from erviz.io.tables.workbook_writer import check_fits_workbook

AnyPath = str | os.PathLike[str]

TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")
MERGED_SUFFIXES = (*TABLE_SUFFIXES, ".ris")


def check_target(path: AnyPath, suffixes: Collection[str] = ()) -> None:
    """Refuse a path that cannot be written, is read-only, or holds a workbook's other sheets."""
    if str(path) == STANDARD_STREAM:
        return
    path = expanded(path)
    try:
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            mode = None
        if path.is_dir() or not path.resolve().parent.is_dir():
            fault = "it is a folder" if path.is_dir() else "there is no such folder"
            raise InputError(f"Cannot write {path}: {fault}. Choose another path.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
    if is_stream(path):
        return
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}. End its name with {' or '.join(suffixes)}.")
    if mode is None:
        return
    if not (mode & 0o222 and os.access(path, os.W_OK)):  # the superuser has access to anything
        raise InputError(
            f"Cannot write {path}: it is read-only. Choose another path, or make it writable."
        )
    if path.suffix.lower() == ".xlsx" and len(sheets := _sheets(path)) > 1:
        raise InputError(
            f"Writing {path} would destroy its sheets {', '.join(map(repr, sheets[:6]))}, "
            "since the result is a workbook of one sheet. Choose another path."
        )


def check_fits(table: pd.DataFrame | None, *paths: AnyPath | None, merged: bool = False) -> None:
    """Refuse the user's rows as soon as they are read, if one of the outputs cannot hold them."""
    for path in paths:
        suffix = Path(path or "").suffix.lower()
        try:
            if table is not None and suffix == ".xlsx":
                check_fits_workbook(table, merged)
            elif suffix == ".ris":
                check_fits_ris(pd.DataFrame() if table is None else table)
        except InputError as error:
            raise InputError(f"Cannot write {path}. {error}") from None


def check_holds_no_answers(path: AnyPath) -> None:
    """Refuse to put a blank review sheet in the place of one that somebody has filled in."""
    if not expanded(path).is_file():
        return
    try:
        sheet = read_table(path, expected=("a", "b", "answer"))
    except InputError:
        return
    if any(any(sheet.cells(header)) for header in sheet.matching(["answer"])):
        raise InputError(f"Writing {path} would destroy the answers in it. Choose another path.")


def is_stream(path: Path) -> bool:
    """Whether the path is a pipe or a device, which is written to and never replaced."""
    return str(path) == STANDARD_STREAM or path.is_fifo() or path.is_char_device()


def _sheets(path: Path) -> list[str]:
    try:
        return sheet_names(load(path), charts=True)
    except InputError:  # an empty or damaged file, as a failed run of anything may leave
        return []
