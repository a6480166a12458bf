"""Numbers with their nouns."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, as in "1 pair" and "5,017 pairs"."""
    return f"{number:,.12g} {noun if number == 1 else plural or noun + 's'}"
