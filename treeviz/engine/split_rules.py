"""Quinlan's guards against small and many-valued splits, as Weka applies them. All limits here count weight."""

import numpy as np

from treeviz.arrays import Bools, Floats
from treeviz.data.table import Table
from treeviz.engine.blocks import Block
from treeviz.engine.splits import Threshold
from treeviz.engine.tree import Reason, Tree

SLACK = 1e-6  # smaller differences count as equal
LEAST_STEP = 1e-5  # between values that a cut may separate
AVERAGE_MARGIN = 1e-3
COLLAPSE_MARGIN = 1e-3
MANY_VALUES = 0.3  # categories a row


def allowed_cuts(block: Block) -> Bools:
    """Each side needs a tenth of the average class's weight, within the recipe's minimum and 25."""
    training = block.sums.training
    least = 0.1 * block.known_weights / len(training.table.schema.classes)
    minimum = training.recipe.min_samples_leaf
    least = np.where(least < minimum + SLACK, minimum, np.minimum(least, 25))
    left = block.weights_so_far
    lighter = np.minimum(left, block.for_runs(block.known_weights) - left)
    values = block.values(np.arange(len(left)))
    is_step = values + LEAST_STEP < np.append(values[1:], -np.inf)
    return is_step & (lighter > block.for_runs(least) - SLACK) & block.for_runs(block.sizes > 2 * least - SLACK)


def allowed_multiway(block: Block) -> Bools:
    """At least two branches need the minimum weight."""
    is_heavy = block.run_weights > block.sums.training.recipe.min_samples_leaf - SLACK
    return np.add.reduceat(is_heavy, block.run_bounds[:-1], dtype=np.int64) >= 2


def cut_penalty(cuts: np.ndarray, weights: Floats) -> Floats:
    """The cost in bits a row of naming one among the candidate cuts."""
    return np.log2(np.maximum(cuts, 1)) / weights


def at_a_value(table: Table, cut: Threshold) -> Threshold:
    """Lower a midpoint to the largest value that the column has."""
    column = table.x[cut.feature]
    column = column[column < cut.value + SLACK]
    value = -np.inf
    for candidate in column[column >= column.max() - LEAST_STEP].tolist():
        if candidate - value > SLACK:
            value = candidate
    return Threshold(cut.feature, value, value, SLACK)


def counts_in_average(table: Table) -> Bools:
    """Many-valued features would lift the average gain out of the others' reach."""
    values = np.array([len(feature.categories) for feature in table.schema.features])
    few = values <= MANY_VALUES * len(table) - SLACK
    return few if few.any() else ~few


def collapse(tree: Tree) -> Tree:
    """Undo the splits that save no training error."""
    errors = [node.errors for node in tree.nodes]
    kept = tree.totals(errors)
    return tree.cut(
        (index for index in tree.splits if kept[index] >= errors[index] - COLLAPSE_MARGIN), Reason.COLLAPSED
    )
