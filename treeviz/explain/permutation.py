"""This module measures permutation importance: how much a tree's score drops when a feature is shuffled."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.engine.prediction import predict
from treeviz.engine.progress import Progress, silent
from treeviz.engine.tree import Tree

MAX_ROWS, REPEATS = 3_000, 5


@dataclass(frozen=True, eq=False)
class Permuted:
    rows: int  # how many rows were scored
    drops: Floats  # each feature's drop in the score, averaged over the shuffles
    spreads: Floats  # the standard deviation of those drops


class _Fitted:
    """This stands in for an estimator, which scikit-learn requires to have a `fit` method even if it only scores it."""

    def fit(self) -> None: ...


def permuted(tree: Tree, table: Table, seed: int, progress: Progress = silent) -> Permuted:
    """Shuffle each feature that the tree splits on, and measure the drop in score. The others cannot matter."""
    from sklearn.inspection import permutation_importance

    rows, used = table.at_most(MAX_ROWS).written_out(), sorted(tree.features_used)
    x, (drops, spreads), done = rows.x.copy(), np.zeros((2, len(rows.x))), count()

    def score(_: _Fitted, shuffled: Floats, y: Floats) -> float:
        progress(next(done) / (len(used) * REPEATS))
        x[used] = shuffled.T
        return rows.schema.target.score(rows.outcomes, predict(tree, x))

    if used:
        result = permutation_importance(
            _Fitted(), rows.x[used].T, rows.y, scoring=score, n_repeats=REPEATS, random_state=seed
        )
        drops[used], spreads[used] = result.importances_mean, result.importances_std
    return Permuted(rows.size, drops, spreads)
