"""This module breaks one row's prediction down into the sum or the vote of an ensemble's trees."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.engine.ensembles.ensemble import Ensemble, GrownEnsemble
from treeviz.engine.prediction import end_nodes
from treeviz.engine.progress import Progress, watched


@dataclass(frozen=True, eq=False)
class RowSum:
    model: Ensemble
    row: Table  # a table of that one line
    terms: Floats  # rounds by outputs
    leaves: list[list[int]]  # rounds by trees: the node where the row, or its heaviest part, ends

    @classmethod
    def of(cls, model: Ensemble, table: Table, line: int, progress: Progress) -> "RowSum":
        row, terms, leaves = table.take(np.array([line])), [], []
        for round_ in watched(range(len(model)), progress):
            terms.append(model.term(round_, row.x)[0])
            leaves.append([end_nodes(tree, row.x).item() for tree in model.trees_of(round_)])
        return cls(model, row, np.array(terms), leaves)

    @property
    def is_unseen(self) -> bool | None:
        """Tell whether the trees were grown without this row, if that is known."""
        if not isinstance(self.model, GrownEnsemble):
            return None
        return self.row.positions.item() not in self.model.whole.table.positions

    @property
    def running(self) -> Floats:
        """Return the totals before the first round, and after each round."""
        return np.vstack([self.model.start, self.terms]).cumsum(axis=0)

    @property
    def totals(self) -> Floats:
        return self.running[-1]

    @property
    def answer(self) -> Floats:
        return self.model.blend(self.totals[None], len(self.model))[0]

    @property
    def prediction(self) -> float:
        return self.model.schema.target.decide(self.answer).item()

    @property
    def choices(self) -> list[int]:
        """Return the class that each round adds the most to."""
        return self.model.schema.target.decide(self.terms).astype(np.int64).tolist()

    @property
    def signed_terms(self) -> Floats:
        """Return each round's vote between two classes as one number: the plus class's vote minus the other's."""
        plus = self.model.schema.plus_class
        return self.terms[:, plus] - self.terms[:, 1 - plus]

    def leading_classes(self, limit: int) -> list[int]:
        order = np.argsort(-self.answer, kind="stable").tolist()
        return [k for k in order[:limit] if self.answer[k] > 0]
