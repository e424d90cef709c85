import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Without Python 3.11's lock, which all instances share: one visitor's slow value would hold up everyone's."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def forget_cached(owner: object) -> None:
    """Each of its cached properties is worked out again when it is next asked for."""
    for name in list(vars(owner)):
        if isinstance(getattr(type(owner), name, None), cached_property):
            vars(owner).pop(name, None)
