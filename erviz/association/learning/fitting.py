"""From a scenario to the problem that inference solves, learning on the way what must be learnt."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from erviz.association.build.from_names import name_problem
from erviz.association.build.from_positions import position_problem
from erviz.association.build.from_records import record_problem
from erviz.association.build.problem import Outline
from erviz.association.build.records import Records, compared_records
from erviz.association.build.rules import Ruled, as_records, ruled
from erviz.association.inference.linked import widened
from erviz.association.inference.outline import outlined
from erviz.association.inference.solver import Build, Built
from erviz.association.learning.absent import count_absent, with_absent
from erviz.association.learning.cautions import cautions
from erviz.association.learning.em import NO_ANSWERS, KnownPairs, learn, settle
from erviz.association.learning.partners import placed_by_partners
from erviz.association.learning.start import first_model
from erviz.association.learning.weighing import Weights
from erviz.association.model.constraints import Constraints
from erviz.columns.reading import TableReading, read_columns
from erviz.data import InputError, Progress, Scenario, limits, silent
from erviz.data.learnt import FieldRates, Learnt
from erviz.data.numbered import is_numbered, names_of
from erviz.data.progress import part
from erviz.data.rule import DIFFERENT_IF, SAME_IF
from erviz.parallel.threads import ahead

RELEARNT = (
    "The saved rates are those of other columns, or of an earlier erviz, so they were learnt "
    "again. Ids and assumptions stay."
)
RUNNING = ("method", "effort", "seed")  # parameters that only inference reads
FEW_ROWS = 10  # so few are all weighed against each other, however unlike


@dataclass(frozen=True, eq=False)
class Fitted:
    """A table of records under a frozen model."""

    records: Records
    learnt: Learnt
    weights: Weights
    outline: Outline
    candidates: np.ndarray
    is_for_rules: bool = False  # without its rules, the table would be weighed by its names alone

    def builder(self, scenario: Scenario, reading: TableReading) -> Build:
        """How to build the problem under a scenario's settings and rules."""
        rules = ruled(scenario, reading, self.records, self.outline, self.candidates)
        return partial(self.build, scenario, rules=rules)

    def build(
        self,
        scenario: Scenario,
        loose: frozenset[str],
        progress: Progress,
        rules: Ruled | None = None,
    ) -> Built:
        """The problem, with the records named in `loose` as units of their own."""
        records, cells = self.records, self.weights.cells
        parameters = scenario.parameters.updated(network=_network(scenario, records))
        is_loose = pd.Index(records.mentions.record_ids, object).isin(loose)[records.order]
        problem, references = record_problem(
            records,
            cells,
            self.candidates,
            (rules or self).outline,
            parameters,
            self.learnt.entities,
            is_loose,
        )
        references = replace(references, mentions=scenario.mentions)
        if is_numbered(records.mentions):
            references = replace(references, names=names_of(records.mentions, references.leaders))
        notes = cautions(records, self.learnt, self.weights)
        if scenario.learnt and not _usable(scenario.learnt, records):
            notes.append(RELEARNT)
        if rules:
            assert references.unit_of_mention is not None
            problem = rules.imposed(problem, references.unit_of_mention[records.order])
            notes += rules.warnings
        return Built(problem, references, notes)


def prepare(
    scenario: Scenario, relearn: bool, progress: Progress, reading: TableReading | None = None
) -> tuple[Build, TableReading | None, Fitted | None]:
    """How to build the scenario's problem, what its columns are, and what was learnt of them."""
    mentions = scenario.mentions
    if mentions is None:
        return lambda *_: Built(*position_problem(scenario), []), None, None
    if mentions.columns.evidence:
        progress(0.0, "Reading the columns")
    reading = reading or read_columns(mentions.one_a_row)
    if is_for_rules := not reading.fields and bool(scenario.rules_of(SAME_IF, DIFFERENT_IF)):
        reading = read_columns(as_records(scenario, mentions))
        if not reading.fields:
            raise InputError("The rule's column tells no two rows apart. Remove the rule.")
    if not reading.fields:
        return partial(_from_names, scenario), reading, None
    records = compared_records(mentions.one_a_row, reading.fields, part(progress, 0.1, 0.35))
    ahead(records, "codes", "relative", "start", "vague", "traits")
    saved = _usable(scenario.learnt, records)
    learnt = saved or _learnt(records, NO_ANSWERS, scenario, part(progress, 0.35, 0.8))
    fitted = _fitted(records, learnt, part(progress, 0.8, 1))
    if relearn:
        learnt = _learnt(records, _answers(scenario, fitted), scenario, part(progress, 0.35, 0.8))
        fitted = _fitted(records, learnt, part(progress, 0.8, 1))
    fitted = replace(fitted, is_for_rules=is_for_rules)
    return fitted.builder(scenario, reading), reading, fitted


def rerun(scenario: Scenario, built: Built) -> Build:
    """The builder for a table of names that was `built` before, but for how it is to be run."""
    running = {name: getattr(scenario.parameters, name) for name in RUNNING}
    problem = replace(built.problem, parameters=replace(built.problem.parameters, **running))
    again = built._replace(problem=problem)
    return lambda loose, progress: _from_names(scenario, loose, progress) if loose else again


def _network(scenario: Scenario, records: Records) -> str:
    is_linked = len(records.apart) and scenario.parameters.network != "none"
    return "degree-corrected" if is_linked else "none"


def _learnt(records: Records, known: KnownPairs, scenario: Scenario, progress: Progress) -> Learnt:
    """A linked table is learnt twice, the second time from the rows that partners place too."""
    if _network(scenario, records) == "none":
        return learn(records, known, progress)
    first = learn(records, known, part(progress, 0, 0.4))
    placed = placed_by_partners(records, settle(records, first, part(progress, 0.4, 0.6))[1])
    answered = records.original[np.append(known.same, known.different)]
    placed = placed[~np.isin(placed[:, 0], answered)]
    if not len(placed):
        return first
    known = replace(known, same=np.concatenate([known.same, placed]))
    return learn(records, known, part(progress, 0.6, 1))


def _from_names(scenario: Scenario, loose: frozenset[str], progress: Progress) -> Built:
    assert scenario.mentions is not None
    return Built(*name_problem(scenario.mentions, scenario.parameters, loose, progress))


def _usable(learnt: Learnt | None, records: Records) -> Learnt | None:
    """A saved model, if it is one of these very fields.

    A few rows of a larger population could teach nothing, so they keep whichever rates still serve.
    """
    if learnt is None:
        return None
    first, is_part = first_model(records), count_absent(records, learnt) > 0
    saved = {_form(rates, is_part): rates for rates in learnt.fields}
    found = [saved.get(_form(start, is_part)) for start in first.fields]
    if None in found and not is_part:
        return None
    fields = [rates or start for rates, start in zip(found, first.fields, strict=True)]
    if is_part and not learnt.close_share:  # an earlier erviz had only one sort of kin
        fields = [
            replace(start, copies=rates.copies)
            for rates, start in zip(fields, first.fields, strict=True)
        ]
        learnt = replace(learnt, close_share=first.close_share)
    return replace(learnt, fields=tuple(fields))


def _form(rates: FieldRates, is_part: bool) -> tuple:
    levels = len(rates.copies), len(rates.kin), len(rates.close_kin) * (not is_part)
    return rates.name, rates.kind, levels


def _fitted(records: Records, learnt: Learnt, progress: Progress) -> Fitted:
    records = with_absent(records, learnt)
    weights, search = settle(records, learnt, progress)
    outline, candidates = outlined(search)
    if len(records.apart):
        outline = widened(outline, search)
        candidates = np.concatenate([outline.pairs, candidates])
    if len(records) <= (limits.TYPED_RECORDS if count_absent(records, learnt) else FEW_ROWS):
        candidates = np.column_stack(np.triu_indices(len(records), 1)).astype(np.int32)
    return Fitted(records, learnt, weights, outline, candidates)


def _answers(scenario: Scenario, fitted: Fitted) -> KnownPairs:
    """The assumptions, as pairs of rows."""
    named = frozenset(name for x in scenario.assumptions for name in (x.a, x.b))
    problem, references, _ = fitted.build(scenario, named, silent)
    constraints = Constraints.of(references, scenario.assumptions)
    constraints.apply(problem)  # it names any that conflict
    first_row = problem.cells.item_rows[problem.cells.item_start[:-1]]
    apart = np.concatenate([constraints.of_kind("different"), constraints.of_kind("linked")])
    return KnownPairs(first_row[constraints.of_kind("same")], first_row[apart])
