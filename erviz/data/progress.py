"""How long work reports on itself."""

from collections.abc import Callable

# Called with the share done and the stage's name. To cancel the work, raise from it.
Progress = Callable[[float, str], None]


def silent(done: float, stage: str) -> None:
    """Report nothing."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage's progress as the stretch of the whole from `start` to `end`."""
    return lambda done, stage: progress(start + (end - start) * done, stage)
