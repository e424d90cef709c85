"""One budget of memory for the whole server.

What visitors brought or made may take half of it, and is never dropped. What is derived from that takes what is left,
and is released whenever the process holds too much.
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

SETTING, DEFAULT_MEGABYTES, MIN_MEGABYTES = "TREEVIZ_MEMORY_MB", 1_500, 500
SECONDS_UNUSED = 30 * 60  # after which derived results are released, however much room there is
LARGE_FILE = 5 * MEGABYTE
READING_PEAK = 6  # times the size of the file
NO_ROOM = msg("The server has no room for more work. Clear your workspace, or try again later.")


class Work(Protocol):
    size: int


class Derived(Protocol):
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
    def __init__(
        self, total: int, measure: Callable[[], int] = _resident_bytes, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.total, self.clock, self._measure = total, clock, measure
        self._work: WeakSet[Work] = WeakSet()
        self._derived: WeakSet[Derived] = WeakSet()
        self._arriving = 0
        self._lock, self._large_file = threading.RLock(), threading.Lock()

    def count_work(self, work: Work) -> None:
        with self._lock:
            self._work.add(work)

    def count_derived(self, derived: Derived) -> None:
        with self._lock:
            self._derived.add(derived)

    def admit(self, more: int) -> None:
        with self._lock:
            if more > 0 and more + self._arriving + sum(work.size for work in self._work) > self.total / 2:
                raise TreevizError(NO_ROOM)

    @contextmanager
    def arriving(self, size: int) -> Iterator[None]:
        """An upload counts as work while it is on its way, or a whole class could send more than fits at once."""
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
        """Large files are read one at a time, and room is made for each."""
        with self._large_file if size > LARGE_FILE else nullcontext():
            if size > LARGE_FILE:
                self.release(READING_PEAK * size)
            yield

    def release(self, needed: int = 0) -> None:
        """The longest unused first. The latest visitor keeps theirs, or one huge table would be read at every click."""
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
    text = os.environ.get(SETTING, str(DEFAULT_MEGABYTES))
    if not text.strip().isdecimal() or int(text) < MIN_MEGABYTES:
        fault = msg("{setting} must be a whole number of at least {least}, not {value}.")
        raise TreevizError(fault.given(setting=SETTING, least=MIN_MEGABYTES, value=repr(text)))
    return int(text)


BUDGET = Budget(megabytes_allowed() * MEGABYTE)
