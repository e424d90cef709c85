"""A recipe from start to end: grow, then prune."""

from treeviz.data.table import Table
from treeviz.engine.growth import Progress, grow, silent
from treeviz.engine.pruning import cost_complexity
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError


def fit(training: Training, validation: Table | None = None, progress: Progress = silent) -> Tree:
    recipe = training.recipe
    if recipe.needs_validation != (validation is not None):
        raise TreevizError('Validation rows go with prune="validation_pre" or "validation_post". Give both or neither.')
    tree = grow(training, progress)
    if recipe.prune == "cost_complexity":
        return cost_complexity.prune(tree, recipe.ccp_alpha, recipe.cp)
    if recipe.prune == "pessimistic":
        return pessimistic(training, tree, recipe.confidence, progress=progress).result()
    if recipe.prune and validation is not None:
        return METHODS[recipe.prune](tree, validation).result()
    return tree
