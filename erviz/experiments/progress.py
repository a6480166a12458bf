"""One bar for several pieces of work."""

from erviz.data import Progress


def part_of(progress: Progress, piece: int, pieces: int) -> Progress:
    """The `Progress` of one of several equal pieces, counted from 0."""
    return lambda done, stage: progress((piece + done) / pieces, stage)
