"""This module grows a random forest by giving the grower bootstrap weights and a sampler of features."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.schema import Schema
from treeviz.data.target import Measure
from treeviz.engine.ensembles.ensemble import Combination, GrownEnsemble
from treeviz.engine.fitting import grow_together
from treeviz.engine.prediction import importances
from treeviz.engine.progress import Progress, part_of, silent, watched
from treeviz.engine.search.sampling import Sampler
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree

BATCH_CELLS = 3_000_000  # trees that grow together × rows × (features + classes)


def default_feature_count(schema: Schema) -> int:
    return schema.target.features_to_draw(len(schema.features))


@dataclass(frozen=True, eq=False)
class Forest(GrownEnsemble):
    """A `Forest` averages its trees. Their rows are drawn from `whole`, which must have a line for each row."""

    seed: int
    cases: Ints  # a number for each line; the bootstrap draws lines with the same number together
    draws: int | None = None  # for each tree, if not as many as there are cases

    combination = Combination.MEAN

    def training(self, member: int) -> Training:
        weights, _ = _bootstrap(self.whole, self.cases, self.draws, self.seed, member)
        return replace(self.whole, sample_weight=weights)

    def importances(self) -> Floats:
        total = np.sum([importances(tree) for tree in self.trees], axis=0)
        return total / (total.sum() or 1)

    def out_of_bag(self, measure: Measure, progress: Progress = silent) -> Floats:
        """Measure the first 1, 2, ... trees, predicting each row only by the trees that never drew it."""
        table, target = self.whole.table, self.schema.target
        totals, votes = np.zeros((len(table), len(self.start))), np.zeros(len(table))
        curve = np.full(len(self), np.nan)
        for member in watched(range(len(self)), progress):
            left_out = np.flatnonzero(self.training(member).row_weights == 0)
            totals[left_out] += self.term(member, table.x[:, left_out])
            votes[left_out] += 1
            judged = votes > 0
            if judged.any():
                curve[member] = measure(table.outcomes.at(judged), target.decide(totals[judged] / votes[judged, None]))
        return curve


def _bootstrap(
    whole: Training, cases: Ints, draws: int | None, seed: int, member: int
) -> tuple[Floats, np.random.Generator]:
    """Return how often a tree draws each row, and the tree's random generator. A heavier row is drawn more often."""
    random, count, weights = np.random.default_rng([seed, member]), int(cases.max()) + 1, whole.sample_weight
    chances = None if weights is None else np.bincount(cases, weights) / weights.sum()
    drawn = random.choice(count, draws or count, p=chances)
    return np.bincount(drawn, minlength=count)[cases].astype(np.float64), random


def _batch_size(whole: Training) -> int:
    """Return how many trees may grow together. A frontier's arrays grow with the rows, the features and the classes."""
    table = whole.table
    cells = len(table) * (len(table.x) + len(table.schema.classes))
    return 1 if whole.recipe.max_leaf_nodes is not None else max(1, BATCH_CELLS // cells)


def grow_forest(
    whole: Training,
    size: int,
    features: int | None,
    seed: int,
    progress: Progress = silent,
    cases: Ints | None = None,
    draws: int | None = None,
) -> Forest:
    """Grow `size` trees, with `features` random features competing at each split, or all of them if it is None.

    The trees of a batch grow together, a frontier at a time, and so share each NumPy call. Each tree comes out as it
    would alone.
    """
    trees: list[Tree] = []
    cases = np.arange(len(whole.table)) if cases is None else cases
    batches = np.array_split(np.arange(size), ceil(size / _batch_size(whole)))
    for number, members in enumerate(batches):
        samples = (_bootstrap(whole, cases, draws, seed, member) for member in members.tolist())
        weights, randoms = zip(*samples, strict=True)
        training = replace(whole, sample_weight=np.array(weights))
        sampler = Sampler(features, randoms) if features else None
        trees += grow_together(training, part_of(progress, number, len(batches)), sampler)
    return Forest(tuple(trees), whole, seed, cases, draws)
