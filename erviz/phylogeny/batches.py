"""One table of a list and the batches of names that were attached to it."""

from collections.abc import Sequence

import pandas as pd

from erviz.data import NameList
from erviz.data.originals import Originals
from erviz.data.result_table import with_results
from erviz.phylogeny.result import Phylogeny

RESULTS = ["cluster", "parent", "parent_probability"]


def table_with_batches(stages: Sequence[Phylogeny]) -> pd.DataFrame:
    """The `table` of a phylogeny, then that of each `attach` in turn, numbered in `batch` from 1.

    A batch's names go under the list's own header for them, and other columns keep theirs.
    """
    header = _name_header(stages[0].rows)
    tables, results = [], []
    for batch, stage in enumerate(stages):
        rows, own = stage.rows, _name_header(stage.rows)
        headers = {kept: kept for kept in rows.table}
        if own and header and header not in headers:
            headers[own] = header
        tables.append((rows.table.rename(columns=headers), rows.originals.renamed(headers)))
        found = stage.table().iloc[:, -len(RESULTS) :].set_axis(RESULTS, axis=1)
        results.append(found.assign(batch=batch))
    texts = pd.concat([table for table, _ in tables], ignore_index=True).fillna("")
    typed = Originals.stacked(tables).typed(texts)
    return with_results(typed, dict(pd.concat(results, ignore_index=True)))


def _name_header(rows: NameList) -> str | None:
    """The column that holds the names, unless they were put together from several."""
    names = [name.strip() for name in rows.names]
    return next((h for h in rows.table if rows.table[h].str.strip().tolist() == names), None)
