"""This module keeps each browser's workspace, under the key in the browser's cookie."""

import threading
from dataclasses import dataclass, field
from math import inf
from weakref import WeakValueDictionary

from cachetools import TTLCache

from treeviz.files.limits import MEGABYTE
from treeviz.workspace.derived.budget import BUDGET, Budget
from treeviz.workspace.derived.cache import Cache, private
from treeviz.workspace.state import history
from treeviz.workspace.state.workspace import State, Workspace

HOURS_KEPT = 12
MIN_BYTES = MEGABYTE  # A workspace counts for at least this much, which limits the number of workspaces.


@dataclass(eq=False)
class Visitor:
    """A `Visitor` holds the state that all the tabs of one browser share. A tab holds `turn` while it changes it."""

    key: str
    state: State = field(default_factory=State)
    size: int = 0  # in bytes
    turn: threading.Lock = field(default_factory=threading.Lock)


def _size(state: State) -> int:
    has_work = any(workspace != Workspace() for workspace in state.workspaces)
    return max(MIN_BYTES, history.size(state)) if has_work else 0


class Visitors:
    """`Visitors` is the registry of all visitors.

    A visitor lasts while one of their pages is open and, if they have work, for `HOURS_KEPT` after they last acted.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known: WeakValueDictionary[str, Visitor] = WeakValueDictionary()
        self._kept: TTLCache[str, Visitor] = TTLCache(inf, HOURS_KEPT * 3600, budget.clock)
        self._caches: WeakValueDictionary[str, Cache] = WeakValueDictionary()
        self._lock = threading.Lock()

    def find(self, key: str) -> tuple[Visitor, Cache]:
        """Return the visitor with this key, who may be new, and their private cache.

        The cache lasts only while an open page refers to it.
        """
        with self._lock:
            visitor = self._known.setdefault(key, Visitor(key))
            self._budget.count_work(visitor)
            return visitor, self._caches.setdefault(key, private(self._budget))

    def keep(self, visitor: Visitor, state: State) -> None:
        """Store a visitor's new state. A full server refuses new work, and never drops anyone's to make space."""
        before = visitor.state
        is_same = (state.workspace, len(state.past)) == (before.workspace, len(before.past))
        size = visitor.size if is_same else _size(state)
        with self._lock:
            self._budget.admit(size - visitor.size)
            visitor.state, visitor.size = state, size
            if size:
                self._kept[visitor.key] = visitor
            else:
                self._kept.pop(visitor.key, None)

    def expire(self) -> None:
        with self._lock:
            self._kept.expire()


VISITORS = Visitors(BUDGET)
