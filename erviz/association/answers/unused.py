"""The options that were given for a scenario to which they do not apply."""

from collections.abc import Iterator, Mapping
from typing import Any

from erviz.association.build.problem import Problem


def unused_options(problem: Problem, is_bundled: bool, given: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each of the `given` that is not None, and that the model did not read."""
    used, has_positions = problem.parameters, len(problem.positions) > 0
    has_names = len(problem.cells.spellings.rows) > 0
    needs = {
        **dict.fromkeys(["sigma", "prior"], (has_positions, "positions")),
        "mean_degree": (
            used.network in ("paper", "exact"),
            "the network terms 'paper' and 'exact'",
        ),
        **dict.fromkeys(
            ["objects", "edge_probability", "rate"],
            (used.network == "known", "the network term 'known'"),
        ),
        "newcomers": (used.degree_corrected, "the network terms 'degree-corrected' and 'none'"),
        "namesakes": (is_bundled or (given["namesakes"] and not has_positions), "names alone"),
        "population": (has_names and used.namesakes, "names alone, with namesakes"),
        "network": (
            given["network"] == used.network,
            "positions or names alone; beside columns, any groups count by 'degree-corrected'",
        ),
    }
    for name, (applies, scope) in needs.items():
        if given[name] is not None and not applies:
            flag = "no-namesakes" if given[name] is False else name.replace("_", "-")
            yield f"--{flag} does not apply here, and had no effect. It is for {scope}."
