"""The column to predict. It knows its task: how rows add up, what a node predicts, and how predictions are scored."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, floor, isqrt, log10
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, Segments
from treeviz.data.feature import Feature, Label
from treeviz.data.sums import ClassSums, Impurity, NumberSums, Sums, moments
from treeviz.numerics import leaders

Task = Literal["classification", "regression"]


class Outcomes(NamedTuple):
    """Values of the target, and how many rows have each."""

    y: Floats
    copies: Ints

    def at(self, lines: Ints | Bools) -> "Outcomes":
        return Outcomes(self.y[lines], self.copies[lines])

    def mean_of(self, values: Floats | Bools) -> float:
        return float(np.average(values, weights=self.copies))

    def variance(self, unit: float) -> float:
        return self.mean_of((self.y / unit - self.mean_of(self.y / unit)) ** 2)


Measure = Callable[[Outcomes, Floats], float]  # of predictions for those rows: a target's `score` or `mean_error`


@dataclass(frozen=True)
class Summary:
    """Of the rows at several nodes, along the first axis."""

    weights: Floats
    answers: Floats  # the class shares, or the mean alone
    counts: Floats  # the weight of each class; numbers have none
    spreads: Floats  # the standard deviation of numbers; classes have 0

    def is_pure(self, slack: float) -> Bools:
        """A class with no more weight than `slack` does not count."""
        return ((self.counts > slack).sum(axis=1) <= 1) & (self.spreads == 0)


def _round_span(least: float, most: float) -> tuple[float, float]:
    """Widen a span to round numbers. It is drawn and saved, and must not give any one row's value away."""
    half = most / 2 - least / 2
    if not 1e-300 < half < 1e300:
        return least, most
    step = 10.0 ** floor(log10(half))
    return float(f"{floor(least / step + 1e-9) * step:.15g}"), float(f"{ceil(most / step - 1e-9) * step:.15g}")


@dataclass(frozen=True)
class Target(Feature, ABC):
    """`y` holds its values as the engine does: positions among the classes, or the numbers themselves."""

    task: ClassVar[Task]
    symbol: ClassVar[str] = "y"  # in formulas

    @staticmethod
    def of(column: Feature, y: Floats | None = None) -> "Target":
        if y is not None and not column.is_categorical:
            column = replace(column, span=_round_span(float(y.min()), float(y.max())))
        return (ClassTarget if column.is_categorical else NumberTarget)(**vars(column))

    @abstractmethod
    def sums(self, y: Floats, weights: Floats, nodes: Segments, are_whole: bool) -> Sums:
        """For the search. `are_whole` says that every weight is a whole number."""

    @abstractmethod
    def summarise(self, y: Floats, weights: Floats, nodes: Segments) -> Summary: ...

    @abstractmethod
    def pooled(self, parts: Summary, members: Bools) -> Summary:
        """Of unions of the parts, without going back to their rows. `members` is unions by parts."""

    @abstractmethod
    def impurity(self, counts: Floats, spreads: Floats, of_classes: Impurity) -> Floats:
        """Of nodes with these fields of their Summary."""

    @abstractmethod
    def decide(self, answers: Floats) -> Floats:
        """The value of y that each answer, along the last axis, stands for."""

    @abstractmethod
    def label(self, value: float) -> Label:
        """A value of y as the table has it."""

    @abstractmethod
    def errors(self, actual: Outcomes, predicted: Floats, unit: float) -> float:
        """In all. A miss by `unit` counts as one."""

    @abstractmethod
    def score(self, actual: Outcomes, predicted: Floats, whole: Outcomes | None = None) -> float:
        """1 is perfect. If these rows are a fold, `whole` is the table that it came from."""

    @abstractmethod
    def mean_error(self, actual: Outcomes, predicted: Floats) -> float:
        """0 is perfect."""

    @abstractmethod
    def strata(self, y: Floats) -> Floats:
        """Rows with the same value here are shared out evenly when a table is divided."""

    @abstractmethod
    def features_to_draw(self, features: int) -> int:
        """At each split of a forest, by Breiman's advice."""

    def best_constant(self, actual: Outcomes) -> float:
        """The prediction that needs no tree."""
        summary = self.summarise(actual.y, actual.copies * 1.0, Segments(np.array([len(actual.y)])))
        return self.decide(summary.answers).item()


class ClassTarget(Target):
    task = "classification"

    def sums(self, y: Floats, weights: Floats, nodes: Segments, are_whole: bool) -> Sums:
        return ClassSums(y, weights, nodes, are_whole, len(self.categories))

    def summarise(self, y: Floats, weights: Floats, nodes: Segments) -> Summary:
        classes, totals = len(self.categories), nodes.totals(weights)
        cells = nodes.owner * classes + y.astype(np.int64)
        counts = np.bincount(cells, weights, len(nodes) * classes).reshape(-1, classes).astype(np.float64)
        return self._of_counts(totals, counts)

    def pooled(self, parts: Summary, members: Bools) -> Summary:
        return self._of_counts(members @ parts.weights, members @ parts.counts)

    @staticmethod
    def _of_counts(totals: Floats, counts: Floats) -> Summary:
        return Summary(totals, counts / np.where(totals > 0, totals, 1)[:, None], counts, np.zeros(len(totals)))

    def impurity(self, counts: Floats, spreads: Floats, of_classes: Impurity) -> Floats:
        return of_classes(counts.T)

    def decide(self, answers: Floats) -> Floats:
        """The first of the leading classes."""
        return leaders(answers).argmax(axis=-1).astype(np.float64)

    def label(self, value: float) -> Label:
        return self.categories[int(value)]

    def errors(self, actual: Outcomes, predicted: Floats, unit: float) -> float:
        return float(actual.copies[actual.y != predicted].sum())

    def score(self, actual: Outcomes, predicted: Floats, whole: Outcomes | None = None) -> float:
        """Accuracy."""
        return actual.mean_of(actual.y == predicted)

    def mean_error(self, actual: Outcomes, predicted: Floats) -> float:
        """The error rate."""
        return actual.mean_of(actual.y != predicted)

    def strata(self, y: Floats) -> Floats:
        return y

    def features_to_draw(self, features: int) -> int:
        return max(1, isqrt(features))


class NumberTarget(Target):
    task = "regression"

    def sums(self, y: Floats, weights: Floats, nodes: Segments, are_whole: bool) -> Sums:
        return NumberSums(y, weights, nodes)

    def summarise(self, y: Floats, weights: Floats, nodes: Segments) -> Summary:
        found = moments(y, weights, nodes)
        return Summary(nodes.totals(weights), found.means[:, None], np.zeros((len(nodes), 0)), found.spreads)

    def pooled(self, parts: Summary, members: Bools) -> Summary:
        """Each part stands as two rows, a standard deviation either side of its mean: they have its mean and spread."""
        members = members & (parts.weights > 0)
        part = members.nonzero()[1]
        y = parts.answers[part] + np.outer(parts.spreads[part], [-1, 1])
        return self.summarise(y.ravel(), parts.weights[part].repeat(2) / 2, Segments(2 * members.sum(axis=1)))

    def impurity(self, counts: Floats, spreads: Floats, of_classes: Impurity) -> Floats:
        """The variance."""
        with np.errstate(over="ignore"):
            return spreads * spreads

    def decide(self, answers: Floats) -> Floats:
        return answers[..., 0]

    def label(self, value: float) -> Label:
        return float(value)

    def errors(self, actual: Outcomes, predicted: Floats, unit: float) -> float:
        return float(np.sum(actual.copies * ((predicted - actual.y) / unit) ** 2))

    def score(self, actual: Outcomes, predicted: Floats, whole: Outcomes | None = None) -> float:
        """R². A fold's is taken against the whole table's variance: two rows have hardly any of their own."""
        unit = np.abs((whole or actual).y).max() or 1.0  # or the squares could overflow
        missed = actual.mean_of((actual.y / unit - predicted / unit) ** 2)
        total = actual.variance(unit) if whole is None else whole.variance(unit) or 1
        return float(1 - missed / total) if total else float(missed == 0)

    def mean_error(self, actual: Outcomes, predicted: Floats) -> float:
        """RMSE."""
        unit = float(np.abs([actual.y, predicted]).max()) or 1.0  # or the squares could overflow
        return unit * (self.errors(actual, predicted, unit) / actual.copies.sum().item()) ** 0.5

    def strata(self, y: Floats) -> Floats:
        return np.zeros(len(y))

    def features_to_draw(self, features: int) -> int:
        return max(1, features // 3)
