"""`erviz link`: which row of one file is which row of another."""

from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from erviz.cli import options
from erviz.cli.console import progress_bar, warn
from erviz.cli.options import option
from erviz.cli.resolve_options import COLUMNS, ColumnChoices, Inference, Outputs, Review, WhatIf


@options.with_groups
def link(
    left: Annotated[Path, typer.Argument(metavar="LEFT", help="A table of records.")],
    right: Annotated[
        Path, typer.Argument(metavar="RIGHT", help="Another, whose headers and formats may differ.")
    ],
    reading: options.TableReading,
    choices: ColumnChoices,
    outputs: Outputs,
    review: Review,
    what_if: WhatIf,
    inference: Inference,
    pair: Annotated[
        list[str] | None,
        option(
            COLUMNS,
            "These two say the same. With no right header, the left one is paired with nothing.",
            metavar="LEFT_HEADER=RIGHT_HEADER",
        ),
    ] = None,
    one_to_one: Annotated[
        bool, typer.Option("--one-to-one", help="Neither file holds an entity twice.")
    ] = False,
) -> None:
    """Weigh which row of one table is which row of another."""
    from erviz.cli.job import ResolveJob
    from erviz.columns.two_tables import read_pair

    job = ResolveJob(inference, what_if, review, outputs)
    job.check([left, right], None, vars(reading))
    chosen = [paired_headers(text) for text in pair or ()]
    if job.session and job.session.mentions and (saved := job.session.mentions.columns.link):
        chosen = chosen or [
            (a, b) for ours, theirs in saved.pairs for a, b in product(ours, theirs)
        ]
        one_to_one |= saved.one_to_one
    with progress_bar(kernels=False) as progress:
        scenario = read_pair(
            left,
            right,
            pair=chosen,
            one_to_one=one_to_one,
            column=choices.kinds,
            ignore=choices.ignore,
            notify=warn,
            progress=progress,
            **vars(reading),
        )
    job.run(scenario.replace(title=f"{left.name} and {right.name}"))


def paired_headers(text: str) -> tuple[str, str]:
    """The two sides of a `--pair`."""
    from erviz.data import InputError

    if "=" not in text:
        raise InputError(f"--pair {text!r} names one column. Write LEFT_HEADER=RIGHT_HEADER.")
    left, right = text.split("=", 1)
    return left, right
