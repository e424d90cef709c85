"""This module makes visitors' pages take turns.

All visitors share one interpreter, in which many threads at once get less done than the same threads one after another.
So a page that turns out slow lets the quick ones go first, and then takes its turn among the slow. One that turns out
very slow, such as a large forest, lets those go first too.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS_OF_TURN = 0.1  # After this, the next page begins, whatever the current one is doing or waiting for.
SECONDS_OF_UPLOAD = 1.0  # The same, among the pages that bring a file.
SECONDS_IN_LINE = 0.25  # Slow work waits at most this long between two of its steps.
SECONDS_OF_SLOW = 1.0  # A page that has used this much of the processor is very slow.
SECONDS_OF_QUIET = 0.1  # In a full lecture hall, there is seldom so long a pause between two pages.


class _Turn:
    """A `_Turn` records when one page began to be drawn, when its time is up, and whether it has finished."""

    def __init__(self) -> None:
        self.begun, self.over = threading.Event(), threading.Event()
        self.deadline = 0.0
        self.processor_time_before = time.thread_time()
        self.is_very_slow = False

    @property
    def is_stuck(self) -> bool:
        """Tell whether this turn is long overdue.

        Slow work must not wait for such a turn, which may itself be waiting for the result of that work.
        """
        return self.begun.is_set() and time.monotonic() > self.deadline + SECONDS_IN_LINE

    def begin_after(self, before: "_Turn | None", seconds: float) -> None:
        if before:
            before.begun.wait()
            before.over.wait(before.deadline - time.monotonic())
        self.deadline = time.monotonic() + seconds
        self.begun.set()


_uploads: list[_Turn] = []  # All three lists are in order of arrival.
_quick: list[_Turn] = []
_slow: list[_Turn] = []
_lock = threading.Lock()
_last_end = 0.0  # when a page was last finished
_current_turn: ContextVar[_Turn | None] = ContextVar("turn", default=None)


def _wait_in(line: list[_Turn], turn: _Turn, seconds: float) -> None:
    """Put a turn of this many seconds at the end of a line, and wait until it may begin."""
    with _lock:
        before = line[-1] if line else None
        line.append(turn)
    turn.begin_after(before, seconds)


@contextmanager
def bringing_a_file() -> Iterator[None]:
    """Wait for the previous page with a new file to finish or use up its turn, and then run the block.

    Reading a file has no steps at which to give way, so a class that uploads at once would only hinder one another.
    """
    turn = _Turn()
    try:
        _wait_in(_uploads, turn, SECONDS_OF_UPLOAD)
        yield
    finally:
        with _lock:
            _uploads.remove(turn)
        turn.over.set()


@contextmanager
def drawing_a_page() -> Iterator[None]:
    """Wait for the previous page to finish or use up its turn, and then run the block as this page's turn."""
    global _last_end
    turn = _Turn()
    token = _current_turn.set(turn)
    try:
        _wait_in(_quick, turn, SECONDS_OF_TURN)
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
        turn.is_very_slow = time.thread_time() - turn.processor_time_before > SECONDS_OF_SLOW
        line = sorted(_slow, key=lambda each: each.is_very_slow)
        ahead = [*(each for each in _quick if not each.is_stuck), *line[: line.index(turn)]]
    if ahead:
        ahead[-1].over.wait(SECONDS_IN_LINE)
