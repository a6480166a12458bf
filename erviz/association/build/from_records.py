"""A problem whose evidence is every column of a table."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from erviz.association.build.preference import by_preference
from erviz.association.build.problem import Outline, Problem
from erviz.association.build.records import Records
from erviz.association.build.references import References
from erviz.association.evidence.cells import Cells
from erviz.association.evidence.spellings import no_spellings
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

MOST_ROWS = 60  # a larger core is one unit, or the pairs of its rows would fill the memory


def record_problem(
    records: Records,
    cells: Cells,
    candidates: np.ndarray,
    outline: Outline,
    parameters: Parameters,
    entities: float,
    loose: np.ndarray,
) -> tuple[Problem, References]:
    """Each row is a unit, unless it is in a very large core. The `loose` rows always are.

    The prior in `cells` expects so many `entities`.
    """
    rows = np.arange(len(records))
    cores = lowest_members(np.where(loose, rows + len(rows), outline.cores))
    pooled = np.bincount(cores)[cores] > MOST_ROWS
    leaders, unit = np.unique(np.where(pooled, cores, rows), return_inverse=True)
    n, sizes = len(leaders), np.bincount(unit)

    start = lowest_members(outline.start[leaders])
    candidates, links = distinct_pairs(unit[candidates]), unit[records.apart]
    # A group of n rows gives each of its pairs 1 / (n − 1), so that each row has a degree of 1.
    weights = 1 / np.bincount(records.apart.ravel(), minlength=len(rows))[records.apart[:, 0]]
    is_link = links[:, 0] != links[:, 1]
    items = np.argsort(unit, kind="stable").astype(np.int32)
    problem = Problem(
        parameters=parameters.updated(newcomers=parameters.newcomers or entities),
        items=np.arange(n),
        positions=np.zeros((0, 0)),
        spellings=no_spellings(),
        splitting=np.zeros(0, np.int64),
        links=links[is_link],
        weights=weights[is_link] * (parameters.network != "none"),
        lone_rows=np.zeros(n),
        candidates=candidates,
        blocks=components(n, np.concatenate([candidates, np.column_stack([np.arange(n), start])])),
        cells=cells._replace(item_start=np.append(0, sizes.cumsum()), item_rows=items),
        learnt_newcomers=entities,
        outline=Outline(start, lowest_members(cores[leaders]), distinct_pairs(unit[outline.pairs])),
    )
    return problem, replace(_references(records, unit, outline.start), entities=start)


def _references(records: Records, unit: np.ndarray, clusters: np.ndarray) -> References:
    mentions = records.mentions
    written = mentions.name_codes[records.order]
    order, (alias, listed) = together(
        partial(by_preference, records.traits, written, clusters),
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
        rows=np.bincount(unit).astype(float),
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
