"""Noticing that a kernel is being compiled, which happens only until numba has cached it."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from numba.core import event


def on_first_compile(callback: Callable[[], None]) -> AbstractContextManager[object]:
    """While this is entered, the first compilation on any thread calls `callback`."""
    return event.install_listener("numba:compile", _Once(callback))


class _Once(event.Listener):
    def __init__(self, callback: Callable[[], None]) -> None:
        self.pending = [callback]

    def on_start(self, _: event.Event) -> None:
        while self.pending:
            self.pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass
