"""`erviz resolve`: who is who in a file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from erviz.cli import options
from erviz.cli.console import progress_bar, warn
from erviz.cli.options import option
from erviz.cli.resolve_options import Model, Outputs, WhatIf, pairs

if TYPE_CHECKING:
    from erviz.data import Progress, Scenario


@options.with_groups
def resolve(
    file: options.InputFile,
    reading: options.ScenarioReading,
    model: Model,
    what_if: WhatIf,
    outputs: Outputs,
    standardise: Annotated[
        bool, option(options.READING, "Centre positions and scale them to 1.", "--standardise")
    ] = False,
) -> None:
    """Weigh the ways of grouping aliases or names into entities."""
    from erviz.data import Assumption, Parameters, scale
    from erviz.data.assumption import KINDS
    from erviz.io.output import TABLE_SUFFIXES, check_target, table_bytes, write_bytes
    from erviz.io.targets import check_fits, check_inputs_survive

    output, report, save = outputs.output, outputs.report, outputs.save
    for path, suffixes in (
        (output, TABLE_SUFFIXES),
        (report, (".html", ".htm")),
        (save, (".json",)),
    ):
        if path:
            check_target(path, suffixes)
    in_place = output, reading.aliases or file
    check_inputs_survive([output], [file, reading.aliases], in_place, vars(reading))
    settings = vars(model)
    Parameters().updated(**settings)  # refused before a long read
    assumed = [Assumption(kind, a, b) for kind in KINDS for a, b in pairs(getattr(what_if, kind))]
    with progress_bar(kernels=False) as progress:
        earlier = _session(what_if.baseline)
        scenario = _scenario(file, what_if.assumptions, vars(reading), progress)
    check_fits(scenario.mentions.table if scenario.mentions else scenario.alias_table, output)
    scenario = scenario.replace(
        title=scenario.title or file.name,
        assumptions=dict.fromkeys([*scenario.assumptions, *assumed]),
    )
    if standardise:
        scenario = scale.standardise(scenario)
    elif reading.aliases and (unfit := scale.scale_warning(scenario)):
        warn(f"{reading.aliases}: {unfit} --standardise does the first.")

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
            posterior,
            outputs.top,
            pairs(what_if.explain),
            pairs(what_if.contrast),
            what_if.questions,
            before,
        )
        text = json.dumps(findings.document(asked)) if outputs.as_json else findings.summary(asked)
        if output:
            files[output] = table_bytes(posterior.table(), output, outputs.raw, progress)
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


def _session(path: Path | None) -> Scenario | None:
    from erviz.io.formats.scenario_file import read_scenario_file

    return read_scenario_file(path) if path else None


def _scenario(
    file: Path,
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
    scenario = read_scenario(file, **reading, notify=warn, progress=progress)
    if saved:
        scenario, unmatched = carry_over(saved, scenario)
        for assumption in unmatched:
            warn(f"No longer matches a row of {file}, so switched off: {assumption}.")
    return scenario
