"""How many leaves a tree should have, if a person is to read it."""

from dataclasses import replace

from treeviz.data.table import Table
from treeviz.engine.evaluation import LEAST_ROWS_TO_DIVIDE, scores_by_size
from treeviz.engine.fitting import grow, grow_sizes
from treeviz.engine.growth import Progress, silent
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason

READABLE_LEAVES = 12
FIRST_LOOK = 2_000  # rows, which are enough to show that most large tables have a large tree


def is_small(table: Table, recipe: Recipe, progress: Progress = silent) -> bool:
    """Whether the full tree is readable. Growth is given up as soon as it has too many nodes for that."""
    bounded = replace(recipe.unlimited.unguided, max_nodes=2 * READABLE_LEAVES - 1)
    for rows in dict.fromkeys([table.at_most(FIRST_LOOK), table]):
        tree = grow(Training(rows, bounded), progress)
        if tree.leaves > READABLE_LEAVES or any(node.reason == Reason.NODE_LIMIT for node in tree.nodes):
            return False
    return True


def auto_leaves(table: Table, sample: Table, recipe: Recipe, seed: int, progress: Progress = silent) -> int:
    """The fewest leaves that score within one standard error of the best readable tree, by cross-validating `sample`.

    The bare root is no candidate. So a root whose split has too many branches to be readable gets that split alone.
    """
    sizes = range(2, READABLE_LEAVES + 1)
    trees = zip(sizes, grow_sizes(Training(table, recipe), sizes), strict=True)
    least = next((size for size, tree in trees if tree.splits), None)
    if least is None:
        return max(READABLE_LEAVES, grow(Training(table, replace(recipe.unlimited, max_depth=1))).leaves)
    if sample.size < LEAST_ROWS_TO_DIVIDE:
        return least
    sizes = range(least, READABLE_LEAVES + 1)
    return sizes[scores_by_size(sample, recipe, sizes, seed, progress).first_near_best]
