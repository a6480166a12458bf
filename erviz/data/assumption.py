"""What an analyst knows, or wants to try, about two references."""

from dataclasses import dataclass
from typing import Literal

from erviz.data.errors import InputError


@dataclass(frozen=True)
class Assumption:
    """That `a` and `b` are the same entity, or different ones.

    Each is an alias, a spelling or a record id. One that is not `active` is kept but ignored.
    """

    kind: Literal["same", "different"]
    a: str
    b: str
    note: str = ""
    active: bool = True

    def __post_init__(self) -> None:
        if self.kind not in ("same", "different"):
            raise InputError(f"An assumption is 'same' or 'different', not {self.kind!r}.")

    def __str__(self) -> str:
        return f"{self.a!r} and {self.b!r} are {'the same' if self.kind == 'same' else 'different'}"
