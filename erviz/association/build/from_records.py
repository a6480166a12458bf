"""A problem whose evidence is every column of a table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from erviz.association.build.problem import Outline, Problem
from erviz.association.build.records import Records
from erviz.association.build.references import References
from erviz.association.evidence.cells import Cells
from erviz.association.evidence.kinds.kind import folded
from erviz.association.evidence.spellings import no_spellings
from erviz.association.labels import components, distinct, distinct_pairs, lowest_members
from erviz.data import Parameters
from erviz.data.texts import arrow_text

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
    candidates, apart = distinct_pairs(unit[candidates]), distinct_pairs(unit[records.apart])
    items = np.argsort(unit, kind="stable").astype(np.int32)
    problem = Problem(
        parameters=parameters.updated(newcomers=parameters.newcomers or entities),
        items=np.arange(n),
        positions=np.zeros((0, 0)),
        spellings=no_spellings(),
        splitting=np.zeros(0, np.int64),
        links=apart,
        weights=np.zeros(len(apart)),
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
    used, first, written = np.unique(
        mentions.name_codes[records.order], return_index=True, return_inverse=True
    )
    names, ids = mentions.spellings[used], mentions.record_ids[records.order]
    rank = np.argsort(_by_preference(names, written, clusters))
    best = np.zeros(unit.max(initial=-1) + 1, np.int64)
    np.maximum.at(best, unit, rank)
    best = np.argsort(rank)[best]

    # A spelling is its own alias only if it means one unit.
    held = distinct(written * len(best) + unit) // max(len(best), 1)
    divided = (np.bincount(held, minlength=len(names)) > 1)[written] | (names == "")[written]
    alias = names[written]
    clashes = pd.Index(ids[divided], object).isin(names)
    alias[divided] = np.where(clashes, "record " + ids[divided], ids[divided])
    listed = np.flatnonzero(divided | (first[written] == np.arange(len(written))))
    unit_of_mention = np.full(len(mentions), -1)
    unit_of_mention[records.order] = unit
    return References(
        aliases=tuple(alias[listed]),
        unit_of_alias=unit[listed],
        leaders=alias[best],
        names=names[written[best]],
        preference=rank[best],
        rows=np.bincount(unit).astype(float),
        mentions=mentions,
        unit_of_mention=unit_of_mention,
    )


def _by_preference(names: np.ndarray, written: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The rows, the best name last: written out, usual in its cluster, and in mixed case."""
    plain = arrow_text(np.array([folded(name[:200]) for name in names.tolist()], object))
    spelling = plain.dictionary_encode().indices.to_numpy()[written]
    long_words = pc.count_substring_regex(plain, "[^ ]{2,}").to_numpy().clip(max=2)
    mixed = np.array([not (name.isupper() or name.islower()) for name in names.tolist()], bool)
    lengths = pc.utf8_length(plain).to_numpy()
    _, key, copies = np.unique(clusters << 32 | spelling, return_inverse=True, return_counts=True)
    keys = [lengths[written], mixed[written], np.bincount(spelling)[spelling], copies[key]]
    return np.lexsort([-np.arange(len(written)), *keys, long_words[written]])
