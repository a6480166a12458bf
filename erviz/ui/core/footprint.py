"""How much memory a value holds on to."""

import gc
import sys
from types import FrameType, FunctionType, ModuleType

import numpy as np
import pandas as pd

_SHARED = (type, ModuleType, FunctionType, FrameType)  # these are shared, so not counted


def footprint(value: object) -> int:
    """The bytes of `value` and of all that it refers to, each part counted once.

    Examples
    --------
    >>> numbers = np.zeros(1_000_000)
    >>> round(footprint({"all": numbers, "half": numbers[::2]}) / 1e6)
    8
    """
    total, seen, waiting = 0, set(), [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen or isinstance(part, _SHARED):
            continue
        seen.add(id(part))
        total += sys.getsizeof(part)
        if isinstance(part, np.ndarray):
            # Memory that a kernel allocated has an owner which does not know its own size.
            if isinstance(part.base, np.ndarray):
                waiting.append(part.base)
            elif part.base is not None:
                total += part.nbytes
        elif not isinstance(part, pd.DataFrame | pd.Series | pd.Index):  # these count their cells
            waiting.extend(gc.get_referents(part))
    return total
