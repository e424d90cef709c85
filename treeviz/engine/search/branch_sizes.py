"""This module checks which candidate splits leave enough in each branch to meet `min_samples_leaf`.

The limit counts rows, unless the recipe's rules count weight. Then it comes with Quinlan's guards, as in Weka's J48.
"""

import numpy as np

from treeviz.arrays import Bools
from treeviz.engine.search.blocks import RunBlock
from treeviz.engine.split_rules import MIN_STEP, SLACK


def allowed_cuts(block: RunBlock) -> Bools | None:
    """Tell for each run whether its pair may be cut after it. Return None if every cut is allowed."""
    if block.recipe.rules.counts_weight:
        return _allowed_cuts_by_weight(block)
    if block.recipe.min_samples_leaf == 1:
        return None
    return block.leaves_enough(block.rows_so_far, block.for_runs(block.known_rows))


def _allowed_cuts_by_weight(block: RunBlock) -> Bools:
    """Require a tenth of the average class's weight on each side, but at least `min_samples_leaf` and at most 25."""
    needed = 0.1 * block.known_weights / len(block.training.table.schema.classes)
    minimum = block.recipe.min_samples_leaf
    needed = np.where(needed < minimum + SLACK, minimum, np.minimum(needed, 25))
    left = block.weights_so_far
    lighter = np.minimum(left, block.for_runs(block.known_weights) - left)
    values = block.values(np.arange(len(left)))
    is_step = values + MIN_STEP < np.append(values[1:], -np.inf)
    return is_step & (lighter > block.for_runs(needed) - SLACK) & block.for_runs(block.known_rows > 2 * needed - SLACK)


def allowed_multiway(block: RunBlock) -> Bools:
    """Tell for each pair whether it may be split with a branch for each category.

    By rows, every branch that has rows must meet the limit. By weight, two such branches are enough.
    """
    minimum, firsts = block.recipe.min_samples_leaf, block.run_bounds[:-1]
    if block.recipe.rules.counts_weight:
        return np.add.reduceat(block.run_weights > minimum - SLACK, firsts, dtype=np.int64) >= 2
    if minimum == 1:
        return block.run_counts > 1
    return (block.run_counts > 1) & (np.minimum.reduceat(block.run_rows, firsts) >= minimum)
