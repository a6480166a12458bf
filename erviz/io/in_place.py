"""An output may replace an input only if nothing of the input is lost."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from erviz.data import Advice, InputError
from erviz.io.output import guarded_cell, table_bytes
from erviz.io.source import STANDARD_STREAM, File, decoded, expanded, load
from erviz.io.tables.reader import read_table
from erviz.io.targets import TABLE_SUFFIXES, AnyPath, is_stream


def check_inputs_survive(
    outputs: Iterable[AnyPath | None],
    inputs: Iterable[AnyPath | None],
    in_place: tuple[AnyPath | None, AnyPath | None] = (None, None),
    reading: Mapping[str, Any] | None = None,
    raw: bool = False,
) -> None:
    """Refuse outputs that would replace each other, or an input that they do not carry.

    Parameters
    ----------
    outputs, inputs
        A command's files. None stands for an option that was not given.
    in_place
        The one output that repeats an input's rows, and that input. The two may be the same file
        if every cell comes back as it was.
    reading, raw
        The options with which that input is read, and that output written.
    """
    given = [path for path in outputs if path]
    if [*map(str, given)].count(STANDARD_STREAM) > 1:
        raise InputError("Two outputs are sent to standard output. Give one of them a path.")
    written = [path for path in given if not is_stream(expanded(path))]
    read = [path for path in inputs if path]
    for k, output in enumerate(written):
        if any(_same(output, other) for other in written[:k]):
            raise InputError(f"{output} is named for two outputs. Give each its own path.")
        for source in read:
            if Path(os.path.realpath(expanded(source))) in expanded(output).resolve().parents:
                raise InputError(
                    f"Writing {output} would add to the table in {source}. Choose another folder."
                )
            if not _same(output, source):
                continue
            fault = f"Writing {output} would destroy part of an input."
            lost = "The result does not hold all of it."
            if (output, source) == in_place and Path(output).suffix.lower() in TABLE_SUFFIXES:
                lost = _lost(output, reading or {}, raw)
            if isinstance(lost, Advice):
                raise InputError(Advice(f"{fault} {lost.sentence}", lost.option))
            if lost:
                raise InputError(f"{fault} {lost} Choose another path.")


def _lost(path: AnyPath, reading: Mapping[str, Any], raw: bool) -> str:
    """What would not come back, if the table were read and written."""
    if reading.get("split"):
        return "The result divides its cells."
    # With a table of aliases, it is that which the result repeats, and the layout is not its own.
    options = ("encoding", "separator") + ("sheet", "header_line") * (not reading.get("aliases"))
    file = load(path)
    table = read_table(file, **{name: reading[name] for name in options if name in reading})
    if table.left_out:
        return table.left_out[0]
    suffix = Path(path).suffix.lower()
    if file.format != {".csv": "text"}.get(suffix, suffix[1:]):
        return "It is not in the format that its name says."
    if suffix == ".csv":
        if not raw and (cell := guarded_cell(table.frame)):
            cure = "Choose another path, or write the cells as they are."
            return Advice(f"In CSV, a cell such as {cell[:40]!r} gets an apostrophe. {cure}", "raw")
        if not reading.get("encoding") and decoded(file)[1]:
            cure = "Choose another path, or name the encoding."
            return Advice(f"Its encoding is a guess, so letters may change. {cure}", "encoding")
        return ""
    written = File(file.name, table_bytes(table.originals.restored(table.frame), path))
    again = read_table(written, header_line=1).frame
    changed = (h for h, cells in table.frame.items() if not cells.equals(again.get(h)))
    return next((f"The column {header!r} would change." for header in changed), "")


def _same(a: AnyPath, b: AnyPath) -> bool:
    a, b = expanded(a), expanded(b)
    try:
        return a.samefile(b)
    except (OSError, ValueError):
        return os.path.realpath(a) == os.path.realpath(b)
