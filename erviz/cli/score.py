"""`erviz score`: a result table against its truth column."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from erviz.cli import options


@options.with_groups
def score(
    file: Annotated[
        Path, typer.Argument(metavar="RESULT", help="A table with the columns cluster and entity.")
    ],
    reading: options.TableReading,
    as_json: options.Json = False,
) -> None:
    """Score a result's clusters against its entity column, over the rows that have one."""
    from erviz.data.plurals import counted
    from erviz.evaluation import metrics
    from erviz.io.results import read_labels

    s = metrics.score(*read_labels(file, **vars(reading)))
    if as_json:
        print(json.dumps(asdict(s)))
        return
    print(f"{counted(s.labelled_rows, 'labelled row')}\n")
    print("          precision  recall      F1")
    print(f"pairwise  {s.pairwise_precision:9.4f}  {s.pairwise_recall:.4f}  {s.pairwise_f1:.4f}")
    print(f"B-cubed   {s.b3_precision:9.4f}  {s.b3_recall:.4f}  {s.b3_f1:.4f}\n")
    wrong = counted(s.wrong_pairs, "pair was", "pairs were")
    print(f"{wrong} wrongly joined, and {counted(s.missed_pairs, 'was', 'were')} missed.")
    if s.joined_unlabelled_rows:
        rows = counted(s.joined_unlabelled_rows, "unlabelled row shares", "unlabelled rows share")
        print(
            f"{rows} a cluster with labelled ones, which is not scored. "
            "If no such row belongs there, pairwise precision is "
            f"{s.lowest_pairwise_precision:.4f}."
        )
