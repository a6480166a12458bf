"""What a reviewer decides of whole entities, as assumptions about their rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from erviz.association.answers.membership import distinct_of_mentions, mentions_of
from erviz.association.answers.posterior import Posterior
from erviz.data import Assumption, Mentions
from erviz.trees.labels import first_of_each

MOST_MEMBERS = 200  # each takes an assumption

Places = Sequence[int]  # of mentions


def place_of(posterior: Posterior, name: str) -> int:
    """The mention that a record id means, or the first of an alias's."""
    found = np.flatnonzero(_mentions(posterior).record_ids == name)
    return int((found if len(found) else mentions_of(posterior, name))[0])


def members(posterior: Posterior, place: int) -> list[int]:
    """This mention, and one for each other part of its entity that could be taken out."""
    units, grouping = distinct_of_mentions(posterior), posterior._solution.estimate.grouping
    if units[place] < 0:
        return [place]
    inside = np.flatnonzero(np.append(grouping, -1)[units] == grouping[units[place]])
    inside = np.append(place, inside)
    return inside[first_of_each(units[inside])].tolist()


def may_merge(posterior: Posterior, places: Places) -> bool:
    """Whether nothing forbids these mentions to be one entity."""
    solution, units = posterior._solution, distinct_of_mentions(posterior)[list(places)]
    return not solution.problem.forbidden(solution.estimate.ties, units).any()


def grouping(
    posterior: Posterior, assumptions: Sequence[Assumption], *parts: Places
) -> list[Assumption]:
    """The assumptions after deciding that each part is one entity, and no two parts are.

    One part accepts or merges entities, and two split one.
    """
    ids = _mentions(posterior).record_ids
    new = [Assumption("same", ids[part[0]], ids[k]) for part in parts for k in part[1:]]
    new += [Assumption("different", ids[parts[0][0]], ids[part[0]]) for part in parts[1:]]
    return _overruling(posterior, assumptions, new, parts, ties=True)


def taking_out(
    posterior: Posterior, assumptions: Sequence[Assumption], place: int, entity: Places
) -> list[Assumption]:
    """The assumptions after taking one mention out of its entity. The rest are left to the data."""
    ids, rest = _mentions(posterior).record_ids, [k for k in entity if k != place]
    new = [Assumption("different", ids[place], ids[k]) for k in rest]
    return _overruling(posterior, assumptions, new, [[place], rest], ties=False)


def _overruling(
    posterior: Posterior,
    earlier: Sequence[Assumption],
    new: Sequence[Assumption],
    parts: Sequence[Places],
    ties: bool,
) -> list[Assumption]:
    """Both lists, with the earlier assumptions that the new ones contradict switched off."""
    units = distinct_of_mentions(posterior)
    part_of = {units[k]: number for number, part in enumerate(parts) for k in part}
    references = posterior._solution.references
    names = [name for x in earlier for name in (x.a, x.b)]
    ends = references.known_units(names)

    def holds(x: Assumption, a: int, b: int) -> bool:
        if a not in part_of or b not in part_of:
            return True
        together = part_of[a] == part_of[b]
        return together if x.kind == "same" else x.kind == "unlinked" or not (together and ties)

    kept = [
        x if holds(x, a, b) else replace(x, active=False)
        for x, a, b in zip(earlier, ends[::2], ends[1::2], strict=True)
    ]
    said = {(x.kind, frozenset((x.a, x.b))) for x in kept if x.active}
    return [*kept, *(x for x in new if (x.kind, frozenset((x.a, x.b))) not in said)]


def _mentions(posterior: Posterior) -> Mentions:
    assert posterior.scenario.mentions is not None
    return posterior.scenario.mentions
