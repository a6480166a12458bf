"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    """An option, listed by --help under the heading `panel`."""
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


READING = "Reading the file"
OUTPUT = "Output"

InputFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A table (CSV, TSV, xlsx) or a scenario file.")
]
Aliases = Annotated[
    Path | None,
    option(READING, "A table alias,x,y of positions for the transactions.", metavar="FILE"),
]
NameColumn = Annotated[
    list[str] | None,
    option(READING, "The column of names. Repeat it for given and family names.", metavar="HEADER"),
]
GroupColumn = Annotated[
    str | None, option(READING, "The column that says who appeared together.", metavar="HEADER")
]
Split = Annotated[
    str | None, option(READING, "What divides several names in one cell, such as ';'.")
]
Sheet = Annotated[str | None, option(READING, "The sheet of a workbook, by title or number.")]
Encoding = Annotated[
    str | None, option(READING, "The file's encoding, such as utf-8, if accents look wrong.")
]
Separator = Annotated[
    str | None, option(READING, "What separates cells: a character, tab, space or none.")
]
Decimal = Annotated[str | None, option(READING, "The decimal mark of coordinates: '.' or ','.")]
HeaderLine = Annotated[
    int | None, option(READING, "The line that holds the header; 0 for a plain list.", metavar="N")
]
Json = Annotated[bool, option(OUTPUT, "Print JSON, at full precision.", "--json")]
Raw = Annotated[
    bool,
    option(OUTPUT, "In CSV, put no apostrophe before text that looks like a formula.", "--raw"),
]
Seed = Annotated[int | None, typer.Option(help="The seed of the random numbers.", metavar="N")]


def reading(context: typer.Context) -> dict[str, Any]:
    """The command's options for reading a file, as the readers' keyword arguments."""
    names = ("name_column", "group_column", "split", "sheet", "encoding", "separator", "decimal")
    return {
        name: context.params[name] for name in (*names, "header_line") if name in context.params
    }
