"""One shard, solved as any table is, but with its values as rare as the whole table has them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolved_as_read
from erviz.association.answers.user_rows import mention_results, rival_sets
from erviz.columns.field import Field
from erviz.data import Mentions, Parameters, Scenario
from erviz.data.learnt import Learnt
from erviz.parallel.allocator import return_freed_memory
from erviz.partitioned.counts import total_of
from erviz.partitioned.reading import ROW, Sample

RESULT_TYPES = {ROW: "int64", "cluster": "int64", "canonical": "str", "confidence": "float64"}
DOUBT = 0.02  # entities that are so likely to be one stay together in the next round,
MOST_RIVALS = 30  # up to so many of them
_ID = "\0row"  # no table has this header


class Findings(NamedTuple):
    """What is kept of a posterior, apart from its table."""

    entities: int
    matches: int  # pairs of rows of one entity
    learnt: Learnt | None
    columns: pd.DataFrame
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, posterior: Posterior, results: pd.DataFrame) -> "Findings":
        """`results` has the posterior's `cluster` of each mention."""
        entities, learnt = int(results["cluster"].max()), posterior.scenario.learnt
        return cls(
            entities, _matches(results["cluster"]), learnt, posterior.columns(), posterior.warnings
        )


def in_order(shard: pd.DataFrame) -> pd.DataFrame:
    """Rows as the folder has them, whichever way they came."""
    return shard.sort_values(ROW, ignore_index=True)


class Solved(NamedTuple):
    """One shard."""

    results: pd.DataFrame
    findings: Findings
    sets: np.ndarray  # (n_rows, 2) each row, and the first of those that are to stay with it


def solved(
    shard: pd.DataFrame,
    sample: Sample,
    parameters: Parameters,
    n_rows: int,
    taught: Findings | None,
) -> Solved:
    """It takes the rates that another shard `taught`, or else learns them."""

    def in_shard(k: int, field: Field) -> Field:
        own = field.holding(shard[str(k)])
        values = own.values if len(own.values) else field.values[:1]  # no field may have none
        codes, rows = own.codes[own.codes >= 0], np.zeros(len(values), np.int64)
        rows[codes] = shard[total_of(k)].to_numpy()[own.codes >= 0]
        rows = (rows - np.bincount(codes, minlength=len(values))) * (not field.is_unique)
        return replace(own, values=values, elsewhere=rows, times=n_rows / len(shard))

    fields = tuple(in_shard(k, field) for k, field in enumerate(sample.fields))
    table = pd.DataFrame({header: shard[own] for header, own in sample.name_columns.items()})
    table[_ID] = shard[ROW].astype("str")
    mentions = Mentions(
        table, replace(sample.mentions.columns, record=_ID, entity=None, count=None)
    )
    mentions.workings.is_wanted = False  # no session is saved
    scenario = Scenario.from_mentions(mentions).replace(
        parameters=parameters, learnt=taught.learnt if taught else None
    )
    posterior = resolved_as_read(scenario, replace(sample.reading, fields=fields))
    results = mention_results(posterior)
    results.insert(0, ROW, shard[ROW])
    found = Findings.of(posterior, results)
    rows = shard[ROW].to_numpy(np.int32)
    sets = np.column_stack([rows, rows[rival_sets(posterior, DOUBT, MOST_RIVALS)]])
    del posterior
    return_freed_memory()
    return Solved(results, found, sets)


def sets_of(found: Sequence[np.ndarray], n_rows: int) -> np.ndarray:
    """The `Solved.sets` of all the shards, as a label for each row."""
    labels = np.zeros(n_rows, np.int32)
    for own in found:
        labels[own[:, 0]] = own[:, 1]
    return labels


def gain(results: Sequence[pd.DataFrame], before: np.ndarray) -> float:
    """The share of some shards' matches whose rows were in two shards `before`."""
    now = sum(_matches(own["cluster"]) for own in results)
    kept = sum(_matches(own[["cluster"]].assign(shard=before[own[ROW]])) for own in results)
    return (now - kept) / max(now, 1)


def _matches(labels: pd.Series | pd.DataFrame) -> int:
    sizes = labels.value_counts().to_numpy()
    return int(sizes @ (sizes - 1)) // 2
