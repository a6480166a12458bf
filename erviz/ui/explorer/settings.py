"""Controls for a scenario's parameters. The scenario holds the values, so undo moves them too."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st

from erviz.data.parameters import RANGES, Parameters
from erviz.examples.typed_records import is_typed
from erviz.ui.core import error_display
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.explorer.rates import rate_sliders
from erviz.ui.explorer.records import partner_switch


class Dial(NamedTuple):
    """A numeric parameter as a visitor meets it."""

    label: str
    help: str
    stops: Sequence[float]


_TENTHS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_UNITS = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5)

DIALS = {
    "sigma": Dial(
        "Position noise (σ)",
        "How far an alias strays from its object. More noise lets distant aliases join.",
        (0.02, 0.05, *_TENTHS, *_UNITS),
    ),
    "concentration": Dial(
        "New aliases (θ)",
        "An object's tendency to use a new alias. More means more aliases for each object.",
        (0.01, 0.05, *_TENTHS, *_UNITS, 7, 10, 20),
    ),
    "mean_degree": Dial(
        "Expected partners (δ)",
        "How many partners an object is expected to have, before the data is seen.",
        (0.1, 0.25, 0.5, 0.75, *_UNITS, 7, 10, 20),
    ),
    "objects": Dial(
        "Objects (n)",
        "How many objects there are, counting those that are never seen.",
        (*range(2, 13), 15, 20, 30, 50, 75, 100, 150, 200, 300, 500),
    ),
    "edge_probability": Dial(
        "Edge chance (p)",
        "The chance that two objects are partners.",
        (0.002, 0.005, 0.01, 0.02, 0.03, 0.05, *_TENTHS, 0.9, 1),
    ),
    "rate": Dial(
        "Transactions (λ)",
        "The mean number of transactions between two partners.",
        (0.25, 0.5, 0.75, *_UNITS, 7, 10),
    ),
    "discount": Dial(
        "Rare aliases (discount)",
        "The Pitman–Yor discount. 0 is the paper's model; more gives many aliases used just once.",
        (0, *_TENTHS, 0.9),
    ),
    "newcomers": Dial(
        "Weight of a new entity (α)",
        "In the hub-aware model, more favours more entities. Left empty, erviz chooses.",
        (),
    ),
    "population": Dial(
        "Population",
        "How many people the names were drawn from. More makes namesakes likelier. "
        "Left empty, erviz estimates it.",
        (),
    ),
    "effort": Dial(
        "Sampling effort",
        "Multiplies the length of a sampled run. Four times the effort halves the error.",
        (0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64),
    ),
    "seed": Dial("Seed", "The same seed gives the same random draws.", ()),
}
NETWORKS = {
    "paper": "The paper's (Eq. 13)",
    "exact": "Exact sum (Eq. 10)",
    "known": "Known n, p, λ (Eq. 9)",
    "degree-corrected": "Hub-aware",
    "none": "Ignore the network",
}
EQUATIONS = (
    "Numbers such as (13) or Eq. 13 name equations in the paper of Ferry, Lo and Seaquist. (9) is "
    "the posterior when the world's size and density are known, (10) sums over what they might "
    "be, and (13) is a quick approximation to (10)."
)
NETWORK_HELP = (
    "How transactions count as evidence. The paper's term approximates the exact sum over every "
    "size of world. The known term is told the size. The hub-aware (degree-corrected) term gives "
    f"little weight to a partner that deals with everyone. {EQUATIONS}"
)
PRIORS = {"gaussian": "Gaussian", "uniform": "Uniform"}
PRIOR_HELP = "Where objects are expected: within a few units of the origin, or anywhere alike."
METHODS = {"auto": "Exact where possible", "exact": "Exact", "sampled": "Sampled"}
_OF_NETWORK = {
    "paper": ("mean_degree",),
    "exact": ("mean_degree",),
    "known": ("objects", "edge_probability", "rate"),
}


def settings(space: Workspace) -> None:
    """One row with the parameters that matter to this scenario and network term."""
    scenario = space.scenario
    if is_typed(scenario):
        rate_sliders(space)
        partner_switch(space)
        return
    positioned = scenario.mentions is None
    network = _network(space)
    dials = [*["sigma"] * positioned, "concentration", *_OF_NETWORK.get(network, ())]
    with st.container(horizontal=True, vertical_alignment="bottom", border=True, key="settings"):
        _choice(space, "network", "Network model", NETWORKS, network, NETWORK_HELP, 190)
        if positioned:
            _choice(space, "prior", "Position prior", PRIORS, scenario.parameters.prior, PRIOR_HELP)
        for name in dials:
            value = getattr(scenario.parameters, name)
            if value is not None:
                slider(name, value, **binding(space, name, name, value))
        more = st.popover("More", key="more-settings", on_change="rerun")
    if more.open:
        with more:
            _choice(space, "method", "Method", METHODS, scenario.parameters.method, None, 220)
            of_network = ["newcomers"] * (network == "degree-corrected")
            for name in (*dials, *of_network, "discount", "effort", "seed"):
                typed(space, name)
    error_display.show_kept("settings")


def essentials(space: Workspace, with_sigma: bool) -> None:
    """The network term and σ alone, for a page whose room goes to the canvas."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="essentials"):
        if with_sigma:
            sigma = space.scenario.parameters.sigma
            slider("sigma", sigma, **binding(space, "sigma", "sigma", sigma))
        _choice(space, "network", "Network model", NETWORKS, _network(space), NETWORK_HELP, 190)
    error_display.show_kept("settings")


def in_force(space: Workspace) -> str:
    """A sentence on the σ and the network term, for a page that has no controls for them."""
    scenario = space.scenario
    if is_typed(scenario):
        return "Probabilities use the rates on the page “Scenario”."
    sigma = f"σ = {scenario.parameters.sigma:g} and " * (scenario.mentions is None)
    return f"Probabilities use {sigma}the network model “{NETWORKS[_network(space)]}”."


def _network(space: Workspace) -> str:
    usual = "paper" if space.scenario.mentions is None else "degree-corrected"
    return space.scenario.parameters.network or usual


def slider(name: str, value: float, **widget: Any) -> None:
    """The slider for a dial, with `value` among its stops."""
    dial = DIALS[name]
    options = stops(name, value)
    st.select_slider(dial.label, options, format_func="{:g}".format, help=dial.help, **widget)


def stops(name: str, value: float) -> list[float]:
    """Where that slider can stand."""
    return sorted({*DIALS[name].stops, value})


def _choice(
    space: Workspace,
    name: str,
    label: str,
    options: Mapping[str, str],
    value: str,
    explanation: str | None,
    width: int = 125,
) -> None:
    widget = binding(space, name, name, value)
    st.selectbox(
        label, options, format_func=options.__getitem__, help=explanation, width=width, **widget
    )


def typed(space: Workspace, name: str) -> None:
    """Any value at all; the sliders stop only at round ones."""
    whole = RANGES[name][1].__name__ == "Integral"
    value = getattr(space.scenario.parameters, name)
    st.number_input(
        DIALS[name].label,
        value=None,
        step=1 if whole else 0.1,
        format="%d" if whole else "%g",
        help=DIALS[name].help,
        **binding(space, name, f"typed-{name}", value),
    )


def binding(space: Workspace, name: str, key: str, value: object) -> dict[str, Any]:
    """Widget arguments that show `value`, and write a change into the scenario."""

    def change(chosen: object) -> None:
        if chosen is None and getattr(Parameters(), name) is not None:
            return  # an emptied box shows the value in force again
        changes = {name: chosen}
        if changes == {"network": "known"}:
            start = {
                "objects": max(len(space.scenario.aliases), 2),
                "edge_probability": 0.3,
                "rate": 2.5,
            }
            changes |= {n: getattr(space.scenario.parameters, n) or v for n, v in start.items()}
        with error_display.kept("settings"):
            space.set_parameters(**changes)

    return bound(f"setting-{key}", value, change)
