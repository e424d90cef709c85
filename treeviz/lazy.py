"""This module holds the cached property that treeviz uses, and a way to clear an object's cached values."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """This is the standard `cached_property` without the lock that it has in Python 3.11.

    All instances share that lock, so one visitor's slow value would hold up everyone's. Python 3.12 has no such lock.
    """

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def forget_cached(owner: object) -> None:
    """Clear an object's cached properties, so that each is computed again when it is next read."""
    for name in list(vars(owner)):
        if isinstance(getattr(type(owner), name, None), cached_property):
            vars(owner).pop(name, None)
