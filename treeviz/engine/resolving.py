"""This module turns a split that the user asks for into a real split of a node's rows."""

from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.routing import Frontier
from treeviz.engine.search.chaid import Merging
from treeviz.engine.significance import Observations
from treeviz.engine.splits import Split
from treeviz.engine.training import Training


def resolve(training: Training, manual: ManualSplit, frontier: Frontier) -> Split | None:
    """Return the split for the rows at one node, or None if it would not divide them.

    A link cannot spell out CHAID's groups, so whatever asks for them gets the split that its merging makes.
    """
    if training.recipe.merges and manual.feature < len(training.table.x) and len(frontier.rows):
        merging = Merging(training, frontier, Observations(training, frontier), manual.feature)
        if len(merging.groups) > 1 and ManualSplit.from_split(merging.split) == manual:
            return merging.split
    return manual.resolve(training.table, frontier.rows, training.recipe.rules)
