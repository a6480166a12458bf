"""The labels in a result table, for scoring."""

from typing import Any

import pandas as pd

from erviz.data import InputError
from erviz.io.tables.headers import key
from erviz.io.tables.reader import TableSource, read_table


def read_labels(source: TableSource, **reading: Any) -> tuple[pd.Series, pd.Series]:
    """Each row's cluster and true entity. Of several runs' columns, the latest is used."""
    table = read_table(source, **reading, expected=("cluster", "entity"))
    runs = max(key(header).count("erviz") for header in table.frame.columns)
    names = ["erviz" * n + "cluster" for n in range(runs, -1, -1)]
    cluster, entity = table.find(*names), table.find("entity")
    if cluster is None:
        raise InputError(
            f"{table.name} has no column 'cluster'. {table.listing()} "
            "Score a table that resolve or phylogeny wrote."
        )
    if entity is None or not any(table.cells(entity)):
        raise InputError(
            f"{table.name} has no true labels. Put each row's true label in a column 'entity'."
        )
    return table.frame[cluster].str.strip(), table.frame[entity].str.strip()
