"""This module makes visitors' pages take turns.

All visitors share one interpreter, in which many threads at once get less done than the same threads one after another.
A page that turns out slow continues beside the others, and lets them go first.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS_OF_TURN = 0.1  # After this, the next page begins, whatever the current one is doing or waiting for.
SECONDS_IN_LINE = 0.25  # Slow work waits at most this long between two of its steps.
SLOW_AT_ONCE = 2  # This many slow pages run without waiting for one another.
SECONDS_OF_QUIET = 0.1  # In a full lecture hall, there is seldom so long a pause between two pages.


class _Turn:
    """A `_Turn` records when one page began to be drawn, when its time is up, and whether it has finished."""

    def __init__(self) -> None:
        self.begun, self.over = threading.Event(), threading.Event()
        self.deadline = 0.0

    @property
    def is_stuck(self) -> bool:
        """Tell whether this turn is long overdue.

        Slow work must not wait for such a turn, which may itself be waiting for the result of that work.
        """
        return self.begun.is_set() and time.monotonic() > self.deadline + SECONDS_IN_LINE

    def begin_after(self, before: "_Turn | None") -> None:
        if before:
            before.begun.wait()
            before.over.wait(before.deadline - time.monotonic())
        self.deadline = time.monotonic() + SECONDS_OF_TURN
        self.begun.set()


_quick: list[_Turn] = []  # Both lists are in order of arrival.
_slow: list[_Turn] = []
_lock = threading.Lock()
_last_end = 0.0  # when a page was last finished
_current_turn: ContextVar[_Turn | None] = ContextVar("turn", default=None)


@contextmanager
def drawing_a_page() -> Iterator[None]:
    """Wait for the previous page to finish or use up its turn, and then run the block as this page's turn."""
    global _last_end
    turn = _Turn()
    with _lock:
        before = _quick[-1] if _quick else None
        _quick.append(turn)
    token = _current_turn.set(turn)
    try:
        turn.begin_after(before)
        yield
    finally:
        _current_turn.reset(token)
        with _lock:
            if turn in _quick:
                _quick.remove(turn)
            else:
                _slow.remove(turn)
            _last_end = time.monotonic()
        turn.over.set()


def is_idle() -> bool:
    """Tell whether there is time for work that nobody is waiting for."""
    with _lock:
        return not (_quick or _slow) and time.monotonic() > _last_end + SECONDS_OF_QUIET


def give_way() -> None:
    """Let other pages go first if this page has used up its turn.

    Slow work calls this between its steps. The wait is always short, since another page may be waiting for the result
    of this work.
    """
    turn = _current_turn.get()
    if turn is None or time.monotonic() < turn.deadline:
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
