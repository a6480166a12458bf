"""How the spellings of a whole name stand to each other, and which rows that makes candidates."""

from dataclasses import replace
from math import log

import numpy as np

from erviz.association.candidates.comparison import Comparison, from_arrays
from erviz.association.candidates.groups import has_co_mention, pairs_of_members
from erviz.association.evidence.aliases import learn_aliases
from erviz.association.evidence.population import estimate_population, with_namesakes
from erviz.association.evidence.spellings import log_name_shares
from erviz.association.evidence.vocabulary import SMALLEST_FILE, number_spellings
from erviz.columns.field import Field
from erviz.columns.whole_names import WholeName
from erviz.data import Mentions, Progress
from erviz.trees.labels import distinct_pairs

MOST_BEARERS = 30  # of a spelling's rows, the most repeated, are paired with each other


def compare_names(
    field: Field,
    mentions: Mentions,
    order: np.ndarray,
    circle: np.ndarray,
    population: float | None,
    progress: Progress,
) -> tuple[Comparison, float | None]:
    """The comparison of a field that has the rows in `order`, and the population that it assumes.

    That is the one given, or else an estimate if the groups can tell.
    """
    kind, named = field.kind, field.codes >= 0
    assert isinstance(kind, WholeName)
    codes, groups, n = field.codes[named], mentions.groups[order][named], len(field.values)
    rows = np.bincount(codes, mentions.weights[order][named], n).astype(np.int64)
    spellings, alike, log_ratios = number_spellings(kind.parts, rows, kind.pieces)
    joined = alike[log_ratios > log(max(n, SMALLEST_FILE) / 10)]
    aliases, more = learn_aliases(kind.written, rows, joined, progress)

    in_company = has_co_mention(groups)
    leads = (circle == np.arange(len(circle)))[named]
    counts = (np.bincount(codes[x], minlength=n) for x in (leads & in_company, in_company))
    estimate = estimate_population(log_name_shares(spellings), *counts)
    # Each partner in a transaction makes a circle, so there those say little by themselves.
    can_tell = estimate.is_evident or (in_company.any() and not mentions.columns.ends)
    is_evident = estimate.is_evident or population is not None
    population = population or (estimate.size if can_tell else None)
    spellings = with_namesakes(
        spellings._replace(aliases=aliases),
        np.bincount(codes[leads], minlength=n),
        population,
        is_evident,
    )

    u, v = distinct_pairs(np.concatenate([more, alike])).T
    related = from_arrays(field, u, v, np.ones(len(u), np.int8), np.zeros(len(kind.levels)))
    return replace(related, spellings=spellings), population


def bearers(codes: np.ndarray, sizes: np.ndarray, comparison: Comparison) -> np.ndarray:
    """Pairs of rows whose `codes` are one spelling or related ones. `sizes` counts repeats."""
    order = np.argsort(-sizes, kind="stable")
    related = np.column_stack([comparison.value, comparison.relative])
    related = related[related[:, 0] <= related[:, 1]]
    return order[pairs_of_members(related, codes[order], MOST_BEARERS)]
