"""The options of `erviz resolve` and `erviz link`, in groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from erviz.cli import options
from erviz.cli.options import OUTPUT, option

Value = TypeVar("Value")

MODEL = "The model (each defaults to the scenario's own value)"
COLUMNS = "Columns (each is evidence, of a kind that is recognised)"
RUNNING = "Inference"
REVIEW = "Next month, merged records and review"
WHAT_IF = "Why, and what if"
_PAIR_OPTIONS = ("--same", "--different", "--linked", "--unlinked", "--explain", "--contrast")


class TakesPairs(TyperCommand):
    """Typer cannot repeat an option of two values, so `--same A B` becomes `--same A --same B`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rewritten, words = [], iter(args)
        for word in words:
            if word not in _PAIR_OPTIONS:
                rewritten.append(word)
                continue
            for name in (next(words, "--"), next(words, "--")):
                if name.startswith("--"):
                    ctx.fail(f"{word} takes two values: {word} A B.")
                rewritten += [word, name]
        return super().parse_args(ctx, rewritten)


def pairs(names: Sequence[Value] | None) -> list[tuple[Value, Value]]:
    """The values of an option that takes two at a time."""
    if names and len(names) % 2:
        raise typer.BadParameter("Give two values after each of " + ", ".join(_PAIR_OPTIONS) + ".")
    return list(zip(names[::2], names[1::2], strict=True)) if names else []


@dataclass(frozen=True)
class ColumnChoices:
    """Which columns are evidence, and of what kind."""

    column: Annotated[
        list[str] | None,
        option(
            COLUMNS,
            "Use this column, and take it for a name, given, middle, family, organisation, date, "
            "phone, email, website, postcode, address, identifier, registration, barcode, doi, "
            "iban, category, number, quantity, pages, latitude, longitude, list or text.",
            metavar="HEADER[=KIND]",
        ),
    ] = None
    ignore: Annotated[
        list[str] | None, option(COLUMNS, "Pass this column through unused.", metavar="HEADER")
    ] = None

    @property
    def kinds(self) -> dict[str, str]:
        """The kind of each chosen header, or "" to have it recognised."""
        parts = (
            text.rpartition("=") if "=" in text else (text, "", "") for text in self.column or ()
        )
        return {header: kind for header, _, kind in parts}


@dataclass(frozen=True)
class Inference:
    """How the posterior is worked out. Here and in `Model`, a field is a keyword of `resolve`."""

    method: Annotated[str | None, option(RUNNING, "auto, exact or sampled.")] = None
    effort: Annotated[float | None, option(RUNNING, "Sample this many times as long.")] = None
    seed: Annotated[int | None, option(RUNNING, "The seed of the random numbers.", metavar="N")] = (
        None
    )
    workers: Annotated[
        int | None, option(RUNNING, "How many cores to use; by default all.", metavar="N", min=1)
    ] = None
    scheduler: Annotated[
        str | None, option(RUNNING, "Use the workers of this Dask scheduler.", metavar="ADDRESS")
    ] = None


@dataclass(frozen=True)
class Model(Inference):
    """The model's parameters as well."""

    sigma: Annotated[float | None, option(MODEL, "The position noise (σ).")] = None
    concentration: Annotated[
        float | None, option(MODEL, "The tendency to use new aliases (θ).")
    ] = None
    discount: Annotated[float | None, option(MODEL, "The Pitman–Yor discount.")] = None
    mean_degree: Annotated[float | None, option(MODEL, "The expected number of partners (δ).")] = (
        None
    )
    prior: Annotated[str | None, option(MODEL, "Of positions: gaussian or uniform.")] = None
    network: Annotated[
        str | None,
        option(MODEL, "The network term: paper, exact, known, degree-corrected or none."),
    ] = None
    objects: Annotated[int | None, option(MODEL, "For known: the number of objects (n).")] = None
    edge_probability: Annotated[
        float | None, option(MODEL, "For known: the edge probability (p).")
    ] = None
    rate: Annotated[float | None, option(MODEL, "For known: the transaction rate (λ).")] = None
    newcomers: Annotated[
        float | None, option(MODEL, "For degree-corrected: the weight of a new entity (α).")
    ] = None
    namesakes: Annotated[
        bool | None, option(MODEL, "--no-namesakes assumes that one spelling is one entity.")
    ] = None
    population: Annotated[
        float | None, option(MODEL, "How many people the namesakes were drawn from.", metavar="N")
    ] = None


@dataclass(frozen=True)
class WhatIf:
    """What to assume, and what to ask of the result."""

    same: Annotated[
        list[str] | None, option(WHAT_IF, "Assume that two are one entity.", metavar="A B")
    ] = None
    different: Annotated[
        list[str] | None, option(WHAT_IF, "Assume that two are not.", metavar="A B")
    ] = None
    same_if: Annotated[
        list[str] | None,
        option(WHAT_IF, "Rows with one value in this column are one entity.", metavar="HEADER"),
    ] = None
    different_if: Annotated[
        list[str] | None,
        option(WHAT_IF, "No entity holds two values of this column.", metavar="HEADER"),
    ] = None
    linked: Annotated[
        list[str] | None, option(WHAT_IF, "Add a transaction between two.", metavar="A B")
    ] = None
    unlinked: Annotated[
        list[str] | None, option(WHAT_IF, "Remove the transactions between two.", metavar="A B")
    ] = None
    baseline: Annotated[
        Path | None,
        option(WHAT_IF, "List what changed since a saved session.", metavar="SAVED.json"),
    ] = None
    assumptions: Annotated[
        Path | None,
        option(
            WHAT_IF, "Apply a saved session's assumptions and parameters.", metavar="SAVED.json"
        ),
    ] = None
    explain: Annotated[
        list[str] | None, option(WHAT_IF, "Say why a pair has its probability.", metavar="A B")
    ] = None
    contrast: Annotated[
        list[int] | None,
        option(WHAT_IF, "Say why one association beats another.", metavar="RANK RANK"),
    ] = None
    questions: Annotated[
        int,
        option(
            WHAT_IF,
            "List what to check next, or put so many in the review or audit sheet.",
            metavar="N",
            min=0,
        ),
    ] = 0


@dataclass(frozen=True)
class Review:
    """What comes from an earlier run or a colleague, and what goes to the next."""

    previous: Annotated[
        Path | None,
        option(REVIEW, "Keep the ids of an earlier result or saved session.", metavar="RESULT"),
    ] = None
    changes: Annotated[
        Path | None,
        option(REVIEW, "Write which ids are new, merged, split or gone.", metavar="OUT"),
    ] = None
    entities: Annotated[
        Path | None, option(REVIEW, "Write one merged row for each entity.", metavar="OUT")
    ] = None
    latest: Annotated[
        str | None,
        option(REVIEW, "Where rows disagree, take the one with the latest date.", metavar="HEADER"),
    ] = None
    prefer: Annotated[
        list[str] | None,
        option(
            REVIEW, "Where rows disagree, take one that has this value.", metavar="HEADER=VALUE"
        ),
    ] = None
    households: Annotated[
        bool, option(REVIEW, "Add the column household to a table of people.", "--households")
    ] = False
    review_sheet: Annotated[
        Path | None,
        option(REVIEW, "Write questions for a colleague; by default 50.", metavar="OUT"),
    ] = None
    answers: Annotated[
        list[Path] | None,
        option(REVIEW, "Assume a filled sheet's answers, and learn from them.", metavar="SHEET"),
    ] = None
    audit_sheet: Annotated[
        Path | None,
        option(REVIEW, "Write a random sample of pairs; by default 200.", metavar="OUT"),
    ] = None
    audit: Annotated[
        Path | None,
        option(REVIEW, "Measure precision and recall from a filled audit sheet.", metavar="SHEET"),
    ] = None


@dataclass(frozen=True)
class Outputs:
    """What to print and what to write."""

    top: Annotated[int, option(OUTPUT, "How many to list.", metavar="K", min=1, max=10_000)] = 10
    as_json: options.Json = False
    output: Annotated[
        Path | None,
        option(
            OUTPUT,
            "Write your rows with their clusters.",
            "--output",
            "-o",
            metavar="OUT.csv|.xlsx|.parquet|.ris|-",
        ),
    ] = None
    raw: options.Raw = False
    report: Annotated[
        Path | None, option(OUTPUT, "Write a self-contained report.", metavar="OUT.html")
    ] = None
    save: Annotated[
        Path | None, option(OUTPUT, "Save the whole session.", metavar="SCENARIO.json")
    ] = None
