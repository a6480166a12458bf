"""The options that were given for a scenario to which they do not apply."""

from collections.abc import Iterator, Mapping
from typing import Any

from erviz.association.build.problem import Problem


def unused_options(problem: Problem, given: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each of the `given` that is not None, and that the model did not read."""
    used, has_positions = problem.parameters, len(problem.positions) > 0
    has_columns = problem.learnt_newcomers is not None
    has_names = not (has_positions or has_columns)
    needs = {
        **dict.fromkeys(["sigma", "prior"], (has_positions, "positions")),
        **dict.fromkeys(
            ["concentration", "discount"], (not has_columns, "positions or names alone")
        ),
        "mean_degree": (
            used.network in ("paper", "exact"),
            "the network terms 'paper' and 'exact'",
        ),
        **dict.fromkeys(
            ["objects", "edge_probability", "rate"],
            (used.network == "known", "the network term 'known'"),
        ),
        "newcomers": (used.degree_corrected, "the network terms 'degree-corrected' and 'none'"),
        "namesakes": (has_names or (has_columns and given["namesakes"]), "names alone"),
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
