"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer


def option(panel: str, text: str, *names: str, **more: Any) -> Any:
    """An option, listed by --help under the heading `panel`."""
    return typer.Option(*names, help=text, rich_help_panel=panel, **more)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass, whose fields Typer then sees as options of their own."""
    declared = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in declared.items() if is_dataclass(p.annotation)
    }
    flat = [
        member.replace(kind=member.KEYWORD_ONLY)
        for name, parameter in declared.items()
        for member in (
            inspect.signature(groups[name]).parameters.values() if name in groups else [parameter]
        )
    ]

    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__dict__["__signature__"] = inspect.Signature(flat)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


READING = "Reading the file"
OUTPUT = "Output"

InputFile = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="A table or a scenario file; - for standard input."),
]
Json = Annotated[bool, option(OUTPUT, "Print JSON, at full precision.", "--json")]
Raw = Annotated[
    bool,
    option(OUTPUT, "In CSV, put no apostrophe before text that looks like a formula.", "--raw"),
]
Seed = Annotated[int | None, typer.Option(help="The seed of the random numbers.", metavar="N")]


@dataclass(frozen=True)
class TableReading:
    """How to read any table. In these groups, each field is a keyword of the readers."""

    sheet: Annotated[
        str | None, option(READING, "The sheet of a workbook, by title or number.")
    ] = None
    encoding: Annotated[
        str | None, option(READING, "The file's encoding, such as utf-8, if accents look wrong.")
    ] = None
    separator: Annotated[
        str | None, option(READING, "What separates cells: a character, tab, space or none.")
    ] = None
    header_line: Annotated[
        int | None,
        option(READING, "The line that holds the header; 0 for a plain list.", metavar="N"),
    ] = None


@dataclass(frozen=True)
class NameReading(TableReading):
    """How to read a table of names."""

    name_column: Annotated[
        list[str] | None,
        option(
            READING, "The column of names. Repeat it for given and family names.", metavar="HEADER"
        ),
    ] = None
    split: Annotated[
        str | None, option(READING, "What divides several names in one cell, such as ';'.")
    ] = None


@dataclass(frozen=True)
class ScenarioReading(NameReading):
    """How to read whatever makes a scenario."""

    group_column: Annotated[
        str | None, option(READING, "The column that says who appeared together.", metavar="HEADER")
    ] = None
    decimal: Annotated[
        str | None, option(READING, "The decimal mark of coordinates: '.' or ','.")
    ] = None
    aliases: Annotated[
        Path | None,
        option(READING, "A table alias,x,y of positions for the transactions.", metavar="FILE"),
    ] = None
