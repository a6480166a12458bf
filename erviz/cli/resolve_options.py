"""The options of `erviz resolve`, in groups."""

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
class Model:
    """Each field is a keyword of `resolve`."""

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
    namesakes: Annotated[bool | None, option(MODEL, "Let one spelling be several people.")] = None
    population: Annotated[
        float | None, option(MODEL, "How many people the namesakes were drawn from.", metavar="N")
    ] = None
    method: Annotated[str | None, option(MODEL, "auto, exact or sampled.")] = None
    effort: Annotated[float | None, option(MODEL, "Sample this many times as long.")] = None
    seed: options.Seed = None


@dataclass(frozen=True)
class WhatIf:
    """What to assume, and what to ask of the result."""

    same: Annotated[
        list[str] | None, option(WHAT_IF, "Assume that two are one entity.", metavar="A B")
    ] = None
    different: Annotated[
        list[str] | None, option(WHAT_IF, "Assume that two are not.", metavar="A B")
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
    questions: Annotated[int, option(WHAT_IF, "List what to check next.", metavar="N", min=0)] = 0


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
            metavar="OUT.csv|.xlsx|.parquet",
        ),
    ] = None
    raw: options.Raw = False
    report: Annotated[
        Path | None, option(OUTPUT, "Write a self-contained report.", metavar="OUT.html")
    ] = None
    save: Annotated[
        Path | None, option(OUTPUT, "Save the whole session.", metavar="SCENARIO.json")
    ] = None
