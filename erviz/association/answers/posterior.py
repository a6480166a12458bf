"""The result of `resolve`: every question that can be put to a posterior."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from erviz.association.answers import auditing, columns, diagnostics, links, tables, top_groupings
from erviz.association.answers.block_product import BlockProduct
from erviz.association.answers.changes import Changes, changes
from erviz.association.answers.explanation import (
    Explanation,
    explain_contrast,
    explain_pair,
    explain_records,
)
from erviz.association.answers.neighbourhood import Neighbourhood, neighbourhood
from erviz.association.answers.question_batch import question_batch
from erviz.association.answers.questions import questions
from erviz.association.answers.sensitivity import sensitivity
from erviz.association.answers.steadiness import steadied
from erviz.association.inference.solver import Solution, Solver
from erviz.association.learning.fitting import Fitted
from erviz.columns.reading import TableReading
from erviz.data import (
    Advice,
    Assumption,
    InputError,
    Parameters,
    Partition,
    Progress,
    Scenario,
    limits,
    silent,
)
from erviz.data.audit import USUAL_PAIRS
from erviz.data.cluster_ids import NO_ID, ClusterIds
from erviz.data.plurals import counted
from erviz.data.rule import PREFER, Rule
from erviz.io.output import write_bytes
from erviz.io.review_sheet import SHEET_SUFFIXES, review_sheet, review_sheet_bytes
from erviz.io.tables.reader import TableSource
from erviz.io.targets import check_holds_no_answers, check_target
from erviz.parallel.threads import on_threads
from erviz.upkeep.accuracy import Figures, accuracy
from erviz.upkeep.households import check_households, households
from erviz.upkeep.merging import Merged, merge, mergeable, merged_names, named_as
from erviz.upkeep.rules import Preferences, Suggestion, suggestions, with_rules
from erviz.upkeep.stable_ids import StableIds

if TYPE_CHECKING:
    from erviz.association.answers.matching import Matcher, NewRows
    from erviz.columns.two_tables import Pairing

Pairs = Iterable[tuple[str, str]]
Rules = tuple[Rule, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """The probability of every grouping of a scenario's aliases, exact or estimated.

    Wherever a method takes an alias, a spelling or a record id will do as well.
    """

    scenario: Scenario  # with the parameters and assumptions that were asked for
    _solver: Solver = field(repr=False)
    _solution: Solution = field(repr=False)
    _reading: TableReading | None = field(default=None, repr=False)
    _fitted: Fitted | None = field(default=None, repr=False)
    _unused: tuple[str, ...] = field(default=(), repr=False)  # options that did not apply

    def __repr__(self) -> str:
        return f"<Posterior of {counted(len(self.aliases), 'alias', 'aliases')}, {self.method}>"

    @property
    def aliases(self) -> tuple[str, ...]:
        """The scenario's aliases. A spelling that may be several entities gives its record ids."""
        return self._solution.references.aliases

    @cached_property
    def distinct(self) -> tuple[str, ...]:
        """One alias for each set that is one by construction, such as a name in two cases."""
        return tuple(self._solution.references.leaders)

    @property
    def parameters(self) -> Parameters:
        """The parameters used, with those that erviz chose filled in."""
        return self._solution.problem.parameters

    @property
    def network(self) -> str:
        """The network term used."""
        return str(self.parameters.network)

    @property
    def exact(self) -> bool:
        """True if nothing was sampled. See also `is_blocked`."""
        return self._solution.exact

    @property
    def is_blocked(self) -> bool:
        """Whether some groupings were left out, since their rows look too unlike to be compared."""
        return len(np.unique(self._solution.problem.blocks)) > 1

    @property
    def method(self) -> str:
        """Either "exact" or "sampled"."""
        return "exact" if self.exact else "sampled"

    @property
    def n_compatible(self) -> int | None:
        """How many groupings have no transaction inside a cluster. None when sampled."""
        return self._associations.n_compatible()

    @property
    def entropy_bits(self) -> float | None:
        """The posterior's entropy. None when sampled."""
        return self._associations.entropy_bits()

    @property
    def collision(self) -> float:
        """Σ P²: the probability that a grouping drawn from the posterior is the true one."""
        return self._associations.collision()

    @property
    def n_samples(self) -> int:
        """How many groupings were drawn. 0 when exact."""
        return 0 if self.exact else len(self._solution.estimate.draws)

    @property
    def standard_error(self) -> float:
        """The largest standard error of any pair probability."""
        return float(self._solution.estimate.error.max(initial=0))

    @property
    def disagreement(self) -> float:
        """How far apart the chains' estimates are, on average over the doubtful pairs."""
        return diagnostics.disagreement(self._solution.estimate)

    @cached_property
    def idle(self) -> tuple[str, ...]:
        """Aliases with no transaction, which the paper's network terms keep alone."""
        solution = self._solution
        return tuple(solution.references.leaders[solution.problem.idle(solution.estimate.ties)])

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """What the user should know before relying on this result."""
        named = {name: None for x in self._solution.constraints.pairs for name in (x.a, x.b)}
        ambiguous = filter(None, map(self._solution.references.ambiguity, named))
        found = diagnostics.warnings(self._solution, self.idle)
        return (*self._unused, *self._solver.warnings, *ambiguous, *found)

    def columns(self) -> pd.DataFrame:
        """Each column's `header` and `kind`, whether it was `used`, and a `note` that says why."""
        read = self._reading.columns if self._reading else ()
        return columns.column_table(read, self.scenario.mentions)

    def learnt(self) -> pd.DataFrame:
        """What was learnt of each `column` of evidence. Empty for positions or names alone.

        `filled` is the share of rows that have a value. Within an entity, a cell repeats another
        with the chance `agrees`, or is an `altered` copy, most often as `how` says. `if_same` and
        `if_different` are the log odds that agreeing in a typical value, and differing, are worth.
        A column that `follows` another counts for less. One that `lasts` has one true value.
        """
        return columns.learnt_table(self._by_columns)

    def compare(self, a: str, b: str) -> pd.DataFrame:
        """Two records' cells `a` and `b` in each `column`, their `relation` and its `log_odds`."""
        return columns.compared(self._records, self._row(a), self._row(b))

    def copies(self, alias: str, column: str) -> pd.DataFrame:
        """Which of an entity's cells was copied from which, in one column.

        Each distinct `cell` has its number of `rows`, its likeliest `parent` (blank if it is new),
        their `relation`, and that parent's `probability`.
        """
        grouping = self._solution.estimate.grouping
        inside = grouping[self._unit_of_row] == grouping[self._unit(alias)]
        return columns.copies(self._records, np.flatnonzero(inside), column)

    def label(self, alias: str) -> str:
        """An alias for display: its spelling, with its record id where that is needed."""
        references = self._solution.references
        return references.label(references.unit(alias))

    def knows(self, name: str) -> bool:
        """Whether this is one of the aliases, spellings or record ids."""
        return len(self._solution.references.find(name)) > 0

    def top(self, k: int = 10) -> list[tuple[Partition, float]]:
        """The k most probable groupings. When sampled, those drawn most often."""
        return self._associations.top(k)

    def best(self) -> Partition:
        """The most probable grouping. On a large file, `grouping` is the one to use."""
        return self._best

    def grouping(self) -> Partition:
        """The grouping that gets the fewest pairs of rows wrong, in expectation."""
        return self._grouping

    def probability(self, partition: Partition) -> float:
        """The probability of one grouping of all the aliases."""
        return self._associations.probability(partition)

    def standing(self, partition: Partition) -> tuple[int | None, float]:
        """A grouping's rank from 1, and the mass of those above it. No rank if it has no mass."""
        return self._associations.standing(partition)

    def walk(self, k: int) -> list[Partition]:
        """The first k groupings that one chain visited. Empty when exact."""
        return [self._associations.drawn(row) for row in range(min(k, self.n_samples))]

    def entity_counts(self) -> pd.Series:
        """The probability of each number of entities."""
        return self._associations.entity_counts()

    def pair(self, a: str, b: str) -> float:
        """The probability that two aliases are one entity."""
        return float(self._solution.estimate.matrix[self._unit(a), self._unit(b)])

    def pairs(self, aliases: Sequence[str] | None = None) -> pd.DataFrame:
        """Pair probabilities as a square table, for all aliases or for some."""
        aliases, units = self._square(aliases)
        values = self._solution.estimate.matrix[units][:, units].toarray()
        return pd.DataFrame(values, index=aliases, columns=aliases)

    def impossible(self, aliases: Sequence[str] | None = None) -> pd.DataFrame:
        """As `pairs`, but True where a transaction, group, suffix or assumption forbids it."""
        aliases, units = self._square(aliases)
        values = self._solution.problem.forbidden(self._solution.estimate.ties, units)
        return pd.DataFrame(values, index=aliases, columns=aliases)

    def pair_table(self, every_spelling: bool = False) -> pd.DataFrame:
        """`a`, `b`, `probability` and standard `error` of the pairs with 0.001 or more.

        It covers `distinct`, or with `every_spelling` all of `aliases`.
        """
        return tables.pair_table(self._solution, every_spelling)

    def table(self) -> pd.DataFrame:
        """The user's rows with `cluster`, `canonical`, `confidence` and, if asked for, `household`.

        Columns keep their types, and a DataFrame its index.
        After an earlier result, `cluster` keeps its ids, and `highest_id` is the last ever given.
        """
        return tables.as_given(self.scenario, self._text_table())

    def _text_table(self) -> pd.DataFrame:
        """`table`, with the user's cells as text and the rows numbered from 0."""
        highest = self._ids.highest if self._ids else None
        return tables.result_table(
            self.scenario,
            self._solution,
            self._named,
            self._clusters,
            highest,
            self._households if self.scenario.households else None,
        )

    def id_changes(self) -> pd.DataFrame:
        """The `change`, `cluster`, `previous` id and `canonical` of what differs from last time.

        A fresh id is "new" or "split", a lost one "merged" or "gone", and a kept one whose rows
        changed "grew", "shrank" or "changed".
        """
        if self._ids is None or self.scenario.ids is None:
            raise InputError(Advice("Changes need an earlier result. Name one.", "previous"))
        names = self._named.drop_duplicates("cluster").set_index("cluster")["canonical"]
        return self._ids.changes(names.set_axis(self._ids.id_of[names.index]))

    def session(self) -> Scenario:
        """The scenario to save: with this result's ids, so that the next result keeps them."""
        highest = self._ids.highest if self._ids else None
        _ = self._named  # a long table's session holds its names too, to open the sooner
        last_time = self.scenario.ids.last_time if self.scenario.ids else None
        return self.scenario.replace(ids=ClusterIds(self._clusters, highest, last_time))

    def merged(
        self, latest: str | None = None, progress: Progress = silent, *, prefer: Preferences = ()
    ) -> pd.DataFrame:
        """One row an entity: `cluster`, `rows`, each column's most probable value, and `conflicts`.

        A value is the one that the others were copied from, as some row wrote it, and never a
        placeholder. `conflicts` lists the headers in which the rows really disagree. There the
        most rows win, or with `latest` the row with the latest date in that column. Before either
        comes a row that has a value to `prefer`, as in `{"source": "ERP"}` or "source=ERP". A
        session's picked values, preferences and choice of `latest` apply.
        """
        return self._chosen(with_rules(self.scenario, prefer=prefer), latest, progress).table()

    def households(self) -> pd.Series:
        """The household of each `cluster` of people. Its id is that of its lowest cluster.

        People live together if they have one home address, or one family name and one phone.
        """
        return (
            pd.Series(self._households, name="household")
            .groupby(self._clusters)
            .first()
            .rename_axis("cluster")
        )

    def suggested_rules(self) -> list[Suggestion]:
        """Each `rule` about an identifier that nearly holds, and how often it is `broken`."""
        return suggestions(self.scenario, self._reading, self._clusters) if self._reading else []

    def merged_sources(self, latest: str | None = None) -> pd.DataFrame:
        """For each cluster and header, the record id of the row whose cell `merged` took."""
        return self._chosen(self.scenario, latest, silent).record_ids()

    def review_sheet(self, k: int = 50) -> pd.DataFrame:
        """Up to k questions that do not repeat each other, for a colleague to answer.

        Each has the record ids `a` and `b`, their `probability`, an empty `answer` and `note`, and
        the two rows' cells. `resolve` takes the sheet back as its `answers`.
        """
        return review_sheet(self.scenario, question_batch(self._solution, self._by_columns, k))

    def write_review_sheet(self, path: str | os.PathLike[str], k: int = 50) -> None:
        """Save `review_sheet` as CSV, or as xlsx with differing cells marked and a drop-down."""
        check_target(path, SHEET_SUFFIXES)
        check_holds_no_answers(path)
        write_bytes(review_sheet_bytes(self.review_sheet(k), path), path)

    def audit_sheet(self, n: int = USUAL_PAIRS) -> pd.DataFrame:
        """A stratified random sample of up to n pairs, with the columns of `review_sheet`."""
        audit = auditing.drawn(self, n, self.scenario.audit)
        return auditing.audit_sheet(self, audit).head(n)

    def audit(self, sheet: TableSource | None = None) -> Figures:
        """Pairwise `precision` and `recall` from a filled `audit_sheet`, or from the saved audit.

        Each has an `estimate`, and the `low` and `high` of a 90% interval. Recall cannot see rows
        of one entity that look nothing alike.

        Raises
        ------
        InputError
            If there is no answer, or the sheet was not drawn from this result.
        """
        audit = self.scenario.audit if sheet is None else auditing.answered(self, sheet)
        if audit is None or not audit.answered:
            raise InputError("No audit has been answered. Fill in an audit_sheet(), and give it.")
        return accuracy(audit)

    def audited(self, sheet: TableSource) -> "Posterior":
        """The same result with a filled `audit_sheet`, which its report and session then hold."""
        return replace(self, scenario=self.scenario.replace(audit=auditing.answered(self, sheet)))

    def match(
        self, rows: "NewRows", *, pair: "Pairing" = None, progress: Progress = silent
    ) -> pd.DataFrame:
        """New rows, with the entity that each is. Each is judged by itself, and nothing is learnt.

        `rows` is a table, or a dict for one row. Its headers are paired with this table's as in
        `link`, and `pair` maps any of this table's to the new ones. It gets `cluster`, `canonical`
        and `probability`. Where `cluster` is blank, that is the probability of being nobody here.
        `runner_up` is the likeliest other entity, with its `runner_up_probability`.
        """
        return self._matcher.table(rows, pair, progress)

    def links(self) -> pd.DataFrame:
        """Two linked tables side by side, as `left_<header>` and `right_<header>`.

        There is a row for each left and right row of one `cluster`, with their `probability`, and
        one for each row with no partner, with the probability of having none.
        """
        table, highest = (
            links.link_table(self._solution, self._clusters),
            self._ids and self._ids.highest,
        )
        if self.scenario.households:
            table["household"] = table["cluster"].map(self.households())
        return table if highest is None else table.assign(highest_id=highest)

    def pairing(self) -> pd.DataFrame:
        """The headers of two linked tables, `left` and `right`, that were taken to say the same."""
        return links.pairing_table(self.scenario.mentions)

    def entities(self) -> pd.DataFrame:
        """One row an entity, the most doubtful first.

        The columns are `cluster`, `canonical`, `alias` (one of its aliases), `rows`, `spellings`,
        `confidence` (the lowest of its rows') and `doubt`, which is 1 − confidence or, if that is
        larger, the probability of its best match outside.
        """
        table = tables.entity_table(self._solution, self._named)
        return table.assign(cluster=self._ids.id_of[table["cluster"]]) if self._ids else table

    def neighbourhood(self, *aliases: str) -> Neighbourhood:
        """The entities of these aliases, with their rivals and partners."""
        units = self._solution.references.unit_array(aliases)
        return neighbourhood(self.scenario, self._solution, units)

    def given(self, same: Pairs = (), different: Pairs = ()) -> "Posterior":
        """The posterior with more pairs assumed the same or different."""
        return self.assuming([*self.scenario.assumptions, *assumed(same, different)])

    def assuming(
        self, assumptions: Iterable[Assumption], progress: Progress = silent
    ) -> "Posterior":
        """The posterior with these assumptions in place of the present ones.

        Raises
        ------
        InputError
            If they contradict each other or the data. The message names those in conflict.
        """
        scenario = self.scenario.replace(assumptions=tuple(assumptions))
        with on_threads(None):
            solution = self._solver.solve(scenario.assumptions, progress)
        return replace(self, scenario=scenario, _solution=steadied(solution, scenario))

    def explain(self, a: str, b: str) -> Explanation:
        """Why two aliases are, or are not, one entity."""
        if fitted := self._by_columns:
            return explain_records(self._solution, fitted, self._unit(a), self._unit(b))
        return explain_pair(self._solution, self._unit(a), self._unit(b))

    def contrast(self, first: Partition, second: Partition) -> Explanation:
        """Why one grouping beats another. They may cover just some aliases, as a neighbourhood's
        do; the others then stay as reported."""
        return explain_contrast(self._solution, first, second)

    def sensitivity(self, a: str, b: str, progress: Progress = silent) -> pd.DataFrame:
        """A pair's `probability` for each plausible `value` of each `parameter`.

        `present` marks the value in use, and `flips` those that put the pair on the other side of
        ½. `conditional` is as in `explain`.
        """
        unit = self._solution.references.unit
        return sensitivity(self._solution, unit(a), unit(b), progress)

    def questions(self, k: int = 10) -> pd.DataFrame:
        """The k pairs most worth checking, with the `information` that an answer would give.

        `information` is in bits, added over all pairs of rows. `if_same` and `if_different` list
        the other pairs that each answer would move most, as (a, b, before, after).
        """
        return questions(self._solution, k)

    def changes(self, baseline: "Posterior") -> Changes:
        """The pairs that moved, and the entities that merged or split, since a baseline."""
        return changes(baseline._solution, self._solution)

    @cached_property
    def _associations(self) -> top_groupings.Associations:
        if self._solution.in_blocks:
            return BlockProduct(self._solution)
        kind = top_groupings.Enumerated if self.exact else top_groupings.Sampled
        return kind(self._solution)

    @cached_property
    def _best(self) -> Partition:
        return self.top(1)[0][0]

    @cached_property
    def _grouping(self) -> Partition:
        return self._solution.references.partition(self._solution.estimate.grouping)

    @cached_property
    def _units(self) -> pd.DataFrame:
        return tables.unit_results(self._solution)

    @cached_property
    def _named(self) -> pd.DataFrame:
        """`_units`, with the name of each one's merged record as `canonical`."""
        units, scenario, unit = (
            self._units,
            self.scenario,
            self._solution.references.unit_of_mention,
        )
        if not (
            scenario.mentions
            and scenario.mentions.one_a_row.columns.name
            and (self._by_columns or scenario.picks)
        ):
            return units
        assert unit is not None
        names = (
            self._merged_name(scenario.latest, scenario.rules_of(PREFER))
            .with_picks(scenario.picks, self._clusters)
            .names()
        )
        cluster = np.zeros(len(units), np.int64)
        cluster[unit[unit >= 0]] = self._clusters[unit >= 0]
        found = names[cluster].set_axis(units.index)
        return units.assign(canonical=found.where(found != "", units["canonical"]))

    def _merged_name(self, latest: str | None, prefer: Rules) -> Merged:
        mentions, unit = mergeable(self.scenario, latest), self._solution.references.unit_of_mention
        assert self._reading is not None
        if self._by_columns is None:  # with names alone, the model knows which spelling came first
            return named_as(mentions, self._clusters, np.append(self._units["canonical"], "")[unit])
        learnt = self.scenario.learnt
        return merged_names(mentions, self._clusters, self._reading, learnt, latest, prefer)

    @cached_property
    def _matcher(self) -> "Matcher":
        from erviz.association.answers.matching import Matcher  # most runs match nothing

        unit = self._solution.references.unit_of_mention
        names = np.append(self._named["canonical"], "")[slice(None) if unit is None else unit]
        return Matcher(self.scenario, self._reading, self._by_columns, self._clusters, names)

    @cached_property
    def _clusters(self) -> np.ndarray:
        """Each row's cluster, as `table` numbers it."""
        return (
            self._ids.clusters if self._ids else tables.cluster_numbers(self._solution, self._units)
        )

    @cached_property
    def _households(self) -> np.ndarray:
        check_households(self._reading)
        assert self.scenario.mentions is not None and self._reading is not None
        return households(self.scenario.mentions.one_a_row, self._reading, self._clusters)

    @cached_property
    def _ids(self) -> StableIds | None:
        earlier, mentions = self.scenario.ids, self.scenario.mentions
        is_answered = mentions is not None and bool(self._solution.constraints.pairs)
        if earlier is None and not is_answered:
            return None
        numbers, solver = tables.cluster_numbers(self._solution, self._units), self._solver

        def unassumed() -> np.ndarray:
            with on_threads(None):
                plain = solver.solve((), silent)
            return tables.cluster_numbers(plain, tables.unit_results(plain))

        names = (
            np.array(self.scenario.aliases, object) if mentions is None else mentions.content_ids
        )
        earlier = earlier or ClusterIds(np.full(len(numbers), NO_ID))
        return StableIds(numbers, earlier, names, unassumed if is_answered else None)

    @cached_property
    def _merges(self) -> dict[tuple[str | None, Rules], Merged]:
        return {}

    def _chosen(self, choices: Scenario, latest: str | None, progress: Progress) -> Merged:
        """The merged records under the picks of a scenario that has this posterior."""
        merged = self._merge(latest or choices.latest, choices.rules_of(PREFER), progress)
        merged = replace(merged, households=self.households() if choices.households else None)
        return merged.with_picks(choices.picks, self._clusters)

    def _merge(self, latest: str | None, prefer: Rules, progress: Progress) -> Merged:
        if (latest, prefer) not in self._merges:
            mentions = mergeable(self.scenario, latest)
            assert self._reading is not None
            self._merges[latest, prefer] = merge(
                mentions,
                self._clusters,
                self._reading,
                self.scenario.learnt,
                latest,
                progress,
                prefer=prefer,
            ).with_name(self._merged_name(latest, prefer))
        return self._merges[latest, prefer]

    @property
    def _by_columns(self) -> Fitted | None:
        """What was fitted, if there are cells to show side by side, and not only a name a row."""
        return self._fitted if self._reading and self._reading.has_columns else None

    @property
    def _records(self) -> Fitted:
        if self._by_columns is None:
            raise InputError("Only a table with columns beside its names has cells to compare.")
        return self._by_columns

    @cached_property
    def _unit_of_row(self) -> np.ndarray:
        unit = self._solution.references.unit_of_mention
        assert unit is not None
        return unit[self._records.records.order]

    def _unit(self, name: str) -> int:
        references = self._solution.references
        unit = references.unit(name)
        if ambiguity := references.ambiguity(name):
            warnings.warn(ambiguity, stacklevel=3)
        return unit

    def _row(self, name: str) -> int:
        """The fitted row that a record id means, or the first of an alias's."""
        records, rows = self._records.records, np.flatnonzero(self._unit_of_row == self._unit(name))
        return int(rows[np.argmax(records.mentions.record_ids[records.order[rows]] == name)])

    def _square(self, aliases: Sequence[str] | None) -> tuple[list[str], np.ndarray]:
        listed = list(self.aliases if aliases is None else aliases)
        cure = "Name some of the aliases, or use pair_table()."
        limits.enforce(len(listed), limits.SQUARE_ALIASES, "aliases in a square table", cure)
        return listed, self._solution.references.unit_array(listed)


def assumed(same: Pairs, different: Pairs) -> list[Assumption]:
    """Assumptions from two lists of pairs."""
    kinds = {"same": same, "different": different}
    return [Assumption(kind, str(a), str(b)) for kind, pairs in kinds.items() for a, b in pairs]
