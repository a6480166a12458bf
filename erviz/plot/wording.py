"""Plain words for the model's terms, shared by the figures, the pages and the report."""

from collections.abc import Callable

from erviz.association.posterior import Posterior
from erviz.data import Assumption
from erviz.data.assumption import KINDS

PARAMETERS = {
    "network": "Network model",
    "prior": "Position prior",
    "sigma": "Position noise (σ)",
    "concentration": "New aliases (θ)",
    "discount": "Rare aliases (discount)",
    "mean_degree": "Expected partners (δ)",
    "objects": "Objects (n)",
    "edge_probability": "Edge chance (p)",
    "rate": "Transactions (λ)",
    "newcomers": "Weight of a new entity (α)",
    "namesakes": "Namesakes",
    "population": "Population",
    "method": "Method",
    "effort": "Sampling effort",
    "seed": "Seed",
}
ALIAS_PRIOR = (
    "The alias prior is where the odds start, before the evidence is seen: the more entities "
    "there are, the less likely any two aliases are the same one."
)


def value(setting: object) -> str:
    """A parameter's value in few characters.

    Examples
    --------
    >>> [value(v) for v in (0.3333, 3e6, True, None, "paper")]
    ['0.333', '3,000,000', 'on', 'chosen by erviz', 'paper']
    """
    if setting is None or isinstance(setting, bool):
        return {None: "chosen by erviz", True: "on", False: "off"}[setting]
    if isinstance(setting, float):
        return f"{setting:,.0f}" if setting >= 100 else f"{setting:.3g}"
    return str(setting)


def named(posterior: Posterior, alias: str) -> str:
    """A spelling as it was written, and a record id with its spelling."""
    label = posterior.label(alias)
    return label if label.endswith(f"({alias})") else alias


def claim(assumption: Assumption, name: Callable[[str], str]) -> str:
    """An assumption as a clause, with each alias written by `name`."""
    return f"{name(assumption.a)} and {name(assumption.b)} {KINDS[assumption.kind]}"
