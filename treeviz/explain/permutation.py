"""How much a tree's score depends on each feature."""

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
    rows: int  # that were scored
    drops: Floats  # in the score, by feature: the mean over the shuffles
    spreads: Floats  # their standard deviation


class _Fitted:
    """What scikit-learn asks of an estimator that it only scores."""

    def fit(self) -> None: ...


def permuted(tree: Tree, table: Table, seed: int, progress: Progress = silent) -> Permuted:
    """Only the features that the tree asks about are shuffled: the others cannot change a prediction."""
    from sklearn.inspection import permutation_importance

    rows, used = table.at_most(MAX_ROWS).written_out(), sorted(tree.features_used)
    x, (drops, spreads), done = rows.x.copy(), np.zeros((2, len(rows.x))), count()

    def score(_: _Fitted, shuffled: Floats, y: Floats) -> float:
        progress(next(done) / (len(used) * REPEATS))
        x[used] = shuffled.T
        return rows.schema.target.score(rows.outcomes, predict(tree, x))

    if used:
        found = permutation_importance(
            _Fitted(), rows.x[used].T, rows.y, scoring=score, n_repeats=REPEATS, random_state=seed
        )
        drops[used], spreads[used] = found.importances_mean, found.importances_std
    return Permuted(rows.size, drops, spreads)
