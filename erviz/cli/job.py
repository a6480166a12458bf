"""What `erviz resolve` and `erviz link` do once they know how to read their files."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from erviz.cli.console import deliver, progress_bar, warn
from erviz.cli.resolve_options import Inference, Outputs, Review, WhatIf, pairs
from erviz.data import Advice, Assumption, InputError, Parameters, Progress, Scenario
from erviz.data.audit import USUAL_PAIRS
from erviz.data.plurals import counted
from erviz.io.in_place import check_inputs_survive
from erviz.io.output import table_bytes
from erviz.io.review_sheet import SHEET_SUFFIXES, review_sheet_bytes
from erviz.io.targets import (
    MERGED_SUFFIXES,
    TABLE_SUFFIXES,
    check_fits,
    check_holds_no_answers,
    check_target,
)
from erviz.parallel.tasks import on_workers
from erviz.upkeep.previous import Previous, announced, continuing, opened

if TYPE_CHECKING:
    from erviz.association.answers.posterior import Posterior

SHEET_QUESTIONS = 50


@dataclass(frozen=True)
class ResolveJob:
    """One run's options, less those for reading."""

    settings: Inference
    what_if: WhatIf
    review: Review
    outputs: Outputs

    def check(
        self, inputs: Sequence[Path], repeated: Path | None, reading: Mapping[str, Any]
    ) -> None:
        """Refuse what can be refused before a long read. The result may replace `repeated`."""
        review, outputs = self.review, self.outputs
        tables = [outputs.output, review.changes, review.entities]
        sheets = [review.review_sheet, review.audit_sheet]
        targets = [
            *((path, MERGED_SUFFIXES) for path in (outputs.output, review.entities)),
            (review.changes, TABLE_SUFFIXES),
            *((path, SHEET_SUFFIXES) for path in sheets),
            (outputs.report, (".html", ".htm")),
            (outputs.save, (".json",)),
        ]
        for path, suffixes in targets:
            if path:
                check_target(path, suffixes)
        written = [*tables, *sheets, outputs.report]
        kept = [*inputs, *(review.answers or ()), *filter(None, [review.audit])]
        check_inputs_survive(written, kept, (outputs.output, repeated), reading, outputs.raw)
        check_inputs_survive(written[1:], [review.previous])  # the new result may replace the old
        given = [path for path in (*kept, review.previous) if path]
        check_inputs_survive([outputs.save], [p for p in given if p.suffix.lower() != ".json"])
        for sheet in filter(None, sheets):
            check_holds_no_answers(sheet)
        if review.latest and not (review.entities or self._writes_citations):
            raise InputError(Advice("--latest is for merged rows. Name their file.", "entities"))
        places = ("workers", "scheduler")
        Parameters().updated(**{k: v for k, v in vars(self.settings).items() if k not in places})

    @cached_property
    def previous(self) -> Previous | None:
        """The earlier result or session."""
        return opened(self.review.previous) if self.review.previous else None

    @cached_property
    def session(self) -> Scenario | None:
        """The saved session whose choices apply to this run."""
        earlier = self.previous if isinstance(self.previous, Scenario) else None
        return _saved(self.what_if.assumptions) or earlier

    def run(self, scenario: Scenario) -> None:
        """Resolve, print and write. Nothing is written until everything has been worked out."""
        from erviz.association.answers.resolving import resolve, resolved_again

        baseline, scenario = _saved(self.what_if.baseline), self._prepared(scenario)
        with progress_bar() as progress, on_workers(self.settings.workers, None):
            posterior = resolve(
                scenario,
                **vars(self.settings),
                same=pairs(self.what_if.same),
                different=pairs(self.what_if.different),
                households=self.review.households,
                previous=self.previous,
                answers=self.review.answers,
                notify=warn,
                progress=progress,
            )
            posterior, before = self._audited(posterior), None
            if baseline:
                before = resolve(baseline, progress=progress)
            elif any(assumption.active for assumption in posterior.scenario.assumptions):
                before = posterior.assuming((), progress)
            elif self.what_if.same_if or self.what_if.different_if:
                before = resolved_again(posterior, posterior.scenario.replace(rules=()), progress)
            progress(0, "Summing up")
            text = self._findings(posterior, before)
            files = dict(self._files(posterior, progress))
        deliver(files, text)
        for warning in posterior.warnings:
            warn(warning)

    @property
    def _writes_citations(self) -> bool:
        """RIS has no place for `cluster`, so as the result it holds one citation an entity."""
        return bool(self.outputs.output and self.outputs.output.suffix.lower() == ".ris")

    def _prepared(self, scenario: Scenario) -> Scenario:
        from erviz.association.answers.resolving import judging
        from erviz.upkeep.merging import mergeable
        from erviz.upkeep.rules import with_rules

        review, what_if = self.review, self.what_if
        rows = scenario.mentions.table if scenario.mentions else scenario.alias_table
        check_fits(rows, self.outputs.output)
        check_fits(rows, review.entities, merged=True)
        if self.outputs.save:
            from erviz.io.formats.scenario_file import check_saveable

            check_saveable(rows, self.outputs.save)
        if review.entities or self._writes_citations:
            mergeable(scenario, review.latest)
        headers = what_if.same_if or (), what_if.different_if or ()
        scenario = with_rules(scenario, *headers, review.prefer or ())
        if what_if.assumptions and self.session:
            scenario = announced(continuing(scenario, self.session, judging), warn)
        if review.changes and not (review.previous or scenario.ids):
            raise InputError(Advice("--changes needs an earlier result. Name one.", "previous"))
        assumed = [
            Assumption(kind, *ends)
            for kind in ("linked", "unlinked")
            for ends in pairs(getattr(what_if, kind))
        ]
        return scenario.replace(assumptions=dict.fromkeys([*scenario.assumptions, *assumed]))

    def _audited(self, posterior: "Posterior") -> "Posterior":
        """With the answers of an audit. A new sample is kept too, so that a session knows it."""
        from erviz.association.answers import auditing

        if self.review.audit:
            posterior = posterior.audited(self.review.audit)
        earlier = posterior.scenario.audit
        if earlier and earlier.answered and not auditing.is_current(posterior, earlier):
            warn(auditing.OUTDATED)
        elif self.review.audit_sheet:
            audit = auditing.drawn(posterior, self.what_if.questions or USUAL_PAIRS, earlier)
            posterior = replace(posterior, scenario=posterior.scenario.replace(audit=audit))
        return posterior

    def _findings(self, posterior: "Posterior", before: "Posterior | None") -> str:
        from erviz.cli import findings

        what_if, as_json = self.what_if, self.outputs.as_json
        for_a_sheet = self.review.review_sheet or self.review.audit_sheet
        asked = findings.Request(
            posterior,
            self.outputs.top,
            pairs(what_if.explain),
            pairs(what_if.contrast),
            0 if for_a_sheet and not as_json else what_if.questions,
            before,
        )
        return json.dumps(findings.document(asked)) if as_json else findings.summary(asked)

    def _files(self, posterior: "Posterior", progress: Progress) -> Iterator[tuple[Path, bytes]]:
        review, outputs, mentions = self.review, self.outputs, posterior.scenario.mentions
        merged = cache(lambda: posterior.merged(review.latest, progress))
        rows = posterior.links if mentions and mentions.columns.link else posterior.table
        tables: list[tuple[Path | None, Callable[[], Any]]] = [
            (outputs.output, merged if self._writes_citations else rows),
            (review.changes, posterior.id_changes),
            (review.entities, merged),
        ]
        for path, table in tables:
            if path:
                yield path, table_bytes(table(), path, outputs.raw, progress)
        if path := review.review_sheet:
            progress(0, "Choosing the questions")
            wanted = self.what_if.questions or SHEET_QUESTIONS
            sheet = posterior.review_sheet(wanted)
            if len(sheet) < wanted:
                warn(
                    f"{path} has {len(sheet):,} of {counted(wanted, 'question')}. "
                    "No other is worth asking."
                )
            yield path, review_sheet_bytes(sheet, path, outputs.raw)
        if path := review.audit_sheet:
            sheet = posterior.audit_sheet(self.what_if.questions or USUAL_PAIRS)
            yield path, review_sheet_bytes(sheet, path, outputs.raw)
        if outputs.report:
            from erviz.plot.report import html_report

            progress(0, "Writing the report")
            yield outputs.report, html_report(posterior).encode()
        if outputs.save:
            from erviz.io.formats.scenario_file import scenario_bytes

            progress(0, "Writing the session")
            yield outputs.save, scenario_bytes(posterior.session())


def _saved(path: Path | None) -> Scenario | None:
    if path is None:
        return None
    from erviz.io.formats.scenario_file import read_scenario_file

    return read_scenario_file(path)
