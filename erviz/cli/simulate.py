"""`erviz simulate`: draw a scenario from the paper's generative model."""

from pathlib import Path
from typing import Annotated

import typer


def simulate(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="SCENARIO.json", help="Where to save it.")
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
) -> None:
    """Draw a scenario from the generative model, and save it with its hidden truth."""
    from erviz.association.model import simulator
    from erviz.io.formats.scenario_file import write_scenario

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
    write_scenario(scenario, output)
    transactions = sum(times for *_, times in scenario.transactions)
    print(f"Saved {len(scenario.aliases):,} aliases and {transactions:,} transactions in {output}.")
