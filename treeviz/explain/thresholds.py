"""This module works out what follows from calling a row positive once its probability reaches a threshold."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.costs import implied_threshold
from treeviz.data.table import Table
from treeviz.explain.results import Results

STEPS = 1000  # a threshold is a whole number of thousandths


def _reached(probabilities: Floats) -> Ints:
    """Return the highest threshold that each probability reaches.

    Rounding keeps 0.29, which is a little less in binary, at 290.
    """
    return np.floor((probabilities * STEPS).round(9)).astype(np.int64)


def _own_threshold(results: Results, positive: int, reached: Ints) -> int:
    """Return a half, or what the costs of two classes imply, moved so that it decides a tie as the predictions do."""
    is_called, threshold = results.predicted == positive, STEPS // 2
    if len(results.table.schema.classes) == 2:
        implied = round(STEPS * implied_threshold(results.table.schema.target, positive))
        threshold = reached[is_called].min(initial=implied)
    return int(max(threshold, reached[~is_called].max(initial=0) + 1))


@dataclass(frozen=True, eq=False)
class Thresholds:
    """This holds the results of one class against the rest at every threshold that changes them, in ascending order."""

    table: Table
    positive: int
    reached: Ints  # the highest threshold that each line reaches
    default: int  # with two classes, the threshold that gives the tree's own predictions
    area: float  # the area under the ROC curve
    highest: Ints  # the highest threshold that gives each result
    false_rate: Floats
    recall: Floats
    precision: Floats  # NaN where no row is called positive

    @classmethod
    def of(cls, results: Results, positive: int) -> "Thresholds | None":
        """Work out the results for one class. Return None unless some rows have the class and some do not."""
        from sklearn.metrics import precision_recall_curve, roc_auc_score, roc_curve

        table, chances = results.table, results.answers[:, positive]
        has_class, reached, counts = table.y == positive, _reached(chances), table.counts
        if has_class.all() or not has_class.any():
            return None
        false_rate, recall, highest = (
            each[::-1] for each in roc_curve(has_class, reached, sample_weight=counts, drop_intermediate=False)
        )
        precision = precision_recall_curve(has_class, reached, sample_weight=counts)[0]
        return cls(
            table,
            positive,
            reached,
            _own_threshold(results, positive, reached),
            float(roc_auc_score(has_class, chances.round(12), sample_weight=counts)),
            np.minimum(highest, STEPS + 1).astype(np.int64),
            false_rate,
            recall,
            np.append(precision[:-1], np.nan),
        )

    @property
    def is_class_first(self) -> bool:
        """Tell whether the positive class comes first in the confusion matrix. Two classes keep their own order."""
        return self.positive == 0 or len(self.table.schema.classes) > 2

    @property
    def matrices(self) -> Ints:
        """Return a confusion matrix for each threshold, of actual by predicted classes."""
        positives = self.table.copies[self.table.y == self.positive].sum()
        totals = np.array([positives, self.table.size - positives])
        called = np.rint(np.column_stack([self.recall, self.false_rate]) * totals).astype(np.int64)
        matrices = np.stack([called, totals - called], axis=2)
        return matrices if self.is_class_first else matrices[:, ::-1, ::-1]

    @property
    def called(self) -> Floats:
        """Return the share of all rows that each threshold calls positive."""
        return self.matrices[:, :, int(not self.is_class_first)].sum(axis=1) / self.table.size

    @property
    def accuracy(self) -> Floats:
        return self.matrices.trace(axis1=1, axis2=2) / self.table.size

    def place(self, threshold: int) -> int:
        return int(self.highest.searchsorted(threshold))

    def in_cell(self, threshold: int, row: int, column: int) -> Table:
        def is_on(side: int, is_positive: Bools) -> Bools:
            return is_positive == ((side == 0) == self.is_class_first)

        wanted = is_on(row, self.table.y == self.positive) & is_on(column, self.reached >= threshold)
        return self.table.take(np.flatnonzero(wanted))
