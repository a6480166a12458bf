"""The generative model of Ferry, Lo and Seaquist, Eqs. (1a–f)."""

from collections import Counter
from math import comb, expm1, log1p

import numpy as np

from erviz.data import InputError, Parameters, Partition, Scenario, Transaction, World, limits

GRAPHS = ("erdos-renyi", "barabasi-albert")
DIMENSIONS = (1, 2, 3)
RAREST_DRAW = 1e-5  # a rarer transaction would take seconds of drawing again


def simulate(
    objects: int = 7,
    edge_probability: float = 0.3,
    rate: float = 2.5,
    concentration: float = 1.0,
    sigma: float = 0.5,
    seed: int = 0,
    *,
    dimensions: int = 2,
    discount: float = 0.0,
    graph: str = "erdos-renyi",
) -> Scenario:
    """Draw a world of objects, and the aliases and transactions that an analyst would see of it.

    Follows Eqs. (1a–f) of Ferry, Lo and Seaquist, with a unit Gaussian prior on positions, and
    draws again when a draw has no transaction. The scenario holds the `truth`, the hidden `world`
    and the true `parameters`, with δ = p(n − 1). Aliases are numbered in random order.

    Parameters
    ----------
    objects
        n, the number of objects. Those with no transaction stay unseen.
    edge_probability
        p, the chance that two objects are partners.
    rate
        λ, the mean number of transactions between partners.
    concentration
        θ in Eq. (4). Larger means more aliases per object.
    sigma
        σ, the standard deviation of an alias around its object, on each axis.
    seed
        The same arguments and seed give the same scenario.
    dimensions
        r, the number of coordinates: 1, 2 or 3.
    discount
        The Pitman–Yor discount. 0 is the paper's Dirichlet process; more gives many rare aliases.
    graph
        "erdos-renyi", as in the paper, or "barabasi-albert", which has hubs. The latter is thinned
        to the same expected number of edges, and can hold about half of all pairs at most.

    Raises
    ------
    InputError
        If a parameter is out of range, the scenario would be too large, or almost every draw
        would have no transaction.

    Examples
    --------
    >>> scenario = simulate(objects=7, seed=1)
    >>> len(scenario.world.positions), len(scenario.truth) <= 7
    (7, True)
    """
    parameters = Parameters(
        sigma=sigma,
        concentration=concentration,
        discount=discount,
        objects=objects,
        edge_probability=edge_probability,
        rate=rate,
        seed=seed,
    )
    check_world(objects, edge_probability, rate, dimensions, graph)
    rng = np.random.default_rng(seed)
    edges = _draw_edges(objects, edge_probability, rate, graph, rng)  # (1a), (1b)
    centres = rng.standard_normal((objects, int(dimensions)))  # (1c)

    ends = np.repeat(edges[:, :2], edges[:, 2], axis=0).ravel()  # the object at each end
    used, owners = _draw_aliases(ends, concentration, discount, rng)  # (1d), (1e)
    cure = "Use fewer objects or transactions, or a lower concentration."
    limits.enforce(len(owners), limits.POSITIONED_ALIASES, "simulated aliases", cure)
    number = rng.permutation(len(owners))
    owners = owners[np.argsort(number)]
    aliases = tuple(str(k + 1) for k in range(len(owners)))
    observed = Counter(map(tuple, np.sort(number[used].reshape(-1, 2)).tolist()))  # (1f)

    return Scenario(
        aliases,
        tuple(Transaction(aliases[a], aliases[b], n) for (a, b), n in sorted(observed.items())),
        positions=rng.normal(centres[owners], sigma),
        truth=Partition.from_labels(aliases, owners.tolist()),
        world=World(
            tuple(map(tuple, centres.tolist())),
            tuple(map(tuple, edges.tolist())),
            tuple(owners.tolist()),
        ),
        parameters=parameters.updated(
            mean_degree=max(round(edge_probability * (objects - 1), 3), 0.001)
        ),
        title=f"Simulated: {objects} objects, seed {seed}",
    )


def check_world(
    objects: int, edge_probability: float, rate: float, dimensions: int, graph: str
) -> None:
    """Refuse a world that is too large to draw, or too quiet ever to show a transaction."""
    if objects is None or edge_probability is None or rate is None:
        raise InputError("A simulation needs objects, edge_probability and rate. Give all three.")
    if dimensions not in DIMENSIONS:
        raise InputError(f"The number of dimensions is {dimensions!r}. Make it 1, 2 or 3.")
    if graph not in GRAPHS:
        raise InputError(f"Unknown graph {graph!r}. Choose from {', '.join(GRAPHS)}.")
    limits.enforce(objects, limits.SIMULATED_OBJECTS, "simulated objects", "Ask for fewer.")
    limits.enforce(
        comb(objects, 2) * edge_probability * rate,
        limits.SIMULATED_TRANSACTIONS,
        "expected transactions",
        "Lower the number of objects, the edge probability or the rate.",
    )
    active = -edge_probability * expm1(-rate)  # the chance that a given pair transacts
    if active < RAREST_DRAW and -expm1(comb(objects, 2) * log1p(-active)) < RAREST_DRAW:
        raise InputError(
            f"With {objects} objects, an edge probability of {edge_probability:g} and a rate of "
            f"{rate:g}, fewer than 1 draw in {1 / RAREST_DRAW:,.0f} has a transaction. "
            "Raise one of the three."
        )


def _draw_edges(
    objects: int, edge_probability: float, rate: float, graph: str, rng: np.random.Generator
) -> np.ndarray:
    """Rows of object, object and number of transactions. At least one edge has a transaction."""
    expected = comb(objects, 2) * edge_probability
    if graph == "erdos-renyi":
        pairs = np.transpose(np.triu_indices(objects, 1))
    else:
        pairs = _preferential_pairs(objects, expected, rng)
    counts = np.zeros(0, int)
    while not counts.any():
        counts = rng.poisson(rate, rng.binomial(len(pairs), min(expected / len(pairs), 1)))
    chosen = np.sort(rng.choice(len(pairs), len(counts), replace=False))
    return np.column_stack([pairs[chosen], counts])


def _preferential_pairs(objects: int, expected: float, rng: np.random.Generator) -> np.ndarray:
    """The sparsest Barabási–Albert graph with at least the expected number of edges."""
    import networkx as nx  # slow to import, and the paper's model does without it

    densest = objects // 2
    links = next((m for m in range(1, densest) if m * (objects - m) >= expected), densest)
    network = nx.barabasi_albert_graph(objects, links, seed=int(rng.integers(2**32)))
    return np.array(sorted(map(sorted, network.edges)))


def _draw_aliases(
    ends: np.ndarray, concentration: float, discount: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The alias used at each end, and the object behind each alias: one urn for each object."""
    used: list[int] = []
    owners: list[int] = []
    aliases: dict[int, list[int]] = {owner: [] for owner in ends.tolist()}
    repeats: dict[int, list[int]] = {owner: [] for owner in aliases}
    for owner, uniform in zip(ends.tolist(), rng.random(len(ends)).tolist(), strict=True):
        known, again = aliases[owner], repeats[owner]
        # An alias weighs its uses less the discount: 1 for each repeat, the rest for its first use.
        point = uniform * (concentration + len(known) + len(again)) - len(again)
        if point >= len(known) * (1 - discount):
            known.append(len(owners))
            owners.append(owner)
            used.append(known[-1])
        else:
            again.append(
                again[int(point + len(again))] if point < 0 else known[int(point / (1 - discount))]
            )
            used.append(again[-1])
    return np.array(used), np.array(owners)
