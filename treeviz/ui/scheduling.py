"""All visitors share one interpreter, so a page that has turned out slow lets the quick ones go first."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS_OF_PAUSE = 0.005
_quick: set[int] = set()  # the threads that are drawing a page and have not been slow
_is_drawing = ContextVar("is_drawing", default=False)


@contextmanager
def drawing_a_page() -> Iterator[None]:
    _quick.add(threading.get_ident())
    token = _is_drawing.set(True)
    try:
        yield
    finally:
        _is_drawing.reset(token)
        _quick.discard(threading.get_ident())


def is_drawing_a_page() -> bool:
    return _is_drawing.get()


def give_way() -> None:
    _quick.discard(threading.get_ident())
    if _quick:
        time.sleep(SECONDS_OF_PAUSE)
