"""Bounded caches keep derived results. All visitors share those for a sample, while those for an upload are private."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from treeviz.messages import Text
from treeviz.phrase.notation import Locale
from treeviz.workspace.derived.budget import BUDGET, Budget
from treeviz.workspace.derived.progress import progress_of

Result = TypeVar("Result")
KeyMaker = Callable[..., Hashable]


def _arguments(*arguments: Hashable, progress: object = None) -> Hashable:
    """Return the key of a call. `progress` is left out, since it does not affect the result."""
    return arguments


def _arguments_and_locale(*arguments: Hashable) -> Hashable:
    return arguments, Locale()


class Cache:
    """A cache keeps the latest results of each function: `small` of them, or `large` if they are large.

    Tables and trees never change, and are told apart by identity. An entry keeps its arguments alive too, so it counts
    as large if one of them is. When a whole class asks for one result at once, one thread computes it and the others
    wait.
    """

    def __init__(self, small: int, large: int, budget: Budget = BUDGET, is_shared: bool = False) -> None:
        self.is_shared = is_shared
        self.last_used: float | None = None
        self._clock = budget.clock
        self._sizes = {False: small, True: large}
        self._functions: dict[tuple[Hashable, KeyMaker, bool], Callable[..., Any]] = {}
        self._lock = threading.Lock()
        budget.count_derived(self)

    def _memoized(self, function: Callable[..., Result], is_large: bool, key: KeyMaker) -> Callable[..., Result]:
        """Return the function wrapped in its own cache, which is created on first use."""
        with self._lock:
            self.last_used = self._clock()
            if (function, key, is_large) not in self._functions:
                memoize = cached(LRUCache(self._sizes[is_large]), key, condition=threading.Condition())
                self._functions[function, key, is_large] = memoize(function)
            return self._functions[function, key, is_large]

    def get(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """Return `function(*arguments)`, and compute it only if it is not cached."""
        return self._memoized(function, False, _arguments)(*arguments)

    def pin(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """Get a large result. Few of these are kept, and `forget_small` leaves them."""
        return self._memoized(function, True, _arguments)(*arguments)

    def render(self, function: Callable[..., Result], *arguments: Hashable, is_large: bool = False) -> Result:
        """Get a result that holds finished text, such as a chart. Each language and notation has its own."""
        return self._memoized(function, is_large, _arguments_and_locale)(*arguments)

    def work(self, task: Text, function: Callable[..., Result], *arguments: Hashable, is_large: bool = False) -> Result:
        """Get the result of a slow function, which takes `progress` and reports it under the title `task`."""
        with progress_of(task) as progress:
            return self._memoized(function, is_large, _arguments)(*arguments, progress=progress)

    def forget_all(self) -> None:
        with self._lock:
            self._functions, self.last_used = {}, None

    def forget_small(self) -> None:
        with self._lock:
            self._functions = {
                (function, key, is_large): memoized
                for (function, key, is_large), memoized in self._functions.items()
                if is_large
            }


SHARED = Cache(small=2048, large=256, is_shared=True)


def private() -> Cache:
    """Return a new cache for one visitor."""
    return Cache(small=32, large=3)
