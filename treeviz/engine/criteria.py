"""Impurity measures, each a pure function of additive sums.

The first axis of `sums` holds a weight a class or, for regression, the weight and the weighted sum.
A loss is weight times impurity, so that the losses of a split's branches add up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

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


def entropy_loss(counts: Floats) -> Floats:
    """H = -Σ p log₂ p"""
    return x_log_x(counts.sum(axis=0)) - x_log_x(counts).sum(axis=0)


def gini_loss(counts: Floats) -> Floats:
    """Gini = 1 - Σ p²"""
    counts = np.asarray(counts, dtype=np.float64)
    weight = counts.sum(axis=0)
    return weight - np.einsum("k...,k...->...", counts, counts) / (weight + TINY)


def misclassification_loss(counts: Floats) -> Floats:
    """Error = 1 - max p"""
    return counts.sum(axis=0) - counts.max(axis=0)


def squared_error_loss(sums: Floats) -> Floats:
    """Σ (y - mean)² = Σ y² - (Σ y)² / n, without the first term, which no split changes."""
    weight, total = sums
    return total * total / (-TINY - weight)


@dataclass(frozen=True)
class Criterion:
    loss: Callable[[Floats], Floats]
    for_regression: bool = False
    splits_without_gain: bool = True

    def weight(self, sums: Floats) -> Floats:
        return sums[0] if self.for_regression else sums.sum(axis=0)

    def impurity(self, counts: ArrayLike) -> Floats:
        """Of a mix of classes."""
        counts = np.asarray(counts, dtype=np.float64)
        return np.maximum(self.loss(counts / (counts.sum(axis=0) + TINY)), 0.0)


ENTROPY = Criterion(entropy_loss)
GINI = Criterion(gini_loss)
# Most splits leave the majorities alone, so splitting without gain would peel off one row a level.
MISCLASSIFICATION = Criterion(misclassification_loss, splits_without_gain=False)
SQUARED_ERROR = Criterion(squared_error_loss, for_regression=True)

CRITERIA = {"entropy": ENTROPY, "gini": GINI, "misclassification": MISCLASSIFICATION, "squared_error": SQUARED_ERROR}


def gain_ratio(gain: Floats, split_info: Floats) -> Floats:
    return gain / np.where(split_info > 0, split_info, 1)


def leaders(shares: Floats) -> Bools:
    """The classes, along the last axis, that share the lead."""
    return shares >= shares.max(axis=-1, keepdims=True) * (1 - TOLERANCE)
