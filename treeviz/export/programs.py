"""What the generated Python and SQL have in common."""

from dataclasses import replace
from datetime import timedelta

from treeviz.data.feature import EPOCH
from treeviz.data.schema import Schema
from treeviz.engine.tree import Tree
from treeviz.messages import Text, msg, sentences


def in_words_of(schema: Schema, tree: Tree) -> Tree:
    """Give a tree under other names for the same columns and categories."""
    names = dict(zip(tree.schema.names, schema.names, strict=True))
    return replace(tree, schema=schema, recipe=tree.recipe.reworded(names))


def in_file_words(tree: Tree) -> Tree:
    """A program meets the file's own names and values, and answers in them."""
    return in_words_of(tree.schema.original, tree)


def moment(seconds: float) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat(" ")


def about_missing(tree: Tree) -> Text:
    is_imported = all(node.split.missing is not None for node in tree.nodes if node.split)
    return sentences(
        msg("A missing value goes where the imported model sends it.")
        if is_imported
        else msg("A row with a missing value takes every branch, in the shares of the training rows."),
        msg("A category that has no branch stops the row at that split."),
    )
