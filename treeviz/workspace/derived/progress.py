"""Slow work reports its progress to whoever is watching: a page with a progress bar, or nobody."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from treeviz.engine.progress import Progress, silent
from treeviz.messages import Text

# A watcher is given the title of a task, and provides the function that the task reports to while it runs.
Watcher = Callable[[Text], AbstractContextManager[Progress]]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda task: nullcontext(silent))


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send the progress of all slow work in this thread to a watcher."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def progress_of(task: Text) -> AbstractContextManager[Progress]:
    """Return a context that provides the function to which a task reports its progress."""
    return _watcher.get()(task)
