"""This module works out rpart's table of the complexity parameter, which R's `printcp` prints."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.engine.evaluation import FOLDS, MIN_ROWS_TO_DIVIDE, folds
from treeviz.engine.fitting import grow
from treeviz.engine.prediction import Visits
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.pruning.cost_complexity import is_within, relative_risks, root_risk
from treeviz.engine.pruning.rpart import complexities
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree


def _levels(worth: Floats, cp: float) -> list[float]:
    """List the distinct complexities from the root's down, and last `cp` if some split stays."""
    levels = [worth.item(0)]
    for level in sorted(np.maximum(worth, cp).tolist(), reverse=True):
        if not is_within(levels[-1], level):
            levels.append(level)
    return levels


def _held_out_losses(
    full: Tree, cp: float, levels: list[float], sample: Table, seed: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Return each line's loss under each tree of the table, in units of the root's risk per row, and its weight.

    A fold's tree is pruned between two neighbouring levels, at their geometric mean, with the same α per row.
    """
    middles, spread = [np.inf, *np.sqrt(np.multiply(levels[:-1], levels[1:]))], full.nodes[0].spread or 1
    whole = root_risk(full, by_errors=True) if full.schema.classes else 1.0
    losses, weights = [], []
    for fold, (rows, held) in enumerate(folds(sample, seed)):
        training = Training(rows, full.recipe)
        tree = grow(training, part_of(progress, fold, FOLDS))
        own = root_risk(tree, by_errors=True) if full.schema.classes else (tree.nodes[0].spread / spread) ** 2
        scale, visits = whole / (own or 1), Visits.of(tree, held.x)
        worth = complexities(training, tree, cp * scale)
        predictions = (visits.predict(is_within(worth, middle * scale)) for middle in middles)
        losses.append([full.schema.target.losses(held.y, each, spread) / (whole or 1) for each in predictions])
        weights.append(Training(held, full.recipe).row_weights)
    return np.hstack(losses), np.concatenate(weights)


@dataclass(frozen=True, eq=False)
class CpTable:
    """A `CpTable` has a line for each tree from the root alone to the recipe's. Errors are shares of the root's."""

    frame: pd.DataFrame  # under rpart's own titles
    root_risk: float  # per row

    @classmethod
    def of(cls, training: Training, sample: Table, seed: int, progress: Progress = silent) -> "CpTable":
        """Grow the tree, and cross-validate its levels on a sample of the training rows."""
        full, cp = grow(training), training.recipe.cp or 0.0
        worth, risks = complexities(training, full, cp), np.array(relative_risks(full, by_errors=True))
        levels = _levels(worth, cp)
        stays = np.array([~is_within(worth, level) for level in levels])
        is_reached = np.column_stack([np.ones(len(levels), dtype=bool), stays[:, full.parents[1:]]])
        columns = {"CP": levels, "nsplit": stays.sum(axis=1), "rel error": (is_reached & ~stays) @ risks}
        if sample.size >= MIN_ROWS_TO_DIVIDE and len(levels) > 1:
            losses, weights = _held_out_losses(full, cp, levels, sample, seed, progress)
            columns["xerror"] = means = np.average(losses, axis=1, weights=weights)
            columns["xstd"] = np.sqrt((losses - means[:, None]) ** 2 @ weights) / weights.sum()
        return cls(pd.DataFrame(columns, index=range(1, len(levels) + 1)), root_risk(full, by_errors=True))
