"""A problem whose evidence is the columns of a table."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import scipy

from erviz.association.build.preference import by_preference
from erviz.association.build.problem import Outline, Problem
from erviz.association.build.records import Records
from erviz.association.build.references import References
from erviz.association.candidates.groups import links
from erviz.association.evidence.cells import Cells
from erviz.columns import whole_names
from erviz.data import Parameters
from erviz.data.texts import arrow_text
from erviz.parallel.threads import together
from erviz.trees.labels import (
    components,
    distinct,
    distinct_pairs,
    first_of_each,
    lowest_members,
)

MOST_UNITS = 60  # a larger core is one unit, or the pairs within it would fill the memory


def units_of(cores: np.ndarray, bundles: np.ndarray) -> np.ndarray:
    """Each row's unit: its bundle, as far as that lies in one core, or a very large core."""
    unit = lowest_members(cores.astype(np.int64) << 32 | bundles)
    is_pooled = np.bincount(cores, unit == np.arange(len(unit)))[cores] > MOST_UNITS
    return pd.factorize(np.where(is_pooled, cores, unit))[0]


def table_problem(
    records: Records,
    cells: Cells,
    candidates: np.ndarray,
    outline: Outline,
    parameters: Parameters,
    entities: float,
    unit: np.ndarray,
) -> tuple[Problem, References]:
    """The prior in `cells` expects so many `entities`. Each row has its `unit`."""
    leaders, mentions = first_of_each(unit), records.mentions
    n, start = len(leaders), lowest_members(outline.start[leaders])
    candidates = distinct_pairs(unit[candidates])
    counts = None
    if not parameters.degree_corrected:
        counts = mentions.counts[records.order] if mentions.columns.ends else np.ones(len(unit))
        cells = _without_prior(cells)
    pairs, weights = links(unit, mentions.groups[records.order], counts)
    is_between = pairs[:, 0] != pairs[:, 1]
    pairs, weights = pairs[is_between], weights[is_between]
    is_linked = parameters.network != "none"
    partners = np.bincount(pairs.ravel(), weights.repeat(2), n) if is_linked else None

    # A bundle is weighed as one row, and the links do the work of the bars.
    rows = np.argsort(unit, kind="stable")
    rows = rows[first_of_each(unit[rows] << 32 | records.original[rows])]
    cells = cells._replace(
        item_start=np.append(0, np.bincount(unit[rows]).cumsum()),
        item_rows=rows.astype(np.int32),
        bundled=records.bundled(unit, partners) if parameters.degree_corrected else np.zeros(0),
        bar_start=np.zeros_like(cells.bar_start),
        barred=cells.barred[:0],
    )
    problem = Problem(
        parameters.updated(
            newcomers=parameters.newcomers or entities,
            population=records.population if parameters.namesakes else None,
        ),
        pairs,
        weights * is_linked,
        candidates,
        blocks=components(n, np.concatenate([candidates, np.column_stack([np.arange(n), start])])),
        cells=cells,
        learnt_newcomers=entities if parameters.degree_corrected else None,
        outline=Outline(
            start, lowest_members(outline.cores[leaders]), distinct_pairs(unit[outline.pairs])
        ),
    )
    return problem, replace(_references(records, unit, outline.start), entities=start)


def _without_prior(cells: Cells) -> Cells:
    """The evidence alone, for the paper's network terms, which come with the paper's prior."""
    sizes, pair_odds = np.arange(len(cells.log_sizes)), cells.log_sizes[2] - 2 * cells.log_sizes[1]
    # A row's factor is a sum over its parents, and this makes it their mean.
    log_sizes = -scipy.special.gammaln(sizes.clip(1))
    return cells._replace(log_sizes=log_sizes, log_repeat=cells.log_repeat - pair_odds)


def _references(records: Records, unit: np.ndarray, clusters: np.ndarray) -> References:
    mentions = records.mentions
    written = mentions.name_codes[records.order]
    name = next((field for field in records.fields if field.kind.is_whole), None)
    order, (alias, listed) = together(
        partial(whole_names.by_preference, name, mentions, records.order)
        if name
        else partial(by_preference, records.traits, written, clusters),
        partial(_aliases, mentions.spellings, written, mentions.record_ids[records.order], unit),
    )
    preference = np.zeros(unit.max(initial=-1) + 1, np.int64)
    np.maximum.at(preference, unit[order], np.arange(len(order)))
    unit_of_mention = np.full(len(mentions), -1)
    unit_of_mention[records.order] = unit
    return References(
        aliases=tuple(alias[listed].tolist()),
        unit_of_alias=unit[listed],
        leaders=alias[order[preference]],
        names=mentions.spellings[written[order[preference]]],
        preference=preference,
        rows=np.bincount(unit, records.weights),
        mentions=mentions,
        unit_of_mention=unit_of_mention,
    )


def _aliases(
    spellings: np.ndarray, written: np.ndarray, ids: np.ndarray, unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's alias, and the first row that has each alias.

    A spelling is its own alias only if it means one unit. Otherwise its rows go by their ids.
    """
    units = np.bincount(distinct(written << 32 | unit) >> 32, minlength=len(spellings))
    divided = np.flatnonzero(((units > 1) | (spellings == ""))[written])
    alias = spellings[written]
    alias[divided] = ids[divided]
    is_spelling = pc.is_in(arrow_text(ids[divided]), arrow_text(spellings[units > 0]))
    clashing = divided[is_spelling.to_numpy(zero_copy_only=False)]
    alias[clashing] = "record " + ids[clashing]
    return alias, distinct(np.append(divided, first_of_each(written)))
