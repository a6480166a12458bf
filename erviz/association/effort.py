"""The effort of a short sampled run, for callers that average over many."""

from erviz.association.sampler import ALLOWANCE, SMALL, SMALL_BONUS
from erviz.data.parameters import RANGES


def effort_for(sweeps: float, aliases: int) -> float:
    """The `effort` at which each chain makes about that many sweeps over aliases with positions."""
    steps = 4 * aliases + aliases**2 / 2
    allowance = ALLOWANCE * (SMALL_BONUS if aliases <= SMALL else 1)
    *_, least, most = RANGES["effort"]
    return min(max(sweeps * steps / allowance, least), most)
