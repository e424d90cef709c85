"""This module keeps the whole server within one budget of memory.

Work is in the store, and in memory only while its visitor is active. The caches of derived results are emptied whenever
the process holds too much, and large uploads are turned away if that is not enough.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Protocol
from weakref import WeakSet

import psutil

from treeviz import environment
from treeviz.errors import TreevizError
from treeviz.files.limits import MEGABYTE
from treeviz.messages import msg

SECONDS_UNUSED = 30 * 60  # A cache that is unused for this long is emptied, however much memory is free.
LARGE_FILE = 5 * MEGABYTE
READING_PEAK = 6  # Reading a file takes up to this many times its size.
SMALL_UPLOAD = MEGABYTE  # An upload of up to this size is never turned away.
MAX_OVERRUN = 1.5  # No other upload may take the process beyond this many times its budget.
SERVER_BUSY = msg("The server is too busy to take a file of this size. Try again in a few minutes.")


class DerivedCache(Protocol):
    """The budget sees a cache as a `DerivedCache`, which it may empty at any time."""

    last_used: float | None  # None while it is empty
    is_shared: bool

    def forget_all(self) -> None: ...


def _resident_bytes() -> int:
    """Return the memory that the server uses, after Arrow's allocator and C's have given back what was freed."""
    import pyarrow as pa  # slow to import, and the server starts without it

    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
    return psutil.Process().memory_info().rss


class Budget:
    """A `Budget` empties caches and turns uploads away, to keep the process within `total` bytes."""

    def __init__(
        self, total: int, measure: Callable[[], int] = _resident_bytes, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.total, self.clock, self._measure = total, clock, measure
        self._derived: WeakSet[DerivedCache] = WeakSet()
        self._arriving: Counter[str] = Counter()  # bytes, by the address that they come from
        self._lock, self._large_file = threading.Lock(), threading.Lock()

    def count_derived(self, derived: DerivedCache) -> None:
        with self._lock:
            self._derived.add(derived)

    def _has_space(self, size: int, address: str) -> bool:
        """Tell whether an upload fits. Uploads may take half the budget, and those from one address a quarter."""
        own, everyones = self._arriving[address], self._arriving.total() + size
        if everyones > self.total / 2 or (own and own + size > self.total / 4):
            return False
        return self._measure() + everyones <= MAX_OVERRUN * self.total

    @contextmanager
    def arriving(self, size: int, address: str) -> Iterator[None]:
        """Count an upload while it is being received, or a whole class could send more at once than fits."""
        with self._lock:
            if size > SMALL_UPLOAD and not self._has_space(size, address):
                raise TreevizError(SERVER_BUSY)
            self._arriving += Counter({address: size})
        try:
            yield
        finally:
            with self._lock:
                self._arriving -= Counter({address: size})

    @contextmanager
    def reading(self, size: int) -> Iterator[None]:
        """Let only one large file be read at a time, and free memory for it first."""
        with self._large_file if size > LARGE_FILE else nullcontext():
            if size > LARGE_FILE:
                self.release(READING_PEAK * size)
            yield

    def release(self, needed: int = 0) -> bool:
        """Empty the caches that are idle, and then others, least recently used first, until `needed` bytes fit.

        Tell whether they do. The latest visitor's cache is spared unless it is idle, or one huge table would be read
        again at every click.
        """
        with self._lock:
            uses = [(used, each) for each in self._derived if (used := each.last_used) is not None]
        uses.sort(key=lambda use: use[0])
        latest = next((each for _, each in reversed(uses) if not each.is_shared), None)
        held = self._measure()
        for used, each in uses:
            is_unused = self.clock() - used > SECONDS_UNUSED
            if is_unused or (held + needed > self.total and each is not latest):
                each.forget_all()
                held = self._measure()
        return held + needed <= self.total


BUDGET = Budget(environment.memory_megabytes() * MEGABYTE)
