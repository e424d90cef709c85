"""All visitors share one interpreter, on which many threads at once get less done than one after another.

So pages are drawn in turn. One that turns out slow goes on beside the others, and lets them go first.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS_OF_TURN = 0.1  # after which the next page begins, whatever this one is doing or waiting for
SECONDS_IN_LINE = 0.25  # at most, between two steps of slow work
SLOW_AT_ONCE = 2


class _Turn:
    def __init__(self) -> None:
        self.begun, self.over = threading.Event(), threading.Event()
        self.due = 0.0

    @property
    def is_stuck(self) -> bool:
        """Tell whether it is long overdue. It may be waiting for the result of the very work that would wait for it."""
        return self.begun.is_set() and time.monotonic() > self.due + SECONDS_IN_LINE

    def begin_after(self, before: "_Turn | None") -> None:
        if before:
            before.begun.wait()
            before.over.wait(before.due - time.monotonic())
        self.due = time.monotonic() + SECONDS_OF_TURN
        self.begun.set()


_quick: list[_Turn] = []  # in the order of their coming
_slow: list[_Turn] = []
_lock = threading.Lock()
_own: ContextVar[_Turn | None] = ContextVar("turn", default=None)


@contextmanager
def drawing_a_page() -> Iterator[None]:
    turn = _Turn()
    with _lock:
        before = _quick[-1] if _quick else None
        _quick.append(turn)
    token = _own.set(turn)
    try:
        turn.begin_after(before)
        yield
    finally:
        _own.reset(token)
        with _lock:
            (_quick if turn in _quick else _slow).remove(turn)
        turn.over.set()


def give_way() -> None:
    """For long work to call between its steps. It never waits for long, since another may be waiting for its result."""
    turn = _own.get()
    if turn is None or time.monotonic() < turn.due:
        return
    with _lock:
        if turn in _quick:
            _quick.remove(turn)
            _slow.append(turn)
        ahead = [
            *(each for each in _quick if not each.is_stuck),
            *_slow[: max(0, _slow.index(turn) + 1 - SLOW_AT_ONCE)],
        ]
    if ahead:
        ahead[-1].over.wait(SECONDS_IN_LINE)
