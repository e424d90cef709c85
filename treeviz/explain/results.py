"""How a tree does on some rows, beside the answer that needs no tree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.prediction import predict
from treeviz.engine.tree import Tree


@dataclass(frozen=True, eq=False)
class Results:
    table: Table
    predicted: Floats
    guess: float  # the training rows' commonest class, or their mean

    @classmethod
    def of(cls, tree: Tree, training: Table, table: Table) -> "Results":
        return cls(table, predict(tree, table.x), table.schema.target.best_constant(training.y))

    @property
    def baseline(self) -> "Results":
        return Results(self.table, np.full(len(self.table), self.guess), self.guess)

    @property
    def score(self) -> float:
        return self.table.schema.target.score(self.table.y, self.predicted)

    @property
    def rmse(self) -> float:
        return float(np.hypot.reduce((self.table.y - self.predicted) / np.sqrt(len(self.table)), initial=0))

    @property
    def confusion(self) -> Ints:
        """Actual by predicted."""
        count = len(self.table.schema.classes)
        cells = self.table.labels * count + self.predicted.astype(np.int64)
        return np.bincount(cells, minlength=count * count).reshape(count, count)

    def by_class(self) -> pd.DataFrame:
        """Precision is NaN for a class that is never predicted, and recall for one with no rows."""
        matrix = self.confusion
        right = pd.Series(matrix.diagonal())
        return pd.DataFrame(
            {"rows": matrix.sum(1), "precision": right / matrix.sum(0), "recall": right / matrix.sum(1)}
        )

    def positions(self, actual: int, predicted: int) -> Ints:
        return self.table.positions[(self.table.y == actual) & (self.predicted == predicted)]
