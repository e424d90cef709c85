"""These functions do arithmetic that stays correct at zero and at ties."""

from functools import cache

import numpy as np

from treeviz.arrays import Bools, Floats

TOLERANCE = 1e-10  # two values tie if they differ by less than this share of their size
TINY = 1e-300  # stands in for zero under a logarithm or a fraction bar


def x_log_x(x: np.ndarray) -> Floats:
    """Return x log₂ x, taken as 0 at 0."""
    if x.dtype.kind == "i":  # looking up a count is several times as fast as a logarithm
        return _x_log_x_below(1 << int(x.max(initial=0)).bit_length()).take(x)
    return x * np.log2(x + TINY)


@cache
def _x_log_x_below(limit: int) -> Floats:
    return x_log_x(np.arange(limit, dtype=np.float64))


def leaders(shares: Floats) -> Bools:
    """Mark the classes, along the last axis, that have the largest share or tie with it."""
    return shares >= shares.max(axis=-1, keepdims=True) * (1 - TOLERANCE)


def quantile_edges(values: Floats, bins: int, weights: np.ndarray | None) -> Floats:
    """Return edges that put about as many rows in each bin. Every edge is one of the values, and none the highest."""
    shares = np.arange(1, bins) / bins
    edges = np.unique(np.quantile(values, shares, method="inverted_cdf", weights=weights)) if len(values) else values
    return edges[edges < values.max(initial=-np.inf)]
