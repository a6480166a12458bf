"""The questions most worth answering. Each answer becomes an assumption."""

from collections.abc import Callable, Sequence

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

MATES = 3  # other rows of the two entities that stand beside the pair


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
    if pair := moves.taken_back or next(iter(questions), None):
        _ask(space, round_.posterior, pair)
    else:
        st.success("Nothing is left to ask: every other pair is all but certain.")
        sitting.offer_skipped(space)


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


def _ask(space: Workspace, posterior: Posterior, pair: Pair) -> None:
    a, b = (decisions.place_of(posterior, name) for name in pair)
    ours, theirs = (decisions.members(posterior, place) for place in (a, b))
    is_joined = len({*row_clusters(posterior)[[a, b]]}) == 1
    mates = [[k for k in ours[1:] if k in theirs[1:]]] if is_joined else [ours[1:], theirs[1:]]
    why = derived.worked_out(
        posterior, ("why", *pair), lambda _: posterior.explain(*pair), label="Working out why"
    )
    if why is None:
        return
    chance = literal(style.chance(posterior.pair(*pair), posterior.exact))
    reported = "one entity" if is_joined else "two entities"
    with st.container(key="desk-question", gap="xxsmall"):
        st.markdown(f"### Are A and B the same? :gray[{chance}, reported as {reported}]")
        st.markdown(literal(_reason(why.sentence)))

    most = MATES if all(mates) and not is_joined else MATES + 1
    places, titles = [a, b], ["A", "B"]
    for title, own in zip(["With both"] if is_joined else ["With A", "With B"], mates, strict=True):
        shown = own[: most - 1]
        places += shown
        titles += [title] * len(shown)
        if len(own) > len(shown):
            titles[-1] += f", and {len(own) - len(shown):,} more"
    ids = space.scenario.mentions.record_ids[places].tolist()  # type: ignore[union-attr]
    st.html(question_table(side_by_side(posterior, places, why), titles, ids))

    def assumed(same: bool) -> dict[str, list[Assumption]]:
        answer = Assumption("same" if same else "different", *pair)
        return {"assumptions": [*space.scenario.assumptions, answer]}

    with st.container(horizontal=True, gap="xsmall", key="desk-answers"):
        sitting.answer_buttons(space, pair, assumed)
        st.space("stretch")
        if any(mates) and len(ours) + len(theirs) <= 2 * decisions.MOST_MEMBERS:
            _entity_buttons(space, posterior, pair, ours, theirs, is_joined)


def _entity_buttons(
    space: Workspace,
    posterior: Posterior,
    pair: Pair,
    ours: Sequence[int],
    theirs: Sequence[int],
    is_joined: bool,
) -> None:
    def decide(assumptions: list[Assumption]) -> None:
        sitting.sitting(space).answer(space, pair, assumptions=assumptions)

    def button(label: str, key: str, how: Callable[..., list[Assumption]], *rows: object) -> None:
        sitting.key_button(
            space, label, key, lambda: decide(how(posterior, space.scenario.assumptions, *rows))
        )

    if is_joined:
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


def _reason(sentence: str) -> str:
    """An explanation's sentence without the names and the chance, which stand above it."""
    reason = sentence.rpartition("%: ")[2]
    return reason[:1].upper() + reason[1:]
