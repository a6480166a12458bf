"""What an analyst knows, or wants to try, about two references."""

from dataclasses import dataclass

from erviz.data.errors import InputError

KINDS = {
    "same": "are the same",
    "different": "are different",
    "linked": "dealt with each other",
    "unlinked": "never dealt with each other",
}


@dataclass(frozen=True)
class Assumption:
    """That `a` and `b` are the "same" entity or "different" ones.

    "linked" adds a transaction between them, and "unlinked" removes those that the data has.
    Each is an alias, a spelling or a record id. One that is not `active` is kept but ignored.
    """

    kind: str
    a: str
    b: str
    note: str = ""
    active: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in KINDS:
            raise InputError(f"Unknown assumption {self.kind!r}. Choose from {', '.join(KINDS)}.")

    def __str__(self) -> str:
        return f"{self.a!r} and {self.b!r} {KINDS[self.kind]}"
