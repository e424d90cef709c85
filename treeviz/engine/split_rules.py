"""The rules that a split must keep, beside scoring well. Each recipe holds one set, and the grower asks it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.splits import Threshold
from treeviz.messages import Text, plural
from treeviz.numerics import TOLERANCE

if TYPE_CHECKING:  # these all know their recipe, and so its rules
    from treeviz.engine.recipes import Recipe
    from treeviz.engine.search.blocks import Block
    from treeviz.engine.tree import Tree


@dataclass(frozen=True)
class SplitRules:
    """The books' rules, and scikit-learn's. Limits count rows."""

    slack: ClassVar[float] = 0.0  # a weight that counts as none
    counts_weight: ClassVar[bool] = False
    groups_categories: ClassVar[bool] = True
    splits_without_gain: ClassVar[bool] = True
    pays_for_cuts: ClassVar[bool] = False  # a numeric feature's gain is lowered by `cut_penalty`

    def tolerance(self, impurities: Floats) -> Floats:
        """For each node, how far apart two scores may be and still tie."""
        return TOLERANCE * impurities

    def is_too_small(self, recipe: "Recipe", rows: Ints, weights: Floats) -> Bools:
        """For each node, whether it is not even searched."""
        return rows < max(recipe.min_samples_split, 2 * recipe.min_samples_leaf)

    def allowed_cuts(self, block: "Block") -> Bools | None:
        """For each run, whether its pair may be cut after it. None allows all."""
        if block.recipe.min_samples_leaf == 1:
            return None
        return block.leaves_enough(block.rows_so_far, block.for_runs(block.known_rows))

    def allowed_multiway(self, block: "Block") -> Bools:
        """For each pair, whether every category may have a branch."""
        if block.recipe.min_samples_leaf == 1:
            return block.run_counts > 1
        smallest = np.minimum.reduceat(block.run_rows, block.run_bounds[:-1])
        return (block.run_counts > 1) & (smallest >= block.recipe.min_samples_leaf)

    def threshold(self, table: Table, midpoint: Threshold) -> Threshold:
        return midpoint

    def threshold_remark(self, recipe: "Recipe") -> Text:
        """What a reader must know to check a threshold by hand."""
        return ""

    def counts_in_average(self, table: Table) -> Bools:
        """For each feature, whether its gain is part of the average that a winner by ratio must reach."""
        return np.ones(len(table.x), dtype=bool)

    def average_margin(self, tolerance: Floats) -> Floats | float:
        return tolerance

    def splits_to_undo(self, tree: "Tree") -> list[int]:
        """Once growth has ended."""
        return []


def cut_penalty(cuts: np.ndarray, weights: Floats) -> Floats:
    """The cost in bits a row of naming one among the candidate cuts."""
    return np.log2(np.maximum(cuts, 1)) / weights


SLACK = 1e-6  # smaller differences count as equal
MIN_STEP = 1e-5  # between values that a cut may separate
AVERAGE_MARGIN = 1e-3
COLLAPSE_MARGIN = 1e-3
MANY_VALUES = 0.3  # categories a row


class J48Rules(SplitRules):
    """Quinlan's guards against small and many-valued splits, as Weka applies them. Limits count weight."""

    slack = SLACK
    counts_weight = True
    groups_categories = False
    splits_without_gain = False
    pays_for_cuts = True

    def tolerance(self, impurities: Floats) -> Floats:
        return np.full(len(impurities), SLACK)

    def is_too_small(self, recipe: "Recipe", rows: Ints, weights: Floats) -> Bools:
        return (rows < recipe.min_samples_split) | (weights <= 2 * recipe.min_samples_leaf - SLACK)

    def allowed_cuts(self, block: "Block") -> Bools:
        """Each side needs a tenth of the average class's weight, within the recipe's minimum and 25."""
        least = 0.1 * block.known_weights / len(block.training.table.schema.classes)
        minimum = block.recipe.min_samples_leaf
        least = np.where(least < minimum + SLACK, minimum, np.minimum(least, 25))
        left = block.weights_so_far
        lighter = np.minimum(left, block.for_runs(block.known_weights) - left)
        values = block.values(np.arange(len(left)))
        is_step = values + MIN_STEP < np.append(values[1:], -np.inf)
        return (
            is_step & (lighter > block.for_runs(least) - SLACK) & block.for_runs(block.known_rows > 2 * least - SLACK)
        )

    def allowed_multiway(self, block: "Block") -> Bools:
        """At least two branches need the minimum weight."""
        is_heavy = block.run_weights > block.recipe.min_samples_leaf - SLACK
        return np.add.reduceat(is_heavy, block.run_bounds[:-1], dtype=np.int64) >= 2

    def threshold(self, table: Table, midpoint: Threshold) -> Threshold:
        """Lowered to the largest value that the column has. Of several within SLACK, Weka keeps the first it meets."""
        values, lines = table.distinct(midpoint.feature)
        stop = values.searchsorted(midpoint.value + SLACK)
        near = slice(values.searchsorted(values[stop - 1] - MIN_STEP), stop)
        value = -np.inf
        for candidate in values[near][lines[near].argsort()].tolist():
            if candidate - value > SLACK:
                value = candidate
        return Threshold(midpoint.feature, value, value, SLACK)

    def threshold_remark(self, recipe: "Recipe") -> Text:
        return plural(
            "Each side must hold at least {count} row, or more in a large node, and the threshold is lowered from the "
            "midpoint to a value that the table has.",
            "Each side must hold at least {count} rows, or more in a large node, and the threshold is lowered from the "
            "midpoint to a value that the table has.",
            recipe.min_samples_leaf,
        )

    def counts_in_average(self, table: Table) -> Bools:
        """Many-valued features would lift the average gain out of the others' reach."""
        values = np.array([len(feature.categories) for feature in table.schema.features])
        few = values <= MANY_VALUES * table.size - SLACK
        return few if few.any() else ~few

    def average_margin(self, tolerance: Floats) -> float:
        return AVERAGE_MARGIN

    def splits_to_undo(self, tree: "Tree") -> list[int]:
        """Those that save no training error."""
        errors = [node.errors for node in tree.nodes]
        kept = tree.totals(errors)
        return [index for index in tree.splits if kept[index] >= errors[index] - COLLAPSE_MARGIN]
