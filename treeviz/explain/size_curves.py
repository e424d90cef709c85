"""This module measures training, cross-validated and test error against tree size or the number of training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.evaluation import FOLDS, FoldScores, folds, nested_samples
from treeviz.engine.fitting import collapsed, fit, grow, grow_sizes
from treeviz.engine.prediction import predict
from treeviz.engine.progress import Progress, part_of, watched
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.numerics import TOLERANCE

Axis = Literal["depth", "leaves", "rows"]

DEPTHS = range(31)
LEAVES = (*range(1, 13), 16, 20, 30, 50, 100)
ROW_SHARES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)  # closer together where a learning curve bends
MAX_SCORED_ROWS = 10_000  # bounds a test or validation set, since a learning curve scores it on forty trees


@dataclass(frozen=True, eq=False)
class SizeCurve:
    """This holds the error rate or the RMSE at several sizes, which lie along the last axis of each array."""

    schema: Schema
    axis: Axis
    sizes: list[int]
    folds: Floats
    training: Floats
    test: Floats | None = None
    is_cut_short: bool = False  # the limit on nodes kept the largest tree from growing fully

    @property
    def validated(self) -> Floats:
        return self.folds.mean(axis=0)

    @property
    def _scores(self) -> FoldScores:
        """Turn the errors into scores where higher is better, scaled to at most 1 so that the unit does not matter."""
        return FoldScores(-self.folds / (self.folds.max() or 1))

    @property
    def spread(self) -> Floats:
        return self._scores.spread * self.folds.max()

    @property
    def best(self) -> int:
        """Return the position of the smallest size within one standard error of the lowest cross-validated error."""
        return int(self._scores.near_best().argmax())

    @property
    def overfits(self) -> bool:
        """Tell whether the training error goes on falling after the cross-validated error has stopped."""
        return bool(self.training[-1] < self.training[self.best] * (1 - TOLERANCE))


def errors(tree: Tree, *tables: Table | None) -> tuple[float, ...]:
    """Return the tree's error on each table that is not None."""
    return tuple(tree.schema.target.mean_error(table.outcomes, predict(tree, table.x)) for table in tables if table)


def _whole_depth(tree: Tree) -> float:
    """Return the depth down to which the limit on nodes has taken nothing from the tree."""
    return min(tree.depths[[node.reason == Reason.NODE_LIMIT for node in tree.nodes]], default=np.inf)


def _grow_depths(training: Training, depths: Sequence[int], progress: Progress) -> Iterator[Tree]:
    """Yield what `grow` gives for each `max_depth`, cut from the deepest tree wherever that is the same."""

    def grown(depth: int) -> Tree:
        return grow(replace(training, recipe=replace(training.recipe, max_depth=depth)), progress)

    deepest = grown(depths[-1])
    for depth in depths:
        tree = deepest if _whole_depth(deepest) >= depth else grown(depth)
        yield collapsed(tree.cut(np.flatnonzero(tree.depths == depth).tolist(), Reason.DEPTH))


def size_curve(
    axis: Axis, recipe: Recipe, table: Table, sample: Table, test: Table | None, seed: int, progress: Progress
) -> SizeCurve:
    """Score the table's unpruned trees from the root alone to the full one, and cross-validate them on the sample."""
    grower, tried = (_grow_depths, DEPTHS) if axis == "depth" else (grow_sizes, LEAVES)
    trees: dict[int, Tree] = {}
    for size, tree in zip(tried, grower(Training(table, recipe), tried, part_of(progress, 0, 3)), strict=True):
        trees[size] = tree
        is_cut_short = _whole_depth(tree) < size
        if is_cut_short:
            break
    last = min(size for size in trees if len(trees[size]) == len(tree))
    sizes = [size for size in trees if size <= last and (trees[size].splits or size == tried[0])]
    training, *tested = np.transpose([errors(trees[k], table, test) for k in watched(sizes, part_of(progress, 1, 3))])
    held_out = []
    for fold, (rows, held) in enumerate(folds(sample, seed)):
        grown = grower(Training(rows, recipe), sizes, part_of(part_of(progress, 2, 3), fold, FOLDS))
        held_out.append([errors(each, held)[0] for each in grown])
    return SizeCurve(
        table.schema, axis, sizes, np.array(held_out), training, tested[0] if tested else None, is_cut_short
    )


def learning_curve(
    recipe: Recipe, table: Table, validation: Table | None, test: Table | None, seed: int, progress: Progress
) -> SizeCurve:
    """Grow on more and more of each fold's training rows, and average over the folds, as scikit-learn does."""
    validation, test = (rows.at_most(MAX_SCORED_ROWS) if rows else rows for rows in (validation, test))
    pairs = list(folds(table, seed))
    max_rows = max(rows.size for rows, _ in pairs)
    sizes = sorted({min(max_rows, max(2, round(share * max_rows))) for share in ROW_SHARES})
    measured = []
    for fold, (rows, held) in enumerate(pairs):
        for step, part in enumerate(nested_samples(rows, sizes, seed), fold * len(sizes)):
            tree = fit(Training(part, recipe), validation, part_of(progress, step, len(pairs) * len(sizes)))
            measured.append(errors(tree, held, part, test))
    held_out, *others = np.transpose(measured).reshape(-1, len(pairs), len(sizes))
    return SizeCurve(table.schema, "rows", sizes, held_out, *(each.mean(axis=0) for each in others))
