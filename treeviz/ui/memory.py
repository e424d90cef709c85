"""Bounded caches. Work on a sample is shared by all visitors; work on a visitor's own table stays in their session."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st
from cachetools import LRUCache

Result = TypeVar("Result")

SECONDS_BEFORE_PROGRESS = 0.3
SECONDS_BETWEEN_UPDATES = 0.1


class Memory:
    """Keeps the latest results of each function. Tables and trees are told apart by identity, and never change."""

    def __init__(self, light: int, heavy: int) -> None:
        self._light, self._heavy = light, heavy
        self._caches: dict[Hashable, LRUCache[Hashable, Any]] = {}
        self._lock = threading.Lock()

    def _cached(self, function: Hashable, size: int, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            cache = self._caches.setdefault(function, LRUCache(size))
            if key in cache:
                return cache[key]
        result = compute()
        with self._lock:
            return cache.setdefault(key, result)

    def recall(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        return self._cached(function, self._light, arguments, lambda: function(*arguments))

    def hold(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """For large results, of which few are kept."""
        return self._cached(function, self._heavy, arguments, lambda: function(*arguments))

    def work(self, task: str, function: Callable[..., Result], *arguments: Hashable, is_large: bool = False) -> Result:
        """For a function that takes `progress`. Each update lets Streamlit stop it if the user has moved on."""
        slot, due = st.empty(), time.monotonic() + SECONDS_BEFORE_PROGRESS

        def progress(done: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                slot.progress(min(1.0, done), f"{task}…")
                due = time.monotonic() + SECONDS_BETWEEN_UPDATES

        size = self._heavy if is_large else self._light
        result = self._cached(function, size, arguments, lambda: function(*arguments, progress=progress))
        slot.empty()
        return result


SHARED = Memory(light=256, heavy=32)


def private() -> Memory:
    return Memory(light=24, heavy=3)
