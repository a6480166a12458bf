"""`erviz match`: which saved entity each new row is."""

from pathlib import Path
from typing import Annotated

import typer

from erviz.cli import options
from erviz.cli.console import progress_bar, stderr, warn
from erviz.cli.link import paired_headers


@options.with_groups
def match(
    new: Annotated[Path, typer.Argument(metavar="NEW", help="A table of new rows.")],
    against: Annotated[Path, typer.Option(help="A session from --save.", metavar="SESSION.json")],
    reading: options.TableReading,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="Write the new rows with their entities.", metavar="OUT"
        ),
    ] = Path("-"),
    pair: Annotated[
        list[str] | None,
        typer.Option(help="These two say the same.", metavar="SAVED_HEADER=NEW_HEADER"),
    ] = None,
    raw: options.Raw = False,
) -> None:
    """Find each new row among a saved session's entities. Nothing is learnt or changed."""
    from erviz.association.answers.resolving import resolve
    from erviz.data.plurals import counted
    from erviz.data.progress import part
    from erviz.io.formats.scenario_file import read_scenario_file
    from erviz.io.in_place import check_inputs_survive
    from erviz.io.output import table_bytes, write_bytes
    from erviz.io.tables.reader import read_table
    from erviz.io.targets import TABLE_SUFFIXES, check_fits, check_target

    check_target(output, TABLE_SUFFIXES)
    check_inputs_survive([output], [new, against])
    chosen = [paired_headers(text) for text in pair or ()]
    with progress_bar() as progress:
        table = read_table(new, **vars(reading), progress=part(progress, 0, 0.1))
        check_fits(table.frame, output)
        saved = resolve(read_scenario_file(against), progress=part(progress, 0.1, 0.7))
        found = saved.match(table, pair=chosen, progress=part(progress, 0.7, 1))
        data = table_bytes(found, output, raw)
    for note in table.notes:
        warn(note)
    write_bytes(data, output)
    matched = int(found.iloc[:, -5].notna().sum())
    stderr.print(
        f"{counted(len(found), 'row')}: {matched:,} matched, {len(found) - matched:,} not."
    )
