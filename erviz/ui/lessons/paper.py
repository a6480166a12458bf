"""The paper's example, which two lessons use."""

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolve
from erviz.examples.scenarios import example
from erviz.ui.lessons.lesson import shared


@shared
def paper_posterior(sigma: float | None = None) -> Posterior:
    """The posterior of the nine aliases, by default with the paper's σ."""
    return resolve(example(), sigma=sigma)
