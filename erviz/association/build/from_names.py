"""A problem whose evidence is how the names are spelt."""

from math import log

import numpy as np
import pandas as pd

from erviz.association.build.groups import check_group_sizes, has_co_mention, links
from erviz.association.build.name_cells import NameCells, read_name_cells
from erviz.association.build.namesakes import MOST_UNITS, Split, split_spellings
from erviz.association.build.problem import REPEATED, WHOLE, Problem
from erviz.association.build.references import References
from erviz.association.evidence.aliases import learn_aliases
from erviz.association.evidence.spellings import Spellings
from erviz.association.evidence.vocabulary import (
    SMALLEST_FILE,
    estimate_newcomers,
    number_spellings,
)
from erviz.data import Mentions, Parameters, Progress
from erviz.data.progress import part
from erviz.text.names.nobody import nobody_note
from erviz.text.names.parts import NameParts
from erviz.text.normalise import clean
from erviz.trees.labels import components


def name_problem(
    mentions: Mentions, given: Parameters, loose: frozenset[str], progress: Progress
) -> tuple[Problem, References, list[str]]:
    """The problem, its references and any warnings. `loose` records leave their components."""
    progress(0.0, "Reading the names")
    cells = read_name_cells(mentions)
    check_group_sizes(cells.groups)

    progress(0.3, "Comparing the spellings")
    rows = np.bincount(cells.spelling, cells.weights).astype(np.int64)
    evidence, alike, log_ratios = number_spellings(cells.spellings, rows, cells.pieces)
    usual_newcomers = estimate_newcomers(len(rows), alike, log_ratios)
    newcomers = given.newcomers or usual_newcomers

    progress(0.4, "Following the groups")
    is_loose = np.zeros(len(cells.mention), bool)
    if loose:
        is_loose = np.isin(mentions.record_ids[cells.mention], list(loose)) & ~cells.nobody
    split = split_spellings(
        cells, is_loose, evidence, newcomers, given, bool(mentions.columns.ends)
    )
    # The transducer would reorder names that came in columns, and overrule namesakes' partners.
    if not split.is_evident and len(mentions.columns.name) <= 1:
        evidence, alike = _with_aliases(
            cells, evidence, alike, log_ratios, usual_newcomers, part(progress, 0.5, 1)
        )
    items = np.zeros(split.unit_of_row.max(initial=-1) + 1, np.int64)
    items[split.unit_of_row] = cells.spelling

    parameters = given.updated(
        network=given.network or "degree-corrected",
        newcomers=newcomers,
        population=split.population if given.namesakes else None,
    )
    counts = None
    if not parameters.degree_corrected:
        counts = mentions.counts[cells.mention] if mentions.columns.ends else np.ones(len(is_loose))
    pairs, weights = links(split.unit_of_row, cells.groups, counts)
    lone = ~has_co_mention(cells.groups) | (parameters.network == "none")
    candidates = _between_units(alike, items, split.splitting != WHOLE)
    problem = Problem(
        parameters=parameters,
        items=items,
        positions=np.zeros((0, 0)),
        spellings=evidence,
        splitting=split.splitting,
        links=pairs,
        weights=weights * (parameters.network != "none"),
        lone_rows=np.bincount(split.unit_of_row, lone * cells.weights),
        candidates=candidates,
        blocks=components(len(items), candidates),
    )
    references = _references(mentions, cells, split.unit_of_row, items)
    warnings = _warnings(split, items, references)
    if cells.nobody.any():
        warnings.append(nobody_note(cells.names[cells.written[cells.nobody]]))
    return problem, references, warnings


def _with_aliases(
    cells: NameCells,
    evidence: Spellings,
    alike: np.ndarray,
    log_ratios: np.ndarray,
    newcomers: float,
    progress: Progress,
) -> tuple[Spellings, np.ndarray]:
    """The evidence and the pairs that it favours, with what the mutation model adds to them."""
    rows = evidence.rows
    first = np.unique(cells.spelling, return_index=True)[1]
    names = np.where(cells.nobody[first], "", cells.names[cells.written[first]])
    joined = alike[log_ratios > log(max(len(rows), SMALLEST_FILE) / 10)]
    aliases, more = learn_aliases(names.tolist(), rows, joined, newcomers, progress)
    if len(more):
        alike = pd.DataFrame(np.concatenate([more, alike])).drop_duplicates().to_numpy()
    return evidence._replace(aliases=aliases), alike


def _between_units(alike: np.ndarray, items: np.ndarray, is_split: np.ndarray) -> np.ndarray:
    """Pair the units of a split spelling with each other, and with those of spellings like it."""
    sizes = np.bincount(items)
    starts, several = np.cumsum(sizes) - sizes, np.flatnonzero(is_split)
    a, b = np.concatenate([np.column_stack([several, several]), alike]).T
    n_pairs = sizes[a] * sizes[b]
    a, b = np.repeat(a, n_pairs), np.repeat(b, n_pairs)
    within = np.arange(len(a)) - np.repeat(np.cumsum(n_pairs) - n_pairs, n_pairs)
    first, second = starts[a] + within // sizes[b], starts[b] + within % sizes[b]
    return np.column_stack([first, second])[first < second]


def _references(
    mentions: Mentions, cells: NameCells, units: np.ndarray, items: np.ndarray
) -> References:
    named, names, written = cells.mention, cells.names, cells.written
    # A unit's best spelling is in mixed case, in reading order, frequent and has its accents.
    looks = np.array([_looks(name) for name in names], np.int64).reshape(-1, 2)[written]
    uses = np.bincount(written, cells.weights)
    best = np.lexsort([-written, looks[:, 1], uses[written], looks[:, 0], units])
    best = best[np.flatnonzero(np.diff(units[best], append=len(items)))]

    divided = np.bincount(items)[items[units]] > 1
    alias = names[written]
    if divided.any():
        ids = mentions.record_ids[named[divided]]
        alias[divided] = np.where(pd.Index(ids, object).isin(names), "record " + ids, ids)
    whole = np.flatnonzero(~divided)
    listed = np.append(
        whole[np.unique(written[whole], return_index=True)[1]], np.flatnonzero(divided)
    )

    rows = np.bincount(units, cells.weights)
    fullness = np.array([_fullness(parts) for parts in cells.spellings], np.int64)[items]
    preference = np.lexsort(
        [-items, looks[best, 1], looks[best, 0], np.bincount(items, rows)[items], fullness]
    )
    unit_of_mention = np.full(len(mentions), -1)
    unit_of_mention[named] = units
    return References(
        aliases=tuple(alias[listed]),
        unit_of_alias=units[listed],
        leaders=alias[best],
        names=names[written[best]],
        preference=np.argsort(preference),
        rows=rows,
        mentions=mentions,
        unit_of_mention=unit_of_mention,
    )


def _looks(name: str) -> tuple[int, int]:
    mixed = name != name.upper() and name != name.lower()
    return 4 * mixed + 2 * (name == clean(name)) + ("," not in name), len(
        name.encode(errors="replace")
    )


def _fullness(parts: NameParts) -> int:
    written_out = 4 * (len(parts.given) > 1) + 2 * (len(parts.middle) > 1)
    return 2 * written_out + 2 * bool(parts.middle) + bool(parts.generation or parts.legal_form)


def _warnings(split: Split, items: np.ndarray, references: References) -> list[str]:
    warnings = []
    repeated = np.flatnonzero(split.splitting == REPEATED)
    if len(repeated):
        example = references.names[np.searchsorted(items, repeated[0])]
        others = f" In all, {len(repeated):,} spellings do." if len(repeated) > 1 else ""
        warnings.append(
            f"{example!r} stands more than once in one group, so it counts as several entities."
            f"{others} If those rows are copies, remove them."
        )
    if split.n_pooled:
        warnings.append(
            f"{split.n_pooled:,} of the spellings appear with more than {MOST_UNITS} unconnected "
            "sets of names. The smallest sets of each were kept together, not weighed one by one."
        )
    return warnings
