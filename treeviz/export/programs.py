"""The generated Python and the generated SQL share these helpers."""

from dataclasses import replace
from datetime import timedelta

from treeviz.arrays import Floats
from treeviz.data.feature import EPOCH
from treeviz.data.schema import Schema
from treeviz.engine.tree import Tree
from treeviz.messages import Text, msg, sentences


def with_names_of(schema: Schema, tree: Tree) -> Tree:
    """Return the tree with another schema, which has other names for the same columns and categories."""
    names = dict(zip(tree.schema.names, schema.names, strict=True))
    return replace(tree, schema=schema, recipe=tree.recipe.reworded(names))


def with_original_names(tree: Tree) -> Tree:
    """Return the tree without the user's renamings, since a program reads and answers in the file's own names."""
    return with_names_of(tree.schema.original, tree)


def iso_datetime(seconds: float) -> str:
    """Write a number of seconds since 1970 as an ISO date and time."""
    return (EPOCH + timedelta(seconds=seconds)).isoformat(" ")


def about_missing(tree: Tree) -> Text:
    """Say what a generated program does with a missing value, and with a category that has no branch."""
    if tree.has_surrogates:
        return msg(
            "A row with a missing value, or with a category that has no branch, follows the first surrogate that it "
            "has a value for, or else the larger side. Between equal sides it stops."
        )
    if tree.recipe.merges:
        missing = msg(
            "A missing value takes the branch that names it, or else every branch in the training rows' shares."
        )
    elif all(node.split.missing is not None for node in tree.nodes if node.split):
        missing = msg("A missing value goes where the imported model sends it.")
    else:
        missing = msg("A row with a missing value takes every branch, in the shares of the training rows.")
    return sentences(missing, msg("A category that has no branch stops the row at that split."))


def preferences(tree: Tree) -> Floats:
    """Return figures for each node that can be blended as its answer is, and whose largest is the class to predict.

    They are the answer itself or, with costs, how far each class's expected cost is below the highest cost.
    """
    target = tree.schema.target
    return 1 - tree.answers @ target.cost_matrix / target.cost_matrix.max() if target.costs else tree.answers
