"""This module defines the losses that gradient boosting lowers.

Scores are arrays of rows by outputs, and a round grows a tree for each output.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.engine.ensembles.links import Link
from treeviz.engine.prediction import Visits
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree

MIN_SHARE = float(np.finfo(np.float64).eps)  # keeps the logarithm of a class's share finite
FLAT = 1e-150  # a smaller mean curvature is not divided by


class Loss(ABC):
    @property
    def outputs(self) -> int:
        return 1

    @property
    def link(self) -> Link:
        return Link()

    @abstractmethod
    def best_constant(self, whole: Training) -> Floats: ...

    @abstractmethod
    def targets(self, y: Floats) -> Floats:
        """Return the value that each output should reach: the number, or 1 for the row's class and 0 for the others."""

    @abstractmethod
    def fitted(self, scores: Floats) -> Floats:
        """Return the value that each output has with these scores, on the scale of `targets`."""

    @abstractmethod
    def of_rows(self, y: Floats, scores: Floats) -> Floats: ...

    @abstractmethod
    def with_best_values(self, tree: Tree, training: Training, fitted: Floats) -> Tree:
        """Give each node of a tree that was grown on one output's residuals the value that lowers the loss most."""

    def residuals(self, y: Floats, scores: Floats) -> Floats:
        """Return the negative gradient of the loss."""
        return self.targets(y) - self.fitted(scores)


class SquaredError(Loss):
    def best_constant(self, whole: Training) -> Floats:
        return whole.summary(whole.root).answers[0]

    def targets(self, y: Floats) -> Floats:
        return y[:, None]

    def fitted(self, scores: Floats) -> Floats:
        return scores

    def of_rows(self, y: Floats, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.residuals(y, scores)[:, 0] ** 2

    def with_best_values(self, tree: Tree, training: Training, fitted: Floats) -> Tree:
        """Return the tree as it is, since the best values are the means that it already has."""
        return tree


@dataclass(frozen=True)
class LogLoss(Loss):
    """The log loss is −ln p of the row's own class (Friedman 2001). Two classes need only one score, the log odds."""

    classes: int
    scored: tuple[int, ...]  # the class of each output. Any other has a score of 0

    @property
    def outputs(self) -> int:
        return len(self.scored)

    @property
    def damping(self) -> float:
        """Return Friedman's factor (K − 1) / K for over two classes, since K scores have K − 1 degrees of freedom."""
        return 1.0 if self.classes == 2 else (self.classes - 1) / self.classes

    @property
    def link(self) -> Link:
        return Link("logit", self.classes, self.scored)

    def best_constant(self, whole: Training) -> Floats:
        logs = np.log(np.maximum(whole.summary(whole.root).answers[0], MIN_SHARE))
        return logs[[*self.scored]] - (logs[1 - self.scored[0]] if self.classes == 2 else logs.mean())

    def targets(self, y: Floats) -> Floats:
        return (y[:, None] == self.scored).astype(np.float64)

    def fitted(self, scores: Floats) -> Floats:
        return self.link.answers(scores)[:, self.scored]

    def of_rows(self, y: Floats, scores: Floats) -> Floats:
        each = self.link.for_each_class(scores)
        return np.logaddexp.reduce(each, axis=1) - each[np.arange(len(y)), y.astype(np.int64)]

    @staticmethod
    def curvatures(fitted: Floats) -> Floats:
        return fitted * (1 - fitted)

    def with_best_values(self, tree: Tree, training: Training, fitted: Floats) -> Tree:
        """Set each node's value by one step of Newton's method: Σ r / Σ p(1 − p)."""
        sums = Visits.of(tree, training.table.x).sums(training.row_weights * self.curvatures(fitted))
        curvatures = sums / [node.weight for node in tree.nodes]
        values = np.divide(tree.answers[:, 0], curvatures, out=np.zeros(len(tree)), where=curvatures >= FLAT)
        pairs = zip(tree.nodes, (self.damping * values).tolist(), strict=True)
        return replace(tree, nodes=tuple(node._replace(answer=(value,)) for node, value in pairs), statistic="other")


def loss_for(schema: Schema) -> Loss:
    count = len(schema.classes)
    scored = (schema.plus_class,) if count == 2 else tuple(range(count))
    return LogLoss(count, scored) if count else SquaredError()
