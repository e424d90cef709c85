"""A surrogate is a split on another feature that mimics a node's own, for the rows that the node's cannot place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.engine.splits import NO_BRANCH, Partition, Threshold, own_branches
from treeviz.numerics import leaders


class Surrogate(NamedTuple):
    split: Threshold | Partition
    is_reversed: bool  # its first branch stands for the node's second
    agreement: float  # of the rows that have the node's feature, the share that it sends the same way
    adjusted: float  # how far that is on the way from the larger side's share to 1

    def branch_of(self, values: Floats) -> Ints:
        """Return the node's branch for each value, or `NO_BRANCH` if it is missing or names no side."""
        own = own_branches(self.split, values)
        return np.where(own == NO_BRANCH, NO_BRANCH, own ^ self.is_reversed)


Surrogates = tuple[Surrogate, ...]  # the best first


def by_surrogates(surrogates: Surrogates, x: Floats, rows: Ints) -> Ints:
    """Return each row's branch by the first surrogate that can place it, or `NO_BRANCH` if none can."""
    branches = np.full(len(rows), NO_BRANCH)
    for surrogate in surrogates:
        waiting = branches == NO_BRANCH
        branches[waiting] = surrogate.branch_of(x[surrogate.split.feature, rows[waiting]])
    return branches


def larger_side(weights: Floats | Sequence[float]) -> int:
    """Return the branch that a row takes if no surrogate can place it. Between equals there is none, and it stops."""
    is_largest = leaders(np.asarray(weights))
    return int(is_largest.argmax()) if is_largest.sum() == 1 else NO_BRANCH
