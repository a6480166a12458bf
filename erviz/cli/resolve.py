"""`erviz resolve`: who is who in a file."""

from __future__ import annotations

import csv
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from erviz.cli import options
from erviz.cli.console import progress_bar, warn
from erviz.cli.options import option
from erviz.cli.resolve_folder import is_partitioned, resolve_folder
from erviz.cli.resolve_options import COLUMNS, ColumnChoices, Model, Outputs, Review, WhatIf

if TYPE_CHECKING:
    from erviz.data import Mentions, Scenario


@options.with_groups
def resolve(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Tables, which are stacked, or one scenario file. A table is CSV, TSV, xlsx, xls, "
            "ods, Parquet (or a folder of it), JSON Lines, RIS or BibTeX, and may be gzipped. "
            "- is standard input.",
        ),
    ],
    reading: options.ScenarioReading,
    choices: ColumnChoices,
    outputs: Outputs,
    review: Review,
    what_if: WhatIf,
    model: Model,
    names_only: Annotated[
        bool, option(COLUMNS, "Use the name and the groups alone.", "--names-only")
    ] = False,
    party: Annotated[
        list[str] | None,
        option(
            COLUMNS,
            "The columns that describe the entity. The others are passed through. Repeat it if "
            "each row names several parties, such as a shipper and a consignee.",
            metavar="NAME=HEADER,HEADER",
        ),
    ] = None,
    standardise: Annotated[
        bool, option(options.READING, "Centre positions and scale them to 1.", "--standardise")
    ] = False,
) -> None:
    """Weigh the ways of grouping records, names or aliases into entities."""
    from erviz.cli.job import ResolveJob
    from erviz.data import scale
    from erviz.io.scenarios import read_scenario

    job, aliases = ResolveJob(model, what_if, review, outputs), reading.aliases
    repeated = aliases or (files[0] if len(files) == 1 else None)
    how = vars(reading) | {
        "column": choices.kinds,
        "ignore": choices.ignore,
        "names_only": names_only,
        "party": _parties(party or []),
    }
    if is_partitioned(files, model, outputs):
        resolve_folder(files[0], how, model, outputs, review, what_if)
        return
    job.check([*files, *filter(None, [aliases])], repeated, vars(reading))
    is_table = files[0].suffix.lower() != ".json" and not aliases
    saved = job.session.mentions if job.session and is_table else None
    with progress_bar(kernels=False) as progress:
        saved = None if party else saved
        how = _as_before(how, saved) if saved else how
        scenario = read_scenario(files, **how, notify=warn, progress=progress)
    if saved:
        scenario = _ignoring_as_before(scenario, saved)
    scenario = scenario.replace(title=scenario.title or ", ".join(file.name for file in files))
    if standardise:
        scenario = scale.standardise(scenario)
    elif aliases and (unfit := scale.scale_warning(scenario)):
        warn(f"{aliases}: {unfit} --standardise does the first.")
    job.run(scenario)


def _parties(texts: list[str]) -> dict[str, list[str]]:
    from erviz.data import InputError

    if len(parties := dict(map(_party, texts))) < len(texts):
        raise InputError("--party names one party twice. List all its headers at once.")
    return parties


def _party(text: str) -> tuple[str, list[str]]:
    from erviz.data import InputError

    name, _, listed = text.partition("=")
    if not (name.strip() and listed.strip()):
        raise InputError(f"--party {text!r} needs a name and headers. Write NAME=HEADER,HEADER.")
    return name.strip(), [header for header in next(csv.reader([listed])) if header.strip()]


def _as_before(how: dict[str, Any], saved: Mentions) -> dict[str, Any]:
    """The options for reading, with a session's choices wherever none was made."""
    columns, ignored = saved.columns, {header.casefold() for header in how["ignore"] or ()}
    before: dict[str, Any] = {}
    if (parties := columns.parties) and not (ignored or how["name_column"] or how["names_only"]):
        return how | {"party": parties.listed, "column": dict(columns.kinds) | how["column"]}
    if columns.has_names and not how["column"] and not ignored & {*map(str.casefold, columns.name)}:
        before["name_column"] = columns.name
    if not how["split"]:
        before["group_column"] = columns.group
        before["names_only"] = not (columns.evidence or how["column"] or ignored)
    how = how | {key: how[key] or value for key, value in before.items()}
    if how["names_only"] or how["split"]:
        return how
    kinds = {header: kind for header, kind in columns.kinds if header.casefold() not in ignored}
    return how | {"column": kinds | how["column"]}


def _ignoring_as_before(scenario: Scenario, saved: Mentions) -> Scenario:
    """Less the columns that a session had switched off, which a newer export need not have."""
    if (mentions := scenario.mentions) is None or not saved.columns.evidence:
        return scenario
    columns = mentions.columns
    off = {*saved.table} - {*saved.columns.evidence, *columns.name, *dict(columns.kinds)}
    evidence = tuple(header for header in columns.evidence if header not in off)
    return scenario.replace(mentions=replace(mentions, columns=replace(columns, evidence=evidence)))
