"""What was learnt from a table, frozen so that it can be saved and used again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FieldRates:
    """How one field behaves. Each tuple has a chance for each of its kind's levels, then "new"."""

    name: str
    kind: str
    copies: tuple[float, ...]  # among the rows of one entity
    kin: tuple[float, ...]  # between two entities that belong together, such as relatives
    agreement: float = 1.0  # how often two rows of one entity have the same value, or a slip of it
    weight: float = 1.0  # under 1 if it follows from another field
    follows: str = ""  # which one


@dataclass(frozen=True)
class Learnt:
    """The rates of each field, and the prior."""

    fields: tuple[FieldRates, ...]
    shapes: tuple[tuple[int, int, int], ...]  # rows, those from a second table, and such entities
    kin_pairs: float  # how many pairs of entities are kin
    unsettled: float = 0.0  # the share of the rows that the last round of learning still moved

    @property
    def entities(self) -> int:
        """How many there are."""
        return sum(entities for *_, entities in self.shapes)
