"""This module looks at each feature on its own: how its values are spread, and whether it leaks the target."""

from dataclasses import dataclass, replace

import numpy as np

from treeviz.data.table import Table
from treeviz.engine.evaluation import hold_out
from treeviz.engine.fitting import grow
from treeviz.engine.prediction import predict
from treeviz.engine.progress import Progress, silent
from treeviz.engine.settings import make_recipe
from treeviz.engine.splits import Partition, Split, Threshold
from treeviz.engine.training import Training
from treeviz.explain.distribution import Histogram, histogram

BINS = 12
MAX_DRAWN, MAX_TRIED, MIN_TRIED = 20_000, 3_000, 40  # rows
LEAK = 0.9  # a feature is suspect if it alone removes this share of a constant guess's errors
MIN_ERRORS, DEPTH = 5, 5


@dataclass(frozen=True, eq=False)
class Glance:
    histogram: Histogram | None  # None if the feature has no values
    leak: float | None  # the score of a tree on this feature alone, if that score is suspect


def _histogram(training: Training, feature: int) -> Histogram | None:
    values = training.table.x[feature]
    if np.isnan(values).all():
        return None
    middle = float(np.nanmin(values) / 2 + np.nanmax(values) / 2)
    split: Split = (
        Partition(feature, ()) if training.table.is_categorical[feature] else Threshold(feature, middle, middle)
    )
    return histogram(training, training.root, split, BINS)


def _alone(table: Table, index: int) -> Table:
    """Return a table of one feature, in which being missing is a value.

    A cell that is only filled in after the event is the commonest leak.
    """
    feature, values = table.schema.features[index], table.x[index]
    filler = len(feature.categories) if feature.is_categorical else np.finfo(np.float64).min
    if feature.is_categorical:
        feature = replace(feature, categories=(*feature.categories, ""))
    schema = replace(table.schema, features=(feature,))
    return replace(table, schema=schema, x=np.where(np.isnan(values), filler, values)[None])


def _leak(training: Table, test: Table, index: int) -> float | None:
    """Return the score of a tree on one feature, if it is suspiciously good.

    The tree is scored on held-out rows, or any column of names would be perfect.
    """
    target, rows = training.schema.target, _alone(training, index)
    recipe = make_recipe(rows.schema, "cart", categories="multiway", max_depth=DEPTH)
    predicted = predict(grow(Training(rows, recipe)), _alone(test, index).x)
    guessed, unit = np.full(len(test), target.best_constant(training.outcomes)), np.abs(test.y).max() or 1.0
    left, at_first = (target.errors(test.outcomes, each, unit) for each in (predicted, guessed))
    has_enough_errors = test.copies[test.y != guessed].sum() >= MIN_ERRORS
    return target.score(test.outcomes, predicted) if has_enough_errors and left <= (1 - LEAK) * at_first else None


def glances(table: Table, progress: Progress = silent) -> tuple[Glance, ...]:
    drawn = Training(table.at_most(MAX_DRAWN), make_recipe(table.schema, "cart"))
    parts = hold_out(table.at_most(MAX_TRIED), 1 / 3, 0) if table.size >= MIN_TRIED else None
    results = []
    for index in range(len(table.x)):
        progress(index / len(table.x))
        results.append(Glance(_histogram(drawn, index), _leak(*parts, index) if parts else None))
    return tuple(results)
