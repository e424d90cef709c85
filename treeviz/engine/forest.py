"""A random forest: the one grower, with bootstrap weights and a feature sampler."""

from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.engine.fitting import grow
from treeviz.engine.growth import Progress, Sampler, part_of, silent
from treeviz.engine.prediction import answers, importances
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree


def usual_feature_count(schema: Schema) -> int:
    return schema.target.features_to_draw(len(schema.features))


@dataclass(frozen=True, eq=False)
class Forest:
    whole: Training  # that the trees' rows are drawn from, with a line for each
    seed: int
    trees: tuple[Tree, ...]

    def training(self, member: int) -> Training:
        """The rows that one tree was grown on, drawn again from its seed."""
        return _resample(self.whole, self.seed, member)[0]

    def answers(self, x: Floats) -> Floats:
        return sum((answers(tree, x) for tree in self.trees), np.zeros(1)) / len(self.trees)

    def predict(self, x: Floats) -> Floats:
        return self.whole.table.schema.target.decide(self.answers(x))

    def importances(self) -> Floats:
        total = np.sum([importances(tree) for tree in self.trees], axis=0)
        return total / (total.sum() or 1)

    def out_of_bag(self, progress: Progress = silent) -> Floats:
        """The score of the first 1, 2, ... trees, each row judged only by the trees that never drew it."""
        table, target = self.whole.table, self.whole.table.schema.target
        blend, votes = np.zeros((len(table), self.trees[0].answers.shape[1])), np.zeros(len(table))
        curve = np.full(len(self.trees), np.nan)
        for member, tree in enumerate(self.trees):
            left_out = np.setdiff1d(np.arange(len(table)), self.training(member).root.rows, assume_unique=True)
            blend[left_out] += answers(tree, table.x[:, left_out])
            votes[left_out] += 1
            if (judged := votes > 0).any():
                predicted = target.decide(blend[judged] / votes[judged, None])
                curve[member] = target.score(table.outcomes.at(judged), predicted)
            progress((member + 1) / len(self.trees))
        return curve


def _resample(whole: Training, seed: int, member: int) -> tuple[Training, np.random.Generator]:
    """A bootstrap sample is a set of weights: how often each row was drawn. A heavier row is drawn more often."""
    random, count, weights = np.random.default_rng([seed, member]), len(whole.table), whole.sample_weight
    drawn = random.choice(count, count, p=None if weights is None else weights / weights.sum())
    return replace(whole, sample_weight=np.bincount(drawn, minlength=count).astype(np.float64)), random


def grow_forest(whole: Training, size: int, features: int | None, seed: int, progress: Progress = silent) -> Forest:
    """`features` of them compete at each split. With None all do, and only the rows differ from tree to tree."""
    trees = []
    for member in range(size):
        training, random = _resample(whole, seed, member)
        trees.append(grow(training, part_of(progress, member, size), Sampler(features, random) if features else None))
    return Forest(whole, seed, tuple(trees))
