"""From a scenario to its posterior."""

from erviz.association.inference.solver import Solver
from erviz.association.results.posterior import Pairs, Posterior, assumed
from erviz.data import Progress, Scenario, silent


def resolve(
    scenario: Scenario,
    *,
    sigma: float | None = None,
    concentration: float | None = None,
    discount: float | None = None,
    mean_degree: float | None = None,
    prior: str | None = None,
    network: str | None = None,
    objects: int | None = None,
    edge_probability: float | None = None,
    rate: float | None = None,
    newcomers: float | None = None,
    namesakes: bool | None = None,
    population: float | None = None,
    method: str | None = None,
    effort: float | None = None,
    seed: int | None = None,
    same: Pairs = (),
    different: Pairs = (),
    progress: Progress = silent,
) -> Posterior:
    """Weigh the ways of grouping aliases into entities.

    Follows Ferry, Lo and Seaquist, with positions or names as the evidence. Two aliases that share
    a transaction or a group are never grouped. A parameter left as None takes the scenario's value.

    Parameters
    ----------
    sigma
        σ in Eq. (14): how far an alias strays from its object.
    concentration
        θ in Eq. (4). Larger means more aliases for each object.
    discount
        Above 0, aliases follow a Pitman–Yor process in place of the paper's Dirichlet process.
    mean_degree
        δ in Eq. (11): how many partners an object is expected to have.
    prior
        Where objects lie: "gaussian", Eq. (14), or "uniform", Eq. (15).
    network
        "paper", Eq. (13); "exact", Eq. (10); "known", Eq. (9); "degree-corrected", under which a
        shared hub says little; or "none". Positions default to the first, names to the fourth.
    objects, edge_probability, rate
        n, p and λ, which "known" needs.
    newcomers
        α of the degree-corrected term: how readily an alias is taken for a new entity.
    namesakes
        Let one spelling be several people, told apart by whom they appear with.
    population
        How many people the namesakes were drawn from. By default it is estimated.
    method
        "exact" enumerates, "sampled" runs four chains, and "auto" enumerates where it can.
    effort
        Multiplies the length of a sampled run.
    same, different
        Pairs of aliases, spellings or record ids, assumed on top of the scenario's assumptions.
    progress
        Called with the share done and the stage's name. Raise from it to cancel.

    Raises
    ------
    InputError
        If a parameter is out of range, or the assumptions conflict.

    Examples
    --------
    >>> import erviz
    >>> resolve(erviz.example()).best().clusters
    (('1',), ('2', '9'), ('3',), ('4', '5'), ('6', '7', '8'))
    """
    parameters = scenario.parameters.updated(
        sigma=sigma,
        concentration=concentration,
        discount=discount,
        mean_degree=mean_degree,
        prior=prior,
        network=network,
        objects=objects,
        edge_probability=edge_probability,
        rate=rate,
        newcomers=newcomers,
        namesakes=namesakes,
        population=population,
        method=method,
        effort=effort,
        seed=seed,
    )
    assumptions = (*scenario.assumptions, *assumed(same, different))
    scenario = scenario.replace(parameters=parameters, assumptions=assumptions)
    solver = Solver(scenario, progress)
    return Posterior(scenario, solver, solver.solve(assumptions, progress))
