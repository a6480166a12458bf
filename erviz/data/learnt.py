"""What was learnt from a table, frozen so that it can be saved and used again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FieldRates:
    """How one field behaves. The first three tuples have a chance for each of its kind's levels,
    and then for a new value."""

    name: str
    kind: str
    copies: tuple[float, ...]  # among the rows of one entity
    kin: tuple[float, ...]  # between loose kin, such as colleagues or the goods of one brand
    close_kin: tuple[float, ...] = ()  # between kin who share all else; if empty, as `copies`
    agreement: float = 1.0  # how often any two rows of one entity have the value, or a slip of it
    lasts: bool = False  # whether an entity has one true value, or its value may change
    follows: tuple[str, ...] = ()  # sharper fields that it depends on, as a town on its postcode
    bound: float = 0.0  # how often strangers who agree in one of those agree in this too
    new_if: tuple[float, ...] = ()  # the chance of a new value if one agrees, and if none does
    survival: tuple[float, ...] = ()  # for text: how often a copy keeps a word, for each class
    word_survival: tuple[tuple[str, float], ...] = ()  # and for the words that are unlike theirs


@dataclass(frozen=True)
class Learnt:
    """The rates of each field, and the prior."""

    fields: tuple[FieldRates, ...]
    shapes: tuple[tuple[int, int, float], ...]  # rows, those from a second table, such entities
    kin_pairs: float  # how many pairs of entities are kin
    close_share: float = 0.0  # and the share of those that are close kin
    unsettled: float = 0.0  # the share of the rows that the last round of learning still moved

    @property
    def entities(self) -> int:
        """How many there are."""
        return max(round(sum(entities for *_, entities in self.shapes)), 1)
