"""How long work reports on itself."""

from collections.abc import Callable

# Called with the share done and the stage's name. To cancel the work, raise from it.
Progress = Callable[[float, str], None]


def silent(done: float, stage: str) -> None:
    """Report nothing."""
