"""From a scenario to the problem that inference solves, learning on the way what must be learnt."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from erviz.association.build.bundles import Bundles, bundled
from erviz.association.build.from_positions import position_problem
from erviz.association.build.from_table import table_problem, units_of
from erviz.association.build.problem import Outline
from erviz.association.build.records import Records, compared_records
from erviz.association.build.rules import Ruled, ruled
from erviz.association.inference.linked import widened
from erviz.association.inference.outline import outlined
from erviz.association.inference.solver import Build, Built
from erviz.association.learning.absent import count_absent, with_absent
from erviz.association.learning.cautions import cautions
from erviz.association.learning.em import NO_ANSWERS, KnownPairs, learn, settle
from erviz.association.learning.partners import placed_by_partners
from erviz.association.learning.prior import fewest_entities
from erviz.association.learning.start import first_model
from erviz.association.learning.weighing import Weights
from erviz.association.model.constraints import Constraints
from erviz.columns.reading import TableReading, read_columns
from erviz.data import Parameters, Progress, Scenario, limits, silent
from erviz.data.learnt import FieldRates, Learnt
from erviz.data.numbered import is_numbered, names_of
from erviz.data.progress import part
from erviz.parallel.threads import ahead
from erviz.trees.labels import lowest_members

RELEARNT = (
    "The saved rates are those of other columns, or of an earlier erviz, so they were learnt "
    "again. Ids and assumptions stay."
)
FEW_ROWS = 10  # so few are all weighed against each other, however unlike


@dataclass(frozen=True, eq=False)
class Fitted:
    """A table under a frozen model."""

    records: Records
    learnt: Learnt
    weights: Weights
    outline: Outline
    candidates: np.ndarray
    bundles: Bundles | None

    def builder(self, scenario: Scenario, reading: TableReading) -> Build:
        """How to build the problem under a scenario's settings and rules."""
        rules = ruled(scenario, reading, self.records, self.outline, self.candidates)
        return partial(self.build, scenario, reading.warnings, rules=rules)

    def build(
        self,
        scenario: Scenario,
        warnings: tuple[str, ...],
        loose: frozenset[str],
        progress: Progress,
        rules: Ruled | None = None,
    ) -> Built:
        """The problem, with the records named in `loose` as units of their own."""
        records, cells = self.records, self.weights.cells
        parameters = scenario.parameters.updated(network=_network(scenario, records))
        is_loose = pd.Index(records.mentions.record_ids, object).isin(loose)[records.order]
        outline = (rules or self).outline
        bundles = self.bundles.labels if self.bundles else records.circle
        if rules:
            bundles = np.unique(np.c_[bundles, rules.marks], axis=0, return_inverse=True)[1].ravel()
        rows = np.arange(len(records))
        cores = lowest_members(np.where(is_loose, rows + len(rows), outline.cores))
        problem, references = table_problem(
            records,
            cells,
            self.candidates,
            outline._replace(cores=cores),
            parameters,
            max(self.learnt.entities, fewest_entities(records)),
            units_of(cores, bundles),
        )
        references = replace(references, mentions=scenario.mentions)
        if is_numbered(records.mentions):
            references = replace(references, names=names_of(records.mentions, references.leaders))
        notes = [*(self.bundles.warnings if self.bundles else ()), *warnings]
        notes += cautions(records, self.learnt, self.weights)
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
    parameters = scenario.parameters
    records = compared_records(
        mentions.one_a_row,
        reading.fields,
        part(progress, 0.1, 0.35),
        given=parameters,
    )
    ahead(records, "codes", "relative", "start", "vague")
    if not records.is_whole.any():  # a whole name has its own order of preference
        ahead(records, "traits")
    saved = _usable(scenario.learnt, records)
    learnt = saved or _learnt(records, NO_ANSWERS, scenario, part(progress, 0.35, 0.8))
    fitted = _fitted(records, learnt, parameters, part(progress, 0.8, 1))
    if relearn:
        learnt = _learnt(records, _answers(scenario, fitted), scenario, part(progress, 0.35, 0.8))
        fitted = _fitted(records, learnt, parameters, part(progress, 0.8, 1))
    return fitted.builder(scenario, reading), reading, fitted


def _network(scenario: Scenario, records: Records) -> str:
    """The paper's terms count transactions between aliases, which rows with more cells are not."""
    asked = scenario.parameters.network
    if records.is_one_cell:
        return asked or "degree-corrected"
    return "degree-corrected" if len(records.apart) and asked != "none" else "none"


def _learnt(records: Records, known: KnownPairs, scenario: Scenario, progress: Progress) -> Learnt:
    """A linked table is learnt twice, the second time from the rows that partners place too."""
    if _network(scenario, records) == "none" or not records.is_bare.any():
        return learn(records, known, progress)
    first = learn(records, known, part(progress, 0, 0.4))
    placed = placed_by_partners(records, settle(records, first, part(progress, 0.4, 0.6))[1])
    answered = records.original[np.append(known.same, known.different)]
    placed = placed[~np.isin(placed[:, 0], answered)]
    if not len(placed):
        return first
    known = replace(known, same=np.concatenate([known.same, placed]))
    return learn(records, known, part(progress, 0.6, 1))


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


def _fitted(records: Records, learnt: Learnt, given: Parameters, progress: Progress) -> Fitted:
    records = with_absent(records, learnt)
    weights, search = settle(records, learnt, progress)
    outline, candidates = outlined(search)
    bundles, is_linked = None, len(records.apart) > 0
    if records.is_one_cell:
        bundles = bundled(records, weights.cells.log_repeat, given.namesakes)
        outline = bundles.around(outline)
    if is_linked:
        wide = widened(outline, search)
        outline = outline._replace(pairs=bundles.between(wide.pairs)) if bundles else wide
        candidates = np.concatenate([outline.pairs, candidates])
    if len(records) <= (limits.TYPED_RECORDS if count_absent(records, learnt) else FEW_ROWS):
        candidates = np.column_stack(np.triu_indices(len(records), 1)).astype(np.int32)
    return Fitted(records, learnt, weights, outline, candidates, bundles)


def _answers(scenario: Scenario, fitted: Fitted) -> KnownPairs:
    """The assumptions, as pairs of rows."""
    named = frozenset(name for x in scenario.assumptions for name in (x.a, x.b))
    problem, references, _ = fitted.build(scenario, (), named, silent)
    constraints = Constraints.of(references, scenario.assumptions)
    constraints.apply(problem)  # it names any that conflict
    first_row = problem.cells.item_rows[problem.cells.item_start[:-1]]
    apart = np.concatenate([constraints.of_kind("different"), constraints.of_kind("linked")])
    return KnownPairs(first_row[constraints.of_kind("same")], first_row[apart])
