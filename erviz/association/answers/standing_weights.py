"""The part of each grouping's weight that stands while aliases move or σ changes."""

from dataclasses import dataclass

import numpy as np

from erviz.association.answers.posterior import Posterior
from erviz.association.inference.enumeration import enumerate_model
from erviz.data import natural_key


@dataclass(frozen=True, eq=False)
class StandingWeights:
    """Every compatible grouping, with its network term times its alias prior.

    Adding each cluster's log position evidence to `log_weights` gives the log posterior, up to a
    constant, wherever the aliases lie.
    """

    aliases: tuple[str, ...]  # in the order in which a `Partition` lists them
    labels: np.ndarray  # (n_groupings, n_aliases) the place of each alias's first cluster mate
    log_weights: np.ndarray  # (n_groupings,)


def standing_weights(posterior: Posterior, most: int) -> StandingWeights | None:
    """None unless the aliases have positions, and at most `most` groupings were enumerated."""
    solution, count = posterior._solution, posterior.n_compatible
    if solution.model is None or count is None or count > most:
        return None
    if not posterior.scenario.positions.size:
        return None
    found = enumerate_model(solution.model.using(evidence=False, network=True), keep=count)
    aliases = tuple(sorted(posterior.aliases, key=natural_key))
    units = solution.references.unit_array(aliases)
    node = solution.model.node_of[units]
    labels = np.tile(-1 - solution.estimate.ties[units], (len(found.labels), 1))
    labels[:, node >= 0] = found.labels[:, node[node >= 0]]
    first_mates = (labels[:, :, None] == labels[:, None, :]).argmax(axis=2)
    return StandingWeights(aliases, first_mates, found.log_prob)
