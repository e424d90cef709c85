"""This module measures an ensemble's training and unseen error after each round, beside a tree's and a forest's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.data.target import Measure
from treeviz.engine.ensembles.ensemble import Boosting, Ensemble, GrownEnsemble
from treeviz.engine.ensembles.forest import Forest
from treeviz.engine.evaluation import FOLDS, FoldScores, fold_predictions, folds
from treeviz.engine.prediction import predict
from treeviz.engine.progress import Progress, part_of, watched_as_made
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.numerics import TOLERANCE

Booster = Callable[[Training, Boosting, Progress], GrownEnsemble]


def by_round(model: Ensemble, table: Table, measure: Measure, progress: Progress) -> Floats:
    predictions = watched_as_made(model.staged_predictions(table.x), len(model), progress)
    return np.array([measure(table.outcomes, predicted) for predicted in predictions])


@dataclass(frozen=True, eq=False)
class ErrorCurves:
    """This holds the errors after each round. After an early stop the curves stay level."""

    rate: float
    training: Floats
    unseen: Floats  # the error on the test rows or, without them, the mean over the folds

    @classmethod
    def of(
        cls,
        boost: Booster,
        whole: Training,
        model: Ensemble,
        settings: Boosting,
        test: Table | None,
        seed: int,
        progress: Progress,
    ) -> "ErrorCurves":
        def errors(fitted: Ensemble, table: Table, step: int) -> Floats:
            curve = by_round(fitted, table, whole.table.schema.target.mean_error, lambda _: progress(step / steps))
            return np.pad(curve, (0, settings.rounds - len(curve)), "edge")

        table, recipe, steps = whole.table, whole.recipe, 2 if test else FOLDS
        training = errors(model, table, 0)
        if test:
            return cls(settings.rate, training, errors(model, test, 1))
        each = [
            errors(boost(Training(rows, recipe), settings, part_of(progress, fold, FOLDS)), held, fold + 1)
            for fold, (rows, held) in enumerate(folds(table, seed))
        ]
        return cls(settings.rate, training, np.mean(each, axis=0))

    @property
    def best(self) -> int:
        """Return the first round with the lowest error on unseen rows, counted from 1."""
        return int((self.unseen <= self.unseen.min() * (1 + TOLERANCE)).argmax()) + 1


def _standard_error(errors: list[float]) -> float:
    unit = max(errors) or 1.0  # or the squares could overflow
    return unit * float(FoldScores(np.array(errors) / unit).error) if len(errors) == FOLDS else np.inf


@dataclass(frozen=True)
class Rivals:
    """This holds the errors on unseen rows of a single tree and of a forest, to compare boosting with."""

    tree: float
    forest: float
    is_tested: bool  # or else the tree is cross-validated, and the forest judged out of bag
    noise: float  # the standard error of the tree's error, over five parts of those rows

    def is_tree_beaten_by(self, error: float) -> bool:
        return self.tree - error > self.noise + TOLERANCE * self.tree

    @classmethod
    def tested(cls, tree: Tree, forest: Forest, test: Table, progress: Progress) -> "Rivals":
        error = test.schema.target.mean_error
        parts = [error(held.outcomes, predict(tree, held.x)) for _, held in folds(test, 0)]
        errors = error(test.outcomes, predict(tree, test.x)), by_round(forest, test, error, progress).item(-1)
        return cls(*errors, True, _standard_error(parts))

    @classmethod
    def untested(cls, table: Table, recipe: Recipe, forest: Forest, seed: int, progress: Progress) -> "Rivals":
        error, each = table.schema.target.mean_error, fold_predictions(table, recipe, seed, part_of(progress, 0, 2))
        parts = [error(held.outcomes, predicted) for held, predicted in each]
        errors = float(np.mean(parts)), forest.out_of_bag(error, part_of(progress, 1, 2)).item(-1)
        return cls(*errors, False, _standard_error(parts))
