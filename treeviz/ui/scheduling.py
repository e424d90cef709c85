"""All visitors share one interpreter, so a page that has turned out slow lets the quick ones go first."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS_OF_PAUSE = 0.005
_quick: set[int] = set()  # the threads that are drawing a page and have not been slow


@contextmanager
def drawing_a_page() -> Iterator[None]:
    _quick.add(threading.get_ident())
    try:
        yield
    finally:
        _quick.discard(threading.get_ident())


def give_way() -> None:
    _quick.discard(threading.get_ident())
    if _quick:
        time.sleep(SECONDS_OF_PAUSE)
