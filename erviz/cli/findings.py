"""What `erviz resolve` and `erviz link` print: JSON for programs, or a summary for people."""

from collections.abc import Iterator
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from erviz.association.answers import auditing, review
from erviz.association.answers.explanation import Explanation
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.user_rows import mention_results
from erviz.cli.console import printable
from erviz.data.plurals import counted

if TYPE_CHECKING:
    from erviz.partitioned.resolving import FolderResult

_MOST_LISTED_ALIASES = 30  # past this a whole grouping no longer fits on a line or two
_CELL_WIDTH = 70
_NAMED_PARTNERS = 4


class Request(NamedTuple):
    """A posterior, and what the user asked to hear of it."""

    posterior: Posterior
    top: int
    explained: list[tuple[str, str]]
    contrasted: list[tuple[int, int]]  # ranks, from 1
    questions: int
    baseline: Posterior | None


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
    found["columns"] = posterior.columns()[["header", "kind", "used"]].to_dict("records")
    if len(learnt := posterior.learnt()):
        found["learnt"] = learnt.to_dict("records")
    if _is_link(posterior):
        found["pairing"] = posterior.pairing().to_dict("records")
        found["matched"] = _matched(posterior)
    if _follows_another(posterior):
        found["id_changes"] = _id_changes(posterior)
    if (audit := posterior.scenario.audit) and audit.answered:
        found["audit"] = posterior.audit()
    if request.explained:
        found["explanations"] = [_pair_record(posterior, a, b) for a, b in request.explained]
    if request.contrasted:
        found["contrasts"] = [
            {"ranks": ranks, **_split_record(_contrast(posterior, ranks))}
            for ranks in request.contrasted
        ]
    if request.questions:
        questions = posterior.questions(request.questions)
        for answer in ("if_same", "if_different"):
            questions[answer] = [[move._asdict() for move in moves] for moves in questions[answer]]
        found["questions"] = questions.to_dict("records")
    if request.baseline:
        changes = posterior.changes(request.baseline)
        found["changes"] = {
            "pairs": changes.pairs.to_dict("records"),
            "merged": changes.merged,
            "split": changes.split,
        }
    return found


def summary(request: Request) -> str:
    """The findings as a screenful of text."""
    return "\n\n".join(_paragraphs(request))


def folder_document(result: "FolderResult") -> dict[str, Any]:
    """As `document`, for a table that stayed on the workers."""
    columns = result.columns[["header", "kind", "used"]].to_dict("records")
    return vars(result) | {"columns": columns}


def folder_summary(result: "FolderResult") -> str:
    """As `summary`, likewise."""
    size = f"{counted(result.rows, 'row')} in {counted(result.shards, 'shard')}"
    return f"{size}. Entities: {result.entities:,} reported.\n\n{_columns(result.columns)}"


def _contrast(posterior: Posterior, ranks: tuple[int, int]) -> Explanation:
    first, second = (review.ranked(posterior, rank)[0] for rank in ranks)
    return posterior.contrast(first, second)


def _pair_record(posterior: Posterior, a: str, b: str) -> dict[str, Any]:
    why = posterior.explain(a, b)
    return {
        "a": a,
        "b": b,
        **_split_record(why),
        "conditional": why.conditional,
        "partners": why.partners.to_dict("records"),
        "sensitivity": posterior.sensitivity(a, b).drop(columns="conditional").to_dict("records"),
    }


def _split_record(why: Explanation) -> dict[str, Any]:
    return {
        "probability": why.probability,
        # JSON has no infinity, which is the log odds of a certain or impossible pair.
        "log_odds": why.log_odds if isfinite(why.log_odds) else None,
        "parts": {name: part if isfinite(part) else None for name, part in why.parts.items()},
        "sentence": why.sentence,
    }


def _paragraphs(request: Request) -> Iterator[str]:
    posterior, top = request.posterior, request.top
    overview, entities = review.at_a_glance(posterior, top)
    yield _headline(posterior, overview)
    if (audit := posterior.scenario.audit) and audit.answered:
        line = "{}: {estimate:.3f} (90% interval {low:.3f} to {high:.3f})"
        lines = [line.format(name.capitalize(), **x) for name, x in posterior.audit().items()]
        yield _block("Audit, over pairs of rows", [*lines, auditing.unseen(audit)])
    if rules := [rule.sentence + "." for rule in posterior.scenario.rules if rule.active]:
        yield _block("Rules", rules)
    if found := posterior.suggested_rules():
        lines = [f"{x} (--{x.rule.kind} {x.rule.header!r})." for x in found[:top]]
        yield _block("What a rule would mend", lines)
    if posterior.scenario.households:
        yield f"Households: {posterior.households().nunique():,}."
    if _is_link(posterior):
        yield from _link(posterior)
    if (mentions := posterior.scenario.mentions) and len(mentions.columns.evidence) > 1:
        yield _columns(posterior.columns())
    if len(posterior.aliases) <= _MOST_LISTED_ALIASES and posterior.scenario.mentions is None:
        marks = {posterior.scenario.truth: "  (the truth)"}
        yield _block(
            "Most probable associations",
            [
                f"{p:.3f}  {partition}{marks.get(partition, '')}"
                for partition, p in posterior.top(top)
            ],
        )
        yield _listed("Most probable pairs", posterior.pair_table()[["probability", "a", "b"]], top)
    else:
        table = entities[["doubt", "rows", "canonical", "spellings"]]
        yield _listed("Entities, the most doubtful first", table, top, overview.entities)
    if _follows_another(posterior):
        counts = ", ".join(f"{n:,} {change}" for change, n in _id_changes(posterior).items())
        yield f"Ids since the earlier result: {counts or 'no change'}."
    if request.baseline:
        yield from _changes(request.baseline, posterior, top)
    for a, b in request.explained:
        yield _block(f"Why {a!r} and {b!r}?", _pair_lines(posterior, a, b))
    for ranks in request.contrasted:
        yield _block("Rank {} against rank {}".format(*ranks), _split(_contrast(posterior, ranks)))
    if request.questions:
        yield _block("What to check next", list(_questions(posterior, request.questions)))


def _headline(posterior: Posterior, counts: review.Overview) -> str:
    size = counted(counts.aliases, "alias", "aliases")
    if posterior.scenario.mentions is not None:
        blank = f" ({counts.blank:,} with no evidence)" * bool(counts.blank)
        size = f"{counted(counts.rows, 'row')}{blank}, {counted(counts.aliases, 'spelling')}"
    how = f"Estimated by sampling; the standard error is up to {posterior.standard_error:.3f}."
    if posterior.exact:
        how = (
            f"Exact, over {counted(posterior.n_compatible or 0, 'compatible association')}; "
            f"the entropy is {posterior.entropy_bits:.2f} bits."
        ) + " Rows that look nothing alike were not compared." * posterior.is_blocked
    return (
        f"{size}. Entities: {counts.entities:,} reported, {counts.doubtful:,} in doubt; "
        f"allowing for the doubts, the model expects {counts.expected:,}.\n{how}"
    )


def _is_link(posterior: Posterior) -> bool:
    return bool(posterior.scenario.mentions and posterior.scenario.mentions.columns.link)


def _matched(posterior: Posterior) -> list[dict[str, Any]]:
    """For each linked file, its rows and how many of them share a cluster with the other's."""
    mentions, clusters = posterior.scenario.mentions, mention_results(posterior)["cluster"]
    assert mentions is not None
    sides = [clusters[mentions.sides == k] for k in range(2)]
    return [
        {"file": file, "rows": len(own), "matched": int(own.isin(other).sum())}
        for file, own, other in zip(mentions.columns.files, sides, sides[::-1], strict=True)
    ]


def _link(posterior: Posterior) -> Iterator[str]:
    yield "\n".join(
        f"{printable(side['file'])}: {side['matched']:,} of {counted(side['rows'], 'row')} "
        f"{'has' if side['matched'] == 1 else 'have'} a match."
        for side in _matched(posterior)
    )
    pairing = posterior.pairing().map(lambda headers: " + ".join(headers) or "(none)")
    yield _listed("Paired columns (change with --pair)", pairing, len(pairing))


def _columns(table: pd.DataFrame) -> str:
    table = table.assign(used=table["used"].map({True: "yes", False: "no"}))
    return _listed("Columns (change with --column, --ignore and --party)", table, len(table))


def _follows_another(posterior: Posterior) -> bool:
    return bool(posterior.scenario.ids and posterior.scenario.ids.last_time)


def _id_changes(posterior: Posterior) -> dict[str, int]:
    return posterior.id_changes()["change"].value_counts(sort=False).to_dict()


def _changes(before: Posterior, after: Posterior, top: int) -> Iterator[str]:
    from erviz.plot import wording

    changes = after.changes(before)
    causes = wording.first(wording.causes(before, after), top)
    yield _block("What changed", causes + wording.regroupings(after, changes, top))
    pairs = changes.pairs.assign(**{end: changes.pairs[end].map(after.label) for end in "ab"})
    yield _listed("Pairs that moved most", pairs[["before", "after", "a", "b"]], top)


def _pair_lines(posterior: Posterior, a: str, b: str) -> list[str]:
    from erviz.plot import wording

    why = posterior.explain(a, b)
    lines = _split(why)
    if partners := wording.first(wording.partners(posterior, why), _NAMED_PARTNERS):
        lines.append(f"Both deal with {'; '.join(partners)}.")
    if why.parts:
        lines.append(wording.robustness(review.nearest_flips(posterior.sensitivity(a, b))))
    return lines


def _split(why: Explanation) -> list[str]:
    parts = why.parts | {"log odds": why.log_odds} if why.parts else {}
    return [why.sentence, *(f"{part:+z8.2f}  {name}" for name, part in parts.items())]


def _questions(posterior: Posterior, k: int) -> Iterator[str]:
    label = posterior.label
    for number, question in enumerate(posterior.questions(k).itertuples(), 1):
        yield (
            f"{number}. Are {label(question.a)} and {label(question.b)} the same? "
            f"Now {question.probability:.3f}; the answer is worth {question.information:,.1f} bits."
        )
        for answer, moves in (("yes", question.if_same), ("no", question.if_different)):
            for a, b, before, after in moves[:1]:
                yield f"   If {answer}, {label(a)} and {label(b)}: {before:.3f} to {after:.3f}"


def _block(title: str, lines: list[str]) -> str:
    if not lines:
        return f"{title}: nothing."
    return "\n".join([title, *(f"  {printable(line)}" for line in lines)])


def _listed(title: str, table: pd.DataFrame, most: int, total: int | None = None) -> str:
    """`total` is how many rows there are, if `table` holds only the first."""
    total = len(table) if total is None else total
    if not total:
        return f"{title}: none."
    rows = [list(table.columns), *(map(_cell, row) for row in table.head(most).to_numpy(object))]
    columns = list(zip(*rows, strict=True))
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    lines = [title, *(("  " + "  ".join(row)).rstrip() for row in zip(*padded, strict=True))]
    if total > most:
        lines.append(f"  … and {total - most:,} more")
    return "\n".join(lines)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = " | ".join(value) if isinstance(value, list | tuple) else str(value)
    text = printable(text)
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…"
