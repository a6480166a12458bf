"""The cluster ids that a scenario's rows have been given before."""

from dataclasses import dataclass

import numpy as np

NO_ID = -1
LARGEST_ID = 10**15 - 1  # a spreadsheet keeps fifteen digits


@dataclass(frozen=True, eq=False)
class LastTime:
    """The result of an earlier export, against which changes are listed."""

    clusters: np.ndarray  # the id that each present mention had; NO_ID for a new one
    departed: tuple[tuple[int, str], ...] = ()  # the id and name of each entity that lost rows


@dataclass(frozen=True, eq=False)
class ClusterIds:
    """What a result needs in order to keep the ids of an earlier one."""

    clusters: np.ndarray  # one for each mention or alias; NO_ID for a new one
    highest: int | None = None  # of all ever given; None while no id can have been lost
    last_time: LastTime | None = None

    @property
    def last(self) -> int:
        """The id after which fresh ones start."""
        return max(int(self.clusters.max(initial=0)), self.highest or 0)
