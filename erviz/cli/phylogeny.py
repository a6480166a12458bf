"""`erviz phylogeny`: family trees of names."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from erviz.cli import options
from erviz.cli.console import deliver, printable, progress_bar, warn
from erviz.cli.options import OUTPUT, option

if TYPE_CHECKING:
    import pandas as pd

    from erviz.phylogeny.result import Phylogeny

MODEL = "The model"
_NEWICK = (".nwk", ".newick")
_FITTING = ("model", "alpha", "mu", "iterations", "seed")
_MOST_LINES = 30  # of one tree, or of attached names


@options.with_groups
def phylogeny(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="Names, in a table or one a line; or a saved model."),
    ],
    reading: options.NameReading,
    train: Annotated[
        Path | None, option(MODEL, "Also learn from these labelled names.", metavar="LABELLED")
    ] = None,
    model: Annotated[
        str | None, option(MODEL, "The slides' model, or the default.", metavar="paper|extended")
    ] = None,
    alpha: Annotated[
        float | None, option(MODEL, "The weight of a new entity (α). More gives more trees.")
    ] = None,
    mu: Annotated[float | None, option(MODEL, "The probability of a mutation (μ).")] = None,
    iterations: Annotated[int | None, option(MODEL, "Rounds of EM.", metavar="N")] = None,
    seed: options.Seed = None,
    attach_to: Annotated[
        Path | None,
        option(MODEL, "Fit nothing: hang the names on these saved trees.", metavar="MODEL.json"),
    ] = None,
    output: Annotated[
        Path | None,
        option(
            OUTPUT,
            "Write your rows with their parents, or a Newick tree.",
            "--output",
            "-o",
            metavar="OUT.csv|.xlsx|.parquet|.nwk",
        ),
    ] = None,
    save: Annotated[
        Path | None, option(OUTPUT, "Save the model with its trees.", metavar="MODEL.json")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            help="Print this many trees: by default 10, or none with -o or --align.",
            min=0,
            metavar="K",
            rich_help_panel=OUTPUT,
        ),
    ] = None,
    align: Annotated[
        tuple[str, str] | None,
        option(OUTPUT, "Print how any one string becomes another.", metavar="PARENT CHILD"),
    ] = None,
    as_json: options.Json = False,
    raw: options.Raw = False,
) -> None:
    """Arrange names in family trees: which came from which, and by what edits."""
    from erviz.io.in_place import check_inputs_survive
    from erviz.io.output import table_bytes
    from erviz.io.targets import TABLE_SUFFIXES, check_target

    for path, suffixes in ((output, TABLE_SUFFIXES + _NEWICK), (save, (".json",))):
        if path:
            check_target(path, suffixes)
    check_inputs_survive([output], [file, train], (output, file), vars(reading), raw)
    check_inputs_survive([save], [p for p in (file, train) if p and p.suffix.lower() != ".json"])
    settings = {name: value for name in _FITTING if (value := context.params[name]) is not None}
    fitted = _trees(file, train, attach_to, settings, vars(reading), output)

    if as_json:
        text = json.dumps(_document(fitted, align))
    else:
        most = (0 if output or align else 10) if top is None else top
        text = "\n\n".join(_paragraphs(fitted, most, attach_to is not None, align))
    # Nothing is written until everything has been worked out, so that a refusal changes no file.
    files = {save: fitted.to_bytes()} if save else {}
    if output and output.suffix.lower() in _NEWICK:
        files[output] = fitted.newick().encode()
    elif output:
        with progress_bar(kernels=False) as progress:
            files[output] = table_bytes(fitted.table(), output, raw, progress)
    deliver(files, text)
    for warning in fitted.warnings:
        warn(warning)


def _trees(
    file: Path,
    train: Path | None,
    attach_to: Path | None,
    settings: dict[str, Any],
    reading: dict[str, Any],
    output: Path | None,
) -> Phylogeny:
    from erviz.data import InputError
    from erviz.io.names import read_names
    from erviz.io.source import load
    from erviz.io.targets import check_fits
    from erviz.phylogeny.fitting import fit_phylogeny
    from erviz.phylogeny.model_file import read_phylogeny

    source = load(file)
    saved = attach_to or (file if source.is_json else None)
    if saved and (unused := [*settings.keys() - {"seed"}, *["train"] * bool(train)]):
        raise InputError(f"{saved} is fitted already. Leave out --{min(unused)}.")
    with progress_bar() as progress:
        if source.is_json and not attach_to:
            return read_phylogeny(source)
        names = read_names(source, **reading, notify=warn, progress=progress)
        check_fits(names.table, output)
        if attach_to:
            return read_phylogeny(attach_to).attach(names, progress=progress)
        labelled = None
        if train:
            from erviz.experiments.slides import read_labelled

            labelled = read_labelled(train, notify=warn, progress=progress)
        return fit_phylogeny(names, train=labelled, **settings, progress=progress)


def _document(fitted: Phylogeny, pair: tuple[str, str] | None) -> dict[str, Any]:
    found: dict[str, Any] = {
        "model": fitted.model,
        "alpha": fitted.alpha,
        "mu": fitted.mu,
        "warnings": fitted.warnings,
        "names": fitted.names().to_dict("records"),
    }
    if pair:
        aligned = fitted.align(*pair)
        found["alignment"] = {
            "log_probability": aligned.log_probability,
            "log_new": aligned.log_new,
            "steps": aligned.table().to_dict("records"),
        }
    return found


def _paragraphs(
    fitted: Phylogeny, most: int, attached: bool, pair: tuple[str, str] | None
) -> Iterator[str]:
    trees = fitted.trees()
    yield (
        f"Names: {trees['names'].sum():,}. Trees: {len(trees):,}. "
        f"Model: {fitted.model}, with α = {fitted.alpha:.3g} and μ = {fitted.mu:g}."
    )
    if attached and most:
        names = fitted.names()
        yield _lines(list(_attachments(names[names["name"].isin(fitted.rows.names)])))
    elif most:
        yield "A percentage is the probability of that name's parent, or of its being new."
        for cluster in trees["cluster"].head(most):
            yield f"Tree {cluster}\n{_lines(list(_outline(fitted.tree(cluster))))}"
        if len(trees) > most:
            yield f"And {len(trees) - most:,} more. -o writes every row."
    if pair:
        yield _alignment(fitted, *pair)


def _lines(lines: list[str]) -> str:
    rest = [f"      and {len(lines) - _MOST_LINES:,} more"] * (len(lines) > _MOST_LINES)
    return "\n".join(lines[:_MOST_LINES] + rest)


def _outline(tree: pd.DataFrame) -> Iterator[str]:
    for row in tree.to_dict("records"):
        count = f" (×{row['count']:,})" if row["count"] != 1 else ""
        indent = "  " * row["depth"]
        yield f"{row['parent_probability']:4.0%}  {indent}{printable(row['name'])}{count}"


def _attachments(names: pd.DataFrame) -> Iterator[str]:
    for row in names.to_dict("records"):
        source = f"from {printable(row['parent'])}" if row["parent"] else "new"
        name = printable(row["name"])
        yield f"{row['parent_probability']:4.0%}  {name}: {source} (tree {row['cluster']})"


def _alignment(fitted: Phylogeny, parent: str, child: str) -> str:
    from erviz.plot.alignment import describe

    aligned = fitted.align(parent, child)
    steps = aligned.table()[["operation", "parent_written", "child_written", "probability", "note"]]
    steps.columns = ["step", "parent", "child", "probability", "note"]
    lines = steps.to_string(index=False, float_format="{:.3g}".format).splitlines()
    return "\n".join([describe(aligned), *(printable(line).rstrip() for line in lines)])
