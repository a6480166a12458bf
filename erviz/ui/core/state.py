"""What a visitor is working on: a scenario with its history, a selection and the posterior."""

from collections import deque
from collections.abc import Callable, Hashable, MutableSequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st
from cachetools import LRUCache

import erviz
from erviz.data import Mentions, Partition, Progress, Scenario
from erviz.data.rule import DIFFERENT_IF, PREFER, SAME_IF
from erviz.ui.core import jobs, kept
from erviz.ui.core.text import counted

if TYPE_CHECKING:
    from erviz.association.answers.posterior import Posterior

UNDO_STEPS = 200
# Posteriors are weighed by their aliases: there is room for eight small ones, or four large ones.
KEPT_ALIASES = 200_000
LIGHTEST, HEAVIEST = KEPT_ALIASES // 8, KEPT_ALIASES // 4


class _Step(NamedTuple):
    """The scenario on the far side of an undo or a redo, and whether it is another one opened."""

    scenario: Scenario
    opening: bool = False


class Workspace:
    """One scenario, the steps that led to it, and what is selected in it."""

    def __init__(self, name: str, scenario: Scenario) -> None:
        self.name = name
        self.scenario = scenario
        self.revision = 0  # rises with every change, undo included
        self.baseline: Scenario | None = None  # pinned for before-and-after views
        self.pair: tuple[str, str] | None = None
        self.grouping: Partition | None = None
        self.set_aside: Scenario | None = None  # unsaved work on a file, until the visitor is told
        self._saved = scenario
        self.view: dict[str, Any] = {}  # searches and the like, which mean nothing in other data
        self._past: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._future: list[_Step] = []

    def edit(
        self, scenario: Scenario | None = None, *, amend: bool = False, **changes: Any
    ) -> None:
        """Move on to `scenario`, or to the present one with some fields changed.

        That is one step to undo or, with `amend`, part of the step before.
        """
        edited = scenario or self.scenario.replace(**changes)
        if not amend:
            self._past.append(_Step(self.scenario))
        self._future.clear()
        self.grouping = None
        self._show(edited)

    def set_parameters(self, **changes: Any) -> None:
        """Change some parameters. None hands the choice back to erviz."""
        self.edit(parameters=replace(self.scenario.parameters, **changes))

    def open(self, scenario: Scenario) -> None:
        """Start on another scenario. Undo still leads back to this one."""
        if self.unsaved and self.scenario.uploaded:
            self.set_aside = self.scenario
        self.edit(scenario)
        self._past[-1] = self._past[-1]._replace(opening=True)
        self.view = {}
        self.baseline = self.pair = self.grouping = None
        self.mark_saved()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def can_undo_edit(self) -> bool:
        """Whether Undo would stay within the scenario that was last opened."""
        return self.can_undo and not self._past[-1].opening

    @property
    def can_redo_edit(self) -> bool:
        """Whether Redo would stay within the present scenario."""
        return self.can_redo and not self._future[-1].opening

    def undo(self) -> None:
        """Take back the last change, if there is one."""
        self._step(self._past, self._future)

    def redo(self) -> None:
        """Make the last undone change again, if there is one."""
        self._step(self._future, self._past)

    @property
    def unsaved(self) -> bool:
        """Whether the scenario has changed since it was opened or saved."""
        return self.scenario is not self._saved

    @property
    def at_stake(self) -> str | None:
        """The visitor's own part in the scenario, in a few words. None for an untouched example."""
        scenario = self.scenario
        if not (scenario.uploaded or self.unsaved):
            return None
        decided = decisions_in_words(scenario)
        title = f"“{scenario.title}”" if scenario.title else "your scenario"
        work = title if scenario.uploaded else f"your changes to {title}"
        return f"{work}, with {decided}" if decided else work

    def mark_saved(self, scenario: Scenario | None = None) -> None:
        """Note that the visitor has a file of this scenario, or else of the present one."""
        self._saved = scenario or self.scenario

    def select_pair(self, a: str, b: str) -> None:
        """Highlight a pair on every page. An alias with itself clears the highlight."""
        self.pair = None if a == b else (a, b)

    def posterior(
        self, scenario: Scenario | None = None, *, slot: str = "posterior"
    ) -> "Posterior | None":
        """The posterior of the present scenario, or of another such as the baseline.

        It is None while a job, whose progress is drawn here, works on it. Bad parameters and
        conflicting assumptions raise `InputError`. Give each caller on a page its own `slot`.
        """
        scenario = scenario or self.scenario
        data, assumed = _key(scenario)
        posteriors = self._posteriors
        if (data, assumed) not in posteriors:
            known = posteriors.get((data, ()))
            alike = (x for key, x in posteriors.items() if _is_alike(key[0], data))
            earlier, unassumed = next(alike, None), scenario.replace(assumptions=())

            def work(progress: Progress) -> "tuple[Posterior, Posterior]":
                from erviz.association.answers.resolving import resolved_again

                plain = known or (earlier and resolved_again(earlier, unassumed, progress))
                plain = plain or erviz.resolve(unassumed, progress=progress)
                return plain, plain.assuming(scenario.assumptions, progress) if assumed else plain

            slot = f"{self.name}-{slot}"
            found = jobs.run(slot, (data, assumed), work, label="Weighing the groupings")
            if found is None:
                return None
            jobs.forget(slot)
            posteriors[data, ()], posteriors[data, assumed] = found
        cached = posteriors[data, assumed]
        if _naming(cached.scenario) != _naming(scenario):  # only the entities' names differ
            renamed = cached.scenario.replace(
                picks=scenario.picks,
                latest=scenario.latest,
                rules=scenario.rules,
                households=scenario.households,
            )
            posteriors[data, assumed] = replace(cached, scenario=renamed)
        return posteriors[data, assumed]

    def known_posterior(self) -> "Posterior | None":
        """The present scenario's posterior, with its latest notes, if it has been worked out."""
        found = self._posteriors.get(_key(self.scenario))
        if found is None:
            return None
        return replace(found, scenario=self.scenario.replace(learnt=found.scenario.learnt))

    def adopt(self, posterior: "Posterior") -> None:
        """Move on to the scenario of a result that is at hand."""
        self.edit(posterior.scenario)
        self._posteriors[_key(self.scenario)] = posterior

    @property
    def _posteriors(self) -> "LRUCache[tuple, Posterior]":
        return kept.cache(f"{self.name}-posteriors", _no_posteriors)

    def _step(self, source: MutableSequence[_Step], target: MutableSequence[_Step]) -> None:
        if source:
            step = source.pop()
            target.append(step._replace(scenario=self.scenario))
            if step.opening:
                self.view, self.baseline = {}, None
            self._show(step.scenario)

    def _show(self, scenario: Scenario) -> None:
        if scenario.aliases != self.scenario.aliases:
            self.grouping = None
            if self.pair and not set(self.pair) <= set(scenario.aliases):
                self.pair = None
        self.scenario = scenario
        self.revision += 1


def decisions_in_words(scenario: Scenario) -> str:
    """How many decisions of each kind it holds. "" if it has none."""
    numbers = {"assumption": len(scenario.assumptions), "picked value": len(scenario.picks)}
    audited = scenario.audit.answered if scenario.audit else 0
    numbers |= {"rule": len(scenario.rules), "audit answer": audited}
    return " and ".join(counted(n, noun) for noun, n in numbers.items() if n)


def _no_posteriors() -> "LRUCache[tuple, Posterior]":
    return LRUCache(KEPT_ALIASES, lambda found: min(max(len(found.aliases), LIGHTEST), HEAVIEST))


def _key(scenario: Scenario) -> tuple[Hashable, Hashable]:
    return identity(scenario), tuple((x.kind, x.a, x.b) for x in scenario.assumptions if x.active)


def _is_alike(one: Any, other: Any) -> bool:
    """Whether two `identity` values are of one table under the same rates."""
    return isinstance(one[0], Mentions) and one[:2] == other[:2]


def _naming(scenario: Scenario) -> Hashable:
    """The choices that bear on what the entities and their households are called."""
    name = scenario.mentions.columns.name if scenario.mentions else ()
    picks = tuple(pick for pick in scenario.picks if pick.header in name)
    return scenario.latest, picks, scenario.rules_of(PREFER), scenario.households


def identity(scenario: Scenario) -> Hashable:
    """Equal for scenarios whose posteriors are equal, assumptions aside."""
    if scenario.mentions is not None:
        rules = frozenset(scenario.rules_of(SAME_IF, DIFFERENT_IF))
        return scenario.mentions, scenario.learnt, scenario.parameters, scenario.ids, rules
    data = scenario.aliases, scenario.transactions, scenario.positions.tobytes(), scenario.truth
    return *data, scenario.parameters


def same_records(one: Scenario, other: Scenario) -> bool:
    """Whether two scenarios weigh the same columns of the very same table."""
    a, b = one.mentions, other.mentions
    if a is None or b is None:
        return False
    return a.table is b.table and replace(a.columns, link=None) == replace(b.columns, link=None)


def workspace(name: str = "explorer", start: Callable[[], Scenario] | None = None) -> Workspace:
    """This visitor's workspace. The explorer's is shared by all pages and starts on the example."""
    if name not in workspaces():
        workspaces()[name] = Workspace(name, (start or erviz.example)())
    return workspaces()[name]


def workspaces() -> dict[str, Workspace]:
    """All of this visitor's workspaces, by name."""
    return kept.value("workspaces", dict)


def open_in_explorer(
    scenario: Scenario, page: str = "home", pair: tuple[str, str] | None = None
) -> None:
    """Make `scenario` the shared one and go to `page`. Call it from a page, not a callback."""
    workspace().open(scenario)
    workspace().pair = pair
    st.switch_page(f"pages/{page}.py")
