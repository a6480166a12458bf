"""What an assumption changed, apart from what sampling again happened to change."""

from collections.abc import Collection

from erviz.association.answers.changes import Changes
from erviz.association.answers.posterior import Posterior
from erviz.data import Assumption


def effect_of(posterior: Posterior, assumptions: Collection[Assumption]) -> Changes:
    """The result against the one without these of its assumptions, and with all the others."""
    without = posterior.assuming(x for x in posterior.scenario.assumptions if x not in assumptions)
    return credited(without, posterior, assumptions)


def credited(before: Posterior, after: Posterior, assumptions: Collection[Assumption]) -> Changes:
    """The changes between two results that differ only in these assumptions.

    Two samples differ everywhere by chance. So of theirs, a pair counts only if it touches the
    neighbourhood of an assumption, and a merge or a split only if such a pair moved across it.
    """
    changes = after.changes(before)
    if before.exact and after.exact:
        return changes
    reach: set[str] = set()
    for assumption in assumptions:
        for posterior in (before, after):
            near = posterior.neighbourhood(assumption.a, assumption.b)
            reach.update(near.aliases, near.partners)
    pairs = changes.pairs[changes.pairs[["a", "b"]].isin(reach).any(axis=1)]
    moved = pairs[["a", "b"]].to_numpy().tolist()

    def is_crossed(parts: tuple[tuple[str, ...], ...]) -> bool:
        part = {alias: k for k, aliases in enumerate(parts) for alias in aliases}
        return any(a in part and b in part and part[a] != part[b] for a, b in moved)

    merged, split = (tuple(filter(is_crossed, found)) for found in (changes.merged, changes.split))
    return Changes(pairs.reset_index(drop=True), merged, split)
