"""An earlier result, whose ids the next is to keep."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class EarlierResult:
    """The user's rows as they were, and their clusters."""

    name: str  # of its file
    table: pd.DataFrame  # all text, without erviz's columns
    clusters: np.ndarray  # one a row; for named transactions every source, then every target
    highest: int  # of all the ids ever given
