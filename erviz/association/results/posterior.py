"""The result of `resolve`: every question that can be put to a posterior."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from erviz.association.evidence.reading import Reading
from erviz.association.inference.solver import Solution, Solver
from erviz.association.learning.fitting import Fitted
from erviz.association.results import columns, diagnostics, links, tables, top_groupings
from erviz.association.results.changes import Changes, changes
from erviz.association.results.explanation import (
    Explanation,
    explain_contrast,
    explain_pair,
    explain_records,
)
from erviz.association.results.neighbourhood import Neighbourhood, neighbourhood
from erviz.association.results.questions import questions
from erviz.association.results.sensitivity import sensitivity
from erviz.data import (
    Assumption,
    InputError,
    Parameters,
    Partition,
    Progress,
    Scenario,
    limits,
    silent,
)

Pairs = Iterable[tuple[str, str]]


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """The probability of every grouping of a scenario's aliases, exact or estimated.

    Wherever a method takes an alias, a spelling or a record id will do as well.
    """

    scenario: Scenario  # with the parameters and assumptions that were asked for
    _solver: Solver = field(repr=False)
    _solution: Solution = field(repr=False)
    _reading: Reading | None = field(default=None, repr=False)
    _fitted: Fitted | None = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"<Posterior of {len(self.aliases):,} aliases, {self.method}>"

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
        """True if every grouping was visited, and False if the numbers are estimates."""
        return self._solution.enumeration is not None

    @property
    def method(self) -> str:
        """Either "exact" or "sampled"."""
        return "exact" if self.exact else "sampled"

    @property
    def n_compatible(self) -> int | None:
        """How many groupings have no transaction inside a cluster. None when sampled."""
        return self._solution.enumeration.n_compatible if self._solution.enumeration else None

    @property
    def entropy_bits(self) -> float | None:
        """The posterior's entropy. None when sampled."""
        return self._solution.enumeration.entropy_bits if self._solution.enumeration else None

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
        return (*self._solver.warnings, *ambiguous, *found)

    def columns(self) -> pd.DataFrame:
        """Each column's `header` and `kind`, whether it was `used`, and a `note` that says why."""
        return columns.column_table(self._reading.columns if self._reading else ())

    def learnt(self) -> pd.DataFrame:
        """What was learnt of each `column` of evidence. Empty for positions or names alone.

        `filled` is the share of rows that have a value. Within an entity, a cell repeats another
        with the chance `agrees`, or is an `altered` copy, most often as `how` says. `if_same` and
        `if_different` are the log odds that agreeing in a typical value, and differing, are worth.
        A column that `follows` another counts for less.
        """
        return columns.learnt_table(self._fitted)

    def compare(self, a: str, b: str) -> pd.DataFrame:
        """Two records' cells `a` and `b` in each `column`, their `relation` and its `log_odds`."""
        return columns.compared(self._records, self._row(a), self._row(b))

    def copies(self, alias: str, column: str) -> pd.DataFrame:
        """Which of an entity's cells was copied from which, in one column.

        Each distinct `cell` has its number of `rows`, its likeliest `parent` (blank if it is new),
        their `relation`, and that parent's `probability`.
        """
        grouping, cells = self._solution.estimate.grouping, self._solution.problem.cells
        inside = grouping == grouping[self._unit(alias)]
        return columns.copies(
            self._records, cells.item_rows[inside.repeat(np.diff(cells.item_start))], column
        )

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
        """The user's rows with `cluster`, `canonical` and `confidence`."""
        return tables.result_table(self.scenario, self._solution, self._units)

    def links(self) -> pd.DataFrame:
        """Two linked tables side by side, as `left_<header>` and `right_<header>`.

        There is a row for each left and right row of one `cluster`, with their `probability`, and
        one for each row with no partner, with the probability of having none.
        """
        return links.link_table(self._solution, self._clusters)

    def pairing(self) -> pd.DataFrame:
        """The headers of two linked tables, `left` and `right`, that were taken to say the same."""
        return links.pairing_table(self.scenario.mentions)

    def entities(self) -> pd.DataFrame:
        """One row an entity, the most doubtful first.

        The columns are `cluster`, `canonical`, `alias` (one of its aliases), `rows`, `spellings`,
        `confidence` (the lowest of its rows') and `doubt`, which is 1 − confidence or, if that is
        larger, the probability of its best match outside.
        """
        return tables.entity_table(self._solution, self._units)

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
        solution = self._solver.solve(scenario.assumptions, progress)
        return replace(self, scenario=scenario, _solution=solution)

    def explain(self, a: str, b: str) -> Explanation:
        """Why two aliases are, or are not, one entity."""
        if self._fitted:
            return explain_records(self._solution, self._fitted, self._unit(a), self._unit(b))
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
    def _clusters(self) -> np.ndarray:
        """Each row's cluster, as `table` numbers it."""
        table = self.table()
        return table[[header for header in table if header.endswith("cluster")][-1]].to_numpy()

    @property
    def _records(self) -> Fitted:
        if self._fitted is None:
            raise InputError("Only a table with columns beside its names has cells to compare.")
        return self._fitted

    def _unit(self, name: str) -> int:
        references = self._solution.references
        unit = references.unit(name)
        if ambiguity := references.ambiguity(name):
            warnings.warn(ambiguity, stacklevel=3)
        return unit

    def _row(self, name: str) -> int:
        """The fitted row that a record id means, or the first of an alias's."""
        records, cells = self._records.records, self._solution.problem.cells
        unit = self._unit(name)
        rows = cells.item_rows[cells.item_start[unit] : cells.item_start[unit + 1]]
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
