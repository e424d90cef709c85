"""This module lets mypy check the `**changes` that are passed on to `dataclasses.replace`."""

from collections.abc import Callable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

Fields = ParamSpec("Fields")
First = TypeVar("First")
Result = TypeVar("Result")


class FieldsOf(Generic[Fields]):
    """These decorators give a function's `**changes` the names and types of a dataclass's fields.

    They return the function unchanged. Every field of the class needs a default.
    """

    def __init__(self, dataclass: Callable[Fields, Any]) -> None:
        self.dataclass = dataclass

    def alone(self, function: Callable[..., Result]) -> Callable[Fields, Result]:
        """Decorate a function that takes only the changes."""
        return function

    def after_one(
        self, function: Callable[Concatenate[First, ...], Result]
    ) -> Callable[Concatenate[First, Fields], Result]:
        """Decorate a function that takes one positional argument before the changes."""
        return function
