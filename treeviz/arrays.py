"""This module defines the array types, and helpers for arrays that are cut into consecutive segments.

A NumPy call costs about a microsecond before it does any work, and most nodes of a tree are small. So the engine keeps
many nodes' rows in one array, end to end, and serves them all with one call. Only the segments' sizes are needed:

    sizes    [2, 0, 3]
    bounds   [0, 2, 2, 5]       segment k is array[bounds[k] : bounds[k + 1]]
    owners   [0, 0, 2, 2, 2]    element i is in segment owners[i]
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treeviz.lazy import cached_property

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Ranks = NDArray[np.integer]  # of the smallest integer type that holds them


def bounds_of(sizes: Ints) -> Ints:
    """Return where each segment starts, followed by where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, dtype=np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def owners(sizes: Ints) -> Ints:
    """Return the number of the segment that each element is in."""
    return np.arange(len(sizes)).repeat(sizes)


def owners_at(sizes: Ints, elements: Ints) -> Ints:
    """Return the number of the segment that each of the given elements is in, without listing all the elements."""
    return sizes.cumsum().searchsorted(elements, "right")


class Segments:
    """This class holds the sizes of some segments, and keeps their bounds and owners once they are computed."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def bounds(self) -> Ints:
        return bounds_of(self.sizes)

    @cached_property
    def owner(self) -> Ints:
        return owners(self.sizes)

    def totals(self, values: Floats, combine: np.ufunc = np.add) -> Floats:
        """Combine the values within each segment. An empty segment gets 0, which `reduceat` would not give."""
        totals, is_filled = np.zeros(len(self)), self.sizes > 0
        totals[is_filled] = combine.reduceat(values, self.bounds[:-1][is_filled])
        return totals


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Concatenate the ranges start, start + 1, ... of the given sizes.

    Element i of the result lies i − bounds[k] into its range k, so it is (starts[k] − bounds[k]) + i. The bracket is
    constant within a range, which makes the whole one `repeat` and one `arange`, with no loop over the ranges.
    """
    positions = (starts - sizes.cumsum() + sizes).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


def dense_ranks(values: Floats) -> Ints:
    """Rank finite values among the distinct ones: [2.5, 0.1, 2.5, 7] gives [1, 0, 1, 2].

    This needs the sorting order, but `sort` is three times as fast as `argsort`. So it is read from a plain sort:

    1. The bits of a positive float, read as an integer, grow with it. With the sign put back, keys order as values do.
    2. The last bits of each key are overwritten with its position, which the sort then carries along.
    3. Only values that agree in all their other bits can now be out of order. A stable sort mends those, and takes
       about one pass on input that is nearly sorted. So the result is exact.
    """
    last_bits = (1 << len(values).bit_length()) - 1
    keys = np.abs(values).view(np.int64) * np.sign(values).astype(np.int64)
    order = np.sort(keys & ~last_bits | np.arange(len(values))) & last_bits
    order = order.take(values.take(order).argsort(kind="stable"))
    ordered, ranks = values.take(order), np.zeros(len(values), dtype=np.int64)
    ranks[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return ranks


def batches(sizes: Ints, limit: int) -> Iterator[slice]:
    """Yield runs of consecutive segments that hold at most `limit` elements. A longer segment is a run by itself."""
    bounds = bounds_of(sizes)
    start = 0
    while start < len(sizes):
        stop = max(start + 1, int(bounds.searchsorted(bounds[start] + limit, "right")) - 1)
        yield slice(start, stop)
        start = stop


def apportioned(parts: Floats, total: float) -> Ints:
    """Divide a whole number in proportion to the parts."""
    return np.diff(np.rint(np.cumsum(parts) / (parts.sum() or 1) * total), prepend=0).astype(int)
