"""This module cross-validates trees of several sizes against each other, a constant guess and chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.evaluation import FOLDS, FoldScores, folds
from treeviz.engine.fitting import grow_sizes
from treeviz.engine.prediction import answers
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.numerics import TOLERANCE

CLEAR_LEAD = 2.5  # in standard errors. With 2, chance passes too often, since it has eleven sizes to try

Measures = tuple[float, float, float]  # one fold's score, a covariance and its variance


@dataclass(frozen=True, eq=False)
class Skill:
    """A `Skill` holds the cross-validated results of several tree sizes, along the last axis of each array."""

    scores: FoldScores
    leads: FoldScores  # how far each score is above that of the constant guess
    covariance: Floats  # between the answers and the truth, summed over the rows
    variance: Floats  # the variance of that sum, if the answers have nothing to do with the truth

    @classmethod
    def of(cls, measures: Floats) -> "Skill":
        """Build it from an array of folds by candidates by `Measures`, whose first candidate is the constant guess."""
        scores, covariances, variances = np.moveaxis(measures[:, 1:], -1, 0)
        leads = scores - measures[:, :1, 0]
        return cls(FoldScores(scores), FoldScores(leads), covariances.sum(axis=0), variances.sum(axis=0))

    @property
    def matches_guessing(self) -> Bools:
        """Mark the sizes that score at least as well as guessing.

        There is no margin, or one of so many sizes would pass by luck.
        """
        return self.leads.mean >= -TOLERANCE

    @property
    def beats_guessing(self) -> Bools:
        return self.leads.mean > CLEAR_LEAD * self.leads.error + TOLERANCE

    @property
    def beats_chance(self) -> Bools:
        """Mark the sizes whose answers correlate with the truth.

        A constant guess does not, however common its class.
        """
        return self.covariance > CLEAR_LEAD * np.sqrt(self.variance)


def _covariance(actual: Floats, answered: Floats, copies: Ints) -> tuple[float, float]:
    """Return the summed covariance of two arrays of lines by outputs, and its variance under independence.

    For predicted classes the covariance is proportional to the numerator of Cohen's kappa.
    """
    if not np.ptp(answered, axis=0).any():  # or rounding errors would be all that is measured
        return 0, 0
    actual, answered = (each - np.average(each, axis=0, weights=copies) for each in (actual, answered))
    products = (actual * answered).sum(axis=1)
    return float(products @ copies), float(products**2 @ copies)


def _measures(whole: Table, test: Table, answered: Floats) -> list[Measures]:
    """Measure a fold's predictions and, if they are classes, the rates behind them by the negated Brier score."""
    target, classes = whole.schema.target, np.arange(len(whole.schema.classes))
    predicted = target.decide(answered)
    score = target.score(test.outcomes, predicted, whole.outcomes)
    if not len(classes):
        unit = np.abs(whole.y).max() or 1.0  # or the squares could overflow
        return [(score, *_covariance(test.y[:, None] / unit, answered / unit, test.copies))]
    actual, decided = ((y[:, None] == classes).astype(float) for y in (test.y, predicted))
    brier = test.outcomes.mean_of(((answered - actual) ** 2).sum(axis=1))
    return [(score, *_covariance(actual, decided, test.copies)), (-brier, *_covariance(actual, answered, test.copies))]


def skill_by_size(
    table: Table, recipe: Recipe, sizes: Sequence[int], seed: int, progress: Progress = silent
) -> tuple[Skill, Skill | None]:
    """Cross-validate the unpruned trees with these `max_leaf_nodes`: their predictions, and their rates of classes."""
    measures = []
    for fold, (rows, test) in enumerate(folds(table, seed)):
        trees = grow_sizes(Training(rows, recipe.unguided), sizes, part_of(progress, fold, FOLDS))
        guess = (
            rows.class_sizes / rows.size if table.schema.classes else table.schema.target.best_constant(rows.outcomes)
        )
        answered = chain([np.tile(guess, (len(test), 1))], (answers(tree, test.x) for tree in trees))
        measures.append([_measures(table, test, each) for each in answered])
    predictions, *rates = map(Skill.of, np.moveaxis(np.array(measures), 2, 0))
    return predictions, rates[0] if rates else None
