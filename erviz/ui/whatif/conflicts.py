"""A posterior that survives assumptions which cannot hold together."""

from dataclasses import replace

import streamlit as st

from erviz.association.answers.posterior import Posterior
from erviz.association.model.constraints import Conflict
from erviz.data import Assumption, naming
from erviz.ui.core import kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import literal

Claim = tuple[str, str, str]  # an assumption, whatever its note and its switch


def consistent_posterior(space: Workspace) -> Posterior | None:
    """`space.posterior()`, after switching off the newest assumption in each conflict.

    One that only the want of Namesakes rules out comes back with Namesakes.
    """
    _resume(space)
    while True:
        try:
            return space.posterior()
        except Conflict as conflict:
            if not _switch_off_one(space, conflict):
                raise


def note_switched(space: Workspace, assumption: Assumption) -> None:
    """The visitor set this assumption's switch: it is the newest, and waits for nothing."""
    kept.put(f"{space.name}-newest", _claim(assumption))
    _waiting(space).discard(_claim(assumption))


def waits_for_namesakes(space: Workspace, assumption: Assumption) -> bool:
    """Whether the assumption is off only until Namesakes is on."""
    return not assumption.active and _claim(assumption) in _waiting(space)


def tell(space: Workspace, sentence: str) -> None:
    """Have `show_conflicts` say what the last change did besides the obvious."""
    kept.put(f"{space.name}-notices", (space.revision, [(sentence, False)]))


def show_conflicts(space: Workspace) -> None:
    """Say what the last change ran into, until the next change."""
    for sentence, fault in _notices(space):
        if fault:
            st.error(literal(sentence), icon=":material/block:")
        else:
            st.info(literal(sentence), icon=":material/info:")


def _notices(space: Workspace) -> list[tuple[str, bool]]:
    revision, notices = kept.get(f"{space.name}-notices", (None, []))
    return notices if revision == space.revision else []


def _amend(space: Workspace, claims: set[Claim], active: bool, sentence: str, fault: bool) -> None:
    """Set some switches as part of the visitor's last step, and say so."""
    earlier = _notices(space)
    switched = [
        replace(x, active=active) if _claim(x) in claims else x for x in space.scenario.assumptions
    ]
    space.edit(assumptions=switched, amend=True)
    kept.put(f"{space.name}-notices", (space.revision, [*earlier, (sentence, fault)]))


def _switch_off_one(space: Workspace, conflict: Conflict) -> bool:
    scenario = space.scenario
    named = set(map(_claim, conflict.assumptions))
    at_odds = [x for x in scenario.assumptions if x.active and _claim(x) in named]
    if not at_odds:
        return False
    newest = kept.get(f"{space.name}-newest")
    loser = next((x for x in at_odds if _claim(x) == newest), at_odds[-1])
    reason = str(conflict).removesuffix(" Switch off one of these assumptions.")
    outcome = "is switched off. The rest stay."
    parts_one_name = len(named) == 1 and loser.kind == "different"
    if parts_one_name and scenario.mentions is not None and not scenario.parameters.namesakes:
        _waiting(space).add(_claim(loser))
        outcome = "is off until Namesakes is on."
    else:
        _waiting(space).discard(_claim(loser))
    sentence = f"{reason} So the assumption that {naming.claim(scenario.mentions, loser)} {outcome}"
    _amend(space, {_claim(loser)}, False, sentence, fault=True)
    return True


def _resume(space: Workspace) -> None:
    scenario = space.scenario
    due = [x for x in scenario.assumptions if waits_for_namesakes(space, x)]
    if due and scenario.parameters.namesakes:
        claims = ", and that ".join(naming.claim(scenario.mentions, x) for x in due)
        sentence = f"With Namesakes on, it is assumed again that {claims}."
        _amend(space, set(map(_claim, due)), True, sentence, fault=False)


def _waiting(space: Workspace) -> set[Claim]:
    return space.view.setdefault("waiting", set())


def _claim(assumption: Assumption) -> Claim:
    return assumption.kind, assumption.a, assumption.b
