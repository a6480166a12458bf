"""A bag of names, the input of a phylogeny."""

from dataclasses import dataclass, field

import pandas as pd

from erviz.data.originals import Originals


@dataclass(frozen=True, eq=False)
class NameList:
    """One entry for each row of `table`. A blank name stays, as "", and joins nothing."""

    table: pd.DataFrame  # the user's rows, all text
    names: tuple[str, ...]
    counts: tuple[int, ...]
    entities: tuple[str, ...] | None = None  # truth; "" where a row has no label
    canonical: tuple[bool, ...] | None = None
    originals: Originals = field(default_factory=Originals)

    def __len__(self) -> int:
        return len(self.names)
