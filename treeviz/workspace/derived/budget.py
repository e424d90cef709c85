"""This module keeps the whole server within one budget of memory.

What visitors brought or made may take half of it, and is never dropped. The caches of derived results take what is
left, and are emptied whenever the process holds too much.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Protocol
from weakref import WeakSet

import psutil

from treeviz.errors import TreevizError
from treeviz.files.limits import MEGABYTE
from treeviz.messages import msg

ENVIRONMENT_VARIABLE = "TREEVIZ_MEMORY_MB"
DEFAULT_MEGABYTES, MIN_MEGABYTES = 1_500, 500
SECONDS_UNUSED = 30 * 60  # A cache that is unused for this long is emptied, however much memory is free.
LARGE_FILE = 5 * MEGABYTE
READING_PEAK = 6  # Reading a file takes up to this many times its size.
SERVER_FULL = msg("The server has no room for more work. Clear your workspace, or try again later.")


class StoredWork(Protocol):
    """The budget sees a visitor as `StoredWork`: a number of bytes that it must not free."""

    size: int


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
    """A `Budget` refuses new work and empties caches, to keep the process within `total` bytes."""

    def __init__(
        self, total: int, measure: Callable[[], int] = _resident_bytes, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.total, self.clock, self._measure = total, clock, measure
        self._work: WeakSet[StoredWork] = WeakSet()
        self._derived: WeakSet[DerivedCache] = WeakSet()
        self._arriving = 0
        self._lock, self._large_file = threading.RLock(), threading.Lock()

    def count_work(self, work: StoredWork) -> None:
        with self._lock:
            self._work.add(work)

    def count_derived(self, derived: DerivedCache) -> None:
        with self._lock:
            self._derived.add(derived)

    def admit(self, more: int) -> None:
        """Raise an error if `more` bytes would take the visitors' work beyond half of the budget."""
        with self._lock:
            if more > 0 and more + self._arriving + sum(work.size for work in self._work) > self.total / 2:
                raise TreevizError(SERVER_FULL)

    @contextmanager
    def arriving(self, size: int) -> Iterator[None]:
        """Count an upload as work while it is being received, or a whole class could send more at once than fits."""
        with self._lock:
            self.admit(size)
            self._arriving += size
        try:
            yield
        finally:
            with self._lock:
                self._arriving -= size

    @contextmanager
    def reading(self, size: int) -> Iterator[None]:
        """Let only one large file be read at a time, and free memory for it first."""
        with self._large_file if size > LARGE_FILE else nullcontext():
            if size > LARGE_FILE:
                self.release(READING_PEAK * size)
            yield

    def release(self, needed: int = 0) -> None:
        """Empty the caches that are idle, and then others, least recently used first, until `needed` bytes fit.

        The latest visitor's cache is spared unless it is idle, or one huge table would be read again at every click.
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


def megabytes_allowed() -> int:
    text = os.environ.get(ENVIRONMENT_VARIABLE, str(DEFAULT_MEGABYTES))
    if not text.strip().isdecimal() or int(text) < MIN_MEGABYTES:
        fault = msg("{setting} must be a whole number of at least {least}, not {value}.")
        raise TreevizError(fault.given(setting=ENVIRONMENT_VARIABLE, least=MIN_MEGABYTES, value=repr(text)))
    return int(text)


BUDGET = Budget(megabytes_allowed() * MEGABYTE)
