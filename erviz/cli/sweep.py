"""`erviz experiment sweep`: resolve many simulated scenarios over a grid of parameters."""

from pathlib import Path
from typing import Annotated, Any

import typer

from erviz.cli.console import deliver, progress_bar, stderr
from erviz.cli.options import option

WORLD = "The worlds: a value, a list such as 0.1,0.5,1 or a range such as 0.1:1:10"
DEFAULT_AXES = {"sigma": "0.1:1:10", "rate": "0.5:5:10"}
WHOLE = ("objects", "dimensions")
MOST_VALUES = 1_000


def _values(text: str) -> Any:
    return option(WORLD, text, metavar="VALUES")


def sweep(
    context: typer.Context,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="OUT.csv|.xlsx|.parquet", help="Where to save the table."
        ),
    ],
    objects: Annotated[str | None, _values("The number of objects (n).")] = None,
    edge_probability: Annotated[str | None, _values("The chance of an edge (p).")] = None,
    rate: Annotated[str | None, _values("The mean transactions on an edge (λ).")] = None,
    concentration: Annotated[str | None, _values("The tendency to use new aliases (θ).")] = None,
    sigma: Annotated[str | None, _values("The position noise (σ).")] = None,
    dimensions: Annotated[str | None, _values("Coordinates in a position, 1 to 3.")] = None,
    discount: Annotated[str | None, _values("The Pitman–Yor discount.")] = None,
    graph: Annotated[str | None, _values("erdos-renyi or barabasi-albert.")] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            help="known (the default), paper, exact, degree-corrected, none, greedy-ALPHA, "
            "threshold or all. Repeat it to compare methods."
        ),
    ] = None,
    scenarios: Annotated[int, typer.Option(help="Scenarios in each cell.", metavar="N")] = 50,
    seed: Annotated[int, typer.Option(help="The same seed gives the same table.", metavar="N")] = 0,
    workers: Annotated[
        int | None, typer.Option(help="Processes to use; by default one a core.", min=1, max=1024)
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Run on this Dask scheduler's workers.", metavar="ADDRESS")
    ] = None,
) -> None:
    """Sweep one or two parameters over simulated scenarios, into a tidy table.

    With no list or range it sweeps σ and λ. After an interruption, the same command goes on from
    where it stopped.
    """
    from erviz.data.plurals import counted
    from erviz.experiments.journal import Journal
    from erviz.experiments.methods import COMPARED
    from erviz.experiments.setting import LABELS, Setting
    from erviz.experiments.summaries import overview
    from erviz.experiments.sweep import Sweep, run_sweep
    from erviz.io.output import table_bytes
    from erviz.io.targets import TABLE_SUFFIXES, check_target
    from erviz.parallel.executors import executor_for

    given = {name: _parse(name, text) for name in LABELS if (text := context.params[name])}
    axes = {name: values for name, values in given.items() if len(values) > 1}
    axes = axes or {n: _parse(n, text) for n, text in DEFAULT_AXES.items() if n not in given}
    names = [m for name in method or ["known"] for m in (COMPARED if name == "all" else [name])]
    fixed = Setting(**{name: values[0] for name, values in given.items()})
    plan = Sweep(axes or {"sigma": given["sigma"]}, fixed, scenarios, tuple(names), seed)

    check_target(output, TABLE_SUFFIXES)
    with executor_for(workers, scheduler) as executor, progress_bar() as progress:
        journal = Journal(output.with_name(f"{output.name}.progress"))
        if done := sum(len(batch.seeds) for batch in plan.batches() if journal.get(batch)):
            stderr.print(f"Resuming: {done:,} of {len(plan):,} scenarios are in {journal.path}.")
        try:
            table = run_sweep(plan, executor=executor, saved=journal, progress=progress)
        except KeyboardInterrupt:
            stderr.print("Stopping. Run the same command again to go on.")
            raise
    with progress_bar(kernels=False) as progress:
        files = {output: table_bytes(table, output, progress=progress)}
    summary = overview(table, plan)
    deliver(files, summary.to_string(index=False, na_rep="", float_format="{:.3g}".format))
    journal.path.unlink(missing_ok=True)
    rows = counted(len(table), "row")
    stderr.print(f"Saved {rows}, one for each scenario and method, in {output}.")


def _parse(name: str, text: str) -> list[Any]:
    """The values that `text` lists, or spreads evenly as FIRST:LAST:COUNT."""
    import numpy as np

    from erviz.data import InputError

    if name == "graph":
        return [word.strip() for word in text.split(",")]
    try:
        if ":" in text:
            first, last, count = text.split(":")
            if not 1 <= int(count) <= MOST_VALUES:
                raise ValueError
            with np.errstate(all="ignore"):
                spread = np.linspace(float(first), float(last), int(count))
            numbers = [float(f"{value:.10g}") for value in spread]
        else:
            numbers = [float(word) for word in text.split(",")]
    except ValueError:
        raise InputError(
            f"--{name.replace('_', '-')} is {text!r}. Give a number, a list such as 1,2,4, or "
            f"FIRST:LAST:COUNT with a count from 1 to {MOST_VALUES:,}."
        ) from None
    return [int(v) if name in WHOLE and v.is_integer() else v for v in numbers]
