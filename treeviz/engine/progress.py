"""Slow work reports its progress to a callback. This module defines that callback and helps to pass it on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[float], None]  # receives the share of the work that is done, and may raise to stop the work


def silent(_: float) -> None:
    """Ignore a report of progress."""


def part_of(progress: Progress, step: int, steps: int) -> Progress:
    """Return a callback for one of several equal steps, which reports to the callback of the whole job."""
    return span_of(progress, step, 1, steps)


def span_of(progress: Progress, first: int, count: int, total: int) -> Progress:
    """Return a callback for `count` items of a job of `total`, of which `first` are done already."""
    return lambda done: progress((first + done * count) / total)


def watched(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    """Yield the items, and report progress after each one."""
    return watched_as_made(items, len(items), progress)


def watched_as_made(items: Iterable[Item], count: int, progress: Progress) -> Iterator[Item]:
    """Yield `count` items that are made lazily, and report progress after each one."""
    for done, item in enumerate(items, 1):
        yield item
        progress(done / count)
