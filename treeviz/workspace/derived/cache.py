"""Bounded caches. Work on a sample is shared by all visitors; work on a visitor's own table stays with them."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache

from treeviz.engine.growth import silent
from treeviz.messages import Text, tr
from treeviz.phrase.notation import Locale
from treeviz.workspace.derived import scheduling
from treeviz.workspace.derived.budget import BUDGET, Budget

Result = TypeVar("Result")

SECONDS_BEFORE_PROGRESS = 0.3
SECONDS_BETWEEN_UPDATES = 0.1


class Cache:
    """Keeps the latest results of each function. Tables and trees are told apart by identity, and never change.

    An entry keeps its arguments alive too, so it counts as large if one of them is.
    """

    def __init__(self, small: int, large: int, budget: Budget = BUDGET, is_shared: bool = False) -> None:
        self.is_shared = is_shared
        self.last_used: float | None = None
        self._clock = budget.clock
        self._sizes = {False: small, True: large}
        self._caches: dict[tuple[Hashable, bool], LRUCache[Hashable, Any]] = {}
        self._running: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()
        budget.count_derived(self)

    def _cached(
        self,
        function: Callable[..., Result],
        arguments: tuple[Hashable, ...],
        is_large: bool,
        locale: Locale | None = None,
        **watch: Any,
    ) -> Result:
        """When a whole class asks for the same thing at once, one computes it and the others wait."""
        key = arguments, locale
        with self._lock:
            self.last_used = self._clock()
            if (cache := self._caches.get((function, is_large))) is None:
                cache = self._caches[function, is_large] = LRUCache(self._sizes[is_large])
            if key in cache:
                return cache[key]
            turn = self._running.setdefault((function, key), threading.Semaphore())
        while not turn.acquire(timeout=SECONDS_BETWEEN_UPDATES):
            watch.get("progress", silent)(0)
        try:
            with self._lock:
                if key in cache:
                    return cache[key]
            result = function(*arguments, **watch)
            with self._lock:
                cache[key] = result
            return result
        finally:
            turn.release()

    def get(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        return self._cached(function, arguments, False)

    def pin(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """For large results, of which few are kept."""
        return self._cached(function, arguments, True)

    def render(self, function: Callable[..., Result], *arguments: Hashable, is_large: bool = False) -> Result:
        """For results that hold finished text, such as pictures and charts. Each language and notation has its own."""
        return self._cached(function, arguments, is_large, Locale())

    def work(self, task: Text, function: Callable[..., Result], *arguments: Hashable, is_large: bool = False) -> Result:
        """For a function that takes `progress`. Each update lets Streamlit stop it if the user has moved on."""
        if not scheduling.is_drawing_a_page():  # but making a download, where nobody is watching
            return self._cached(function, arguments, is_large, progress=silent)
        slot = st.empty()
        due = time.monotonic() + SECONDS_BEFORE_PROGRESS

        def progress(done: float) -> None:
            nonlocal due
            scheduling.give_way()
            if time.monotonic() >= due:
                slot.progress(min(1.0, done), tr("{task}…", task=task))
                due = time.monotonic() + SECONDS_BETWEEN_UPDATES

        result = self._cached(function, arguments, is_large, progress=progress)
        slot.empty()
        return result

    def forget_all(self) -> None:
        with self._lock:
            self._caches, self.last_used = {}, None

    def forget_small(self) -> None:
        with self._lock:
            self._caches = {key: cache for key, cache in self._caches.items() if key[1]}


SHARED = Cache(small=2048, large=256, is_shared=True)


def private(budget: Budget = BUDGET) -> Cache:
    return Cache(small=32, large=3, budget=budget)
