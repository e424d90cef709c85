"""The generated Python and the generated SQL share these helpers."""

from dataclasses import replace
from datetime import timedelta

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
    is_imported = all(node.split.missing is not None for node in tree.nodes if node.split)
    return sentences(
        msg("A missing value goes where the imported model sends it.")
        if is_imported
        else msg("A row with a missing value takes every branch, in the shares of the training rows."),
        msg("A category that has no branch stops the row at that split."),
    )
