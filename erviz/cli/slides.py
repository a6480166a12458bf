"""`erviz experiment likelihood`, `ranking` and `attachment`: the slides' three experiments."""

from pathlib import Path
from typing import Annotated

import typer

from erviz.cli import options
from erviz.cli.console import deliver, progress_bar, warn
from erviz.cli.options import OUTPUT, option

EXPERIMENTS = {
    "likelihood": "Held-out log-likelihood over EM, from 0 to 250 labelled entities.",
    "ranking": "Mean reciprocal rank of name variants, beside four string similarities.",
    "attachment": "Precision against recall, when held-out names are attached to the trees.",
}


@options.with_groups
def slides(
    context: typer.Context,
    reading: options.NameReading,
    train: Annotated[
        Path | None,
        typer.Argument(
            metavar="[TRAIN]", help="Names with an entity column. By default, built-in people."
        ),
    ] = None,
    test: Annotated[
        Path | None, typer.Argument(metavar="[TEST]", help="The same, for other entities.")
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(help="By default, both.", metavar="paper|extended")
    ] = None,
    seed: Annotated[int, typer.Option(help="Picks the entities and held-out names.", min=0)] = 0,
    output: Annotated[
        Path | None,
        option(
            OUTPUT,
            "Write the table, and the chart beside it as OUT.html.",
            "--output",
            "-o",
            metavar="OUT.csv|.xlsx|.parquet",
        ),
    ] = None,
    chart: Annotated[
        Path | None, option(OUTPUT, "Write the chart here instead.", metavar="OUT.html")
    ] = None,
) -> None:
    """Run the experiment under whose name this was called."""
    from erviz.data import InputError
    from erviz.experiments import slides as experiments
    from erviz.io.in_place import check_inputs_survive
    from erviz.io.output import table_bytes
    from erviz.io.targets import TABLE_SUFFIXES, check_target
    from erviz.plot.slides import CHARTS
    from erviz.plot.style import CONFIG
    from erviz.text.transducer.name_model import MODELS, check_kind

    name, models = str(context.info_name), list(dict.fromkeys(model or MODELS))
    for kind in models:
        check_kind(kind)
    if output:
        check_target(output, TABLE_SUFFIXES)
        if not chart and output.suffix:  # a pipe has no place beside it
            chart = output.with_suffix(".html")
    if chart:
        check_target(chart, (".html", ".htm"))
    check_inputs_survive([output, chart], [train, test])
    if train and not test:
        raise InputError(f"{train} is the only file. Give a train and a test file, or neither.")

    with progress_bar() as progress:
        if train and test:
            how = vars(reading) | {"notify": warn, "progress": progress}
            learnt, tested = (experiments.read_labelled(path, **how) for path in (train, test))
        else:
            learnt, tested = experiments.built_in_lists()
        if shared := experiments.shared_names(learnt, tested):
            warn(f"Names in both lists flatter the trained models. There are {shared:,}.")
        table = experiments.EXPERIMENTS[name](learnt, tested, models, seed, progress)
    files = {output: table_bytes(table, output)} if output else {}
    if chart:
        page = CHARTS[name](table).to_html(config=CONFIG, include_plotlyjs=True, div_id=name)
        files[chart] = page.encode()
    headline = experiments.headline(name, table)
    deliver(files, headline.to_string(index=False, float_format="{:.3f}".format))
