"""The decorators that every kernel goes through.

Under NUMBA_DISABLE_JIT=1 they leave a function as it is, so that it can be stepped through.
"""

from collections.abc import Callable
from typing import Any

from numba import config, njit
from numba.core import event

from erviz.kernels import activity
from erviz.kernels.cache import KernelCache

# Compiled code mixes Python's integers with numpy's, which type checkers take for a fault.
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

INTERPRETED: bool = config.DISABLE_JIT  # type: ignore[attr-defined]


def compiled(**options: Any) -> Decorator:
    """For a function that only kernels call. The options are numba's."""
    return njit(nogil=True, **options)


def cached(is_linked: bool = False, **options: Any) -> Decorator:
    """For a kernel that Python calls. It is kept on disk with all that it calls.

    If other kernels call it too, it `is_linked`.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        dispatcher: Any = compiled(**options)(function)
        if not INTERPRETED:
            dispatcher._cache = KernelCache(function, is_linked)
        return dispatcher

    return decorate


class _Listener(event.Listener):
    def on_start(self, _: event.Event) -> None:
        activity.note_start()

    def on_end(self, _: event.Event) -> None:
        activity.note_end()


event.register("numba:compile", _Listener())
