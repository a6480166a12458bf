"""Everything that a result depends on: data, parameters, assumptions, notes and seed."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import combinations
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from erviz.data import limits
from erviz.data.assumption import Assumption
from erviz.data.audit import Audit
from erviz.data.cluster_ids import ClusterIds
from erviz.data.errors import InputError
from erviz.data.learnt import Learnt
from erviz.data.mentions import Mentions
from erviz.data.originals import Originals
from erviz.data.parameters import Parameters
from erviz.data.partition import Partition
from erviz.data.pick import Pick
from erviz.data.rule import Rule
from erviz.data.world import World

LARGEST_COORDINATE = 1e15
LARGEST_COUNT = 10**9


class Transaction(NamedTuple):
    """Two aliases that dealt with each other, and how often."""

    source: str
    target: str
    times: int = 1


@dataclass(frozen=True, eq=False)
class Scenario:
    """Aliases with positions and transactions, or a table of mentions by name.

    Examples
    --------
    >>> Scenario(("a", "b"), [("a", "b", 2)], positions=[[0, 0], [1, 0]]).transactions
    (Transaction(source='a', target='b', times=2),)
    """

    aliases: tuple[str, ...] = ()
    transactions: tuple[Transaction, ...] = ()  # one a pair: repeats are added up
    positions: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # (n_aliases, r)
    _: KW_ONLY
    mentions: Mentions | None = None  # set when a table's names, or all its cells, are the evidence
    alias_table: pd.DataFrame | None = None  # the user's rows as written, one for each alias
    alias_originals: Originals = field(default_factory=Originals)  # of `alias_table`
    truth: Partition | None = None
    world: World | None = None
    parameters: Parameters = field(default_factory=Parameters)
    assumptions: tuple[Assumption, ...] = ()
    title: str = ""
    notes: str = ""
    uploaded: bool = False  # read from a user's table, so it never goes into a link
    learnt: Learnt | None = None  # the rates of a table's columns, once they have been learnt
    ids: ClusterIds | None = None  # those that its rows have had, and that a result keeps
    picks: tuple[Pick, ...] = ()  # for merged records; of two for one cell, the later counts
    latest: str | None = None  # the column of dates by which the latest row wins a disagreement
    rules: tuple[Rule, ...] = ()
    households: bool = False  # whether the result also says who lives with whom
    audit: Audit | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "aliases", tuple(self.aliases))
        object.__setattr__(self, "assumptions", tuple(self.assumptions))
        object.__setattr__(self, "picks", tuple(self.picks))
        object.__setattr__(self, "rules", tuple(self.rules))
        for rule in self.rules:
            if rule.active and (self.mentions is None or rule.header not in self.mentions.table):
                raise InputError(f"There is no column {rule.header!r}. Remove the rule about it.")
        if self.mentions is None:
            self._check_aliases()
            object.__setattr__(self, "positions", self._checked_positions())
            object.__setattr__(self, "transactions", self._checked_transactions())
        else:
            self._call_rows_as_now(self.mentions)

    def _call_rows_as_now(self, mentions: Mentions) -> None:
        """Decisions that an earlier release saved call a row by its cells."""
        names = [name for x in self.assumptions for name in (x.a, x.b)]
        if now := mentions.present_names([*names, *(pick.record for pick in self.picks)]):
            assumptions = (
                replace(x, a=now.get(x.a, x.a), b=now.get(x.b, x.b)) for x in self.assumptions
            )
            picks = (replace(x, record=now.get(x.record, x.record)) for x in self.picks)
            object.__setattr__(self, "assumptions", tuple(assumptions))
            object.__setattr__(self, "picks", tuple(picks))

    @classmethod
    def from_mentions(cls, mentions: Mentions, **rest: Any) -> "Scenario":
        """The scenario whose aliases are the table's spellings.

        It has a `truth` if every row has a label and no spelling has two.
        """
        named = mentions.spellings != ""
        aliases, truth = tuple(mentions.spellings[named].tolist()), None
        if aliases and (labels := mentions.entity_of_spelling()) is not None:
            truth = Partition.from_labels(aliases, labels[named])
        return cls(aliases, mentions=mentions, truth=truth, **rest)

    def replace(self, **changes: Any) -> "Scenario":
        """A copy with some fields changed, checked again."""
        if changes.keys() & {"aliases", "positions"}:
            changes.setdefault("alias_table", None)  # it would describe other aliases
        if "mentions" in changes:
            changes.setdefault("learnt", None)
        if changes.keys() & {"aliases", "mentions"}:
            changes.setdefault("ids", None)
        return replace(self, **changes)

    def rules_of(self, *kinds: str) -> tuple[Rule, ...]:
        """The rules of these kinds that are switched on, without their notes."""
        return tuple(Rule(*x.claim) for x in self.rules if x.active and x.kind in kinds)

    def links(self) -> tuple[Transaction, ...]:
        """The transactions or, for names, each pair of spellings that share a group."""
        if self.mentions is None:
            return self.transactions
        names, groups = self.mentions.names, self.mentions.groups
        grouped = (names != "") & (groups >= 0)
        shared: Counter[tuple[str, str]] = Counter()
        for rows in pd.Series(groups).groupby(np.where(grouped, groups, np.nan)).indices.values():
            times = int(self.mentions.counts[rows[0]]) if self.mentions.columns.ends else 1
            shared.update(dict.fromkeys(combinations(sorted(set(names[rows])), 2), times))
        return tuple(Transaction(a, b, times) for (a, b), times in sorted(shared.items()))

    def _check_aliases(self) -> None:
        cure = "Use part of the data, or names in place of positions."
        limits.enforce(len(self.aliases), limits.POSITIONED_ALIASES, "aliases with positions", cure)
        for alias, times in Counter(self.aliases).items():
            if not isinstance(alias, str) or not alias.strip():
                raise InputError(f"An alias is called {alias!r}. Give each one a name, as text.")
            limits.enforce(
                len(alias), limits.NAME_CHARACTERS, "characters in a name", "Shorten it."
            )
            if times > 1:
                raise InputError(f"Two aliases are called {alias!r}. Rename one of them.")
        if self.alias_table is not None and len(self.alias_table) != len(self.aliases):
            raise InputError("The alias table has other rows than the aliases. Give one an alias.")
        if self.truth is not None and set(self.truth.labels) != set(self.aliases):
            raise InputError("The truth lists other aliases than the scenario. List each one once.")

    def _checked_positions(self) -> np.ndarray:
        shape_error = InputError("Give every alias the same number of coordinates, as numbers.")
        try:
            positions = np.array(self.positions if self.aliases else np.empty((0, 2)), dtype=float)
        except (TypeError, ValueError, OverflowError):
            raise shape_error from None
        if positions.ndim != 2 or len(positions) != len(self.aliases) or not positions.shape[1]:
            raise shape_error
        for alias, position in zip(self.aliases, positions, strict=True):
            if not (np.abs(position) <= LARGEST_COORDINATE).all():
                raise InputError(
                    f"Alias {alias!r} is at {position.tolist()}. "
                    f"Give it coordinates within ±{LARGEST_COORDINATE:g}."
                )
        positions.flags.writeable = False
        return positions

    def _checked_transactions(self) -> tuple[Transaction, ...]:
        order = {alias: k for k, alias in enumerate(self.aliases)}
        totals: Counter[tuple[str, str]] = Counter()
        for number, given in enumerate(self.transactions, 1):
            source, target, times = Transaction(*given)
            for alias in (source, target):
                if alias not in order:
                    raise InputError(
                        f"Transaction {number}: unknown alias {alias!r}. "
                        "Add it to the aliases or remove this transaction."
                    )
            if source == target:
                raise InputError(
                    f"Transaction {number}: {source!r} deals with itself. "
                    "Name two different aliases or remove this transaction."
                )
            if not isinstance(times, Integral) or not 1 <= times <= LARGEST_COUNT:
                raise InputError(
                    f"Transaction {number}: the count is {times!r}. "
                    f"Make it a whole number from 1 to {LARGEST_COUNT:,}."
                )
            a, b = sorted((source, target), key=order.__getitem__)
            totals[a, b] += int(times)
            if totals[a, b] > LARGEST_COUNT:
                raise InputError(
                    f"Transaction {number}: the counts of {a!r} and {b!r} add up to "
                    f"{totals[a, b]:,}. Keep their sum within {LARGEST_COUNT:,}."
                )
        return tuple(Transaction(a, b, times) for (a, b), times in totals.items())
