"""The settings of the association model and of its inference."""

from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

from erviz.data.errors import InputError

PRIORS = ("gaussian", "uniform")
NETWORKS = ("paper", "exact", "known", "degree-corrected", "none")
METHODS = ("auto", "exact", "sampled")

# Wide enough for any real use, and narrow enough that no formula overflows.
RANGES: dict[str, tuple[str, Any, float, float]] = {
    "sigma": ("The position noise (σ)", Real, 1e-9, 1e9),
    "concentration": ("The tendency to use new aliases (θ)", Real, 1e-6, 1e6),
    "discount": ("The Pitman–Yor discount", Real, 0, 0.99),
    "mean_degree": ("The expected number of partners (δ)", Real, 1e-3, 1e3),
    "objects": ("The number of objects (n)", Integral, 2, 1e6),
    "edge_probability": ("The edge probability (p)", Real, 1e-9, 1),
    "rate": ("The transaction rate (λ)", Real, 1e-6, 1e6),
    "newcomers": ("The weight of a new entity (α)", Real, 1e-3, 1e12),
    "population": ("The population", Real, 1, 1e12),
    "effort": ("The sampling effort", Real, 1e-4, 1000),
    "seed": ("The seed", Integral, 0, 2**63 - 1),
}


@dataclass(frozen=True)
class Parameters:
    """Settings that a scenario carries and `resolve` may override. None means "choose for me"."""

    sigma: float = 0.5  # σ
    concentration: float = 1.0  # θ
    discount: float = 0.0  # Pitman–Yor; 0 is the paper's Dirichlet process
    mean_degree: float = 2.0  # δ
    prior: str = "gaussian"
    network: str | None = None  # "paper" for positions, "degree-corrected" for names
    objects: int | None = None  # n, p and λ serve the "known" network term
    edge_probability: float | None = None
    rate: float | None = None
    newcomers: float | None = None  # α of the degree-corrected term
    namesakes: bool = True  # False assumes, as the paper does, that one spelling is one entity
    population: float | None = None  # how many people the namesakes were drawn from
    method: str = "auto"
    effort: float = 1.0  # multiplies the length of a sampled run
    seed: int = 0

    def __post_init__(self) -> None:
        optional = {field.name for field in fields(self) if field.default is None}
        for name, (label, kind, low, high) in RANGES.items():
            value = getattr(self, name)
            if value is None and name in optional:
                continue
            if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:
                number = "a whole number" if kind is Integral else "a number"
                sign = "positive: " if low > 0 else ""
                found = "empty" if value is None else repr(value)
                raise InputError(
                    f"{label} is {found}. Make {name} {sign}{number} from {low:g} to {high:g}."
                )
            object.__setattr__(self, name, int(value) if kind is Integral else float(value))
        for name, choices in (("prior", PRIORS), ("network", NETWORKS), ("method", METHODS)):
            value = getattr(self, name)
            if value not in choices and not (value is None and name in optional):
                raise InputError(f"Unknown {name} {value!r}. Choose from {', '.join(choices)}.")
        if not isinstance(self.namesakes, bool):
            raise InputError(f"namesakes is {self.namesakes!r}. Make it true or false.")

    @property
    def degree_corrected(self) -> bool:
        """Whether the network term is the degree-corrected one, which "none" is without links."""
        return self.network in ("degree-corrected", "none")

    def updated(self, **changes: Any) -> "Parameters":
        """A copy with the changes that are not None."""
        return replace(self, **{name: v for name, v in changes.items() if v is not None})
