"""This module measures how a model does on some rows, beside the baseline of always giving the same answer.

scikit-learn is imported where it is used, since that takes a second and the first page needs none of it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.feature import UNSEEN
from treeviz.data.table import Table
from treeviz.engine.ensembles.ensemble import Ensemble
from treeviz.engine.prediction import answers
from treeviz.engine.progress import Progress
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Results:
    table: Table
    answers: Floats  # lines by class shares, or by the one number
    predicted: Floats
    guess: float  # the best constant for the training rows
    is_of_tree: bool = True

    @classmethod
    def of(cls, tree: Tree, training: Table, table: Table) -> "Results":
        found, target = answers(tree, table.x), tree.schema.target
        return cls(table, found, target.decide(found), target.best_constant(training.outcomes))

    @classmethod
    def of_model(cls, model: Ensemble, training: Table, table: Table, progress: Progress) -> "Results":
        known = training.take(np.flatnonzero(training.y != UNSEEN)) if table.schema.classes else training
        guess = table.schema.target.best_constant(known.outcomes)
        found = model.answers(table.x, progress)
        return cls(table, found, model.schema.target.decide(found), guess, is_of_tree=False)

    @property
    def _guessed(self) -> Floats:
        return np.full(len(self.table), self.guess)

    @property
    def score(self) -> float:
        return self.table.schema.target.score(self.table.outcomes, self.predicted)

    @property
    def baseline_score(self) -> float:
        return self.table.schema.target.score(self.table.outcomes, self._guessed)

    @property
    def accuracy(self) -> float:
        return self.table.outcomes.accuracy(self.predicted)

    @property
    def cost(self) -> float:
        return self.table.schema.target.errors(self.table.outcomes, self.predicted, 1.0)

    @property
    def baseline_cost(self) -> float:
        return self.table.schema.target.errors(self.table.outcomes, self._guessed, 1.0)

    @property
    def rmse(self) -> float:
        return self.table.schema.target.mean_error(self.table.outcomes, self.predicted)

    @property
    def baseline_rmse(self) -> float:
        return self.table.schema.target.mean_error(self.table.outcomes, self._guessed)

    @property
    def residuals(self) -> Floats:
        return self.table.y - self.predicted

    @cached_property
    def actual_classes(self) -> list[int]:
        """List the classes of the confusion matrix's rows. Any that the training table lacks come last, as one."""
        classes = list(range(len(self.table.schema.classes)))
        return [*classes, UNSEEN] if (self.table.y == UNSEEN).any() else classes

    @cached_property
    def confusion(self) -> Ints:
        """Return the confusion matrix, with a row for each actual class and a column for each predicted one."""
        from sklearn.metrics import confusion_matrix

        table, classes = self.table, len(self.table.schema.classes)
        labels = [*range(classes), UNSEEN]
        matrix = confusion_matrix(table.labels, self.predicted.astype(int), labels=labels, sample_weight=table.counts)
        return matrix[: len(self.actual_classes), :classes]

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Return each class's rows, precision and recall.

        Precision is NaN for a class that is never predicted, and recall for a class with no rows.
        """
        from sklearn.metrics import precision_recall_fscore_support

        precision, recall, _, rows = precision_recall_fscore_support(
            self.table.labels,
            self.predicted.astype(int),
            labels=range(len(self.table.schema.classes)),
            average=None,
            sample_weight=self.table.counts,
            zero_division=np.nan,
        )
        return pd.DataFrame({"rows": rows.astype(np.int64), "precision": precision, "recall": recall})

    def in_cell(self, row: int, column: int) -> Table:
        """Return the rows that fall in one cell of the confusion matrix."""
        return self.table.take(np.flatnonzero((self.table.y == self.actual_classes[row]) & (self.predicted == column)))

    @cached_property
    def mistakes(self) -> Ints:
        """Return the lines that are predicted wrongly. For regression, the largest errors come first."""
        wrong = np.flatnonzero(self.table.y != self.predicted)
        return wrong if self.table.schema.classes else wrong[(-abs(self.residuals[wrong])).argsort(kind="stable")]
