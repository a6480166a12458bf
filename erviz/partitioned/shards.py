"""One shard, solved as any table is, but with its values as rare as the whole table has them."""

import gc
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from erviz.association.answers.posterior import Posterior
from erviz.association.answers.resolving import resolved_as_read
from erviz.association.answers.user_rows import mention_results
from erviz.columns.field import Field
from erviz.data import Mentions, Parameters, Scenario
from erviz.data.learnt import Learnt
from erviz.parallel.shuffle import TO
from erviz.partitioned.reading import ROW, Sample, hashed

COUNT_TYPES = {"value": "uint64", "rows": "int64", "shard": "int32"}
ELSEWHERE_TYPES = {"value": "uint64", "rows": "int64"}
RESULT_TYPES = {ROW: "int64", "cluster": "int64", "canonical": "str", "confidence": "float64"}
_ID = "\0row"  # no table has this header


class Findings(NamedTuple):
    """What is kept of a posterior, apart from its table."""

    entities: int
    learnt: Learnt | None
    columns: pd.DataFrame
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, posterior: Posterior, results: pd.DataFrame) -> "Findings":
        """`results` has the posterior's `cluster` of each mention."""
        entities, learnt = int(results["cluster"].max()), posterior.scenario.learnt
        return cls(entities, learnt, posterior.columns(), posterior.warnings)


def in_order(shard: pd.DataFrame) -> pd.DataFrame:
    """Rows as the folder has them, whichever way they came."""
    return shard.sort_values(ROW, ignore_index=True)


def value_counts(shard: pd.DataFrame, number: int, n_fields: int, n: int) -> pd.DataFrame:
    """How many of a shard's rows have each value, addressed to that value's partition."""
    keys = np.concatenate([hashed(shard[str(k)], k) for k in range(n_fields)])
    values, rows = np.unique(keys[keys != 0], return_counts=True)
    to = (values % n).astype(np.int32)
    return pd.DataFrame({"value": values, "rows": rows, "shard": np.int32(number), TO: to})


def counts_elsewhere(counts: pd.DataFrame) -> pd.DataFrame:
    """For each shard with one of a partition's values, the rows of other shards that have it."""
    counts = counts.reset_index(drop=True).rename(columns={"shard": TO})
    counts["rows"] = counts.groupby("value", sort=False)["rows"].transform("sum") - counts["rows"]
    return counts[counts["rows"] > 0]


def solved(
    shard: pd.DataFrame,
    elsewhere: pd.DataFrame,
    sample: Sample,
    parameters: Parameters,
    n_rows: int,
    first: Findings | None,
) -> tuple[pd.DataFrame, Findings]:
    """A shard's results. The `first` shard learns the rates, and all the others take them."""
    counts = elsewhere.set_index("value")["rows"]

    def in_shard(k: int, field: Field) -> Field:
        own = field.holding(shard[str(k)])
        values = own.values if len(own.values) else field.values[:1]  # no field may have none
        rows = counts.reindex(hashed(values, k), fill_value=0).to_numpy() * (not field.is_unique)
        return replace(own, values=values, elsewhere=rows, times=n_rows / len(shard))

    fields = tuple(in_shard(k, field) for k, field in enumerate(sample.fields))
    table = pd.DataFrame({header: shard[own] for header, own in sample.name_columns.items()})
    table[_ID] = shard[ROW].astype("str")
    mentions = Mentions(
        table, replace(sample.mentions.columns, record=_ID, entity=None, count=None)
    )
    mentions.workings.is_wanted = False  # no session is saved
    scenario = Scenario.from_mentions(mentions).replace(
        parameters=parameters, learnt=first.learnt if first else None
    )
    posterior = resolved_as_read(scenario, replace(sample.reading, fields=fields))
    results = mention_results(posterior)
    results.insert(0, ROW, shard[ROW])
    found = Findings.of(posterior, results)
    del posterior
    gc.collect()  # it has cycles, and Dask pauses a worker for memory that it cannot spill
    return results, found
