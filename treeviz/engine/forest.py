"""A random forest: the one grower, with bootstrap weights and a feature sampler."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.fitting import grow
from treeviz.engine.growth import Progress, Sampler, part_of, silent
from treeviz.engine.prediction import answers, decide, importances, quality
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree


def usual_feature_count(schema: Schema) -> int:
    """Breiman's advice: the square root of the features for classes, and a third of them for numbers."""
    count = len(schema.features)
    return max(1, count // 3 if schema.is_regression else isqrt(count))


@dataclass(frozen=True, eq=False)
class Forest:
    table: Table
    recipe: Recipe
    seed: int
    trees: tuple[Tree, ...]

    def training(self, member: int) -> Training:
        """The rows that one tree was grown on, drawn again from its seed."""
        return _resample(self.table, self.recipe, self.seed, member)[0]

    def answers(self, x: Floats) -> Floats:
        return sum((answers(tree, x) for tree in self.trees), np.zeros(1)) / len(self.trees)

    def predict(self, x: Floats) -> Floats:
        return decide(self.table.schema, self.answers(x))

    def importances(self) -> Floats:
        total = np.sum([importances(tree) for tree in self.trees], axis=0)
        return total / (total.sum() or 1)

    def out_of_bag(self, progress: Progress = silent) -> Floats:
        """The score of the first 1, 2, ... trees, each row judged only by the trees that never drew it."""
        table = self.table
        blend, votes = np.zeros((len(table), self.trees[0].answers.shape[1])), np.zeros(len(table))
        curve = np.full(len(self.trees), np.nan)
        for member, tree in enumerate(self.trees):
            left_out = np.setdiff1d(np.arange(len(table)), self.training(member).root.rows, assume_unique=True)
            blend[left_out] += answers(tree, table.x[:, left_out])
            votes[left_out] += 1
            if (judged := votes > 0).any():
                predicted = decide(table.schema, blend[judged] / votes[judged, None])
                curve[member] = quality(table.schema, table.y[judged], predicted)
            progress((member + 1) / len(self.trees))
        return curve


def _resample(table: Table, recipe: Recipe, seed: int, member: int) -> tuple[Training, np.random.Generator]:
    random = np.random.default_rng([seed, member])
    draws = np.bincount(random.integers(len(table), size=len(table)), minlength=len(table))
    return Training(table, recipe, draws.astype(np.float64)), random


def grow_forest(
    table: Table, recipe: Recipe, size: int, features: int | None, seed: int, progress: Progress = silent
) -> Forest:
    """`features` of them compete at each split. With None all do, and only the rows differ from tree to tree."""
    trees = []
    for member in range(size):
        training, random = _resample(table, recipe, seed, member)
        trees.append(grow(training, part_of(progress, member, size), Sampler(features, random) if features else None))
    return Forest(table, recipe, seed, tuple(trees))
