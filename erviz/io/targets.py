"""Outputs that must not be written, refused before the long work that would fill them."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from erviz.data import InputError
from erviz.io.source import expanded, load
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.workbook_writer import check_fits_workbook

AnyPath = str | os.PathLike[str]

TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")


def check_target(path: AnyPath, suffixes: Collection[str] = ()) -> None:
    """Refuse a path that cannot be written, is read-only, or holds a workbook's other sheets."""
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


def check_inputs_survive(
    outputs: Iterable[AnyPath | None],
    inputs: Iterable[AnyPath | None],
    in_place: tuple[AnyPath | None, AnyPath | None] = (None, None),
    reading: Mapping[str, Any] | None = None,
) -> None:
    """Refuse outputs that would replace each other, or an input that they do not carry.

    Parameters
    ----------
    outputs, inputs
        A command's files. None stands for an option that was not given.
    in_place
        The one output that repeats an input's rows, and that input. The two may be the same file
        if nothing in it is skipped, split or flattened on the way.
    reading
        The options with which that input is read.
    """
    written = [path for path in outputs if path and not is_stream(expanded(path))]
    read = [path for path in inputs if path]
    for k, output in enumerate(written):
        if any(_same(output, other) for other in written[:k]):
            raise InputError(f"{output} is named for two outputs. Give each its own path.")
        for source in (source for source in read if _same(output, source)):
            lost = "The result does not hold all of it."
            if (output, source) == in_place and Path(output).suffix.lower() in TABLE_SUFFIXES:
                lost = _lost_in_place(source, reading or {})
            if lost:
                raise InputError(
                    f"Writing {output} would destroy part of an input. {lost} Choose another path."
                )


def check_fits(table: pd.DataFrame | None, *paths: AnyPath | None, merged: bool = False) -> None:
    """Refuse the user's rows as soon as they are read, if one of the outputs cannot hold them."""
    for path in paths:
        if table is not None and path and Path(path).suffix.lower() == ".xlsx":
            try:
                check_fits_workbook(table, merged)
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
    return path.is_fifo() or path.is_char_device()


def _lost_in_place(source: AnyPath, reading: Mapping[str, Any]) -> str:
    if reading.get("split"):
        return "The result divides its cells."
    # With a table of aliases, it is that which the result repeats, and the layout is not its own.
    options = ("encoding", "separator") + ("sheet", "header_line") * (not reading.get("aliases"))
    table = read_table(source, **{name: reading[name] for name in options if name in reading})
    return " ".join(table.left_out[:1])


def _sheets(path: Path) -> list[str]:
    try:
        return sheet_names(load(path), charts=True)
    except InputError:  # an empty or damaged file, as a failed run of anything may leave
        return []


def _same(a: AnyPath, b: AnyPath) -> bool:
    a, b = expanded(a), expanded(b)
    try:
        return a.samefile(b)
    except (OSError, ValueError):
        return os.path.realpath(a) == os.path.realpath(b)
