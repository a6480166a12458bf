"""The model's part in finding a row again: are an earlier row and a present one the same entity?"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from erviz.association.answers.posterior import Posterior
from erviz.data import Mentions, Scenario
from erviz.data.result_table import result_prefix
from erviz.upkeep.finding import Judge

SURE = 0.95
OTHERS = 2_000  # present rows weighed beside those in question, to show what is common


def judge(resolve: Callable[[Scenario], Posterior], scenario: Scenario) -> Judge | None:
    """Resolves the rows in question together. None unless the scenario has one record a row."""
    mentions = scenario.mentions
    if mentions is None or len(mentions) != len(mentions.table):
        return None

    def same(earlier: pd.DataFrame, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        assert mentions is not None
        others = np.argsort(mentions.name_ranks, kind="stable")[:: len(mentions) // OTHERS + 1]
        present = mentions.table.iloc[np.append(places, np.setdiff1d(others, places))]
        earlier = earlier.drop(columns=[mentions.columns.group], errors="ignore")
        table = pd.concat([earlier, present], ignore_index=True)[list(present)].fillna("")
        record = result_prefix(table, ["place"]) + "place"
        table[record] = "\0" + table.index.astype("str")
        columns = replace(
            mentions.columns, record=record, entity=None, file=None, files=(), link=None
        )
        parameters = scenario.parameters.updated(method="auto")
        both = Mentions(table, columns)
        posterior = resolve(
            Scenario.from_mentions(both, learnt=scenario.learnt, parameters=parameters)
        )
        rows = pd.DataFrame({"cluster": posterior._clusters, "id": both.record_ids}).reset_index()
        n = len(earlier)
        pairs = rows[:n].merge(rows[n : n + len(places)], on="cluster")
        chances = map(posterior.pair, pairs["id_x"], pairs["id_y"])
        pairs = pairs[np.fromiter(chances, float) >= SURE]
        return pairs["index_x"].to_numpy(), pairs["index_y"].to_numpy() - n

    return same
