"""The questions most worth answering. Each answer becomes an assumption."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from erviz.association.answers import decisions
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.question_round import QUESTIONS, Round
from erviz.association.answers.record_rows import row_clusters
from erviz.association.answers.side_by_side import side_by_side
from erviz.data import Assumption
from erviz.plot import style
from erviz.plot.cell_tables import question_table
from erviz.ui.core import derived, jobs, kept, state
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.desk import sitting
from erviz.ui.desk.sitting import Pair
from erviz.ui.resolve.entity_actions import split_menu
from erviz.ui.whatif import conflicts

MATES = 4  # other rows of the two entities that stand beside the pair
SENDING_SECONDS = 0.05  # a pause in which Streamlit sends the question, before more work starts


def review(space: Workspace) -> None:
    """One question, with the counts above it."""
    counts, moves = sitting.top_bar(space, "Review"), sitting.sitting(space)
    if (found := _round(space)) is None:
        return
    round_, since = found
    questions = round_.questions(since, moves.skipped)
    active = set(space.scenario.assumptions)
    done = sum(
        before is not after and active.issuperset(after.assumptions[-1:])
        for _, before, after in moves.moves
    )
    doubts = counted(round_.doubtful_pairs(since), "pair")
    counts.markdown(
        f"**{done:,}** answered · {len(moves.skipped):,} skipped · "
        f"{'about ' * bool(since)}**{doubts}** in doubt",
        help=f"Pairs between 5% and 95%. Up to {QUESTIONS} questions are chosen at a time.",
    )
    conflicts.show_conflicts(space)
    posterior, pair = round_.posterior, moves.taken_back or next(iter(questions), None)
    if pair is None:
        st.success("Nothing is left to ask: every other pair is all but certain.")
        sitting.offer_skipped(space)
    elif _ask(space, posterior, pair):  # the next is made ready while the visitor reads this one
        time.sleep(SENDING_SECONDS)
        for coming in round_.questions([*since, Assumption("same", *pair)], moves.skipped)[:1]:
            derived.remembered(posterior, ("card", *coming), partial(_card, posterior, coming))


def _round(space: Workspace) -> tuple[Round, list[Assumption]] | None:
    """The round in progress and the answers given in it. When it is spent, the next is begun."""
    held: dict = kept.cache(f"{space.name}-round", dict)
    skipped = sitting.sitting(space).skipped
    now = [x for x in space.scenario.assumptions if x.active]
    if held.get("data") == state.identity(space.scenario) and held["assumed"] <= set(now):
        since = [x for x in now if x not in held["assumed"]]
        is_fresh = not since and held["skipped"] >= len(skipped)
        if is_fresh or held["round"].questions(since, skipped):
            return held["round"], since
    if (posterior := conflicts.consistent_posterior(space)) is None:
        return None
    slot, n = f"{space.name}-round", len(skipped)
    found = jobs.run(
        slot, (posterior, n), lambda _: Round(posterior, n), label="Choosing the questions"
    )
    if found is None:
        return None
    jobs.forget(slot)
    assumed = {x for x in space.scenario.assumptions if x.active}
    held.update(data=state.identity(space.scenario), assumed=assumed, skipped=n, round=found)
    return found, []


class _Card(NamedTuple):
    """All that is shown of a question. `ours` and `theirs` are the members of its two entities."""

    heading: str
    reason: str
    table: str
    ours: list[int]
    theirs: list[int]
    is_joined: bool


def _card(posterior: Posterior, pair: Pair) -> _Card:
    a, b = (decisions.place_of(posterior, name) for name in pair)
    ours, theirs = (decisions.members(posterior, place) for place in (a, b))
    is_joined = len({*row_clusters(posterior)[[a, b]]}) == 1
    mates = {"With A": ours[1:], "With B": theirs[1:]}
    if is_joined:
        mates = {"With both": [k for k in ours[1:] if k in theirs[1:]]}
    places, titles, most = [a, b], ["A", "B"], MATES // max(sum(map(bool, mates.values())), 1)
    for title, own in mates.items():
        places += own[:most]
        titles += [title] * len(own[:most])
        if len(own) > most:
            titles[-1] += f", and {len(own) - most:,} more"

    why, mentions = posterior.explain(*pair), posterior.scenario.mentions
    assert mentions is not None
    lines = side_by_side(posterior, places, why)
    table = question_table(lines, titles, mentions.record_ids[places].tolist())
    chance = literal(style.chance(posterior.pair(*pair), posterior.exact))
    reported = "one entity" if is_joined else "two entities"
    heading = f"### Are A and B the same? :gray[{chance}, reported as {reported}]"
    reason = why.sentence.rpartition("%: ")[2]  # the names and the chance are shown already
    return _Card(heading, reason[:1].upper() + reason[1:], table, ours, theirs, is_joined)


def _ask(space: Workspace, posterior: Posterior, pair: Pair) -> bool:
    """False while the question is being worked out."""
    card = derived.worked_out(
        posterior, ("card", *pair), lambda _: _card(posterior, pair), label="Working out why"
    )
    if card is None:
        return False
    with st.container(key="desk-question", gap="xxsmall"):
        st.markdown(card.heading)
        st.markdown(literal(card.reason))
    st.html(card.table)

    def assumed(same: bool) -> dict[str, list[Assumption]]:
        answer = Assumption("same" if same else "different", *pair)
        return {"assumptions": [*space.scenario.assumptions, answer]}

    with st.container(horizontal=True, gap="xsmall", key="desk-answers"):
        sitting.answer_buttons(space, pair, assumed)
        st.space("stretch")
        if 2 + 2 * card.is_joined < len(card.ours + card.theirs) <= 2 * decisions.MOST_MEMBERS:
            _entity_buttons(space, posterior, pair, card)
    return True


def _entity_buttons(space: Workspace, posterior: Posterior, pair: Pair, card: _Card) -> None:
    ours, theirs = card.ours, card.theirs

    def decide(assumptions: list[Assumption]) -> None:
        sitting.sitting(space).answer(space, pair, assumptions=assumptions)

    def button(label: str, key: str, how: Callable[..., list[Assumption]], *rows: object) -> None:
        sitting.key_button(
            space, label, key, lambda: decide(how(posterior, space.scenario.assumptions, *rows))
        )

    if card.is_joined:
        button(f"Accept all {len(ours):,}", "A", decisions.grouping, ours)
        button("Take A out", "1", decisions.taking_out, ours[0], ours)
        button("Take B out", "2", decisions.taking_out, theirs[0], theirs)
        split_menu(space, posterior, ours, decide)
        return
    button("Accept both entities", "A", decisions.grouping, ours, theirs)
    for side, entity in zip("AB", (ours, theirs), strict=True):
        if len(entity) > 1:
            split_menu(space, posterior, entity, decide, f"Split {side}'s")
    if decisions.may_merge(posterior, [*ours, *theirs]):
        button(f"Merge all {len(ours) + len(theirs):,}", "M", decisions.grouping, [*ours, *theirs])
