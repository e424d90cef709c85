"""This module describes the column to predict.

There is a class for each task, which says how rows add up, what a node predicts and how predictions are scored.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil, floor, isqrt, log10
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, Segments
from treeviz.data.feature import UNSEEN, Feature, Label
from treeviz.data.sums import ClassSums, Impurity, NumberSums, Sums, moments
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE, leaders

Task = Literal["classification", "regression"]
Costs = tuple[tuple[float, ...], ...]  # a row for each actual class, and a column for each predicted one


class Outcomes(NamedTuple):
    """`Outcomes` holds values of the target, and how many rows have each value."""

    y: Floats
    copies: Ints

    def at(self, lines: Ints | Bools) -> "Outcomes":
        return Outcomes(self.y[lines], self.copies[lines])

    def mean_of(self, values: Floats | Bools) -> float:
        return float(np.average(values, weights=self.copies))

    def accuracy(self, predicted: Floats) -> float:
        return self.mean_of(self.y == predicted)

    def variance(self, unit: float) -> float:
        return self.mean_of((self.y / unit - self.mean_of(self.y / unit)) ** 2)


Measure = Callable[[Outcomes, Floats], float]  # a target's `score` or `mean_error`


@dataclass(frozen=True)
class Summary:
    """A `Summary` describes the target at several nodes. Each array has the nodes along its first axis."""

    weights: Floats
    answers: Floats  # the class shares, or the mean alone
    counts: Floats  # the weight of each class; empty for regression
    spreads: Floats  # the standard deviation; 0 for classification

    def is_pure(self, slack: float) -> Bools:
        """Return whether each node has only one class or value, ignoring classes that weigh no more than `slack`."""
        return ((self.counts > slack).sum(axis=1) <= 1) & (self.spreads == 0)


def _round_span(lowest: float, highest: float) -> tuple[float, float]:
    """Widen a range to round numbers. The range is drawn and saved, so it must not reveal any one row's value."""
    half = highest / 2 - lowest / 2
    if not 1e-300 < half < 1e300:
        return lowest, highest
    step = 10.0 ** floor(log10(half))
    return float(f"{floor(lowest / step + 1e-9) * step:.15g}"), float(f"{ceil(highest / step - 1e-9) * step:.15g}")


@dataclass(frozen=True)
class Target(Feature, ABC):
    """A `Target` is the column to predict. In its methods, `y` holds class positions or the numbers themselves."""

    task: ClassVar[Task]
    symbol: ClassVar[str] = "y"  # stands for the target in formulas

    costs: Costs = field(default=(), kw_only=True)  # empty where every error costs the same, and for numbers

    @staticmethod
    def from_feature(column: Feature, y: Floats | None = None) -> "Target":
        """Return a column as a `ClassTarget` or a `NumberTarget`. The latter takes its `span` from `y`, if given."""
        if y is not None and not column.is_categorical:
            column = replace(column, span=_round_span(float(y.min()), float(y.max())))
        return (ClassTarget if column.is_categorical else NumberTarget)(**vars(column))

    def with_costs(self, costs: Costs) -> Self:
        return replace(self, costs=costs, renamed_from=self.renamed_from and self.renamed_from.with_costs(costs))

    @cached_property
    def cost_matrix(self) -> Floats:
        """Return the cost of each prediction for each actual class, where by default an error costs 1."""
        return np.array(self.costs) if self.costs else 1 - np.eye(len(self.categories))

    def best_classes(self, shares: Floats) -> Bools:
        """Mark the classes, along the last axis, that tie for the largest share or for the least expected cost."""
        if not self.costs:
            return leaders(shares)
        expected = shares @ self.cost_matrix
        return expected <= expected.min(axis=-1, keepdims=True) * (1 + TOLERANCE)

    @abstractmethod
    def sums(self, y: Floats, weights: Floats, nodes: Segments, are_whole: bool) -> Sums:
        """Return the sums that a search of these nodes uses. `are_whole` says that every weight is a whole number."""

    @abstractmethod
    def summarise(self, y: Floats, weights: Floats, nodes: Segments) -> Summary: ...

    @abstractmethod
    def pooled(self, parts: Summary, members: Bools) -> Summary:
        """Return the summary of unions of parts, from the parts' summaries alone.

        `members` has the shape (unions, parts), and marks the parts of each union.
        """

    @abstractmethod
    def impurity(self, counts: Floats, spreads: Floats, of_classes: Impurity) -> Floats:
        """Return the impurity of nodes, given the `counts` and `spreads` of their `Summary`."""

    @abstractmethod
    def decide(self, answers: Floats) -> Floats:
        """Return the predicted value of `y` for each answer, which lies along the last axis."""

    @abstractmethod
    def label(self, value: float) -> Label:
        """Return a value of `y` as the user knows it: a class's label, or a number."""

    @abstractmethod
    def losses(self, y: Floats, predicted: Floats, unit: float) -> Floats:
        """Return what each prediction loses: the cost of a wrong class, or (error / `unit`) squared."""

    def errors(self, actual: Outcomes, predicted: Floats, unit: float) -> float:
        """Return the sum of the rows' losses. For classes without costs, that is the number of misclassified rows."""
        return float(np.sum(actual.copies * self.losses(actual.y, predicted, unit)))

    @abstractmethod
    def score(self, actual: Outcomes, predicted: Floats, whole: Outcomes | None = None) -> float:
        """Return the score of predictions, where 1 is perfect. For a fold, `whole` is the table that it came from."""

    @abstractmethod
    def mean_error(self, actual: Outcomes, predicted: Floats) -> float:
        """Return the average error of predictions, where 0 is perfect."""

    @abstractmethod
    def strata(self, y: Floats) -> Floats:
        """Return each row's stratum. The rows of a stratum are shared out evenly when a table is divided."""

    @abstractmethod
    def features_to_draw(self, features: int) -> int:
        """Return how many features a forest tries at each split by default, following Breiman's advice."""

    def best_constant(self, actual: Outcomes) -> float:
        """Return the best prediction without a tree: the majority class or the cheapest, or the mean."""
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
        """Return the likeliest class or, with costs, the one whose expected cost is least. The first wins a tie."""
        return self.best_classes(answers).argmax(axis=-1).astype(np.float64)

    def label(self, value: float) -> Label:
        return self.categories[int(value)]

    def losses(self, y: Floats, predicted: Floats, unit: float) -> Floats:
        if not self.costs:
            return (y != predicted).astype(np.float64)
        return np.where(y == UNSEEN, 1.0, self.cost_matrix[y.astype(np.int64), predicted.astype(np.int64)])

    def score(self, actual: Outcomes, predicted: Floats, whole: Outcomes | None = None) -> float:
        """Return the accuracy or, with costs, the share that is saved of what the best constant costs, as R² does."""
        if not self.costs:
            return actual.accuracy(predicted)
        rows, spent = whole or actual, self.mean_error(actual, predicted)
        guessing = min(self.mean_error(rows, np.full(len(rows.y), guess)) for guess in range(len(self.costs)))
        return 1 - spent / guessing if guessing else float(spent == 0)

    def mean_error(self, actual: Outcomes, predicted: Floats) -> float:
        """Return the error rate or, with costs, the cost per row."""
        return actual.mean_of(self.losses(actual.y, predicted, 1.0))

    def strata(self, y: Floats) -> Floats:
        return y

    def features_to_draw(self, features: int) -> int:
        return max(1, isqrt(features))


class NumberTarget(Target):
    task = "regression"

    def sums(self, y: Floats, weights: Floats, nodes: Segments, are_whole: bool) -> Sums:
        return NumberSums(y, weights, nodes)

    def summarise(self, y: Floats, weights: Floats, nodes: Segments) -> Summary:
        node_moments = moments(y, weights, nodes)
        return Summary(
            nodes.totals(weights), node_moments.means[:, None], np.zeros((len(nodes), 0)), node_moments.spreads
        )

    def pooled(self, parts: Summary, members: Bools) -> Summary:
        """Pool the parts by replacing each with two rows that have its mean and standard deviation."""
        members = members & (parts.weights > 0)
        part = members.nonzero()[1]
        y = parts.answers[part] + np.outer(parts.spreads[part], [-1, 1])
        return self.summarise(y.ravel(), parts.weights[part].repeat(2) / 2, Segments(2 * members.sum(axis=1)))

    def impurity(self, counts: Floats, spreads: Floats, of_classes: Impurity) -> Floats:
        """Return the variance."""
        with np.errstate(over="ignore"):
            return spreads * spreads

    def decide(self, answers: Floats) -> Floats:
        return answers[..., 0]

    def label(self, value: float) -> Label:
        return float(value)

    def losses(self, y: Floats, predicted: Floats, unit: float) -> Floats:
        return ((predicted - y) / unit) ** 2

    def score(self, actual: Outcomes, predicted: Floats, whole: Outcomes | None = None) -> float:
        """Return R². A fold is scored against the whole table's variance, since a few rows have hardly any."""
        unit = np.abs((whole or actual).y).max() or 1.0  # scaled, so that the squares cannot overflow
        missed = actual.mean_of((actual.y / unit - predicted / unit) ** 2)
        total = actual.variance(unit) if whole is None else whole.variance(unit) or 1
        return float(1 - missed / total) if total else float(missed == 0)

    def mean_error(self, actual: Outcomes, predicted: Floats) -> float:
        """Return the root mean squared error."""
        unit = float(np.abs([actual.y, predicted]).max()) or 1.0  # scaled, so that the squares cannot overflow
        return unit * (self.errors(actual, predicted, unit) / actual.copies.sum().item()) ** 0.5

    def strata(self, y: Floats) -> Floats:
        return np.zeros(len(y))

    def features_to_draw(self, features: int) -> int:
        return max(1, features // 3)
