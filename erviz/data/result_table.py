"""The user's rows with erviz's columns beside them."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from erviz.data.mentions import Mentions

PREFIX = "erviz_"
_OF_THE_TABLE = ("highest_id",)


def result_prefix(headers: Iterable[str], new: Iterable[str]) -> str:
    """What to put before all the `new` headers so that none repeats a user's, in any case."""
    taken, new = {header.strip().casefold() for header in headers}, list(new)
    prefix = ""
    # A file may hold only prefixed results of an earlier run, which `score` would prefer.
    while any(
        header == prefix + name or header.endswith(PREFIX + prefix + name)
        for header in taken
        for name in new
    ):
        prefix += PREFIX
    return prefix


def with_results(table: pd.DataFrame, results: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """The table and then the `results`, one value a row. On a clash they all get `erviz_`.

    Examples
    --------
    >>> table = pd.DataFrame({"name": ["Ann"], "Cluster": ["north"]})
    >>> list(with_results(table, {"cluster": [1], "confidence": [0.9]}))
    ['name', 'Cluster', 'erviz_cluster', 'erviz_confidence']
    """
    prefix = result_prefix(table.columns, results)
    columns = {
        prefix + name: values.array if isinstance(values, pd.Series) else values
        for name, values in results.items()
    }
    return pd.concat([table, pd.DataFrame(columns, index=table.index)], axis=1)


def with_mention_results(mentions: Mentions, results: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """As `with_results`, from one value a mention. Each party gets each column."""
    if not mentions.columns.ends:
        return with_results(mentions.table, results)
    roles = mentions.columns.roles
    halves = {name: np.split(np.asarray(values), len(roles)) for name, values in results.items()}
    once = {name: halves.pop(name)[0] for name in _OF_THE_TABLE if name in halves}
    return with_results(
        mentions.table,
        {f"{side}_{name}": halves[name][k] for k, side in enumerate(roles) for name in halves}
        | once,
    )
