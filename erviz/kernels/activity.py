"""Whether a kernel is being compiled. Loading one from the cache does not count."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Only the holder of numba's compiler lock changes the depth, or calls those who wait.
_depth = 0
_waiting: dict[object, Callable[[], None]] = {}


def compiling() -> bool:
    """Whether any thread is compiling at this moment."""
    return _depth > 0


@contextmanager
def on_first_compile(callback: Callable[[], None]) -> Iterator[None]:
    """While this is entered, the first compilation on any thread calls `callback`."""
    key = object()
    _waiting[key] = callback
    try:
        yield
    finally:
        _waiting.pop(key, None)


def note_start() -> None:
    global _depth
    _depth += 1
    while _waiting:
        _waiting.popitem()[1]()


def note_end() -> None:
    global _depth
    _depth -= 1
