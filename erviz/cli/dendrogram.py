"""`erviz dendrogram`: the merges of Bhattacharya and Getoor's greedy algorithm."""

import json
from typing import Annotated

import typer

from erviz.cli import options
from erviz.cli.console import printable, progress_bar, warn


@options.with_groups
def dendrogram(
    file: options.InputFile,
    reading: options.ScenarioReading,
    alpha: Annotated[float, typer.Option(help="The weight of the network (α), 0 to 1.")] = 0.2,
    as_json: options.Json = False,
) -> None:
    """List the merges that Bhattacharya and Getoor's greedy algorithm makes."""
    from erviz.data.plurals import counted
    from erviz.dendrogram.agglomeration import agglomerate
    from erviz.io.scenarios import read_scenario

    with progress_bar(kernels=False) as progress:
        scenario = read_scenario(file, **vars(reading), notify=warn, progress=progress)
        merges = agglomerate(scenario, alpha, progress=progress).merges
    if as_json:
        print(json.dumps({"merges": [{"cluster": m.cluster, "cost": m.cost} for m in merges]}))
        return
    aliases = counted(len(scenario.aliases), "alias", "aliases")
    print(f"{counted(len(merges), 'merge')} of {aliases}, at α = {alpha:g}\n")
    print("  cost  height  cluster")
    for merge in merges:
        print(f"{merge.cost:.4f}  {merge.height:.4f}  {printable(' | '.join(merge.cluster))}")
