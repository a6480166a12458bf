"""What an analyst knows, or wants to try, about a whole column."""

from dataclasses import dataclass

from erviz.data.errors import InputError

SAME_IF, DIFFERENT_IF, PREFER = "same-if", "different-if", "prefer"
KINDS = {
    SAME_IF: "rows with one “{header}” are one entity",
    DIFFERENT_IF: "no entity holds two values of “{header}”",
    PREFER: "where rows disagree, one whose “{header}” is “{value}” wins",
}


@dataclass(frozen=True)
class Rule:
    """That rows with one value are one entity ("same-if"), or none holds two ("different-if").

    "prefer" groups nothing: in a merged record, a row that has `value` wins a disagreement.
    A rule that is not `active` is kept but ignored.
    """

    kind: str
    header: str
    value: str = ""
    note: str = ""
    active: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in KINDS:
            raise InputError(f"Unknown rule {self.kind!r}. Choose from {', '.join(KINDS)}.")

    @property
    def claim(self) -> tuple[str, str, str]:
        """The rule, whatever its note and its switch."""
        return self.kind, self.header, self.value

    @property
    def sentence(self) -> str:
        """The rule in words, with a capital."""
        return str(self)[0].upper() + str(self)[1:]

    def __str__(self) -> str:
        return KINDS[self.kind].format(header=self.header, value=self.value)
