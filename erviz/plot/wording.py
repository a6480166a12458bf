"""Plain words for the model's terms, shared by the figures, the pages and the report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import partial
from math import ceil, floor

from erviz.association.answers.changes import Changes
from erviz.association.answers.explanation import Explanation
from erviz.association.answers.posterior import Posterior
from erviz.data import Assumption, naming
from erviz.data.assumption import KINDS
from erviz.data.rule import DIFFERENT_IF, SAME_IF
from erviz.plot import style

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
REPORTED = (
    "The reported grouping is the one expected to get the fewest pairs wrong. It leaves a name "
    "alone when no single match is likely, so it may hold more entities than there really are."
)
DOUBT = (
    "An entity's doubt is how likely its weakest row is to belong elsewhere, or its best match "
    "outside to belong in it, whichever is larger."
)
ALIAS_PRIOR = (
    "The alias prior is where the odds start, before the evidence is seen: the more entities "
    "there are, the less likely any two aliases are the same one."
)
ACCURACY = {
    "precision": "Of the pairs of rows that were joined, the share that belong together.",
    "recall": "Of the pairs of rows that belong together, the share that were joined.",
}


def measured(figure: dict[str, float]) -> tuple[str, str]:
    """An audit's estimate and its interval, which is rounded outwards.

    Examples
    --------
    >>> measured({"estimate": 0.972, "low": 0.948, "high": 0.991})
    ('97%', '94% to 100%')
    """
    low, high = floor(100 * figure["low"] + 1e-9), ceil(100 * figure["high"] - 1e-9)
    return style.percent(figure["estimate"]), f"{low}% to {high}%"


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


def first(items: Sequence[str], most: int) -> list[str]:
    """The first few, and a count of the rest.

    Examples
    --------
    >>> first(["a", "b", "c", "d"], 2)
    ['a', 'b', 'and 2 more']
    """
    return [*items[:most], *[f"and {len(items) - most:,} more"] * (len(items) > most)]


def named(posterior: Posterior, alias: str) -> str:
    """A spelling as it was written, and a record id with its spelling."""
    return naming.named(posterior.scenario.mentions, alias)


def claim(assumption: Assumption, name: Callable[[str], str]) -> str:
    """An assumption as a clause, with each alias written by `name`."""
    return f"{name(assumption.a)} and {name(assumption.b)} {KINDS[assumption.kind]}"


def causes(before: Posterior, after: Posterior) -> list[str]:
    """What differs in the assumptions, rules, parameters and data behind two results."""
    old, new = before.scenario, after.scenario
    was, now = (
        {(x.kind, x.a, x.b): x for x in scenario.assumptions if x.active} for scenario in (old, new)
    )
    found = [
        f"{verb} that {claim(assumption, partial(named, posterior))}"
        for verb, posterior, own, other in (
            ("Assumed", after, now, was),
            ("No longer assumed", before, was, now),
        )
        for key, assumption in own.items()
        if key not in other
    ]
    ruled, rules = (scenario.rules_of(SAME_IF, DIFFERENT_IF) for scenario in (old, new))
    found += [f"The rule that {rule}" for rule in rules if rule not in ruled]
    found += [f"No longer the rule that {rule}" for rule in ruled if rule not in rules]
    if old.mentions is not new.mentions:
        found += _column_changes(before, after)
    for name in (field.name for field in fields(new.parameters)):
        if getattr(old.parameters, name) != getattr(new.parameters, name):
            values = [getattr(posterior.parameters, name) for posterior in (before, after)]
            found.append(f"{PARAMETERS.get(name, name)}: {' → '.join(map(value, values))}")
    if old.transactions != new.transactions:
        found.append("The transactions changed")
    if old.positions.tolist() != new.positions.tolist():
        found.append("The positions changed")
    return found


def _column_changes(before: Posterior, after: Posterior) -> list[str]:
    was, now = (
        {
            x.header: f"is evidence ({x.kind})" if x.used else "is switched off"
            for x in p.columns().itertuples()
        }
        for p in (before, after)
    )
    return [f"“{header}” {use}" for header, use in now.items() if was.get(header, use) != use]


def partners(posterior: Posterior, explanation: Explanation) -> list[str]:
    """The partners that a pair shares, or may share, the most telling first."""
    found = []
    for one, other, shared, reach in explanation.partners.to_numpy():
        who, known = posterior.label(one), f"{reach:,} partner{'s' * (reach != 1)}"
        if one != other:
            who += f" and {posterior.label(other)}, if those are one"
            known = f"a chance of {style.percent(shared)}; {known} in all"
        found.append(f"{who}: {known}")
    return found


def robustness(flips: Iterable[tuple[str, float, float, float]]) -> str:
    """A sentence on the `review.nearest_flips` of a pair.

    Examples
    --------
    >>> robustness([("sigma", 0.5, 0.25, 0.4)])
    'The conclusion flips if “Position noise (σ)” falls from 0.5 to 0.25.'
    """
    ways = ", or if ".join(
        f"“{PARAMETERS[name]}” {'rises' if new > old else 'falls'} "
        f"from {value(old)} to {value(float(f'{new:.3g}'))}"
        for name, old, new, _ in flips
    )
    if not ways:
        return "No plausible value of a parameter carries the pair across 50%."
    return f"The conclusion flips if {ways}."


def regrouped(posterior: Posterior, parts: Sequence[Sequence[str]], most: int = 5) -> list[str]:
    """The names in each part of an entity that merged or split."""
    return first([", ".join(first(list(map(posterior.label, p)), most)) for p in parts], most)


def regroupings(posterior: Posterior, changes: Changes, most: int) -> list[str]:
    """A line for each entity that merged or split, up to `most` of either."""
    lines = []
    for verb, entities, joint in (
        ("Merged", changes.merged, " + "),
        ("Split", changes.split, " | "),
    ):
        lines += first([f"{verb}: {joint.join(regrouped(posterior, e))}" for e in entities], most)
    return lines
