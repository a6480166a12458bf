"""`erviz resolve`: who is who in a file."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from erviz.cli import options
from erviz.cli.console import progress_bar, warn
from erviz.cli.options import OUTPUT, option

if TYPE_CHECKING:
    from erviz.data import Progress, Scenario

Value = TypeVar("Value")

MODEL = "The model (each defaults to the scenario's own value)"
WHAT_IF = "Why, and what if"
_PAIR_OPTIONS = ("--same", "--different", "--linked", "--unlinked", "--explain", "--contrast")


class TakesPairs(TyperCommand):
    """Typer cannot repeat an option of two values, so `--same A B` becomes `--same A --same B`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rewritten, words = [], iter(args)
        for word in words:
            if word not in _PAIR_OPTIONS:
                rewritten.append(word)
                continue
            for name in (next(words, "--"), next(words, "--")):
                if name.startswith("--"):
                    ctx.fail(f"{word} takes two values: {word} A B.")
                rewritten += [word, name]
        return super().parse_args(ctx, rewritten)


def resolve(
    context: typer.Context,
    file: options.InputFile,
    aliases: options.Aliases = None,
    sigma: Annotated[float | None, option(MODEL, "The position noise (σ).")] = None,
    concentration: Annotated[
        float | None, option(MODEL, "The tendency to use new aliases (θ).")
    ] = None,
    discount: Annotated[float | None, option(MODEL, "The Pitman–Yor discount.")] = None,
    mean_degree: Annotated[
        float | None, option(MODEL, "The expected number of partners (δ).")
    ] = None,
    prior: Annotated[str | None, option(MODEL, "Of positions: gaussian or uniform.")] = None,
    network: Annotated[
        str | None,
        option(MODEL, "The network term: paper, exact, known, degree-corrected or none."),
    ] = None,
    objects: Annotated[int | None, option(MODEL, "For known: the number of objects (n).")] = None,
    edge_probability: Annotated[
        float | None, option(MODEL, "For known: the edge probability (p).")
    ] = None,
    rate: Annotated[float | None, option(MODEL, "For known: the transaction rate (λ).")] = None,
    newcomers: Annotated[
        float | None, option(MODEL, "For degree-corrected: the weight of a new entity (α).")
    ] = None,
    namesakes: Annotated[bool | None, option(MODEL, "Let one spelling be several people.")] = None,
    population: Annotated[
        float | None, option(MODEL, "How many people the namesakes were drawn from.", metavar="N")
    ] = None,
    method: Annotated[str | None, option(MODEL, "auto, exact or sampled.")] = None,
    effort: Annotated[float | None, option(MODEL, "Sample this many times as long.")] = None,
    seed: options.Seed = None,
    same: Annotated[
        list[str] | None, option(WHAT_IF, "Assume that two are one entity.", metavar="A B")
    ] = None,
    different: Annotated[
        list[str] | None, option(WHAT_IF, "Assume that two are not.", metavar="A B")
    ] = None,
    linked: Annotated[
        list[str] | None, option(WHAT_IF, "Add a transaction between two.", metavar="A B")
    ] = None,
    unlinked: Annotated[
        list[str] | None, option(WHAT_IF, "Remove the transactions between two.", metavar="A B")
    ] = None,
    baseline: Annotated[
        Path | None,
        option(WHAT_IF, "List what changed since a saved session.", metavar="SAVED.json"),
    ] = None,
    assumptions: Annotated[
        Path | None,
        option(
            WHAT_IF, "Apply a saved session's assumptions and parameters.", metavar="SAVED.json"
        ),
    ] = None,
    explain: Annotated[
        list[str] | None, option(WHAT_IF, "Say why a pair has its probability.", metavar="A B")
    ] = None,
    contrast: Annotated[
        list[int] | None,
        option(WHAT_IF, "Say why one association beats another.", metavar="RANK RANK"),
    ] = None,
    questions: Annotated[
        int,
        typer.Option(min=0, help="List what to check next.", metavar="N", rich_help_panel=WHAT_IF),
    ] = 0,
    top: Annotated[
        int,
        typer.Option(
            min=1, max=10_000, help="How many to list.", metavar="K", rich_help_panel=OUTPUT
        ),
    ] = 10,
    as_json: options.Json = False,
    output: Annotated[
        Path | None,
        option(
            OUTPUT,
            "Write your rows with their clusters.",
            "--output",
            "-o",
            metavar="OUT.csv|.xlsx",
        ),
    ] = None,
    raw: options.Raw = False,
    report: Annotated[
        Path | None, option(OUTPUT, "Write a self-contained report.", metavar="OUT.html")
    ] = None,
    save: Annotated[
        Path | None, option(OUTPUT, "Save the whole session.", metavar="SCENARIO.json")
    ] = None,
    standardise: Annotated[
        bool, option(options.READING, "Centre positions and scale them to 1.", "--standardise")
    ] = False,
    name_column: options.NameColumn = None,
    group_column: options.GroupColumn = None,
    split: options.Split = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    decimal: options.Decimal = None,
    header_line: options.HeaderLine = None,
) -> None:
    """Weigh the ways of grouping aliases or names into entities."""
    from erviz.data import Assumption, Parameters, scale
    from erviz.data.assumption import KINDS
    from erviz.io.output import TABLE_SUFFIXES, check_target, table_bytes, write_bytes

    for path, suffixes in (
        (output, TABLE_SUFFIXES),
        (report, (".html", ".htm")),
        (save, (".json",)),
    ):
        if path:
            check_target(path, suffixes)
    settings = {field.name: context.params[field.name] for field in fields(Parameters)}
    Parameters().updated(**settings)  # refused before a long read
    assumed = [Assumption(kind, a, b) for kind in KINDS for a, b in _pairs(context.params[kind])]
    with progress_bar(kernels=False) as progress:
        earlier = _session(baseline)
        scenario = _scenario(file, aliases, assumptions, options.reading(context), progress)
    scenario = scenario.replace(
        title=scenario.title or file.name,
        assumptions=dict.fromkeys([*scenario.assumptions, *assumed]),
    )
    if standardise:
        scenario = scale.standardise(scenario)
    elif aliases and (unfit := scale.scale_warning(scenario)):
        warn(f"{aliases}: {unfit} --standardise does the first.")

    from erviz.association.results import resolving
    from erviz.cli import findings

    # Nothing is written until everything has been worked out, so that a refusal changes no file.
    files: dict[Path, bytes] = {}
    with progress_bar() as progress:
        posterior = resolving.resolve(scenario, **settings, progress=progress)
        before = None
        if earlier:
            before = resolving.resolve(earlier, progress=progress)
        elif any(assumption.active for assumption in scenario.assumptions):
            before = posterior.assuming((), progress)
        progress(1, "Summing up")
        asked = findings.Request(
            posterior, top, _pairs(explain), _pairs(contrast), questions, before
        )
        text = json.dumps(findings.document(asked)) if as_json else findings.summary(asked)
        if output:
            files[output] = table_bytes(posterior.table(), output, raw)
        if report:
            from erviz.plot.report import html_report

            files[report] = html_report(posterior).encode()
        if save:
            from erviz.io.formats.scenario_file import scenario_bytes

            files[save] = scenario_bytes(posterior.scenario)
    for path, data in files.items():
        write_bytes(data, path)
    print(text)
    for warning in posterior.warnings:
        warn(warning)


def _pairs(names: Sequence[Value] | None) -> list[tuple[Value, Value]]:
    if names and len(names) % 2:
        raise typer.BadParameter("Give two values after each of " + ", ".join(_PAIR_OPTIONS) + ".")
    return list(zip(names[::2], names[1::2], strict=True)) if names else []


def _session(path: Path | None) -> Scenario | None:
    from erviz.io.formats.scenario_file import read_scenario_file

    return read_scenario_file(path) if path else None


def _scenario(
    file: Path,
    aliases: Path | None,
    session: Path | None,
    reading: dict[str, Any],
    progress: Progress,
) -> Scenario:
    from erviz.data.carry_over import carry_over
    from erviz.io.scenarios import read_scenario

    saved = _session(session)
    if saved and saved.mentions and file.suffix.lower() != ".json":  # read the same columns again
        columns = saved.mentions.columns
        before = {"name_column": columns.name, "group_column": columns.group}
        if reading["split"]:
            del before["group_column"]
        reading = reading | {key: reading[key] or value for key, value in before.items()}
    scenario = read_scenario(file, aliases, **reading, notify=warn, progress=progress)
    if saved:
        scenario, unmatched = carry_over(saved, scenario)
        for assumption in unmatched:
            warn(f"No longer matches a row of {file}, so switched off: {assumption}.")
    return scenario
