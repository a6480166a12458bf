"""What `erviz resolve` prints: JSON for programs, or a summary for people."""

import json
from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

import pandas as pd

from erviz.association.posterior import Posterior
from erviz.cli.console import printable

_MOST_LISTED_ALIASES = 30  # past this a whole grouping no longer fits on a line or two
_CELL_WIDTH = 70


class Request(NamedTuple):
    """A posterior, and what the user asked to hear of it."""

    posterior: Posterior
    top: int
    explained: list[tuple[str, str]]
    questions: int


def document(request: Request) -> dict[str, Any]:
    """The findings as JSON values, at full precision."""
    posterior = request.posterior
    found: dict[str, Any] = {
        "method": posterior.method,
        "network": posterior.network,
        "n_aliases": len(posterior.aliases),
        "n_compatible": posterior.n_compatible,
        "entropy_bits": posterior.entropy_bits,
        "standard_error": posterior.standard_error,
        "warnings": posterior.warnings,
        "associations": [
            {"probability": probability, "clusters": partition.clusters}
            for partition, probability in posterior.top(request.top)
        ],
        "pairs": posterior.pair_table(every_spelling=True).to_dict("records"),
    }
    if request.explained:
        found["explanations"] = [_explanation(posterior, a, b) for a, b in request.explained]
    if request.questions:
        questions = posterior.questions(request.questions)
        found["questions"] = json.loads(questions.to_json(orient="records", double_precision=15))
    return found


def summary(request: Request) -> str:
    """The findings as a screenful of text."""
    return "\n\n".join(_paragraphs(request))


def _explanation(posterior: Posterior, a: str, b: str) -> dict[str, Any]:
    why = posterior.explain(a, b)
    return {
        "a": a,
        "b": b,
        "probability": why.probability,
        # JSON has no infinity, which is the log odds of a certain or impossible pair.
        "log_odds": why.log_odds if isfinite(why.log_odds) else None,
        "parts": {name: part if isfinite(part) else None for name, part in why.parts.items()},
        "conditional": why.conditional,
        "sentence": why.sentence,
    }


def _paragraphs(request: Request) -> Iterator[str]:
    posterior, top = request.posterior, request.top
    yield _headline(posterior)
    if len(posterior.aliases) <= _MOST_LISTED_ALIASES and posterior.scenario.mentions is None:
        marks = {posterior.scenario.truth: "  (the truth)"}
        yield "Most probable associations\n" + "\n".join(
            f"  {probability:.3f}  {printable(str(partition))}{marks.get(partition, '')}"
            for partition, probability in posterior.top(top)
        )
        yield _listed("Most probable pairs", posterior.pair_table()[["probability", "a", "b"]], top)
    else:
        entities = posterior.entities()[["doubt", "rows", "canonical", "spellings"]]
        yield _listed("Entities, the most doubtful first", entities, top)
    for a, b in request.explained:
        why = posterior.explain(a, b)
        parts = [f"  {part:+8.2f}  {name}" for name, part in why.parts.items()]
        if parts:
            parts.append(f"  {why.log_odds:+8.2f}  log odds")
        yield "\n".join([f"Why {a!r} and {b!r}?", f"  {printable(why.sentence)}", *parts])
    if request.questions:
        questions = posterior.questions(request.questions)[["information", "probability", "a", "b"]]
        questions[["a", "b"]] = questions[["a", "b"]].map(posterior.label)
        yield _listed("What to check next (information is in bits)", questions, request.questions)


def _headline(posterior: Posterior) -> str:
    mentions = posterior.scenario.mentions
    size = f"{len(posterior.aliases):,} aliases"
    if mentions is not None:
        size = f"{len(mentions.table):,} rows with {len(posterior.aliases):,} aliases"
    counts = posterior.entity_counts().sort_index().cumsum()
    low, high = (int(counts.index[counts >= share][0]) for share in (0.05, 0.95))
    span = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    how = f"Estimated by sampling; the standard error is up to {posterior.standard_error:.3f}."
    if posterior.exact:
        how = (
            f"Exact, over {posterior.n_compatible:,} compatible associations; "
            f"the entropy is {posterior.entropy_bits:.2f} bits."
        )
    return f"{size}. Entities: {span} (90% interval).\n{how}"


def _listed(title: str, table: pd.DataFrame, most: int) -> str:
    if table.empty:
        return f"{title}: none."
    rows = [list(table.columns), *(map(_cell, row) for row in table.head(most).to_numpy(object))]
    columns = list(zip(*rows, strict=True))
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    lines = [title, *(("  " + "  ".join(row)).rstrip() for row in zip(*padded, strict=True))]
    if len(table) > most:
        lines.append(f"  … and {len(table) - most:,} more")
    return "\n".join(lines)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = " | ".join(value) if isinstance(value, list | tuple) else str(value)
    text = printable(text)
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…"
