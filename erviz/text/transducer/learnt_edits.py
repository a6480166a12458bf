"""What a transducer has learnt, as tables."""

import numpy as np
import pandas as pd

from erviz.text.transducer.alignment import OPERATIONS
from erviz.text.transducer.moves import SHAPE, Move
from erviz.text.transducer.mutation_model import Transducer

_LEAST_COUNT = 0.05


def character_edits(transducer: Transducer) -> pd.DataFrame:
    """Rows of operation, parent, child and expected count, commonest first."""
    substitutions, insertions = transducer.counts.edits
    deletions = transducer.counts.moves[..., Move.DELETE].sum(axis=(0, 2))
    inserted = insertions.sum(axis=0)
    rows = [
        *(
            ("substitute", chr(a), chr(b), substitutions[a, b])
            for a, b in np.argwhere(substitutions)
            if a != b
        ),
        *(("delete", chr(a), "", deletions[a]) for a in np.flatnonzero(deletions) if a),
        *(("insert", "", chr(b), inserted[b]) for b in np.flatnonzero(inserted)),
    ]
    table = pd.DataFrame(rows, columns=["operation", "parent", "child", "count"])
    table = table[table["count"] >= _LEAST_COUNT]
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def move_rates(transducer: Transducer) -> pd.DataFrame:
    """Rows of operation, expected count, and its probability at the start and now.

    A probability is the mean over the occasions on which the move could be made.
    """
    counts = transducer.counts.moves
    start = Transducer(transducer.model).tables.moves.reshape(SHAPE)
    learnt = transducer.tables.moves.reshape(SHAPE)
    # The second term counts every occasion alike when nothing has been learnt.
    occasions = counts.sum(axis=-1) + 1e-12
    rows = []
    for operation in dict.fromkeys(OPERATIONS.values()):
        moves = [move for move, name in OPERATIONS.items() if name == operation]
        before, after = start[..., moves].sum(axis=-1), learnt[..., moves].sum(axis=-1)
        if before.any() and operation not in ("stop", "keep order"):
            weights = occasions * (before > 0)
            means = (np.average(rate, weights=weights) for rate in (before, after))
            rows.append((operation, counts[..., moves].sum(), *means))
    return pd.DataFrame(rows, columns=["operation", "count", "start", "learnt"])
