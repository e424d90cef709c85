"""This module computes what trees predict over one or two features, with the other features held fixed.

Trees predict the same between any two neighbouring thresholds, so the thresholds divide the plane into cells.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.data.target import Target
from treeviz.engine import prediction
from treeviz.engine.ensembles.ensemble import Ensemble, GrownEnsemble
from treeviz.engine.progress import Progress, watched_as_made
from treeviz.engine.splits import Threshold, thresholds_of
from treeviz.engine.tree import Tree
from treeviz.explain.decision_path import typical_row
from treeviz.lazy import cached_property
from treeviz.numerics import TINY

MAX_CUTS = {1: 300, 2: 44}  # thresholds along each axis, by the number of axes


def features_to_plot(tree: Tree) -> tuple[int, ...]:
    """List the features that fit on an axis, the most important first."""
    order = np.argsort(-prediction.importances(tree), kind="stable").tolist()
    return tuple([feature for feature in order if not tree.schema.features[feature].has_many_values] or order[:1])


def thresholds_on(feature: int, trees: Sequence[Tree]) -> Iterator[Threshold]:
    splits = (node.split for tree in trees for node in tree.nodes if node.split)
    return (cut for split in splits if split.feature == feature for cut in thresholds_of(split))


def _thinned(cuts: Floats, limit: int) -> Floats:
    return cuts if len(cuts) <= limit else cuts[np.linspace(0, len(cuts) - 1, limit).round().astype(np.int64)]


@dataclass(frozen=True, eq=False)
class Stretches:
    """This holds the cells along one feature's axis. The k-th category lies from k to k + 1."""

    edges: Floats  # from the least value to the greatest
    values: Floats  # one in each cell, and last NaN if the feature has missing values

    @classmethod
    def of(cls, table: Table, feature: int, groups: Sequence[Sequence[Tree]], limit: int) -> "Stretches":
        """Divide a feature's axis at the trees' thresholds, taking up to `limit` of them from each group of trees."""
        missing = [np.nan] if table.has_missing[feature] else []
        if table.is_categorical[feature]:
            edges = _thinned(np.arange(max(1, len(table.schema.features[feature].categories)) + 1.0), limit)
            return cls(edges, np.append(edges[:-1], missing))
        known = table.x[feature][~np.isnan(table.x[feature])]
        ends = (known.min(), known.max()) if len(known) else (0.0, 0.0)
        each = (np.unique([split.bound for split in thresholds_on(feature, trees)]) for trees in groups)
        cuts = np.unique(np.concatenate([_thinned(own, limit) for own in each]))
        edges = np.array([cuts.min(initial=ends[0]), *cuts, cuts.max(initial=ends[1])])
        return cls(edges, np.append(edges[:-1] / 2 + edges[1:] / 2, missing))

    @property
    def shares(self) -> Floats:
        """Return each cell's share of the feature's range. The cell for missing values has none."""
        widths = np.diff(self.edges / 2)
        shares = widths / widths.sum() if widths.any() else np.full(len(widths), 1 / len(widths))
        return np.pad(shares, (0, len(self.values) - len(widths)))


@dataclass(frozen=True, eq=False)
class Cells:
    """This holds a grid of cells, which are numbered along the first feature and then along the second."""

    features: tuple[int, ...]
    sides: tuple[Stretches, ...]
    held: Floats  # a row, whose values the other features keep

    @classmethod
    def of(cls, table: Table, features: tuple[int, ...], held: Floats, *groups: Sequence[Tree]) -> "Cells":
        limit = MAX_CUTS[len(features)]
        return cls(features, tuple(Stretches.of(table, feature, groups, limit) for feature in features), held)

    @property
    def x(self) -> Floats:
        """Return a row of feature values for each cell."""
        grid = np.meshgrid(*(side.values for side in self.sides))
        x = self.held[:, None].repeat(grid[0].size, axis=1)
        x[list(self.features)] = [values.ravel() for values in grid]
        return x

    @cached_property
    def areas(self) -> Floats:
        return np.ravel(reduce(np.multiply.outer, [side.shares for side in reversed(self.sides)]))


@dataclass(frozen=True, eq=False)
class Regions:
    cells: Cells
    predictions: Floats
    leads: Floats  # how far the largest class share is above the second largest, or the least cost below the next

    @classmethod
    def of(cls, cells: Cells, target: Target, answers: Floats) -> "Regions":
        ranked = np.sort(answers, axis=1)
        leads = ranked[:, -1] - ranked[:, -2] if answers.shape[1] > 1 else np.ones(len(answers))
        if target.costs:
            least, second = np.sort(answers @ target.cost_matrix, axis=1)[:, :2].T
            leads = (second - least) / (second + least + TINY)
        return cls(cells, target.decide(answers), leads)

    @classmethod
    def of_tree(cls, cells: Cells, tree: Tree) -> "Regions":
        return cls.of(cells, tree.schema.target, prediction.answers(tree, cells.x))

    @property
    def levels(self) -> int:
        return len(np.unique(self.predictions[self.cells.areas > 0]))

    def share_unlike(self, other: "Regions") -> float:
        return float(self.cells.areas[self.predictions != other.predictions].sum())


def staged_regions(model: Ensemble, cells: Cells) -> Iterator[Regions]:
    return (Regions.of(cells, model.schema.target, each) for each in model.staged_answers(cells.x))


def beside_one_tree(
    model: GrownEnsemble, single: Tree, features: tuple[int, ...], progress: Progress
) -> tuple[Regions, ...]:
    """Return the regions of a single tree and then the ensemble's after each round, all on the same cells."""
    table = model.whole.table
    cells = Cells.of(table, features, typical_row(table), [single], model.trees)
    return Regions.of_tree(cells, single), *watched_as_made(staged_regions(model, cells), len(model), progress)
