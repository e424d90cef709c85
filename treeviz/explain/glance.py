"""Each feature on its own: how it is spread, and whether it gives the target away."""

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
LEAK = 0.9  # of the errors of always guessing, the share that one feature must remove to be suspect
MIN_ERRORS, DEPTH = 5, 5


@dataclass(frozen=True, eq=False)
class Glance:
    histogram: Histogram | None  # None if it has no values
    leak: float | None  # its score alone, if that is suspect


def _spread(training: Training, feature: int) -> Histogram | None:
    values = training.table.x[feature]
    if np.isnan(values).all():
        return None
    middle = float(np.nanmin(values) / 2 + np.nanmax(values) / 2)
    split: Split = (
        Partition(feature, ()) if training.table.is_categorical[feature] else Threshold(feature, middle, middle)
    )
    return histogram(training, training.root, split, BINS)


def _alone(table: Table, index: int) -> Table:
    """Being missing is a value here, since a cell that is only filled in after the event is the commonest leak."""
    feature, values = table.schema.features[index], table.x[index]
    filler = len(feature.categories) if feature.is_categorical else np.finfo(np.float64).min
    if feature.is_categorical:
        feature = replace(feature, categories=(*feature.categories, ""))
    schema = replace(table.schema, features=(feature,))
    return replace(table, schema=schema, x=np.where(np.isnan(values), filler, values)[None])


def _leak(training: Table, test: Table, index: int) -> float | None:
    """Scored on other rows than it was grown on, or any column of names would be perfect."""
    target, rows = training.schema.target, _alone(training, index)
    recipe = make_recipe(rows.schema, "cart", categories="multiway", max_depth=DEPTH)
    predicted = predict(grow(Training(rows, recipe)), _alone(test, index).x)
    guessed, unit = np.full(len(test), target.best_constant(training.outcomes)), np.abs(test.y).max() or 1.0
    left, at_first = (target.errors(test.outcomes, each, unit) for each in (predicted, guessed))
    is_told = test.copies[test.y != guessed].sum() >= MIN_ERRORS
    return target.score(test.outcomes, predicted) if is_told and left <= (1 - LEAK) * at_first else None


def glances(table: Table, progress: Progress = silent) -> tuple[Glance, ...]:
    drawn = Training(table.at_most(MAX_DRAWN), make_recipe(table.schema, "cart"))
    parts = hold_out(table.at_most(MAX_TRIED), 1 / 3, 0) if table.size >= MIN_TRIED else None
    found = []
    for index in range(len(table.x)):
        progress(index / len(table.x))
        found.append(Glance(_spread(drawn, index), parts and _leak(*parts, index)))
    return tuple(found)
