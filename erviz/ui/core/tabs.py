"""What the server holds for each browser tab, and for how long.

Streamlit's session ends with every reload. A `Tab` outlasts it, under a random key that only the
browser tab knows.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from cachetools import TTLCache

from erviz.data import limits
from erviz.ui.core.footprint import footprint

GRACE_SECONDS = 20  # long enough for a reload, which should not end a job


@dataclass(eq=False)
class Tab:
    """One tab's `values`, which are its work, and `caches`, which can be worked out again."""

    values: dict[str, Any] = field(default_factory=dict)
    caches: dict[str, Any] = field(default_factory=dict)
    at_stake: dict[str, str] = field(default_factory=dict)  # what to name if the values are lost
    left: threading.Event = field(default_factory=threading.Event)  # ends its jobs

    def clear(self) -> None:
        """Drop everything, and end the jobs."""
        self.left.set()
        for held in (self.values, self.caches, self.at_stake):
            held.clear()


@dataclass
class _Presence:
    tab: Tab
    connections: int = 0
    last_seen: float = 0.0


class Tabs:
    """All tabs by their keys. Of those that have gone, the longest gone are dropped first."""

    def __init__(
        self,
        seconds: float = limits.KEPT_HOURS * 3600,
        size: int = limits.KEPT_BYTES,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        self._present: dict[str, _Presence] = {}
        self._gone: TTLCache[str, tuple[Tab, int]] = TTLCache(size, seconds, clock, _weight)
        self._lock = threading.Lock()

    def find(self, key: str) -> Tab | None:
        """The tab of this key, unless it is unknown or has been dropped."""
        with self._lock:
            if key in self._present:
                return self._present[key].tab
            return self._gone.get(key, (None, 0))[0]

    def connect(self, key: str, tab: Tab) -> None:
        """Hold `tab` at least until `disconnect`."""
        with self._lock:
            self._gone.pop(key, None)
            self._present.setdefault(key, _Presence(tab)).connections += 1
            if tab.left.is_set():
                tab.left = threading.Event()

    def disconnect(self, key: str) -> None:
        """Note the end of one connection. After a reload, the next may have begun already."""
        with self._lock:
            if presence := self._present.get(key):
                presence.connections -= 1
                presence.last_seen = self._clock()

    def forget(self, key: str) -> None:
        """Drop a tab at once."""
        if tab := self.find(key):
            tab.clear()
        with self._lock:
            self._present.pop(key, None)
            self._gone.pop(key, None)

    def sweep(self) -> None:
        """End the jobs of tabs that have gone, keep just their work, and drop what has expired."""
        with self._lock:
            self._gone.expire()
            leaving = {key: p.tab for key, p in self._present.items() if self._has_gone(key)}
            for tab in leaving.values():
                tab.left.set()
                tab.caches.clear()
        for key, tab in leaving.items():
            weight = footprint(tab)  # seconds for a large file, so not under the lock
            with self._lock, suppress(ValueError):  # raised for more than the whole allowance
                if self._has_gone(key):
                    del self._present[key]
                    self._gone[key] = tab, weight

    def _has_gone(self, key: str) -> bool:
        presence = self._present.get(key)
        if presence is None or presence.connections:
            return False
        return self._clock() - presence.last_seen > GRACE_SECONDS


def _weight(entry: tuple[Tab, int]) -> int:
    return entry[1]
