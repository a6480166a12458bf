"""A person's choice of one cell for a merged record."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pick:
    """A row whose cell is to be its entity's. It follows the row if the entities change."""

    record: str
    header: str
