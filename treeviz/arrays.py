"""Array types, and helpers for arrays cut into consecutive segments."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def bounds_of(sizes: Ints) -> Ints:
    """Where each segment starts, then where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, dtype=np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def owners(sizes: Ints) -> Ints:
    """For each element, the number of its segment."""
    return np.arange(len(sizes)).repeat(sizes)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges start, start + 1, ... of the given sizes, end to end."""
    positions = (starts - sizes.cumsum() + sizes).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


def dense_ranks(values: Floats) -> Ints:
    """Each finite value's place among the distinct ones."""
    # Sorting is three times as fast as argsort, so each position rides in its value's last bits.
    # That leaves only the closest neighbours out of order, which a stable sort mends in one pass.
    last_bits = (1 << len(values).bit_length()) - 1
    keys = np.abs(values).view(np.int64) * np.sign(values).astype(np.int64)  # whole numbers in the same order
    order = np.sort(keys & ~last_bits | np.arange(len(values))) & last_bits
    order = order.take(values.take(order).argsort(kind="stable"))
    ordered, ranks = values.take(order), np.zeros(len(values), dtype=np.int64)
    ranks[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return ranks


def batches(sizes: Ints, limit: int) -> Iterator[slice]:
    """Runs of segments that hold at most `limit` elements. A longer segment goes alone."""
    bounds = bounds_of(sizes)
    start = 0
    while start < len(sizes):
        stop = max(start + 1, int(bounds.searchsorted(bounds[start] + limit, "right")) - 1)
        yield slice(start, stop)
        start = stop
