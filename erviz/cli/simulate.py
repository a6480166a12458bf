"""`erviz simulate`: a scenario from the paper's generative model, or a table of people."""

from pathlib import Path
from typing import Annotated

import typer

from erviz.cli.console import deliver, progress_bar
from erviz.cli.options import option

PEOPLE = "A table of invented people, instead of a scenario"
_OF_PEOPLE = ("errors", "duplicates")
_OF_BOTH = ("output", "seed", "records")


def simulate(
    context: typer.Context,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="SCENARIO.json|PEOPLE.csv", help="Where to save it."
        ),
    ],
    objects: Annotated[int, typer.Option(help="The number of objects (n).")] = 7,
    edge_probability: Annotated[
        float, typer.Option(help="The chance that two objects know each other (p).")
    ] = 0.3,
    rate: Annotated[float, typer.Option(help="The mean transactions on an edge (λ).")] = 2.5,
    concentration: Annotated[
        float, typer.Option(help="The tendency to use new aliases (θ).")
    ] = 1.0,
    sigma: Annotated[float, typer.Option(help="The position noise (σ).")] = 0.5,
    seed: Annotated[int, typer.Option(help="The seed of the random numbers.")] = 0,
    dimensions: Annotated[int, typer.Option(help="Coordinates in a position, 1 to 3.")] = 2,
    discount: Annotated[float, typer.Option(help="The Pitman–Yor discount.")] = 0.0,
    graph: Annotated[str, typer.Option(help="erdos-renyi or barabasi-albert.")] = "erdos-renyi",
    records: Annotated[int | None, option(PEOPLE, "The number of rows.", metavar="N")] = None,
    errors: Annotated[float, option(PEOPLE, "Multiplies the chance of each slip, 0 to 5.")] = 1.0,
    duplicates: Annotated[float, option(PEOPLE, "The share of rows that repeat a person.")] = 0.3,
) -> None:
    """Draw a scenario from the generative model, or invented people, with the hidden truth."""
    _refuse_unused(context, of_people=records is not None)
    if records is not None:
        _people(records, seed, errors, duplicates, output)
        return

    from erviz.association.model import simulator
    from erviz.data.plurals import counted
    from erviz.io.formats.scenario_file import scenario_bytes

    scenario = simulator.simulate(
        objects,
        edge_probability,
        rate,
        concentration,
        sigma,
        seed,
        dimensions=dimensions,
        discount=discount,
        graph=graph,
    )
    transactions = sum(times for *_, times in scenario.transactions)
    aliases = counted(len(scenario.aliases), "alias", "aliases")
    said = f"Saved {aliases} and {counted(transactions, 'transaction')} in {output}."
    deliver({output: scenario_bytes(scenario)}, said)


def _refuse_unused(context: typer.Context, of_people: bool) -> None:
    from erviz.data import InputError

    for parameter in context.command.params:
        name = str(parameter.name)
        applies = name in _OF_BOTH or (name in _OF_PEOPLE) == of_people
        if not applies and context.params[name] != parameter.default:
            needs = "does not go with" if of_people else "needs"
            raise InputError(f"{parameter.opts[0]} {needs} --records. Leave it out.")


def _people(rows: int, seed: int, errors: float, duplicates: float, output: Path) -> None:
    from erviz.data.plurals import counted
    from erviz.examples.people import simulate_records
    from erviz.io.output import table_bytes
    from erviz.io.targets import TABLE_SUFFIXES, check_target

    check_target(output, TABLE_SUFFIXES)
    with progress_bar(kernels=False) as progress:
        progress(0, "Inventing people")
        table = simulate_records(rows, seed=seed, errors=errors, duplicates=duplicates)
        files = {output: table_bytes(table, output, raw=True, progress=progress)}
    people = counted(table["entity"].nunique(), "person", "people")
    deliver(files, f"Saved {counted(rows, 'row')} about {people} in {output}.")
