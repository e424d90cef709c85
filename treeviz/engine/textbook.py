"""This module has ID3, C4.5 and CART as the books write them, to be read beside the book.

The steps are numbered as in Li Hang, Statistical Learning Methods, algorithm 5.2. D is the rows at a node, and A the
features, each with its values or with None if it holds numbers. No value is missing, and no tree is pruned. `depth` is
how many more levels may grow. The app shows these lines and never runs them: a test holds its fast grower to the same
trees.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from math import inf, isclose, log2
from operator import eq, le
from statistics import fmean
from typing import Any, NamedTuple

Rows = list[tuple[Mapping[str, Any], Any]]  # each row is (x, y)
Features = Mapping[str, Sequence[Any] | None]
Measure = Callable[[Rows], float]
Tree = Any  # a leaf is its prediction, and any other node is (feature, {branch: subtree})


class Split(NamedTuple):
    feature: str
    parts: dict[Any, Rows]  # the rows that take each branch


def id3(D: Rows, A: Features, classes: Sequence[Any], depth: float = inf, epsilon: float = 0) -> Tree:
    if is_pure(D):  # (1) all the rows have one class
        return majority(D, classes)
    if depth == 0:
        return majority(D, classes)
    splits = [split_on(D, a, A) for a in A if varies(D, a)]
    if not splits:  # (2) no feature is left
        return majority(D, classes)
    split = best(splits, lambda s: gain(D, s))  # (3) take the highest information gain
    if gain(D, split) < epsilon:  # (4) unless it is too small
        return majority(D, classes)
    return split.feature, {  # (5) give each value a branch, and (6) grow each branch in the same way
        branch: id3(part, A, classes, depth - 1, epsilon) if part else majority(D, classes)
        for branch, part in split.parts.items()
    }


def c45(D: Rows, A: Features, classes: Sequence[Any], depth: float = inf) -> Tree:
    """Grow as ID3 does, but choose by gain ratio among the features that have at least the average gain."""
    if is_pure(D):
        return majority(D, classes)
    if depth == 0:
        return majority(D, classes)
    splits = [split_on(D, a, A) for a in A if varies(D, a)]
    if not splits:
        return majority(D, classes)
    average = fmean(gain(D, s) for s in splits)
    good = [s for s in splits if at_least(gain(D, s), average)]
    split = best(good, lambda s: gain(D, s) / split_information(s))
    return split.feature, {
        branch: c45(part, A, classes, depth - 1) if part else majority(D, classes)
        for branch, part in split.parts.items()
    }


def cart(D: Rows, A: Features, impurity: Measure, predict: Callable[[Rows], Any], depth: float = inf) -> Tree:
    """Grow a binary tree. Classes take `gini` and the majority, and numbers `mean_squared_error` and the mean."""
    if is_pure(D):
        return predict(D)
    if depth == 0:
        return predict(D)
    splits = [s for a in A if varies(D, a) for s in in_two(D, a, A)]
    if not splits:
        return predict(D)
    split = best(splits, lambda s: -remainder(D, s, impurity))
    return split.feature, {branch: cart(part, A, impurity, predict, depth - 1) for branch, part in split.parts.items()}


# The measures.


def entropy(D: Rows) -> float:
    """Return H(D) = −Σ pₖ log₂ pₖ."""
    return -sum(p * log2(p) for p in shares(y for _, y in D))


def gini(D: Rows) -> float:
    """Return Gini(D) = 1 − Σ pₖ²."""
    return 1 - sum(p**2 for p in shares(y for _, y in D))


def mean_squared_error(D: Rows) -> float:
    c = mean(D)
    return fmean((y - c) ** 2 for _, y in D)


def remainder(D: Rows, split: Split, impurity: Measure) -> float:
    """Return Σ |Dᵢ|/|D| × impurity(Dᵢ), which is H(D|A) for entropy and Gini(D, A) for Gini."""
    return sum(len(part) / len(D) * impurity(part) for part in split.parts.values() if part)


def gain(D: Rows, split: Split) -> float:
    """Return g(D, A) = H(D) − H(D|A)."""
    return max(0, entropy(D) - remainder(D, split, entropy))


def split_information(split: Split) -> float:
    """Return H_A(D) = −Σ |Dᵢ|/|D| log₂ |Dᵢ|/|D|."""
    return -sum(p * log2(p) for p in shares(branch for branch, part in split.parts.items() for _ in part))


# The ways to split.


def split_on(D: Rows, a: str, A: Features) -> Split:
    """Give each category a branch or, as C4.5 added for numbers, take the threshold with the highest gain."""
    return by_value(D, a, A) if A[a] else best(in_two(D, a, A), lambda s: gain(D, s))


def by_value(D: Rows, a: str, A: Features) -> Split:
    return Split(a, {value: [(x, y) for x, y in D if x[a] == value] for value in A[a] or ()})


def in_two(D: Rows, a: str, A: Features) -> list[Split]:
    """List the splits of each category against the rest or, for numbers, at each midpoint between two values."""

    def ask(sign: str, holds: Callable[[Any, Any], bool], value: Any) -> Split:
        yes = [(x, y) for x, y in D if holds(x[a], value)]
        no = [(x, y) for x, y in D if not holds(x[a], value)]
        return Split(a, {(sign, value): yes, "else": no})

    present = sorted({x[a] for x, _ in D})
    if values := A[a]:
        return [ask("=", eq, value) for value in values if value in present]
    return [ask("≤", le, (low + high) / 2) for low, high in pairwise(present)]


# Counting and choosing. Of several that tie, the first is taken.


def shares(values: Iterable[Any]) -> list[float]:
    counts = Counter(values)
    return [count / counts.total() for count in counts.values()]


def is_pure(D: Rows) -> bool:
    return len({y for _, y in D}) == 1


def varies(D: Rows, a: str) -> bool:
    """Tell whether a feature has several values here. One that ID3 used above does not, as in the books' A − {A_g}.

    A category used above does not, which gives the books' A − {A_g}.
    """
    return len({x[a] for x, _ in D}) > 1


def majority(D: Rows, classes: Sequence[Any]) -> Any:
    return max(classes, key=[y for _, y in D].count)


def mean(D: Rows) -> float:
    return fmean(y for _, y in D)


def at_least(score: float, other: float) -> bool:
    return score > other or isclose(score, other, abs_tol=1e-12)


def best(splits: list[Split], score: Callable[[Split], float]) -> Split:
    top = max(map(score, splits))
    return next(split for split in splits if at_least(score(split), top))
