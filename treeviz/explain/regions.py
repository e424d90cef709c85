"""What a model predicts over one or two features, with the others held fixed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.engine.prediction import importances
from treeviz.engine.tree import Tree
from treeviz.explain.decision_path import typical_row

GRID_STEPS = 90
LINE_STEPS = 500
MOST_POINTS = 1_500


@dataclass(frozen=True)
class Regions:
    features: tuple[int, ...]
    axes: list[Floats]
    predictions: Floats  # along the second feature, then along the first
    held: dict[int, float]
    points: Table
    is_sample: bool

    @property
    def levels(self) -> int:
        return len(np.unique(self.predictions))

    def share_unlike(self, other: "Regions") -> float:
        return float(np.mean(self.predictions != other.predictions))


def features_to_plot(tree: Tree) -> tuple[int, ...]:
    """Those that fit on an axis, the most important first."""
    order = np.argsort(-importances(tree), kind="stable").tolist()
    return tuple([feature for feature in order if not tree.schema.features[feature].has_many_values] or order[:1])


def _axis(table: Table, feature: int, steps: int, margin: float) -> Floats:
    if table.is_categorical[feature]:
        return np.arange(len(table.schema.features[feature].categories[:LINE_STEPS]), dtype=np.float64)
    known = table.x[feature][~np.isnan(table.x[feature])]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    reach = (high * margin - low * margin) or 1.0
    return np.linspace(low - reach, high + reach, steps)


def regions(predict: Callable[[Floats], Floats], table: Table, features: tuple[int, ...]) -> Regions:
    """A line reaches well past the data, to show that a tree stays flat there."""
    steps, margin = (LINE_STEPS, 0.15) if len(features) == 1 else (GRID_STEPS, 0.05)
    axes = [_axis(table, feature, steps, margin) for feature in features]
    grid = np.meshgrid(*axes)
    typical = typical_row(table)
    x = typical[:, None].repeat(grid[0].size, axis=1)
    x[list(features)] = [values.ravel() for values in grid]
    held = {feature: value for feature, value in enumerate(typical.tolist()) if feature not in features}
    points = table.at_most(MOST_POINTS).written_out()
    return Regions(features, axes, predict(x).reshape(grid[0].shape), held, points, points.size < table.size)
