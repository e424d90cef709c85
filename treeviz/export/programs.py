"""What the generated Python and SQL have in common."""

from datetime import timedelta

from treeviz.data.feature import EPOCH
from treeviz.engine.tree import Tree
from treeviz.messages import Text, msg


def moment(seconds: float) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat(" ")


def about_missing(tree: Tree) -> Text:
    if all(node.split.missing is not None for node in tree.nodes if node.split):
        return msg("A missing value goes where the imported model sends it.")
    return msg(
        "A missing value, or a category that has no branch, stops the row at that split with the prediction for all "
        "the training rows there. treeviz itself blends the branches for a missing value."
    )
