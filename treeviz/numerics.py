"""Arithmetic that stays right at zero, and at ties."""

from functools import cache

import numpy as np

from treeviz.arrays import Bools, Floats

TOLERANCE = 1e-10  # the one measure of a tie, relative to the size of what is compared
TINY = 1e-300  # stands in for zero under a logarithm or a fraction bar


def x_log_x(x: np.ndarray) -> Floats:
    """x log₂ x, which is 0 at 0."""
    if x.dtype.kind == "i":  # looking up a count is several times as fast as a logarithm
        return _x_log_x_below(1 << int(x.max(initial=0)).bit_length()).take(x)
    return x * np.log2(x + TINY)


@cache
def _x_log_x_below(limit: int) -> Floats:
    return x_log_x(np.arange(limit, dtype=np.float64))


def leaders(shares: Floats) -> Bools:
    """The classes, along the last axis, that share the lead."""
    return shares >= shares.max(axis=-1, keepdims=True) * (1 - TOLERANCE)
